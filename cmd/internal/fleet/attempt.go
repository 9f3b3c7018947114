package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/monitor"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// maxIdle is how many slices in a row may fetch nothing new before an audit is given up.
const maxIdle = 3

// progress is what a job has done so far.
type progress struct {
	Done    bool          `json:"Done"`
	Code    job.Answer    `json:"Code"`  // as one machine would give it
	Notes   []string      `json:"Notes"` // why it failed, or what the monitor has to say
	Slices  int           `json:"Slices"`
	Spent   time.Duration `json:"Spent"`
	Began   bool          `json:"Began"`   // the folder holds this job's run
	URLs    int           `json:"URLs"`    // how many it has fetched
	Idle    int           `json:"Idle"`    // slices in a row that fetched no more
	Missing bool          `json:"Missing"` // the last attempt found no folder in storage
}

func (p *progress) note(text string) { p.Notes = append(p.Notes, words.Sentence(text)) }

// An attempt is one slice of work on a site whose folder is on local disk.
type attempt struct {
	site    config.Entry
	monitor monitor.Monitor
	slice   time.Duration
}

// newAttempt reads the worker's environment. What is wrong with it becomes the site's Err.
func newAttempt(spec *jobSpec, env config.Env, dir string, slice time.Duration) attempt {
	a := attempt{slice: slice}
	catalogErr := spec.Config.ReadCatalog()
	sites, err := spec.Config.Expand(env)
	if err == nil {
		a.site = sites.Entries[0]
	}
	brand, brandErr := spec.Config.ExpandBrand(env, config.BrandFlags{})
	alerts, monitorErr := spec.Config.ExpandMonitor(env)
	a.site.Name, a.site.Err = spec.Name, cmp.Or(catalogErr, err, a.site.Err, brandErr, monitorErr)
	a.site.Settings.Out, a.site.Settings.Report.Brand = dir, brand
	// The worker's own path would be no use in an alert; with no address, it gives the path under "out".
	a.monitor = monitor.Monitor{Now: time.Now, Channels: alerts.Channels, ReportURL: cmp.Or(alerts.ReportURL, &url.URL{})}
	return a
}

// do works, and adds to the lease's progress.
func (a attempt) do(ctx context.Context, l *lease) result {
	l.progress.Slices++
	a.monitor.Remembered, a.monitor.NoCrawl = l.state, l.audited
	var outcome monitor.Outcome
	var status *monitor.Status
	switch l.task {
	case Monitor:
		if outcome = a.check(ctx, &l.progress); l.progress.Done {
			status = &outcome.Status
		}
	case Accept:
		outcome = a.accept(ctx, &l.progress)
	default:
		return result{changed: true, row: a.audit(ctx, &l.progress)}
	}
	if outcome.State != nil {
		l.state = outcome.State
	}
	return result{changed: outcome.FolderChanged || outcome.Row != nil, row: outcome.Row, status: status}
}

// audit returns what the folder's reports say, or nil if it has yet to end.
func (a attempt) audit(ctx context.Context, p *progress) *audit.SiteRow {
	site, slice := &a.site.Settings, a.slice
	site.Resume, site.IsSlice = p.Began, true
	if site.MaxTime > 0 {
		site.MaxTime -= p.Spent
		if site.MaxTime < slice*3/2 { // so that no last slice is too short to reach the site
			slice *= 2
		}
	}
	sliced, cancel := context.WithTimeout(ctx, slice)
	defer cancel()
	began := time.Now()
	result, err := job.Audit(sliced, a.site, job.Silent())
	p.Spent += min(time.Since(began), a.slice)

	if ctx.Err() == nil {
		p.Idle++
	}
	if result != nil {
		p.Began = true
		if result.Counts.Fetched > p.URLs {
			p.URLs, p.Idle = result.Counts.Fetched, 0
		}
	}
	paused := sliced.Err() != nil && (err != nil || result.Site.Run.Ending == store.Interrupted)
	if paused && p.Idle < maxIdle {
		return nil
	}
	if paused {
		err = fmt.Errorf("%d slices of %s in a row fetched nothing new: submit it with a longer --slice", maxIdle, a.slice)
	}
	row, code := job.RowOf(a.site, result, err)
	p.Done, p.Code = true, code
	if row.Problem != "" && code != job.AllClear {
		p.Notes = append(p.Notes, row.Problem)
	}
	return &row
}

// check is one check, as from cron: a crawl that the slice cuts short goes on in the next.
func (a attempt) check(ctx context.Context, p *progress) monitor.Outcome {
	sliced, cancel := context.WithTimeout(ctx, a.slice)
	defer cancel()
	outcome := a.monitor.Check(sliced, a.site)
	if errors.Is(ctx.Err(), context.Canceled) && outcome.Messages == nil {
		return outcome // the worker is stopping, so another will check
	}
	p.Done, p.Code = true, outcome.Answer()
	if outcome.Failure != "" {
		p.note("not checked: " + outcome.Failure)
	}
	if outcome.IsFirst {
		p.note("what this first check saw is now the normal")
	}
	if outcome.CrawlDue && a.monitor.NoCrawl {
		p.note("its crawl waits for an audit to end")
	}
	for _, problem := range outcome.Problems {
		p.note(problem.Text)
	}
	for _, incident := range outcome.Open {
		p.note("open incident: " + incident.Title)
	}
	return outcome
}

func (a attempt) accept(ctx context.Context, p *progress) monitor.Outcome {
	outcome, err := a.monitor.Accept(context.WithoutCancel(ctx), a.site)
	p.Done = true
	if err != nil {
		p.Code, p.Notes = job.Unknown, append(p.Notes, a.site.Conceal(err.Error()))
		return monitor.Outcome{} // half an acceptance is not kept
	}
	for _, incident := range outcome.Accepted {
		p.note("accepted: " + incident.Title)
	}
	return outcome
}

// remarks returns the notes as one text.
func (p progress) remarks() string {
	if p.Missing {
		return "Its folder is missing from the store, and will be looked for once more."
	}
	return strings.Join(p.Notes, " ")
}

// String says a job's state after an attempt.
func (p progress) String() string {
	state := "paused with " + words.Count(p.URLs, "URL") + " fetched"
	if p.Done {
		state = string(p.ending())
	}
	return strings.TrimSpace(state + ". " + p.remarks())
}
