package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
)

// A Date is a day in UTC, counted from 1970. It is stored as 2027-01-31.
type Date int32

const secondsInDay = 24 * 60 * 60

// DateOf returns the day that a time is in.
func DateOf(t time.Time) Date { return Date(t.Unix() / secondsInDay) }

// Start returns the day's midnight.
func (d Date) Start() time.Time { return time.Unix(int64(d)*secondsInDay, 0).UTC() }

func (d Date) String() string { return d.Start().Format(time.DateOnly) }

// Label returns the date for people.
func (d Date) Label() string { return d.Start().Format("2 January 2006") }

// MarshalText writes the date as it is stored.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a date as it is stored.
func (d *Date) UnmarshalText(text []byte) error { return d.Scan(string(text)) }

// Value implements [driver.Valuer].
func (d Date) Value() (driver.Value, error) { return d.String(), nil }

// Scan implements [sql.Scanner].
func (d *Date) Scan(column any) error {
	text, _ := column.(string)
	start, err := time.Parse(time.DateOnly, text)
	*d = DateOf(start)
	return err
}

// A Verification says whether a request came from the crawler that it named.
type Verification string

// The verifications.
const (
	Verified     Verification = "verified"
	Impostor     Verification = "impostor"
	Unverifiable Verification = "unverifiable"
)

// A LogHit is the sum of one day's like requests under a crawler's name.
type LogHit struct {
	Day          Date
	Crawler      string
	URL          string
	Verification Verification
	Status       int
	Hits         int
}

func (h *LogHit) fields() []any {
	return []any{&h.Day, &h.Crawler, &h.URL, &h.Verification, &h.Status, &h.Hits}
}

// A LogDay is a day of which a log has lines, from anyone.
type LogDay struct {
	Day       Date
	FirstLine Time
	LastLine  Time
	Hits      int // under crawlers' names
	CDNHits   int // those that came by way of a CDN
}

func (d *LogDay) fields() []any { return []any{&d.Day, &d.FirstLine, &d.LastLine, &d.Hits, &d.CDNHits} }

// Plus returns the sum of two parts of a day. The first may be zero.
func (d LogDay) Plus(other LogDay) LogDay {
	if d.LastLine.After(other.LastLine.Time) {
		other.LastLine = d.LastLine
	}
	if !d.FirstLine.IsZero() && d.FirstLine.Before(other.FirstLine.Time) {
		other.FirstLine = d.FirstLine
	}
	other.Hits, other.CDNHits = other.Hits+d.Hits, other.CDNHits+d.CDNHits
	return other
}

// Overlap returns for how long two parts of a day both have lines, which is not positive if they do not.
func (d LogDay) Overlap(other LogDay) time.Duration {
	return time.Duration(min(d.LastLine.Unix(), other.LastLine.Unix())-max(d.FirstLine.Unix(), other.FirstLine.Unix())) * time.Second
}

// A LogReferral is the visitors that an AI assistant sent to a top-level folder on one day.
type LogReferral struct {
	Day       Date
	Assistant string
	Section   string
	Visits    int
}

func (r *LogReferral) fields() []any { return []any{&r.Day, &r.Assistant, &r.Section, &r.Visits} }

// A LogUnknownBot is one day's requests by a bot that the catalogue lacks.
type LogUnknownBot struct {
	Day  Date
	Name string
	Hits int
}

func (b *LogUnknownBot) fields() []any { return []any{&b.Day, &b.Name, &b.Hits} }

// LogSums are what is kept of some lines of a log. Rows with one key add up.
type LogSums struct {
	Days        []LogDay
	Hits        []LogHit
	Referrals   []LogReferral
	UnknownBots []LogUnknownBot
}

// LogsSince returns the stored sums from a day on. The hits, which may be millions, are streamed apart.
func (s *Store) LogsSince(ctx context.Context, day Date) (sums LogSums, hits iter.Seq2[*LogHit, error], err error) {
	if sums.Days, err = collect(scan(ctx, s.db, (*LogDay).fields, `SELECT * FROM log_days WHERE day >= ? ORDER BY day`, day)); err != nil {
		return sums, nil, err
	}
	if sums.Referrals, err = collect(scan(ctx, s.db, (*LogReferral).fields, `SELECT * FROM log_referrals WHERE day >= ?`, day)); err != nil {
		return sums, nil, err
	}
	sums.UnknownBots, err = collect(scan(ctx, s.db, (*LogUnknownBot).fields, `SELECT * FROM log_unknown_bots WHERE day >= ?`, day))
	return sums, scan(ctx, s.db, (*LogHit).fields, `SELECT * FROM log_hits WHERE day >= ?`, day), err
}

