package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A siteCheck is one site, open for a check.
type siteCheck struct {
	Monitor
	State
	site config.Entry
	db   *store.Store
	job  *job.Job
	now  time.Time

	// What this check has seen.
	wasEdited, settingsChanged bool
	sightings                  []store.Sighting
	blockedByEdit              map[*site.URL]bool
	editedRules                []*matcher.Rule

	update   store.MonitorUpdate // what is yet to be stored
	toReport *audit.Result       // whose reports are yet to be written
	done     Outcome
}

// with runs work while it holds a site's folder.
func (m Monitor) with(ctx context.Context, site config.Entry, work func(*siteCheck) error) (err error) {
	if site.Err != nil {
		return site.Err
	}
	if err := m.followRename(ctx, site); err != nil {
		return err
	}
	folder, err := job.Claim(ctx, site.Settings.Out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	sc := &siteCheck{Monitor: m, site: site, db: folder.DB, now: m.Now()}
	if err := sc.loadState(ctx); err != nil {
		return err
	}
	err = work(sc)
	if sc.Checks > 0 {
		folder.Keep()
	}
	return err
}

func (sc *siteCheck) loadState(ctx context.Context) error {
	stored, err := sc.db.MonitorState(ctx)
	if err != nil {
		return err
	}
	if sc.State, err = parseState(stored); err != nil {
		return err
	}
	if sc.Remembered != nil {
		if err := sc.remember(ctx); err != nil {
			return err
		}
	}
	if sc.Checks == 0 {
		sc.Catalogue = agents.Tokens(sc.known())
	}
	site := sc.settings()
	site.List.File = "" // only a crawl needs it, and it may be long
	if sc.job, err = job.Prepare(ctx, site, job.Silent()); err != nil {
		return err
	}
	if err := sc.job.CheckFolder(ctx, sc.db); err != nil {
		return err
	}
	if !sc.job.HasLogs() {
		sc.forgetLogs()
	}
	if sc.Format < stateFormat {
		err = sc.upgrade(ctx)
	}
	return cmp.Or(err, sc.followAddress(ctx))
}

// remember goes over to the state that was kept outside the folder. If the folder is older or lost,
// the faults stand until a crawl has seen the site again, and the pages that were lost are still missed.
func (sc *siteCheck) remember(ctx context.Context) (err error) {
	folder := sc.Revision
	if sc.State, err = parseState(sc.Remembered); err != nil || sc.Revision == folder {
		return err
	}
	sc.Baseline.Run, sc.Baseline.Valid, sc.Schedule.Needed = 0, false, true
	sc.changeFolder()
	return sc.db.AddKnownPages(ctx, lists.Map(sc.Watch.allTroubled(), weburl.URL.String))
}

// look is the step that every check takes: it reads robots.txt and the key pages.
func (sc *siteCheck) look(ctx context.Context) error {
	hasNormal := func() bool { return sc.Files != nil && sc.Files[0].Normal.Outcome.Known() }
	hadNormal := hasNormal()
	isNew, err := sc.readRobots(ctx)
	sc.done.IsFirst = !hadNormal && hasNormal()
	if err == nil {
		err = sc.readKeyPages(ctx)
	}
	sc.settingsChanged = sc.Expectations != sc.expectations()
	if err != nil || !isNew && !sc.settingsChanged && sc.sightings == nil {
		return err
	}
	return sc.evaluate(context.WithoutCancel(ctx), revisited)
}

// settings returns the site's settings, as the monitor uses them.
func (sc *siteCheck) settings() settings.Site {
	site := sc.site.Settings
	site.Owner, site.Policy.Now, site.Policy.Statements = store.Monitor, sc.now, sc.statements()
	if site.BaseURL.IsZero() {
		site.Robots = "" // a draft must not hide what a live site really serves
	}
	return site
}

// conclude ends a step. Its news is stored before it is sent, so a crash may
// repeat a message and cannot lose one.
func (sc *siteCheck) conclude(ctx context.Context) error {
	sc.Review(sc.now, sc.faults(), reviewOptions(sc.site, sc.Files[0].Origin))
	saveErr := sc.save(ctx)
	reportErr := sc.writeReports(ctx)
	if len(sc.Outbox) > 0 {
		sc.deliver(ctx, sc.site, &sc.Ledger, sc.Baseline.Run != 0, &sc.done)
		saveErr = sc.save(ctx)
	}
	return errors.Join(saveErr, reportErr)
}

// changeFolder notes that more than the state is about to change.
func (sc *siteCheck) changeFolder() {
	if !sc.done.FolderChanged {
		sc.done.FolderChanged, sc.Revision = true, sc.Revision+1
	}
}

func (sc *siteCheck) save(ctx context.Context) (err error) {
	if sc.update.State, err = json.Marshal(sc.State); err != nil {
		return err
	}
	if err := sc.db.UpdateMonitor(ctx, sc.update); err != nil {
		return fmt.Errorf("writing %s: %w", store.FileName, err)
	}
	sc.done.State = sc.update.State
	sc.update = store.MonitorUpdate{}
	return nil
}

func (sc *siteCheck) writeReports(ctx context.Context) (err error) {
	result := sc.toReport
	sc.toReport = nil
	if result == nil {
		return nil
	}
	if result.History, err = sc.db.History(ctx); err != nil { // it has grown since the audit was judged
		return err
	}
	sc.done.Row = new(result.SiteRow(sc.site.Name))
	return sc.job.Report(ctx, sc.db, result)
}

func (sc *siteCheck) complain(text string, old bool) {
	sc.done.note(Problem{Text: sc.site.Conceal(text), Old: old})
}

func (sc *siteCheck) outcome() Outcome {
	o := sc.done
	o.Name, o.Known, o.Open, o.Undelivered = sc.site.Name, true, sc.Open(), len(sc.Outbox)
	o.Counts, o.Crawled, o.CrawlDue, o.crawlTried = sc.Baseline.Counts, sc.Baseline.Crawled, sc.crawlDue(), sc.Schedule.Tried
	return o
}
