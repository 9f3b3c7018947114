package monitor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const (
	retryAfter   = time.Hour      // for a crawl that failed, or was not believed
	longestCrawl = 72 * time.Hour // after which one that is still being resumed is an incident
)

// A schedule says when the next crawl is due.
type schedule struct {
	Began    time.Time     `json:"Began"`    // the last crawl
	Tried    time.Time     `json:"Tried"`    // when it was last worked on
	Paused   bool          `json:"Paused"`   // it has yet to end
	Spent    time.Duration `json:"Spent"`    // on it so far
	Retry    bool          `json:"Retry"`    // it is to be repeated soon
	Failures int           `json:"Setbacks"` // crawls in a row that failed or were in doubt
}

// crawlDue is false while robots.txt fails, as a crawl may then fetch nothing.
func (w *siteCheck) crawlDue() bool {
	if len(w.Files) == 0 || w.Files[0].Failures > 0 {
		return false
	}
	wait := w.site.Settings.Monitor.CrawlEvery
	if w.Schedule.Retry {
		wait = min(wait, retryAfter)
	}
	sameCheck := w.Schedule.Began.Equal(w.Checked)
	return w.Schedule.Paused || !sameCheck && w.due(w.Schedule.Began.Add(wait))
}

// crawl is the step that starts or resumes a crawl, if one is due.
func (w *siteCheck) crawl(ctx context.Context) error {
	stopped := func() bool { return ctx.Err() != nil }
	if !w.crawlDue() || stopped() {
		return nil
	}
	if !w.Schedule.Paused {
		w.Schedule = schedule{Began: w.Checked, Paused: true, Failures: w.Schedule.Failures}
	}
	w.Schedule.Tried = w.now
	if err := w.save(context.WithoutCancel(ctx)); err != nil { // so that a crawl that is killed is resumed
		return err
	}
	run, err := w.collect(ctx)
	w.now = w.Now()
	w.Schedule.Spent += w.now.Sub(w.Schedule.Tried)
	if stopped() && (err != nil || run.Ending == store.Interrupted) {
		w.paused()
		return nil //nolint:nilerr // the crawl was stopped, and has not failed
	}
	ctx, w.Schedule.Paused = context.WithoutCancel(ctx), false
	if err != nil {
		w.crawlFailed(err.Error(), false)
	} else if err := w.assess(ctx, run); err != nil {
		return err
	}
	return w.prune(ctx)
}

// collect resumes only the monitor's own run, and only with the settings that it began with.
func (w *siteCheck) collect(ctx context.Context) (store.Run, error) {
	last, err := w.db.LatestRun(ctx, store.Filter{})
	if err != nil && !errors.Is(err, store.ErrNoRun) {
		return store.Run{}, err
	}
	site := w.settings()
	if limit := site.MaxTime; limit > 0 { // it is for the whole crawl, however many checks that takes
		site.MaxTime = max(limit-w.Schedule.Spent, min(limit, time.Minute))
	}
	collect := func(resume bool) (store.Run, error) {
		site.Resume = resume
		crawler, err := job.Prepare(ctx, site, job.Silent())
		if err != nil {
			return store.Run{}, err
		}
		return crawler.Collect(ctx, w.db)
	}
	run, err := collect(resumable(last))
	if resumable(last) && job.IsInputError(err) { // the settings have changed
		return collect(false)
	}
	return run, err
}

func resumable(run store.Run) bool {
	return run.Owner == store.Monitor && (run.Ending == store.Interrupted || run.Ending == store.Unfinished)
}

func (w *siteCheck) paused() {
	if taken := w.now.Sub(w.Schedule.Began); taken > max(longestCrawl, w.site.Settings.Monitor.CrawlEvery) {
		w.raiseCrawlFailing("The crawl that began " + words.Duration(taken) + " ago has not ended. Raise deadline, or set max_pages.")
	}
}

