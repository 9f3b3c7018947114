package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/migrate"
	"robotaudit/audit/redirects"
	"robotaudit/audit/render"
	"robotaudit/audit/sheet"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/lists"
	"robotaudit/report"
	"robotaudit/store"
)

// A Migration is a rehearsal as the user describes it.
type Migration struct {
	From      string      // the old site, or the folder of its audit
	Run       store.RunID // of that audit; 0 for the latest
	Maps      []string    // an earlier one wins
	OldRobots string
	Verify    bool

	// New is the new site's audit. Its Out is the migration's folder, and its List the old URLs.
	New     settings.Site
	Options migrate.Options
}

// A migration is one run of the command.
type migration struct {
	Migration
	console Console
	dir     string

	// Bare paths in the user's files are on [weburl.NoOrigin] until the sites are known.
	settings.Inputs // its Robots is the approved file
	maps            [][]redirects.Row
	oldRobots       []byte

	to   audit.Source // as typed; its Server is empty for a folder
	base weburl.URL   // zero until it is given or settled
	plan migrate.Plan

	replaced bool // the new site is live in the old one's place

	from       audit.Source // zero unless the old site is to be crawled
	stored     *Stored      // nil unless it comes from an audit
	unrecorded []store.Run  // those of that audit that the record lacks
	old        *migrate.OldSite
	rehearsed  bool // old starts from a rehearsal's record

	result *migrate.Result
}

// Rehearse checks the migration, and writes its reports into the folder that it returns.
func (s Migration) Rehearse(ctx context.Context, console Console) (*migrate.Result, string, error) {
	if s.New.Render.Mode == render.Auto { // a go should not rest on a few samples
		s.New.Render.Mode = render.Thorough
	}
	s.New.TakeKeys()
	s.From = s.New.Connection.TakeKeys(s.From)
	m := &migration{Migration: s, console: console}
	defer func() {
		if m.stored != nil {
			m.stored.Close()
		}
	}()
	for _, step := range []func(context.Context) error{m.readSettings, m.findOld, m.makePlan, m.run} {
		if err := step(ctx); err != nil {
			return nil, "", errors.Join(err, m.removeStaleReports(err))
		}
	}
	return m.result, m.dir, nil
}

// removeStaleReports keeps an earlier run's "go" from passing for that of a run that could not find out.
func (m *migration) removeStaleReports(cause error) error {
	if m.dir == "" || IsInputError(cause) || errors.Is(cause, ErrBusy) {
		return nil
	}
	return report.RemoveMigration(m.dir)
}

// readSettings reads every file, so that a mistake in one is found before any site is contacted.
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
	if m.Inputs, err = m.New.ReadInputs(ctx, m.console.Stdin, m.console.Say, m.to.Server, weburl.NoOrigin.Root()); err != nil {
		return err
	}
	m.oldRobots, err = settings.ReadOverride(ctx, m.OldRobots, m.console.Stdin, fetch.Options{})
	for _, name := range m.Maps {
		var rows []redirects.Row
		if err == nil {
			rows, err = m.readMap(name)
		}
		m.maps = append(m.maps, rows)
	}
	return err
}

func (m *migration) readMap(name string) ([]redirects.Row, error) {
	data, err := settings.ReadWhole(name, m.console.Stdin, sheet.MaxBytes)
	if err != nil {
		return nil, err
	}
	rows, err := redirects.Read(data)
	if err != nil {
		return nil, audit.BadInputf("%s: %w", name, err)
	}
	m.console.Say(name + ": " + redirects.Account(rows))
	return rows, nil
}

func (s Migration) check() error {
	switch {
	case s.New.Address == "":
		return errors.New("say where the new site is with --to: a staging address, a folder of built files, or the live site")
	case s.From == "" && s.New.List.File == "" && s.Maps == nil:
		return errors.New("say what the old site has with --from (its address, or the folder of its audit), --urls, or both")
	case s.Verify && s.New.Robots == "":
		return errors.New("--verify compares the robots.txt being served with the approved one: give that with --robots")
	case s.New.Out != "" && holdsAudit(s.New.Out):
		return fmt.Errorf("%s holds an audit, whose findings.csv would be overwritten: choose another folder with --out", s.New.Out)
	}
	return cmp.Or(s.Options.Check(), settings.OneStdin(append([]string{s.New.Robots, s.New.List.File, s.OldRobots}, s.Maps...)...))
}

func (m *migration) chooseFolder() error {
	if m.plan.Old == "" {
		return audit.BadInputf("%s %w", m.to.Folder, audit.ErrNeedsBaseURL)
	}
	bare := audit.Source{Start: weburl.Origin("https://" + m.plan.Old.Site()).Root()}
	m.dir = cmp.Or(m.dir, filepath.Join(settings.DefaultOut, bare.Name()+"-migration"))
	return nil
}

// isLive reports whether --to is simply the site at a public address, and not a staging copy of it.
func (m *migration) isLive(address weburl.Origin) bool {
	return m.to.Server.Site() == address.Site() && len(m.New.Connection.Resolve) == 0
}

