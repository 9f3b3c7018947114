// Package store keeps a site's audits in one SQLite file. All SQL is here.
//
// It holds facts and never verdicts, so that a stored run can be judged again
// for other crawlers or another robots.txt. A run only ever gains rows, in
// whole batches, which is what lets an interrupted one go on.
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
