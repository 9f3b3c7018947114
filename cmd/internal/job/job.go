// Package job runs one site's audit from start to finish: it joins collecting,
// judging and reporting in the site's folder.
package job

import (
	"context"
	"encoding/json"
	"errors"

	"robotaudit/audit"
	"robotaudit/cmd/internal/exit"
	"robotaudit/matcher/lint"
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
	if err := audit.CheckFolder(ctx, folder.DB, j.request.Target); err != nil {
		return nil, err
	}

	visit, err := audit.Contact(ctx, j.request)
	if err != nil {
		return nil, err
	}
	j.request.Crawl.List = nil // the visit has it
	run, err := visit.Collect(ctx, folder.DB)
	if err = errors.Join(err, visit.Close()); err != nil {
		return nil, err
	}

	ctx = context.WithoutCancel(ctx)
	if result, err = audit.Judge(ctx, folder.DB, run, j.judging); err != nil {
		return nil, err
	}
	if err := report.Write(ctx, j.Dir, result, j.report); err != nil {
		return nil, err
	}
	summary, err := json.Marshal(result.Summary())
	if err != nil {
		return nil, err
	}
	return result, folder.DB.SetSummary(ctx, run.ID, summary)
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
func ExitCode(result *audit.Result, failOn lint.Severity) int {
	switch {
	case result.Failed:
		return exit.Unknown
	case failOn != 0 && result.Worst() >= failOn:
		return exit.No
	}
	return exit.OK
}
