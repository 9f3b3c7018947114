package job

import (
	"cmp"
	"context"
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
		return m.findListedOld(ctx)
	}
	if _, err := os.Stat(m.From); !weburl.HasScheme(m.From) && (err == nil || !weburl.StartsWithHost(m.From)) {
		if err := m.findStoredOld(ctx); err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		return nil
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

// findListedOld goes by the addresses in the list and the map. They are no reason to forget what a rehearsal has read.
func (m *migration) findListedOld(ctx context.Context) error {
	listed := m.commonestOrigin()
	m.plan.Old = cmp.Or(listed, m.base.Origin(), m.to.Server)
	if err := m.chooseFolder(); err != nil {
		return err
	}
	if err := m.loadRecord(ctx, listed); err != nil {
		return err
	}
	isKnown := m.old != nil || listed != "" || !m.base.IsZero() // or else --to may be staging
	m.replaced = isKnown && m.isLive(m.plan.Old)
	return nil
}

// noteLaunch finds out whether the new site has taken the old one's place, or, if mayAsk is set, is where it now redirects.
func (m *migration) noteLaunch(ctx context.Context, start weburl.URL, mayAsk bool) {
	m.replaced = m.isLive(start.Origin())
	if !m.replaced && mayAsk && m.to.Folder == "" && m.leadsTo(ctx, start, cmp.Or(m.base.Origin(), m.to.Server)) {
		m.replaced, m.base = true, cmp.Or(m.base, m.to.Server.Root())
	}
}

// findLiveOld never takes the new site for the old one, which would find that nothing had changed.
func (m *migration) findLiveOld(ctx context.Context, from audit.Source) error {
	m.noteLaunch(ctx, from.Start, true)
	if err := m.loadRecord(ctx, m.plan.Old); err != nil {
		return err
	}
	switch {
	case m.old != nil && (m.replaced || m.Verify):
		return nil
	case m.replaced && len(m.URLs.Entries)+len(m.maps) == 0:
		return audit.BadInputf("%s is the new site already, so it cannot show what the old one had: "+
			"give an earlier audit's folder as --from, or the old URLs with --urls", from.Server)
	case m.replaced:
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

// findStoredOld opens the audit that --from names. A migration's own folder will do for its old site's.
func (m *migration) findStoredOld(ctx context.Context) (err error) {
	dir := m.From
	if inside := filepath.Join(dir, report.OldFolder); !holdsAudit(dir) && holdsAudit(inside) {
		dir = inside
	}
	// The live site's latest run is preferred, since audits of staging share its folder.
	if m.stored, err = OpenStored(ctx, dir, store.Filter{ID: m.Run, PreferLive: true}); err != nil {
		return err
	}
	latest := m.stored.Run
	if m.Run == 0 && latest.Kind != store.Live && latest.Source == string(m.to.Server) {
		return audit.BadInputf("%s holds audits of the new site only: audit the old site, and give that folder", m.stored.Dir)
	}
	m.plan.Old = weburl.Origin(latest.Home)
	if err := m.chooseFolder(); err != nil {
		return err
	}
	mayAsk := !m.New.Scope.SameOrigin && (m.Verify || !m.base.IsZero() && m.isLive(m.base.Origin()))
	m.noteLaunch(ctx, m.plan.Old.Root(), mayAsk)
	return m.loadStored(ctx)
}

// commonestOrigin returns the one that most of the old URLs name, or "" if all are bare paths.
func (m *migration) commonestOrigin() (commonest weburl.Origin) {
	counts := map[weburl.Origin]int{}
	count := func(address weburl.URL) {
		if origin := address.Origin(); origin != weburl.NoOrigin && origin != "" {
			counts[origin]++
			if counts[origin] > counts[commonest] {
				commonest = origin
			}
		}
	}
	for _, entry := range m.URLs.Entries {
		count(entry.URL)
	}
	for _, rows := range m.maps {
		for _, row := range rows {
			count(row.From)
		}
	}
	return commonest
}

// forOldSite returns the settings of the old site's audit. Whatever leads to
// the new site, or logs in to it, is left out.
func (m *migration) forOldSite() settings.Site {
	old := m.New
	old.Connection = settings.Connection{Options: old.Connection.Options, CACert: old.Connection.CACert}
	old.Connection.Resolve, old.Scope.Exclude = nil, nil
	old.Out, old.Scope.AllAssets = m.recordDir(), true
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
