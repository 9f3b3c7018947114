package store

import (
	"context"
	"database/sql"
	"slices"
)

// MaxVersions is how many versions of robots.txt are kept.
const MaxVersions = 100

// History is what the monitor has seen of a site, oldest first. It outlives the runs.
type History struct {
	Versions []Version
	Days     []Day
}

// A Version is a robots.txt as it was first seen.
type Version struct {
	Seen   Time
	Origin string
	Effect Lines // what it changed, in words; empty if nothing
	Body   []byte
}

// A Day is a site's counts when it was last judged on one day.
type Day struct {
	Date    Time `json:"Date"` // its start, in UTC
	Pages   int  `json:"Pages"`
	Blocked int  `json:"Blocked"` // for Googlebot
	Exposed int  `json:"Exposed"` // allowed for at least one crawler for AI training
}

func (d *Day) fields() []any { return []any{&d.Date, &d.Pages, &d.Blocked, &d.Exposed} }

// History returns the site's history, without the versions' bodies.
func (s *Store) History(ctx context.Context) (history History, err error) {
	version := func(v *Version) []any { return []any{&v.Seen, &v.Origin, &v.Effect} }
	history.Versions, err = collect(scan(ctx, s.db, version, `SELECT seen_at, origin, effect FROM monitor_versions ORDER BY id`))
	if err != nil {
		return history, err
	}
	history.Days, err = collect(scan(ctx, s.db, (*Day).fields, `SELECT day, pages, blocked, exposed FROM monitor_counts ORDER BY day`))
	return history, err
}

func addHistory(ctx context.Context, tx *sql.Tx, history History) error {
	if err := executeFor(ctx, tx, `REPLACE INTO monitor_counts VALUES (?, ?, ?, ?)`, (*Day).fields, slices.Chunk(history.Days, 1)); err != nil {
		return err
	}
	for _, version := range history.Versions {
		if err := addVersion(ctx, tx, version); err != nil {
			return err
		}
	}
	return nil
}

// addVersion keeps only the last of a run of versions without effect, so that a
// file with the time in a comment does not push the real edits out.
func addVersion(ctx context.Context, tx *sql.Tx, v Version) error {
	_, err := tx.ExecContext(ctx, `
		DELETE FROM monitor_versions
		WHERE id = (SELECT max(id) FROM monitor_versions WHERE origin = ?) AND effect = '' AND ? = ''`, v.Origin, v.Effect)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO monitor_versions (seen_at, origin, effect, body) VALUES (?, ?, ?, ?)`, v.Seen, v.Origin, v.Effect, v.Body)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		DELETE FROM monitor_versions WHERE id NOT IN (SELECT id FROM monitor_versions ORDER BY id DESC LIMIT ?)`, MaxVersions)
	return err
}
