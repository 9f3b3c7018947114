package monitor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/notify"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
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

	update   store.MonitorUpdate // what is yet to be stored
	judged   *audit.Result       // whose reports are yet to be written
	row      *audit.SiteRow      // of the reports that were written
	messages []notify.Message
	problems []Problem
}

// with runs work while it holds a site's folder.
func (m Monitor) with(ctx context.Context, site config.Entry, work func(*siteCheck) error) (err error) {
	if site.Err != nil {
		return site.Err
	}
	folder, err := job.Claim(ctx, site.Settings.Out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	w := &siteCheck{Monitor: m, site: site, db: folder.DB, now: m.Now()}
	if err := w.recall(ctx); err != nil {
		return err
	}
	err = work(w)
	if w.Checks > 0 {
		folder.Keep()
	}
	return err
}

func (w *siteCheck) recall(ctx context.Context) error {
	stored, err := w.db.MonitorState(ctx)
	if err != nil {
		return err
	}
	if w.State, err = parseState(stored); err != nil {
		return err
	}
	if address := w.site.Address.String(); w.Address != address {
		w.State = State{Format: stateFormat, Address: address, Catalogue: agents.Tokens(w.known()), Numbered: w.Numbered, Outbox: w.Outbox}
	}
	w.forget(func(i *incident) bool { return w.mutes(i.Kind) })

	site := w.settings()
	site.List.File = "" // only a crawl needs it, and it may be long
	if w.job, err = job.Prepare(ctx, site, job.Silent()); err != nil {
		return err
	}
	return w.job.CheckFolder(ctx, w.db)
}

// settings returns the site's, as the monitor uses them.
func (w *siteCheck) settings() settings.Site {
	site := w.site.Settings
	site.Owner, site.Policy.Now, site.Policy.Statements = store.Monitor, w.now, w.statements()
	if site.BaseURL.IsZero() {
		site.Robots = "" // a draft must not hide what a live site really serves
	}
	return site
}

// conclude ends a step. Its news is stored before it is sent, so a crash may
// repeat a message and cannot lose one.
func (w *siteCheck) conclude(ctx context.Context) error {
	for _, message := range w.announce() {
		w.Outbox = append(w.Outbox, &pendingMessage{Message: message})
	}
	w.Outbox = w.Outbox[max(0, len(w.Outbox)-maxOutbox):]
	saveErr := w.save(ctx)
	reportErr := w.writeReports(ctx)
	for _, l := range w.Outbox {
		if !l.Tried {
			w.messages = append(w.messages, w.address(l.Message))
		}
	}
	if len(w.Outbox) > 0 {
		w.deliver(ctx)
		saveErr = w.save(ctx)
	}
	return errors.Join(saveErr, reportErr)
}

func (w *siteCheck) save(ctx context.Context) (err error) {
	if w.update.State, err = json.Marshal(w.State); err != nil {
		return err
	}
	if err := w.db.UpdateMonitor(ctx, w.update); err != nil {
		return fmt.Errorf("writing %s: %w", store.FileName, err)
	}
	w.update = store.MonitorUpdate{}
	return nil
}

func (w *siteCheck) writeReports(ctx context.Context) (err error) {
	result := w.judged
	w.judged = nil
	if result == nil {
		return nil
	}
	if result.History, err = w.db.History(ctx); err != nil { // it has grown since the judging
		return err
	}
	w.row = new(result.SiteRow(w.site.Name))
	return w.job.Report(ctx, w.db, result)
}

func (w *siteCheck) complain(text string, old bool) {
	problem := Problem{w.site.Conceal(text), old}
	if !slices.ContainsFunc(w.problems, func(p Problem) bool { return p.Text == problem.Text }) {
		w.problems = append(w.problems, problem)
	}
}

func (w *siteCheck) outcome() Outcome {
	return Outcome{
		Name: w.site.Name, Messages: w.messages, Problems: w.problems, Row: w.row,
		Open: w.openItems(), Undelivered: len(w.Outbox), Counts: w.Baseline.Counts,
		Crawled: w.Baseline.Crawled, CrawlDue: w.crawlDue(), recalled: true, crawlTried: w.Schedule.Tried,
	}
}