// assess decides whether a crawl becomes the baseline. Limits and a few failing
// pages are how the site always is, and do not count against it.
func (w *siteCheck) assess(ctx context.Context, run store.Run) error {
	result, err := w.job.Judge(ctx, w.db, run, w.seen()...)
	if err != nil {
		return err
	}
	failure, err := w.failure(ctx, result)
	switch {
	case err != nil:
		return err
	case failure != "" && w.Baseline.Valid:
		w.crawlFailed(failure, false)
		return nil
	case failure != "": // it stands in until there is a better one, for its URLs and its findings
		firstCrawl := w.Baseline.Run == 0
		if !result.Failed && readEverySitemap(result.Site) {
			w.compareSitemaps(result.Site)
		}
		w.adopt(result)
		w.crawlFailed(failure, firstCrawl && result.NotSeenReason != "")
		return w.comparePages(ctx, result.Site)
	case !w.doubtful(result):
		w.Schedule.Failures = 0
	case w.Baseline.Valid && w.Schedule.Failures == 0:
		w.Schedule.Failures, w.Schedule.Retry = 1, true
		return nil
	}
	w.clear(topic{Kind: notify.CrawlFailing})
	w.compareSitemaps(result.Site)
	w.adopt(result)
	w.Baseline.Valid, w.Baseline.Crawled = true, w.Schedule.Began
	return w.comparePages(ctx, result.Site)
}

// failure says why a crawl did not see the site, if it did not.
func (w *siteCheck) failure(ctx context.Context, result *audit.Result) (string, error) {
	robots, err := w.db.HomeRobots(ctx, result.Site.Run) // as the crawl had it
	if !robots.Outcome.Known() {
		return "robots.txt could not be read: " + robots.Detail, err
	}
	for _, limit := range result.Site.Limits {
		if limit.Kind.GivesUpHost() {
			return cmp.Or(result.NotSeenReason, limit.Pattern+" stopped answering, or kept asking for fewer requests"), nil
		}
	}
	return result.NotSeenReason, nil
}

// doubtful reports whether a crawl may have met a passing fault. Two in a row are believed.
func (w *siteCheck) doubtful(result *audit.Result) bool {
	const fewFailures = 10 // one page in
	failed := 0
	for page := range result.Site.Pages() {
		if page.Answer != nil && page.Answer.Problem.Transient() {
			failed++
		}
	}
	return failed > max(1, result.Counts.Fetched/fewFailures) || w.Baseline.collapsed(result.Site) && !readEverySitemap(result.Site)
}

// crawlFailed tries once more soon, and alerts if that fails too.
func (w *siteCheck) crawlFailed(why string, atOnce bool) {
	w.Schedule.Failures++
	w.Schedule.Retry = w.Schedule.Failures == 1
	closed := slices.ContainsFunc(w.Incidents, func(i *incident) bool { return i.Kind == lint.BlocksEverything && i.present() })
	lasting := atOnce || !w.Schedule.Retry
	if lasting && !closed { // a site that is closed to all has its alert, and this is only its effect
		w.raiseCrawlFailing(why)
	}
	if i := w.incident(topic{Kind: notify.CrawlFailing}); !w.mutes(notify.CrawlFailing) && (i == nil || i.Stage != accepted) {
		w.complain("could not crawl the site: "+why, lasting || closed)
	}
}

func (w *siteCheck) raiseCrawlFailing(why string) {
	w.raise(topic{Kind: notify.CrawlFailing}, notify.Item{
		Severity: finding.Warning, Title: "The site cannot be crawled", Details: []notify.Detail{{Summary: w.site.Conceal(words.Sentence(why))}},
		Note: "robots.txt is still watched. A new noindex or a broken sitemap may go unseen.",
	})
}

// prune deletes the monitor's runs that were never reported, and its oldest.
// It leaves the baseline, and whatever a user's own audits stored.
func (w *siteCheck) prune(ctx context.Context) error {
	if err := w.save(ctx); err != nil { // the memory must never name a run that is gone
		return err
	}
	runs, err := w.db.Runs(ctx)
	if err != nil {
		return err
	}
	kept := 0
	for _, run := range slices.Backward(runs) {
		switch {
		case run.Owner != store.Monitor:
		case run.ID == w.Baseline.Run, run.Summary != "" && kept < w.site.Settings.Monitor.KeepCrawls:
			kept++
		default:
			if err := w.db.DeleteRun(ctx, run.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
