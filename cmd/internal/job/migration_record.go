package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/migrate"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/report"
	"robotaudit/store"
)

// The record is the old site as rehearsals have read it. A later one may be made after
// the launch, so each may add to the record, and none replaces what it holds.
func (m *migration) recordDir() string { return filepath.Join(m.dir, report.OldFolder) }

// loadRecord takes in what earlier rehearsals have read, if there were any. It must be of the wanted site, if that is known.
func (m *migration) loadRecord(ctx context.Context, wanted weburl.Origin) (err error) {
	if !holdsAudit(m.recordDir()) {
		return nil
	}
	db, err := store.OpenReadOnly(ctx, filepath.Join(m.recordDir(), store.FileName))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	runs, err := db.Runs(ctx)
	if err != nil {
		return err
	}
	if _, err := m.takeAll(ctx, db, runs); err != nil || m.old == nil {
		return err
	}
	if wanted != "" && !m.old.Site.Scope.Contains(wanted) {
		return audit.BadInputf("%s holds the migration of %s: choose another folder with --out", m.dir, m.plan.Old)
	}
	m.rehearsed = true
	m.console.Say(fmt.Sprintf("the old site is as it was read on %s, with any pages that later rehearsals found; to start again, delete %s",
		m.old.Site.Run.Started.Local().Format("2 January 2006"), m.recordDir()))
	return nil
}

// loadStored takes in the audit that --from names. After the launch its latest run may be of
// the new site, so then a page counts if any run had it, unless the user has named one.
func (m *migration) loadStored(ctx context.Context) (err error) {
	if m.Run == 0 {
		if err := m.loadRecord(ctx, m.plan.Old); err != nil {
			return err
		}
	}
	latest, isRecord := m.stored.Run, filepath.Base(m.stored.Dir) == report.OldFolder
	runs := []store.Run{latest}
	if m.Run == 0 && (isRecord || m.replaced || m.Verify) {
		if runs, err = m.stored.DB.Runs(ctx); err != nil {
			return err
		}
		runs = slices.DeleteFunc(runs, func(run store.Run) bool {
			isSuperseded := m.old != nil && run.Started.Before(m.old.Site.Run.Started.Time)
			return run.Kind != latest.Kind || run.Draft() != latest.Draft() || isSuperseded
		})
	}
	m.rehearsed = m.rehearsed || isRecord
	if m.unrecorded, err = m.takeAll(ctx, m.stored.DB, runs); err == nil && m.old == nil {
		_, err = m.take(ctx, m.stored.DB, latest) // for why it failed
	}
	return err
}

// takeAll passes over the runs that failed, and returns those that added to the old site.
func (m *migration) takeAll(ctx context.Context, db *store.Store, runs []store.Run) (added []store.Run, err error) {
	for _, run := range runs {
		adds, err := m.take(ctx, db, run)
		if err != nil && !errors.Is(err, errOldUnread) {
			return nil, err
		}
		if adds {
			added = append(added, run)
		}
	}
	return added, nil
}

var errOldUnread = errors.New("the old site could not be read")

// take reports whether a run adds to what is known of the old site.
func (m *migration) take(ctx context.Context, db *store.Store, run store.Run) (adds bool, err error) {
	if m.old != nil {
		later, err := site.Load(ctx, db, run, site.Options{Catalogue: m.New.Catalogue, Agents: m.Agents})
		return err == nil && run.Ending != store.Unfinished && m.old.Add(later), err
	}
	first, err := audit.Judge(ctx, db, run, audit.JudgeOptions{Catalogue: m.New.Catalogue, Agents: m.Agents})
	if err != nil {
		return false, err
	}
	if first.Failed {
		return false, fmt.Errorf("%w. %s Audit it with robotaudit audit and give that folder as --from, or give only --urls",
			errOldUnread, cmp.Or(first.NotSeenReason, "Its audit was interrupted."))
	}
	m.old, m.plan.Old = migrate.NewOldSite(first), first.Site.Home.Name
	return true, nil
}

// addToRecord crawls the old site or copies its stored runs, and keeps what is new. The first reading gets its reports.
func (m *migration) addToRecord(ctx context.Context) (err error) {
	isFirst := !holdsAudit(m.recordDir())
	if m.from.Server == "" && (m.unrecorded == nil || m.plan.Verify || m.Run != 0 && !isFirst) {
		return nil
	}
	record, err := Claim(ctx, m.recordDir())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, record.Close()) }()
	for _, run := range m.unrecorded {
		if _, err := record.DB.CopyRun(ctx, m.stored.DB, run); err != nil {
			return err
		}
	}
	if m.from.Server != "" {
		if err := m.crawlOld(ctx, record.DB); err != nil {
			return err
		}
	}
	if !isFirst && m.rehearsed {
		return nil
	}
	return report.Write(ctx, m.recordDir(), m.old.Result, m.New.Report)
}

func (m *migration) crawlOld(ctx context.Context, record *store.Store) error {
	m.console.Say("reading the old site, " + string(m.plan.Old))
	oldSite, err := m.oldSiteJob(m.plan.OnOldSite(), m.console)
	if err != nil {
		return err
	}
	run, err := oldSite.Collect(ctx, record)
	if err != nil {
		return err
	}
	storing := context.WithoutCancel(ctx)
	adds, err := m.take(storing, record, run)
	if !adds {
		err = errors.Join(err, record.DeleteRun(storing, run.ID))
	}
	return cmp.Or(err, ctx.Err())
}

// lastRehearsal returns the folder's last audit of a staging host, or the zero Run.
func (m *migration) lastRehearsal(ctx context.Context) (run store.Run, err error) {
	dir := filepath.Join(m.dir, report.NewFolder)
	if !holdsAudit(dir) {
		return run, nil
	}
	db, err := store.OpenReadOnly(ctx, filepath.Join(dir, store.FileName))
	if err != nil {
		return run, err
	}
	run, err = db.LatestRun(ctx, store.Filter{Kind: store.Staging})
	if errors.Is(err, store.ErrNoRun) {
		err = nil
	}
	return run, errors.Join(err, db.Close())
}