func (m *migration) makePlan(ctx context.Context) error {
	rehearsal, err := m.lastRehearsal(ctx)
	if err != nil {
		return err
	}
	if home := weburl.Origin(rehearsal.Home); m.base.IsZero() && home != "" && m.isLive(home) {
		m.base = home.Root()
	}
	if m.base.IsZero() {
		m.base = m.plan.Old.Root()
	}
	plan := &m.plan
	plan.New, plan.Staged = m.base.Origin(), !m.isLive(m.base.Origin())
	if m.From == "" && !m.replaced && !plan.Staged && !m.New.Scope.SameOrigin {
		m.replaced = m.leadsTo(ctx, plan.Old.Root(), plan.New)
	}
	plan.Verify = m.Verify
	m.verifyIfLive()
	for _, host := range []weburl.Origin{weburl.Origin(rehearsal.Source), m.to.Server} {
		if host != "" && host.Site() != plan.New.Site() {
			plan.Staging = host
		}
	}
	if m.to.Folder != "" {
		plan.Files = migrate.IndexFolder(os.DirFS(m.to.Folder), plan.New)
	}
	plan.AddGiven(m.URLs.Entries, m.maps...)

	hasClicks := plan.HasClicks() || m.old != nil && m.old.HasClicks()
	if m.Options.MaxLostClicks.IsSet() && !hasClicks {
		return audit.BadInputf("--max-lost-clicks needs clicks: give an export that has them with --urls, or use --max-lost-urls")
	}
	return nil
}

// verifyIfLive takes nothing on trust once the new site is at its own address, and the old one is no more.
func (m *migration) verifyIfLive() {
	plan := &m.plan
	if !plan.Verify && !plan.Staged && (m.replaced || m.old != nil && m.old.IsGone) {
		plan.Verify = true
		m.console.Say(string(plan.New) + " is live, so nothing is taken on trust, as with --verify")
	}
	plan.OldMoved = plan.Verify && !plan.Staged
}

func (m *migration) run(ctx context.Context) (err error) {
	facts := migrate.Facts{Plan: &m.plan, Approved: m.Robots, OldRobots: m.oldRobots, MapFiles: lists.Map(m.Maps, filepath.Base)}
	if facts.Inspection, err = m.inspect(ctx); err != nil {
		return err
	}
	lock, err := Lock(m.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	if err := report.RemoveMigration(m.dir); err != nil { // in case this run is killed
		return err
	}

	if err := m.addToRecord(ctx); err != nil {
		return err
	}
	m.verifyIfLive()
	facts.Old, facts.Rehearsed = m.old, m.rehearsed
	if m.old != nil {
		m.plan.AddSite(m.old)
	}
	m.console.Say("following the old URLs on " + cmp.Or(m.to.Folder, string(m.to.Server)))
	newSite, err := m.newSiteJob(m.plan.Requests(), m.console)
	if err != nil {
		return err
	}
	if facts.New, err = newSite.Run(ctx); err != nil {
		return err
	}
	m.result = migrate.Judge(facts, m.Options)
	return report.WriteMigration(m.dir, m.result, m.New.Report.Brand)
}

// newSiteJob readies an audit that fetches blocked pages too: only so does it
// see where a blocked URL leads, and what a blocked staging site holds.
func (m *migration) newSiteJob(urls []urllist.Entry, console Console) (*Job, error) {
	site, inputs, base := m.New, settings.Inputs{Agents: m.Agents, URLs: urllist.List{Entries: urls}}, weburl.URL{}
	site.Out, site.Connection.OffLimits = filepath.Join(m.dir, report.NewFolder), m.plan.OffLimits()
	site.Scope.FetchBlocked, site.Scope.FollowRedirects, site.Scope.AllAssets, site.Scope.Exclude = true, true, true, m.Options.Exclude
	if m.plan.OldMoved {
		site.Connection.Former = m.plan.Old
	}
	if m.plan.Staged {
		base = m.base
	}
	if !m.plan.Verify {
		inputs.Robots = m.Robots
	}
	source, err := audit.ParseSource(site.Address, base)
	if err != nil {
		return nil, audit.BadInput(err)
	}
	return newJob(site, source, inputs, console)
}

// inspect looks at the new site ahead of its audit, without messages, as the audit will give the same ones.
func (m *migration) inspect(ctx context.Context) (migrate.Inspection, error) {
	newSite, err := m.newSiteJob(nil, Silent())
	if err != nil {
		return migrate.Inspection{}, err
	}
	session, err := audit.Connect(ctx, newSite.request)
	if err != nil {
		return migrate.Inspection{}, err
	}
	seen, err := migrate.Inspect(ctx, session.Client(), newSite.request.Source.Start)
	if errors.Is(err, migrate.ErrLogin) {
		err = fmt.Errorf("%s %w (401 Unauthorized): give the right one as %s=user:password", newSite.request.Source.Server, err, settings.AuthVariable)
	}
	return seen, errors.Join(err, session.Close())
}
