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
	"syscall"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Reasons why a file is refused. It is left untouched.
var (
	ErrMissing = errors.New("does not exist")
	ErrNotOurs = errors.New("is not a robotaudit database")
	ErrNewer   = errors.New("was written by a newer robotaudit: upgrade to open it")
)

// applicationID marks a SQLite file as ours: "RBTA".
const applicationID = 0x52425441

// format is the number of the last migration.
const format = 5

//go:embed migrations/*.sql
var migrations embed.FS

// Open opens the database at path, creating or upgrading it as needed. The caller holds the folder's lock.
func Open(ctx context.Context, path string) (*Store, error) {
	return open(ctx, path, "mode=rwc", (*Store).upgrade)
}

// OpenReadOnly opens a database that exists, and never changes its contents, so it needs
// no lock. One of an earlier format is read from an upgraded copy.
func OpenReadOnly(ctx context.Context, path string) (*Store, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s %w", path, ErrMissing)
	}
	// With mode=ro, SQLite would leave its log files behind in the folder.
	return open(ctx, path, "mode=rw&_pragma=query_only(1)", (*Store).upgradeCopy)
}

func open(ctx context.Context, path, options string, upgrade func(*Store, context.Context) error) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)&_pragma=temp_store(MEMORY)&_txlock=immediate&" + options,
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	s := &Store{db: db}
	found, err := s.format(ctx)
	if err == nil && found < format {
		err = upgrade(s, ctx)
	}
	switch {
	case errors.Is(err, ErrNotOurs), errors.Is(err, ErrNewer):
		return nil, errors.Join(fmt.Errorf("%s %w", path, err), s.Close())
	case err != nil:
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), s.Close())
	}
	return s, nil
}

// format returns the file's format, which is 0 for an empty one. It refuses another program's file, and a later format.
func (s *Store) format(ctx context.Context) (found int, err error) {
	var id, tables, userVersion int
	err = s.db.QueryRowContext(ctx, `
		SELECT application_id, (SELECT count(*) FROM sqlite_schema), user_version
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &tables, &userVersion)
	switch failure, ok := errors.AsType[*sqlite.Error](err); {
	case ok && failure.Code() == sqlite3.SQLITE_NOTADB:
		return 0, ErrNotOurs
	case ok && failure.Code() == sqlite3.SQLITE_READONLY_DIRECTORY:
		return 0, errors.New("SQLite keeps a log beside the file even to read it: copy the folder to a place where you may write")
	case err != nil:
		return 0, err
	case id != applicationID && (id != 0 || tables > 0):
		return 0, ErrNotOurs
	case tables == 0:
		return 0, nil
	}
	err = s.db.QueryRowContext(ctx, `SELECT max(version_id) FROM goose_db_version`).Scan(&found)
	if found > format || userVersion != 0 { // user_version is kept free for a change that goose cannot describe
		return found, ErrNewer
	}
	return found, err
}

func (s *Store) upgrade(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, fmt.Sprintf(`PRAGMA page_size = 16384; PRAGMA application_id = %d; PRAGMA journal_mode = WAL`, applicationID))
	if err != nil {
		return err
	}
	scripts, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, s.db, scripts, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = migrator.Up(ctx)
	return err
}

// upgradeCopy goes over to an upgraded copy of the database, in a temporary folder.
func (s *Store) upgradeCopy(ctx context.Context) (err error) {
	s.scratch, err = os.MkdirTemp("", "robotaudit-")
	path := filepath.Join(s.scratch, FileName)
	if err == nil {
		_, err = s.db.ExecContext(ctx, `PRAGMA query_only = 0; VACUUM INTO ?`, path)
	}
	if err != nil {
		return fmt.Errorf("an older format is read from a temporary copy, so set TMPDIR to a folder with room for one: %w", err)
	}
	upgraded, err := Open(ctx, path)
	if err != nil {
		return err
	}
	original := s.db
	s.db = upgraded.db
	return original.Close()
}

// CopyTo writes the database to a new file.
func (s *Store) CopyTo(ctx context.Context, path string) error {
	if _, err := s.db.ExecContext(ctx, `VACUUM INTO ?`, path); err != nil {
		return err
	}
	copied, err := Open(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(copied.upgrade(ctx), copied.Close()) // which turns its log back on
}
