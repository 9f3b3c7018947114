package migration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"robotaudit/audit"
	"robotaudit/audit/migrate"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/report"
)

// A migration is one run of the command.
type migration struct {
	Settings
	inputs
	console job.Console
	dir     string

	to   audit.Target // as typed; its Server is empty for a folder
	base weburl.URL   // zero until it is given or settled
	plan migrate.Plan

	oldJob *job.Job // nil unless the old site is to be crawled
	old    *audit.Result
}

// Rehearse checks the migration, and writes its reports into the folder that it returns.
func (s Settings) Rehearse(ctx context.Context, console job.Console) (*migrate.Result, string, error) {
	m := &migration{Settings: s, console: console, plan: migrate.Plan{Verify: s.Verify}}
	for _, step := range []func(context.Context) error{m.readSettings, m.findOld, m.makePlan} {
		if err := step(ctx); err != nil {
			return nil, "", errors.Join(err, m.forgetVerdict(err))
		}
	}
	result, err := m.run(ctx)
	return result, m.dir, errors.Join(err, m.forgetVerdict(err))
}

// forgetVerdict keeps an earlier run's "go" from passing for that of a run that could not find out.
func (m *migration) forgetVerdict(cause error) error {
	if m.dir == "" || exit.Code(cause) != exit.Unknown || errors.Is(cause, job.ErrBusy) {
		return nil
	}
	return report.RemoveMigration(m.dir)
}

func (m *migration) readSettings(ctx context.Context) (err error) {
	if err := m.check(); err != nil {
		return err
	}
	if m.New.BaseURL != "" {
		if m.base, err = audit.ParseAddress(m.New.BaseURL); err != nil {
			return fmt.Errorf("--base-url: %w", err)
		}
	}
	// Any address will do for telling a folder from a host.
	if m.to, err = audit.ParseTarget(m.New.Address, string(weburl.Nowhere)); err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	if m.to.Folder != "" {
		m.to.Server = ""
	}
	m.dir = m.New.Out
	m.inputs, err = m.read(ctx, m.console, m.to)
	return err
}

func (m *migration) chooseFolder() error {
	if m.plan.Old == "" {
		return fmt.Errorf("%s is a folder: say where it will be served, with --base-url https://example.com", m.to.Folder)
	}
	bare := audit.Target{Start: weburl.Origin("https://" + m.plan.Old.Site()).Root()}
	m.dir = cmp.Or(m.dir, filepath.Join(job.DefaultOut, bare.Name()+"-migration"))
	return nil
}

// isLive reports whether --to is simply the site at a public address, and no stand-in for it.
func (m *migration) isLive(address weburl.Origin) bool {
	return m.to.Server.Site() == address.Site() && len(m.New.Connection.Resolve) == 0
}

func (m *migration) makePlan(ctx context.Context) error {
	if m.base.IsZero() {
		m.base = m.plan.Old.Root()
	}
	plan := &m.plan
	plan.New, plan.StandIn = m.base.Origin(), !m.isLive(m.base.Origin())
	mayAskOld := !plan.StandIn && !m.New.Scope.SameOrigin && m.oldJob == nil
	plan.OldMoved = !plan.StandIn && (plan.OldMoved || m.Verify || mayAskOld && m.leadsTo(ctx, plan.Old.Root(), plan.New))
	plan.Add(m.list...)
	plan.AddMap(m.rows)

	hasClicks := plan.Weighted() || m.old != nil && m.old.Site.Weighted
	if m.Options.MaxLostClicks.IsSet() && !hasClicks {
		return errors.New("--max-lost-clicks needs clicks: give an export that has them with --urls, or use --max-lost-urls")
	}
	return nil
}

func (m *migration) run(ctx context.Context) (_ *migrate.Result, err error) {
	newJob, err := m.prepareNew(ctx)
	if err != nil {
		return nil, err
	}
	facts := migrate.Facts{Plan: &m.plan, Approved: m.approved, OldRobots: m.oldRobots}
	if facts.Inspection, err = inspect(ctx, *newJob.Request()); err != nil {
		return nil, err
	}
	lock, err := job.Lock(m.dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, exit.Failed(lock.Close())) }()
	if err := report.RemoveMigration(m.dir); err != nil { // in case this run is killed
		return nil, exit.Failed(err)
	}

	if m.oldJob != nil {
		if err := m.crawlOld(ctx); err != nil {
			return nil, err
		}
	}
	if facts.Old = m.old; m.old != nil {
		m.plan.AddSite(m.old.Site)
	}
	m.console.Say("following the old URLs on " + cmp.Or(m.to.Folder, string(m.to.Server)))
	newJob.Request().Crawl.List = m.plan.Requests()
	if facts.New, err = newJob.Run(ctx); err != nil {
		return nil, err
	}
	result := migrate.Judge(facts, m.Options)
	return result, exit.Failed(report.WriteMigration(m.dir, result, m.New.Report.Brand))
}

// prepareNew readies an audit that fetches what robots.txt closes too: only so
// does it see where a blocked URL leads, and what a closed staging site holds.
func (m *migration) prepareNew(ctx context.Context) (*job.Job, error) {
	settings := m.New
	settings.Out, settings.List, settings.Robots, settings.BaseURL = filepath.Join(m.dir, report.NewFolder), input.List{}, "", ""
	settings.Scope.FetchBlocked, settings.Scope.FollowRedirects, settings.Scope.Exclude = true, true, m.Options.Exclude
	if m.plan.StandIn {
		settings.BaseURL = m.base.String()
	}
	prepared, err := settings.Prepare(ctx, m.console)
	if err != nil {
		return nil, err
	}
	request := prepared.Request()
	request.Fetch.OffLimits = m.plan.OffLimits()
	if !m.Verify {
		request.Crawl.Robots = m.approved
	}
	return prepared, nil
}

// contact reaches a site ahead of its audit, which will say all that there is to say.
func contact(ctx context.Context, request audit.Request) (*audit.Visit, error) {
	request.Crawl.Say = func(string) {}
	visit, err := audit.Contact(ctx, request)
	return visit, job.Classify(err)
}

func inspect(ctx context.Context, request audit.Request) (migrate.Inspection, error) {
	visit, err := contact(ctx, request)
	if err != nil {
		return migrate.Inspection{}, err
	}
	seen, err := migrate.Inspect(ctx, visit.Client(), request.Target.Start)
	if errors.Is(err, migrate.ErrLogin) {
		err = fmt.Errorf("%s %w (401 Unauthorized): give the right one as %s=user:password", request.Target.Server, err, input.AuthVariable)
	}
	return seen, job.Classify(errors.Join(err, visit.Close()))
}

// ExitCode returns the code for a verdict.
func ExitCode(verdict migrate.Decision) int {
	switch verdict {
	case migrate.Go:
		return exit.OK
	case migrate.NoGo:
		return exit.No
	}
	return exit.Unknown
}
