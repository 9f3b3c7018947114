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

// An attempt is one slice of work on a site whose folder is on local disk.
type attempt struct {
	site    config.Entry
	monitor monitor.Monitor
	slice   time.Duration
}

// newAttempt reads the worker's environment. What is wrong with it becomes the site's Err.
func newAttempt(o *jobSpec, env config.Env, dir string, slice time.Duration) attempt {
	t := attempt{slice: slice}
	sites, err := o.Config.Expand(env)
	if err == nil {
		t.site = sites.Entries[0]
	}
	brand, brandErr := o.Config.ExpandBrand(env, config.BrandFlags{})
	alerts, monitorErr := o.Config.ExpandMonitor(env)
	t.site.Name, t.site.Err = o.Name, cmp.Or(err, t.site.Err, brandErr, monitorErr)
	t.site.Settings.Out, t.site.Settings.Report.Brand = dir, brand
	// The worker's own path would be no use in an alert; with no address, it gives the path under "out".
	t.monitor = monitor.Monitor{Now: time.Now, Channels: alerts.Channels, ReportURL: cmp.Or(alerts.ReportURL, &url.URL{})}
	return t
}

// do works and adds to p. It returns what the folder's reports now say, or nil if that has not changed.
func (t attempt) do(ctx context.Context, task Task, p *progress) *audit.SiteRow {
	p.Slices++
	switch task {
	case Monitor:
		return t.check(ctx, p)
	case Accept:
		t.accept(ctx, p)
		return nil
	}
	return t.audit(ctx, p)
}

func (t attempt) audit(ctx context.Context, p *progress) *audit.SiteRow {
	settings, slice := &t.site.Settings, t.slice
	settings.Resume = p.Began
	if settings.MaxTime > 0 {
		settings.MaxTime -= p.Spent
		if settings.MaxTime < slice*3/2 { // leave no remnant too short to reach the site in
			slice *= 2
		}
	}
	sliced, cancel := context.WithTimeout(ctx, slice)
	defer cancel()
	began := time.Now()
	result, err := job.Audit(sliced, t.site, job.Silent())
	p.Spent += min(time.Since(began), t.slice)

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
		err = fmt.Errorf("%d slices of %s in a row fetched nothing new: submit it with a longer --slice", maxIdle, t.slice)
	}
	brief, code := job.RowOf(t.site, result, err)
	p.Done, p.Code = true, code
	if brief.Problem != "" && code != job.AllClear {
		p.Notes = []string{brief.Problem}
	}
	return &brief
}

// check is one check, as from cron: a crawl that the slice cuts short goes on in the next.
func (t attempt) check(ctx context.Context, p *progress) *audit.SiteRow {
	sliced, cancel := context.WithTimeout(ctx, t.slice)
	defer cancel()
	outcome := t.monitor.Check(sliced, t.site)
	if errors.Is(ctx.Err(), context.Canceled) && outcome.Messages == nil {
		return outcome.Row // the worker is stopping, so another will check
	}
	p.Done, p.Code = true, outcome.Answer()
	if outcome.Err != nil {
		p.Notes = append(p.Notes, words.Sentence("not checked: "+outcome.Err.Error()))
	}
	for _, problem := range outcome.Problems {
		p.Notes = append(p.Notes, words.Sentence(problem.Text))
	}
	for _, incident := range outcome.Open {
		p.Notes = append(p.Notes, words.Sentence("open incident: "+incident.Title))
	}
	return outcome.Row
}

func (t attempt) accept(ctx context.Context, p *progress) {
	accepted, err := t.monitor.Accept(context.WithoutCancel(ctx), t.site)
	p.Done = true
	if err != nil {
		p.Code, p.Notes = job.Unknown, []string{t.site.Conceal(err.Error())}
	}
	for _, incident := range accepted {
		p.Notes = append(p.Notes, words.Sentence("accepted: "+incident.Title))
	}
}

// String says how a job stands after a turn.
func (p progress) String() string {
	if !p.Done {
		return "paused with " + words.Count(p.URLs, "URL") + " fetched"
	}
	return strings.Join(append([]string{string(p.ending()) + "."}, p.Notes...), " ")
}