// A LogImport adds to the stored logs, all together or not at all.
type LogImport struct{ tx *sql.Tx }

// ImportLogs stores what work adds, unless it fails.
func (s *Store) ImportLogs(ctx context.Context, work func(LogImport) error) error {
	return s.transact(ctx, func(tx *sql.Tx) error { return work(LogImport{tx}) })
}

// Add adds sums to those that are stored.
func (i LogImport) Add(ctx context.Context, sums LogSums) error {
	slices.SortFunc(sums.Hits, func(a, b LogHit) int { // as the table is, which makes it much faster to write
		if a.Day != b.Day || a.Crawler != b.Crawler {
			return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Crawler, b.Crawler))
		}
		return strings.Compare(a.URL, b.URL)
	})
	err := untilError(
		func() error {
			return executeFor(ctx, i.tx, `INSERT INTO log_days VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
				first_line_at = min(first_line_at, excluded.first_line_at), last_line_at = max(last_line_at, excluded.last_line_at),
				hits = hits + excluded.hits, cdn_hits = cdn_hits + excluded.cdn_hits`,
				(*LogDay).fields, slices.Chunk(sums.Days, 1))
		},
		func() error {
			return insertMany(ctx, i.tx, (*LogHit).fields, sums.Hits, func(rows int) string {
				return `INSERT INTO log_hits VALUES (?, ?, ?, ?, ?, ?)` + strings.Repeat(`, (?, ?, ?, ?, ?, ?)`, rows-1) + ` ON CONFLICT DO UPDATE SET hits = hits + excluded.hits`
			})
		},
		func() error {
			return executeFor(ctx, i.tx, `INSERT INTO log_referrals VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET visits = visits + excluded.visits`,
				(*LogReferral).fields, slices.Chunk(sums.Referrals, 1))
		},
		func() error {
			return executeFor(ctx, i.tx, `INSERT INTO log_unknown_bots VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET hits = hits + excluded.hits`,
				(*LogUnknownBot).fields, slices.Chunk(sums.UnknownBots, 1))
		},
	)
	if err != nil {
		return fmt.Errorf("writing %s: %w", FileName, err)
	}
	return nil
}

func only[T any](column *T) []any { return []any{column} }

// Pieces returns the checksums of the lines imported so far. Their form is the importer's own business.
func (i LogImport) Pieces(ctx context.Context) ([][]byte, error) {
	return collect(scan(ctx, i.tx, only[[]byte], `SELECT checksums FROM log_pieces ORDER BY rowid`))
}

// Days returns those of which lines were imported so far.
func (i LogImport) Days(ctx context.Context) ([]LogDay, error) {
	return collect(scan(ctx, i.tx, (*LogDay).fields, `SELECT * FROM log_days`))
}

// AddPieces adds to what [LogImport.Pieces] returns.
func (i LogImport) AddPieces(ctx context.Context, pieces [][]byte) error {
	return executeFor(ctx, i.tx, `INSERT INTO log_pieces VALUES (?)`, only[[]byte], slices.Chunk(pieces, 1))
}

// LogFiles returns the checksums that were last given to [LogImport.SetFiles].
func (s *Store) LogFiles(ctx context.Context) ([]int64, error) {
	return collect(scan(ctx, s.db, only[int64], `SELECT checksum FROM log_files ORDER BY checksum`))
}

// SetFiles records the files that need not be read again while they stay as they are.
func (i LogImport) SetFiles(ctx context.Context, checksums []int64) error {
	if _, err := i.tx.ExecContext(ctx, `DELETE FROM log_files`); err != nil {
		return err
	}
	return executeFor(ctx, i.tx, `INSERT OR IGNORE INTO log_files VALUES (?)`, only[int64], slices.Chunk(checksums, 1))
}

// Clear removes all that earlier imports stored of their logs.
func (i LogImport) Clear(ctx context.Context) error {
	_, err := i.tx.ExecContext(ctx, `
		DELETE FROM log_hits; DELETE FROM log_days; DELETE FROM log_referrals; DELETE FROM log_unknown_bots;
		DELETE FROM log_pieces; DELETE FROM log_files`)
	return err
}
