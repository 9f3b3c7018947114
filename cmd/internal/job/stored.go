package job

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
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
	if errors.Is(err, store.ErrMissing) {
		return nil, audit.BadInputf("%s holds no %s: give the folder that an audit wrote, such as %s", dir, store.FileName, filepath.Join(settings.DefaultOut, "example.com"))
	}
	if err != nil {
		return nil, err
	}
	run, err := db.LatestRun(ctx, filter)
	if err == nil {
		return &Stored{DB: db, Run: run, Dir: dir}, nil
	}
	runs, listErr := db.Runs(ctx)
	switch {
	case !errors.Is(err, store.ErrNoRun) || listErr != nil:
		err = cmp.Or(listErr, err)
	case filter.ID != 0 && len(runs) > 0:
		err = audit.BadInputf("%s has no run %d: its runs are %d to %d", dir, filter.ID, runs[0].ID, runs[len(runs)-1].ID)
	default:
		err = audit.BadInputf("%s holds no run yet: audit the site first", dir)
	}
	return nil, errors.Join(err, db.Close())
}

// Close closes the database.
func (s *Stored) Close() error { return s.DB.Close() }

// Report judges the run again under some settings, and writes its reports into their folder.
func (s *Stored) Report(ctx context.Context, site settings.Site, console Console) (*audit.Result, error) {
	inputs, err := site.ReadInputs(ctx, console.Stdin, console.Say, "", weburl.URL{})
	if err = cmp.Or(err, audit.BadInput(site.Report.Check())); err != nil {
		return nil, err
	}
	lock, err := Lock(site.Out)
	if err != nil {
		return nil, err
	}
	result, err := audit.Judge(ctx, s.DB, s.Run, judgeOptionsOf(site, inputs))
	if err == nil {
		err = report.Write(ctx, site.Out, result, site.Report)
	}
	return result, errors.Join(err, lock.Close())
}
