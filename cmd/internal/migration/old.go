package migration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"robotaudit/audit"
	"robotaudit/audit/migrate"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/report"
	"robotaudit/store"
)

// findOld works out where the old site is, and how it will be read: from a
// stored audit, by a crawl, or not at all.
func (m *migration) findOld(ctx context.Context) error {
	if m.From == "" {
		m.plan.Old = cmp.Or(m.commonestOrigin(), m.base.Origin(), m.to.Server)
		return m.chooseFolder()
	}
	if _, err := os.Stat(m.From); !weburl.HasScheme(m.From) && (err == nil || !urllist.StartsWithHost(m.From)) {
		if err := m.loadOld(ctx, m.From); err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		return m.chooseFolder()
	}
	from, err := audit.ParseTarget(m.From, "")
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	m.plan.Old = from.Server
	if err := m.chooseFolder(); err != nil {
		return err
	}
	return m.findLiveOld(ctx, from)
}

// findLiveOld never takes the new site for the old one, which would find that nothing had changed.
func (m *migration) findLiveOld(ctx context.Context, from audit.Target) error {
	replaced := m.isLive(from.Server)
	if !replaced && m.to.Folder == "" && m.leadsTo(ctx, from.Start, cmp.Or(m.base.Origin(), m.to.Server)) {
		replaced, m.plan.OldMoved = true, true
		if m.base.IsZero() {
			m.base = m.to.Server.Root()
		}
	}
	switch rehearsal := filepath.Join(m.dir, report.OldFolder); {
	case (replaced || m.Verify) && holdsAudit(rehearsal):
		m.console.Say("taking the old site from the rehearsal's audit in " + rehearsal)
		err := m.loadOld(ctx, rehearsal)
		if err == nil && !m.old.Site.Scope.Contains(from.Server) {
			err = fmt.Errorf("%s holds the migration of %s: choose another folder with --out", m.dir, m.plan.Old)
		}
		return err
	case replaced && len(m.list)+len(m.rows) == 0:
		return fmt.Errorf("%s is the new site already, so it cannot show what the old one had: "+
			"give an earlier audit's folder as --from, or the old URLs with --urls", from.Server)
	case replaced:
		m.console.Say(fmt.Sprintf("%s is the new site already, so only the old URLs that you gave are followed", from.Server))
		return nil
	}

	settings := m.forOldSite()
	settings.Out = filepath.Join(m.dir, report.OldFolder)
	var err error
	if m.oldJob, err = settings.Prepare(ctx, m.console); err != nil {
		return err
	}
	visit, err := contact(ctx, *m.oldJob.Request())
	if err != nil {
		return err
	}
	m.plan.Old = visit.Home()
	return exit.Failed(visit.Close())
}

func (m *migration) leadsTo(ctx context.Context, address weburl.URL, other weburl.Origin) bool {
	options, _ := m.forOldSite().Connection.Options() // checked with the rest
	options.SameOrigin = m.New.Scope.SameOrigin
	return address.Origin().Site() != other.Site() && migrate.LeadsTo(ctx, options, address, other)
}

func holdsAudit(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, store.FileName))
	return err == nil
}

// loadOld judges a stored audit. A migration's own folder will do for its old site's.
func (m *migration) loadOld(ctx context.Context, dir string) error {
	if inside := filepath.Join(dir, report.OldFolder); !holdsAudit(dir) && holdsAudit(inside) {
		dir = inside
	}
	stored, err := job.OpenStored(ctx, dir, store.Filter{ID: m.Run})
	if err != nil {
		return err
	}
	defer stored.Close()
	run, err := m.chooseRun(ctx, stored)
	if err != nil {
		return err
	}
	chosen, _ := m.New.Catalogue.Choose(cmp.Or(m.New.Agents, agents.Default)) // checked with the other settings
	old, err := audit.Judge(ctx, stored.DB, run, audit.Judging{Catalogue: m.New.Catalogue, Agents: chosen})
	if err != nil {
		return exit.Failed(err)
	}
	return m.takeOld(old)
}

// chooseRun prefers the live site's latest run, since audits of staging share its folder.
func (m *migration) chooseRun(ctx context.Context, stored *job.Stored) (store.Run, error) {
	live, err := stored.DB.LatestRun(ctx, store.Filter{ID: m.Run, Kind: store.Live})
	switch {
	case !errors.Is(err, store.ErrNoRun):
		return live, exit.Failed(err)
	case m.Run == 0 && stored.Run.Source == string(m.to.Server):
		return live, errors.New(stored.Dir + " holds audits of the new site only: audit the old site, and give that folder")
	}
	return stored.Run, nil
}

func (m *migration) crawlOld(ctx context.Context) error {
	m.console.Say("reading the old site, " + string(m.plan.Old))
	m.oldJob.Request().Crawl.List = m.plan.OnOldSite()
	old, err := m.oldJob.Run(ctx)
	if err != nil {
		return err
	}
	return m.takeOld(old)
}

func (m *migration) takeOld(old *audit.Result) error {
	if old.Failed {
		return exit.Failed(fmt.Errorf("the old site could not be read. %s Audit it with robotaudit audit and give that folder as --from, or give only --urls",
			cmp.Or(old.NotSeenReason, "Its audit was interrupted.")))
	}
	m.old, m.plan.Old = old, old.Site.Home.Name
	return nil
}
