package store

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"
)

// A KnownPage is one that the monitor has read without a noindex.
type KnownPage struct {
	URL     string
	Read    Time // when it last answered
	Noindex bool // it had one then
}

func (p *KnownPage) fields() []any { return []any{&p.URL, &p.Read, &p.Noindex} }

// A MonitorUpdate is what one check of the monitor stores, together or not at all.
type MonitorUpdate struct {
	State []byte      // JSON, which is the monitor's own business
	Pages []KnownPage // unless nil, in place of those stored
	History
}

// MonitorState returns the State of the last [MonitorUpdate], or nil if there was none.
func (s *Store) MonitorState(ctx context.Context) (state []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT memory FROM monitor`).Scan(&state)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return state, err
}

// KnownPages streams the pages that the monitor remembers, in order of URL.
func (s *Store) KnownPages(ctx context.Context) iter.Seq2[*KnownPage, error] {
	return scan(ctx, s.db, (*KnownPage).fields, `SELECT url, read_at, noindex FROM monitor_pages ORDER BY url`)
}

// UpdateMonitor stores an update.
func (s *Store) UpdateMonitor(ctx context.Context, update MonitorUpdate) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `REPLACE INTO monitor VALUES (1, ?)`, string(update.State)); err != nil {
			return err
		}
		if err := addHistory(ctx, tx, update.History); err != nil || update.Pages == nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM monitor_pages`); err != nil {
			return err
		}
		return executeFor(ctx, tx, `INSERT INTO monitor_pages VALUES (?, ?, ?)`, (*KnownPage).fields, slices.Chunk(update.Pages, 1))
	})
}
