package job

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
	"robotaudit/cmd/internal/settings"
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
	if _, err := os.Stat(m.From); !weburl.HasScheme(m.From) && (err == nil || !weburl.StartsWithHost(m.From)) {
		if err := m.loadOld(ctx, m.From); err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		return m.chooseFolder()
	}
	from, err := audit.ParseSource(m.From, weburl.URL{})
	if err != nil {
		return audit.BadInputf("--from: %w", err)
	}
	m.plan.Old = from.Server
	if err := m.chooseFolder(); err != nil {
		return err
	}
	return m.findLiveOld(ctx, from)
}

// commonestOrigin returns the one that most of the old URLs name, or "" if all are bare paths.
func (m *migration) commonestOrigin() (commonest weburl.Origin) {
	counts := map[weburl.Origin]int{}
	count := func(address weburl.URL) {
		if origin := address.Origin(); origin != weburl.NoOrigin {
			counts[origin]++
			if counts[origin] > counts[commonest] {
				commonest = origin
			}
		}
	}
	for _, entry := range m.URLs.Entries {
		count(entry.URL)
	}
	for _, row := range m.rows {
		count(row.From)
	}
	return commonest
}

// findLiveOld never takes the new site for the old one, which would find that nothing had changed.
func (m *migration) findLiveOld(ctx context.Context, from audit.Source) error {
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
			err = audit.BadInputf("%s holds the migration of %s: choose another folder with --out", m.dir, m.plan.Old)
		}
		return err
	case replaced && len(m.URLs.Entries)+len(m.rows) == 0:
		return audit.BadInputf("%s is the new site already, so it cannot show what the old one had: "+
			"give an earlier audit's folder as --from, or the old URLs with --urls", from.Server)
	case replaced:
		m.console.Say(fmt.Sprintf("%s is the new site already, so only the old URLs that you gave are followed", from.Server))
		return nil
	}

	m.from = from
	oldSite, err := m.oldSiteJob(nil, Silent())
	if err != nil {
		return err
	}
	session, err := audit.Connect(ctx, oldSite.request)
	if err != nil {
		return err
	}
	m.plan.Old = session.Home()
	return session.Close()
}

// forOldSite returns the settings of the old site's audit. Whatever leads to
// the new site, or logs in to it, is left out.
func (m *migration) forOldSite() settings.Site {
	old := m.New
	old.Connection = settings.Connection{Options: old.Connection.Options, CACert: old.Connection.CACert}
	old.Connection.Resolve, old.Scope.Exclude = nil, nil
	old.Out = filepath.Join(m.dir, report.OldFolder)
	return old
}

func (m *migration) oldSiteJob(urls []urllist.Entry, console Console) (*Job, error) {
	return newJob(m.forOldSite(), m.from, settings.Inputs{Agents: m.Agents, URLs: urllist.List{Entries: urls}}, console)
}

func (m *migration) leadsTo(ctx context.Context, address weburl.URL, other weburl.Origin) bool {
	options, _ := m.forOldSite().Connection.To("") // it has been read once already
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
	stored, err := OpenStored(ctx, dir, store.Filter{ID: m.Run, PreferLive: true})
	if err != nil {
		return err
	}
	defer stored.Close()
	// The live site's latest run is preferred, since audits of staging share its folder.
	run, err := stored.DB.LatestRun(ctx, store.Filter{ID: m.Run, Kind: store.Live})
	if errors.Is(err, store.ErrNoRun) {
		if m.Run == 0 && stored.Run.Source == string(m.to.Server) {
			return audit.BadInputf("%s holds audits of the new site only: audit the old site, and give that folder", stored.Dir)
		}
		run = stored.Run
	} else if err != nil {
		return err
	}
	old, err := audit.Judge(ctx, stored.DB, run, audit.JudgeOptions{Catalogue: m.New.Catalogue, Agents: m.Agents})
	if err != nil {
		return err
	}
	return m.takeOld(old)
}

func (m *migration) crawlOld(ctx context.Context) error {
	m.console.Say("reading the old site, " + string(m.plan.Old))
	oldSite, err := m.oldSiteJob(m.plan.OnOldSite(), m.console)
	if err != nil {
		return err
	}
	old, err := oldSite.Run(ctx)
	if err != nil {
		return err
	}
	return m.takeOld(old)
}

func (m *migration) takeOld(old *audit.Result) error {
	if old.Failed {
		return fmt.Errorf("the old site could not be read. %s Audit it with robotaudit audit and give that folder as --from, or give only --urls",
			cmp.Or(old.NotSeenReason, "Its audit was interrupted."))
	}
	m.old, m.plan.Old = old, old.Site.Home.Name
	return nil
}
