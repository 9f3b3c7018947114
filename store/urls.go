package store

import "context"

// A URLID numbers a URL within its run, from 1 in the order found. 0 is none.
type URLID int32

// A URL is an address that a run came across.
type URL struct {
	ID      URLID
	Address string
}

func urlsTable() table[URL] {
	return table[URL]{"urls", "id, url", "id", func(u *URL) []any { return []any{&u.ID, &u.Address} }}
}

// CountURLs returns how many URLs a run has.
func (s *Store) CountURLs(ctx context.Context, run RunID) (count int, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM urls WHERE run_id = ?`, run).Scan(&count)
	return count, err
}

// A Seed is a URL that the user named.
type Seed struct {
	URL    URLID
	Source SeedSource
	Clicks int64 // clicks or views, where the list had them
}

// A SeedSource says how the user named a URL.
type SeedSource string

// The ways to name a URL.
const (
	FromStart   SeedSource = "start"
	FromList    SeedSource = "list"
	FromEarlier SeedSource = "earlier" // the last audit could index it, and nothing leads to it now
)

func seedsTable() table[Seed] {
	return table[Seed]{"seeds", "url_id, source, weight", "rowid", func(s *Seed) []any {
		return []any{&s.URL, &s.Source, &s.Clicks}
	}}
}
