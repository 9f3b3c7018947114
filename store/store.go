// Package store keeps a site's audits in one SQLite file. All SQL is here.
//
// It holds facts and never verdicts, so that a stored run can be judged again
// for other crawlers or another robots.txt. A run only ever gains rows, in
// whole batches, which is what lets an interrupted one go on.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the database's name in a site's folder.
const FileName = "audit.db"

// Reasons why a file is refused. It is left untouched.
var (
	ErrNotOurs = errors.New("is not a robotaudit database")
	ErrNewer   = errors.New("was written by a newer robotaudit: upgrade to open it")
)

// applicationID marks a SQLite file as ours: "RBTA".
const applicationID = 0x52425441

// idleConnections is enough for a crawl's readers: opening one costs more than a query.
const idleConnections = 32

//go:embed migrations/*.sql
var migrations embed.FS

// A Store is an open database.
type Store struct {
	db         *sql.DB
	responseAt func() (*sql.Stmt, error) // prepared once, as it runs for every page
}

// Open opens the database at path, creating or upgrading it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)&_txlock=immediate",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	if err := prepare(ctx, db); err != nil {
		if errors.Is(err, ErrNotOurs) || errors.Is(err, ErrNewer) {
			return nil, errors.Join(fmt.Errorf("%s %w", path, err), db.Close())
		}
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), db.Close())
	}
	db.SetMaxIdleConns(idleConnections)
	return &Store{db, sync.OnceValues(func() (*sql.Stmt, error) {
		return db.Prepare("SELECT " + responsesTable().columns + " FROM responses WHERE rowid = ?")
	})}, nil
}

// OpenExisting is [Open] for a database that must be there already.
func OpenExisting(ctx context.Context, path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return Open(ctx, path)
}

// Close folds the write-ahead log into the file, so that it is complete alone.
func (s *Store) Close() error { return s.db.Close() }

func prepare(ctx context.Context, db *sql.DB) error {
	if err := claim(ctx, db); err != nil {
		return err
	}
	scripts, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, db, scripts, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, latest, err := migrator.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current > latest:
		return ErrNewer
	case current == latest:
		return nil
	}
	if _, err := db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	_, err = migrator.Up(ctx)
	return err
}

// claim marks an empty database as ours, and refuses anyone else's.
func claim(ctx context.Context, db *sql.DB) error {
	var id, tables, userVersion int
	err := db.QueryRowContext(ctx, `
		SELECT application_id, (SELECT count(*) FROM sqlite_schema), user_version
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &tables, &userVersion)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code() == sqlite3.SQLITE_NOTADB {
		return ErrNotOurs
	}
	switch {
	case err != nil:
		return err
	case id == applicationID && userVersion != 0: // kept free for a change that goose cannot describe
		return ErrNewer
	case id == applicationID:
		return nil
	case id != 0 || tables > 0:
		return ErrNotOurs
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf(`PRAGMA page_size = 16384; PRAGMA application_id = %d`, applicationID))
	return err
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
