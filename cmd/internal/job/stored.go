package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"robotaudit/audit"
	"robotaudit/report"
	"robotaudit/store"
)

// A Stored is one run in a site's folder, open for reading.
type Stored struct {
	DB  *store.Store
	Run store.Run
	Dir string
}

// OpenStored opens the latest run of a site's folder that passes a filter.
// The database's own path will do for the folder's.
func OpenStored(ctx context.Context, dir string, filter store.Filter) (*Stored, error) {
	if filepath.Base(dir) == store.FileName {
		dir = filepath.Dir(dir)
	}
	db, err := store.OpenReadOnly(ctx, filepath.Join(dir, store.FileName))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s holds no %s: give the folder that an audit wrote, such as %s", dir, store.FileName, filepath.Join(DefaultOut, "example.com"))
	}
	if err != nil {
		return nil, Classify(err)
	}
	run, err := db.LatestRun(ctx, filter)
	if err == nil {
		return &Stored{DB: db, Run: run, Dir: dir}, nil
	}
	runs, listErr := db.Runs(ctx)
	switch {
	case !errors.Is(err, store.ErrNoRun) || listErr != nil:
		err = Classify(cmp.Or(listErr, err))
	case filter.ID != 0 && len(runs) > 0:
		err = fmt.Errorf("%s has no run %d: its runs are %d to %d", dir, filter.ID, runs[0].ID, runs[len(runs)-1].ID)
	default:
		err = fmt.Errorf("%s holds no run yet: audit the site first", dir)
	}
	return nil, errors.Join(err, db.Close())
}

// Close closes the database.
func (s *Stored) Close() error { return s.DB.Close() }

// Agents returns the list that the user asks for now, or else the one that the run was made with.
func (s *Stored) Agents(asked string) string { return cmp.Or(asked, s.Run.Agents) }

// Report judges the run again and writes its reports into a folder.
func (s *Stored) Report(ctx context.Context, out string, judging audit.Judging, options report.Options) (*audit.Result, error) {
	lock, err := Lock(out)
	if err != nil {
		return nil, err
	}
	result, err := audit.Judge(ctx, s.DB, s.Run, judging)
	if err == nil {
		err = report.Write(ctx, out, result, options)
	}
	return result, Classify(errors.Join(err, lock.Close()))
}
