package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"robotaudit/store"
)

// ErrBusy means that another run has the folder.
var ErrBusy = errors.New("is in use by another robotaudit run: wait for it to finish, or choose another folder with --out")

// A Folder is a site's folder, locked against other runs.
type Folder struct {
	DB   *store.Store
	lock *flock.Flock
	dir  string
	made bool // it had no database before
}

// Claim makes the folder if need be, locks it and opens its database.
func Claim(ctx context.Context, dir string) (*Folder, error) {
	lock, err := Lock(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, store.FileName)
	_, statErr := os.Stat(path)
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Folder{DB: db, lock: lock, dir: dir, made: errors.Is(statErr, fs.ErrNotExist)}, nil
}

// TryLock makes a lock file's folder if need be, and takes the lock if it is free.
// The system lets go of it when the process ends, however it ends.
func TryLock(path string) (lock *flock.Flock, locked bool, err error) {
	lock = flock.New(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, false, err
	}
	locked, err = lock.TryLock()
	return lock, locked, err
}

// Lock makes a folder if need be, and keeps other runs out of it.
func Lock(dir string) (*flock.Flock, error) {
	lock, locked, err := TryLock(filepath.Join(dir, ".lock"))
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot write to %s: %w; choose another folder with --out", dir, err)
	case !locked:
		return nil, fmt.Errorf("%s %w", dir, ErrBusy)
	}
	return lock, nil
}

// Keep makes [Folder.Close] leave the database though it holds no run.
func (f *Folder) Keep() { f.made = false }

// Close lets go of the folder. If it was new and no run began, as with a
// mistyped host name, it leaves nothing behind.
func (f *Folder) Close() error {
	_, err := f.DB.LatestRun(context.Background(), store.Filter{})
	unused := f.made && errors.Is(err, store.ErrNoRun)
	if err := f.DB.Close(); err != nil || !unused {
		return errors.Join(err, f.lock.Close())
	}
	err = errors.Join(os.Remove(filepath.Join(f.dir, store.FileName)), f.lock.Close(), os.Remove(f.lock.Path()))
	_ = os.Remove(f.dir) // stays if the user has files in it
	return err
}
