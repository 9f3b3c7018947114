package web

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/cmd/internal/job"
	"robotaudit/store"
)

// A history is the runs in a site's database, newest first.
type history []storedRun

type storedRun struct {
	store.Run
	place
	Result   *audit.Summary // nil unless it was reported
	IsLatest bool           // the reports in the site's folder are its own
	changed  time.Time      // a copy of its reports from before then is out of date
}

func (f folder) openRun(ctx context.Context, p place) (*job.Stored, error) {
	if !f.has(p.Name, store.FileName) {
		return nil, errNoPage
	}
	return job.OpenStored(ctx, filepath.Join(string(f), p.Name, store.FileName), store.Filter{ID: p.RunID, Current: true, Ended: p.RunID == 0})
}

// history is empty for a folder that has no database.
func (f folder) history(ctx context.Context, site string) (h history, err error) {
	if !f.has(site, store.FileName) {
		return nil, nil
	}
	db, err := store.OpenReadOnly(ctx, filepath.Join(string(f), site, store.FileName))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	runs, err := db.Runs(ctx)
	if err != nil {
		return nil, err
	}
	latest, err := db.LatestRun(ctx, store.Filter{Current: true, Ended: true})
	if err != nil && !errors.Is(err, store.ErrNoRun) {
		return nil, err
	}
	// A later run that is being resumed has no summary, though it has written reports.
	reports, missing := f.reported(place{Name: site})
	hasReports := missing == nil && latest.Summary != "" && !slices.ContainsFunc(runs, func(run store.Run) bool {
		return run.ID > latest.ID && run.Owner == store.User && run.Started.Before(reports.Written)
	})
	for _, run := range slices.Backward(runs) {
		stored := storedRun{Run: run, place: place{site, run.ID}, IsLatest: hasReports && run.ID == latest.ID}
		stored.changed = run.Ended.Time
		if stored.IsLatest { // a log may have been added to them
			stored.changed = reports.Written
		}
		if summary, isReported := audit.SummaryOf(run); isReported {
			stored.Result = &summary
		}
		h = append(h, stored)
	}
	return h, nil
}

// find returns the newest run that matches, or nil.
func (h history) find(matches func(storedRun) bool) *storedRun {
	if i := slices.IndexFunc(h, matches); i >= 0 {
		return &h[i]
	}
	return nil
}

func (h history) numbered(id store.RunID) *storedRun {
	return h.find(func(run storedRun) bool { return run.ID == id })
}

// IsLive reports whether the run is of the live site under its own robots.txt, as the form's are.
func (r storedRun) IsLive() bool { return r.Kind == store.Live && !r.Draft() }

// LastComplete returns the newest run that saw the whole live site, or nil.
func (h history) LastComplete() *storedRun {
	return h.find(func(run storedRun) bool { return run.IsLive() && run.Result != nil && run.Result.Complete })
}

// Resumable returns the run that can be gone on with, or nil.
func (h history) Resumable() *storedRun {
	run := h.find(func(run storedRun) bool { return run.Owner == store.User })
	if run == nil || !run.IsLive() || !audit.Resumable(run.Run, time.Now()) || run.Settings.NoCrawl && run.Ending == store.Finished {
		return nil
	}
	return run
}

// provideReports gives a numbered run its reports if it lacks them, or has changed since they were written.
func (s *server) provideReports(ctx context.Context, p place) error {
	h, err := s.folder.history(ctx, p.Name)
	if err != nil {
		return err
	}
	run := h.numbered(p.RunID)
	if run == nil || run.Result == nil && s.runs.isRunning(p.Name) {
		return errNoPage
	}
	hasReports := func() bool {
		reports, err := s.folder.reported(p)
		return err == nil && !reports.Written.Before(run.changed)
	}
	if hasReports() {
		return nil
	}
	return inTurn(ctx, s.loading, func() error {
		switch {
		case hasReports(): // the request before this one wrote them
			return nil
		case run.IsLatest:
			return s.folder.copyReports(p)
		}
		return s.writeReports(ctx, p)
	})
}

// keepReports saves a site's latest reports from the audit that is about to replace them.
// Written again from the database, they would lack their PDF and workbook, and have a later brand and policy.
func (s *server) keepReports(ctx context.Context, site string, resumed *storedRun) error {
	h, err := s.folder.history(ctx, site)
	if err != nil {
		return err
	}
	return inTurn(ctx, s.loading, func() error {
		latest := h.find(func(run storedRun) bool { return run.IsLatest })
		if latest != nil {
			err = s.folder.copyReports(latest.place)
		}
		if err == nil && resumed != nil {
			err = s.folder.remove(site, resumed.file(""))
		}
		return err
	})
}

// copyReports copies a site's latest reports to a run's own place.
func (f folder) copyReports(to place) error {
	if err := f.remove(to.Name, to.file("")); err != nil {
		return err
	}
	for _, report := range f.reportsIn(place{Name: to.Name}) {
		file, _, err := f.open(to.Name, report.Name)
		if err != nil {
			return err
		}
		if err := errors.Join(f.write(to.Name, to.file(report.Name), file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// writeReports judges a stored run again.
func (s *server) writeReports(ctx context.Context, p place) error {
	dir := filepath.Join(p.Name, p.file(""))
	if err := s.folder.change(func(root *os.Root) error { return root.MkdirAll(dir, 0o777) }); err != nil {
		return err
	}
	stored, err := s.folder.openRun(ctx, p)
	if err != nil {
		return err
	}
	defer stored.Close()
	site := s.settings()
	site.Out, site.Agents = filepath.Join(s.Out, dir), []string{stored.Run.Agents}
	if err := s.useLastSettings(p.Name, &site); err != nil {
		return err
	}
	_, err = stored.Report(ctx, site, job.Silent())
	return err
}
