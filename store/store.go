// Package store keeps a site's audits in one SQLite file. All SQL is here.
//
// It holds facts and never verdicts, so that a stored run can be judged again
// for other crawlers or another robots.txt. A run gains rows in whole
// batches, which is what lets an interrupted one go on. Only the monitor amends one afterwards.
package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
)

// FileName is the database's name in a site's folder.
const FileName = "audit.db"

// A Store is an open database.
type Store struct {
	db      *sql.DB
	scratch string // the folder of the upgraded copy that is read, if there is one
}

// Close folds the write-ahead log into the file, so that it is complete alone.
func (s *Store) Close() error { return errors.Join(s.db.Close(), os.RemoveAll(s.scratch)) }

// A Reader takes a run's facts, one kind after another in the order of its fields. A nil field
// skips that kind. The value passed is reused, lists included, so a function copies what it keeps.
type Reader struct {
	Robots    func(*Robots)
	URL       func(*URL)
	Seed      func(*Seed)
	Sitemap   func(*Sitemap)
	SpotCheck func(*SpotCheck)
	Rendering func(*Rendering)
	Template  func(*Template)
	Response  func(*Response)
	Limit     func(*Limit)
	Staged    func(*Staged)
	File      func(*File)
}

// Read streams a run's facts to a reader, each kind in the order stored.
func (s *Store) Read(ctx context.Context, run RunID, r Reader) error {
	return untilError(
		func() error { return robotsTable().each(ctx, s.db, run, r.Robots) },
		func() error { return urlsTable().each(ctx, s.db, run, r.URL) },
		func() error { return seedsTable().each(ctx, s.db, run, r.Seed) },
		func() error { return sitemapsTable().each(ctx, s.db, run, r.Sitemap) },
		func() error { return spotChecksTable().each(ctx, s.db, run, r.SpotCheck) },
		func() error { return renderingsTable().each(ctx, s.db, run, r.Rendering) },
		func() error { return templatesTable().each(ctx, s.db, run, r.Template) },
		func() error { return responsesTable().each(ctx, s.db, run, r.Response) },
		func() error { return limitsTable().each(ctx, s.db, run, r.Limit) },
		func() error { return stagedTable().each(ctx, s.db, run, r.Staged) },
		func() error { return filesTable().each(ctx, s.db, run, r.File) },
	)
}

// transact runs work in one transaction.
func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite has often rolled back already; err is the cause
		return err
	}
	return tx.Commit()
}

func untilError(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
