package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"robotaudit/audit"
	"robotaudit/audit/migrate"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/report"
)

// A migration is one run of the command.
type migration struct {
	Migration
	inputs
	console Console
	dir     string

	to   audit.Source // as typed; its Server is empty for a folder
	base weburl.URL   // zero until it is given or settled
	plan migrate.Plan

	from audit.Source // zero unless the old site is to be crawled
	old  *audit.Result
}

// Rehearse checks the migration, and writes its reports into the folder that it returns.
func (s Migration) Rehearse(ctx context.Context, console Console) (*migrate.Result, string, error) {
	m := &migration{Migration: s, console: console, plan: migrate.Plan{Verify: s.Verify}}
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
	if m.dir == "" || cause == nil || IsInputError(cause) || errors.Is(cause, ErrBusy) {
		return nil
	}
	return report.RemoveMigration(m.dir)
}

func (m *migration) readSettings(ctx context.Context) (err error) {
	if err := m.check(); err != nil {
		return audit.BadInput(err)
	}
	// Any address will do for telling a folder from a host.
	if m.to, err = audit.ParseSource(m.New.Address, weburl.NoOrigin.Root()); err != nil {
		return audit.BadInputf("--to: %w", err)
	}
	if m.to.Folder != "" {
		m.to.Server = ""
	}
	m.dir, m.base = m.New.Out, m.New.BaseURL
	m.inputs, err = m.read(ctx, m.console, m.to)
	return err
}

func (m *migration) chooseFolder() error {
	if m.plan.Old == "" {
		return audit.BadInputf("%s %w", m.to.Folder, audit.ErrNeedsBaseURL)
	}
	bare := audit.Source{Start: weburl.Origin("https://" + m.plan.Old.Site()).Root()}
	m.dir = cmp.Or(m.dir, filepath.Join(settings.DefaultOut, bare.Name()+"-migration"))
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
	plan.New, plan.Staged = m.base.Origin(), !m.isLive(m.base.Origin())
	mayAskOld := !plan.Staged && !m.New.Scope.SameOrigin && m.from.Server == ""
	plan.OldMoved = !plan.Staged && (plan.OldMoved || m.Verify || mayAskOld && m.leadsTo(ctx, plan.Old.Root(), plan.New))
	plan.Add(m.URLs.Entries...)
	plan.AddMap(m.rows)

	hasClicks := plan.HasClicks() || m.old != nil && m.old.Site.HasClicks
	if m.Options.MaxLostClicks.IsSet() && !hasClicks {
		return audit.BadInputf("--max-lost-clicks needs clicks: give an export that has them with --urls, or use --max-lost-urls")
	}
	return nil
}

func (m *migration) run(ctx context.Context) (_ *migrate.Result, err error) {
	facts := migrate.Facts{Plan: &m.plan, Approved: m.Robots, OldRobots: m.oldRobots}
	if facts.Inspection, err = m.inspect(ctx); err != nil {
		return nil, err
	}
	lock, err := Lock(m.dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	if err := report.RemoveMigration(m.dir); err != nil { // in case this run is killed
		return nil, err
	}

	if m.from.Server != "" {
		if err := m.crawlOld(ctx); err != nil {
			return nil, err
		}
	}
	if facts.Old = m.old; m.old != nil {
		m.plan.AddSite(m.old.Site)
	}
	m.console.Say("following the old URLs on " + cmp.Or(m.to.Folder, string(m.to.Server)))
	launch, err := m.newSiteJob(m.plan.Requests(), m.console)
	if err != nil {
		return nil, err
	}
	if facts.New, err = launch.Run(ctx); err != nil {
		return nil, err
	}
	result := migrate.Judge(facts, m.Options)
	return result, report.WriteMigration(m.dir, result, m.New.Report.Brand)
}

// newSiteJob readies an audit that fetches blocked pages too: only so does it
// see where a blocked URL leads, and what a blocked staging site holds.
func (m *migration) newSiteJob(urls []urllist.Entry, console Console) (*Job, error) {
	site, inputs, base := m.New, settings.Inputs{Agents: m.Agents, URLs: urllist.List{Entries: urls}}, weburl.URL{}
	site.Out, site.Connection.OffLimits = filepath.Join(m.dir, report.NewFolder), m.plan.OffLimits()
	site.Scope.FetchBlocked, site.Scope.FollowRedirects, site.Scope.Exclude = true, true, m.Options.Exclude
	if m.plan.Staged {
		base = m.base
	}
	if !m.Verify {
		inputs.Robots = m.Robots
	}
	target, err := audit.ParseSource(site.Address, base)
	if err != nil {
		return nil, audit.BadInput(err)
	}
	return newJob(site, target, inputs, console)
}

// inspect looks at the new site ahead of its audit, which will say all that there is to say.
func (m *migration) inspect(ctx context.Context) (migrate.Inspection, error) {
	launch, err := m.newSiteJob(nil, Silent())
	if err != nil {
		return migrate.Inspection{}, err
	}
	visit, err := audit.Connect(ctx, launch.request)
	if err != nil {
		return migrate.Inspection{}, err
	}
	seen, err := migrate.Inspect(ctx, visit.Client(), launch.request.Source.Start)
	if errors.Is(err, migrate.ErrLogin) {
		err = fmt.Errorf("%s %w (401 Unauthorized): give the right one as %s=user:password", launch.request.Source.Server, err, settings.AuthVariable)
	}
	return seen, errors.Join(err, visit.Close())
}
