// Package job runs one site's audit from start to finish: it joins collecting,
// judging and reporting in the site's folder.
package job

import (
	"context"
	"encoding/json"
	"errors"

	"robotaudit/audit"
	"robotaudit/cmd/internal/exit"
	"robotaudit/matcher/finding"
	"robotaudit/report"
	"robotaudit/store"
)

// Run audits the site and writes its reports. When ctx ends, they show what was seen.
func (j *Job) Run(ctx context.Context) (result *audit.Result, err error) {
	folder, err := Claim(ctx, j.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = Classify(errors.Join(err, folder.Close())) }()
	run, err := j.Collect(ctx, folder.DB)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if result, err = j.Judge(ctx, folder.DB, run); err != nil {
		return nil, err
	}
	return result, j.Report(ctx, folder.DB, result)
}

// Collect is the first step of [Job.Run], for a caller that holds the folder: it crawls.
func (j *Job) Collect(ctx context.Context, db *store.Store) (store.Run, error) {
	if err := audit.CheckFolder(ctx, db, j.request.Target); err != nil {
		return store.Run{}, err
	}
	visit, err := audit.Contact(ctx, j.request)
	if err != nil {
		return store.Run{}, err
	}
	j.request.Crawl.List = nil // the visit has it
	run, err := visit.Collect(ctx, db)
	return run, errors.Join(err, visit.Close())
}

// Judge is the second step. Files that were read since the run are used in place of its own.
func (j *Job) Judge(ctx context.Context, db *store.Store, run store.Run, newer ...store.Robots) (*audit.Result, error) {
	judging := j.judging
	judging.Newer = newer
	return audit.Judge(ctx, db, run, judging)
}

// Report is the last step: it writes the reports, and keeps what they first said of the run.
func (j *Job) Report(ctx context.Context, db *store.Store, result *audit.Result) error {
	if err := report.Write(ctx, j.Dir, result, j.report); err != nil || result.Site.Run.Summary != "" {
		return err
	}
	summary, err := json.Marshal(result.Summary())
	if err != nil {
		return err
	}
	return db.SetSummary(ctx, result.Site.Run.ID, summary)
}

// Classify marks every error that is not about the user's input.
func Classify(err error) error {
	_, input := errors.AsType[audit.InputError](err)
	if input || errors.Is(err, store.ErrNotOurs) || errors.Is(err, store.ErrNewer) {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	return exit.Failed(err)
}

// ExitCode returns the code for a result. failOn is 0 when no finding should fail it.
func ExitCode(result *audit.Result, failOn finding.Severity) int {
	switch {
	case result.Failed:
		return exit.Unknown
	case failOn != 0 && result.Worst() >= failOn:
		return exit.No
	}
	return exit.OK
}
