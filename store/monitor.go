package store

import (
	"context"
	"database/sql"
	"errors"
	"iter"
)

// A KnownPage is one that the monitor has read without a noindex.
type KnownPage struct {
	URL     string
	Read    Time // when it last answered
	Noindex bool // it had one then
}

// A MonitorUpdate is what one check of the monitor stores, together or not at all.
type MonitorUpdate struct {
	State []byte      // JSON, which is the monitor's own business
	Pages []KnownPage // unless nil, in place of those stored
	History
}

// MonitorState returns that of the last [MonitorUpdate], or nil if there was none.
func (s *Store) MonitorState(ctx context.Context) (memory []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT memory FROM monitor`).Scan(&memory)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return memory, err
}

// KnownPages streams the pages that the monitor remembers, in order of URL.
func (s *Store) KnownPages(ctx context.Context) iter.Seq2[*KnownPage, error] {
	fields := func(p *KnownPage) []any { return []any{&p.URL, &p.Read, &p.Noindex} }
	return scan(ctx, s.db, fields, `SELECT url, read_at, noindex FROM monitor_pages ORDER BY url`)
}

// UpdateMonitor stores a memo.
func (s *Store) UpdateMonitor(ctx context.Context, memo MonitorUpdate) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `REPLACE INTO monitor VALUES (1, ?)`, string(memo.State)); err != nil {
			return err
		}
		if err := addHistory(ctx, tx, memo.History); err != nil || memo.Pages == nil {
			return err
		}
		return replacePages(ctx, tx, memo.Pages)
	})
}

func replacePages(ctx context.Context, tx *sql.Tx, pages []KnownPage) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM monitor_pages`); err != nil {
		return err
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO monitor_pages VALUES (?, ?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, page := range pages {
		if _, err := insert.ExecContext(ctx, page.URL, page.Read, page.Noindex); err != nil {
			return err
		}
	}
	return nil
}

// DeleteRun removes a run and all its facts. Later runs reuse the room.
func (s *Store) DeleteRun(ctx context.Context, run RunID) error {
	statements, err := collect(scan(ctx, s.db, func(text *string) []any { return []any{text} }, `
		SELECT 'DELETE FROM ' || t.name || ' WHERE run_id = ?'
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE k."table" = 'runs'`))
	if err != nil {
		return err
	}
	return s.execute(ctx, run, append(statements, `DELETE FROM runs WHERE id = ?`)...)
}
