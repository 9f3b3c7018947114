package store

import "context"

// A LimitKind names a reason for leaving URLs unvisited.
type LimitKind string

// The limits that a crawl can reach.
const (
	LimitPages      LimitKind = "max-pages"
	LimitUnlisted   LimitKind = "unlisted-pages"
	LimitURLs       LimitKind = "urls"
	LimitOrigins    LimitKind = "origins"
	LimitSitemaps   LimitKind = "sitemaps"
	LimitRedirects  LimitKind = "redirects"
	LimitCrawlDelay LimitKind = "crawl-delay"
	LimitRate       LimitKind = "rate-limited"
	LimitHostDown   LimitKind = "host-down"
	LimitStopped    LimitKind = "stopped" // the run ended with these still queued

	TrapSequence LimitKind = "endless-sequence"
	TrapFilters  LimitKind = "combining-filters"
	TrapSession  LimitKind = "session-ids"
	TrapRepeat   LimitKind = "repeating-path"
)

// A Limit records that some URLs were left unvisited, and why.
type Limit struct {
	Kind    LimitKind
	Pattern string // what those URLs have in common
	Count   int
	Example string
}

func limitsTable() table[Limit] {
	return table[Limit]{"limits", "kind, pattern, count, example", "rowid", func(l *Limit) []any {
		return []any{&l.Kind, &l.Pattern, &l.Count, &l.Example}
	}}
}

// Limits returns the limits that a run reached.
func (s *Store) Limits(ctx context.Context, run RunID) ([]Limit, error) {
	return collect(limitsTable().each(ctx, s.db, run))
}
