package monitor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const (
	retryAfter   = time.Hour      // for a crawl that failed, or was doubtful
	longestCrawl = 72 * time.Hour // after which one that is still being resumed is an incident
	promptCrawls = 10             // that key pages bring about at once, between two on schedule; more wait for retryAfter
)

// A schedule says when the next crawl is due.
type schedule struct {
	Began    time.Time     `json:"Began"`    // the last crawl
	Tried    time.Time     `json:"Tried"`    // when it was last worked on
	Paused   bool          `json:"Paused"`   // it has yet to end
	Spent    time.Duration `json:"Spent"`    // on it so far
	Retry    bool          `json:"Retry"`    // it is to be repeated soon
	Failures int           `json:"Setbacks"` // crawls in a row that failed or were in doubt
	Failure  string        `json:"failure"`  // why they fail, once that lasts
	Needed   bool          `json:"needed"`   // a check has seen something that only a crawl can settle
	Extra    int           `json:"extra"`    // how many such crawls there have been since one was on schedule
}

// crawlDue is false while robots.txt fails, as a crawl may then fetch nothing.
func (sc *siteCheck) crawlDue() bool {
	if len(sc.Files) == 0 || sc.Files[0].isUnreadable() {
		return false
	}
	s, wait := sc.Schedule, sc.site.Settings.Monitor.CrawlEvery
	switch {
	case s.Paused, s.Began.After(sc.Checked): // by a clock that was fast
		return true
	case s.Needed && s.Extra < promptCrawls:
		return true
	case s.Retry, s.Needed:
		wait = min(wait, retryAfter)
	}
	return !sc.isCrawlFresh() && sc.IsDue(s.Began.Add(wait), sc.now)
}

func (s schedule) next(now time.Time) schedule {
	next := schedule{Began: now, Paused: true, Failures: s.Failures, Failure: s.Failure}
	if s.Needed && now.Sub(s.Began) < 24*time.Hour {
		next.Extra = s.Extra + 1
	}
	return next
}

// crawl is the step that starts or resumes a crawl, if one is due.
func (sc *siteCheck) crawl(ctx context.Context) error {
	stopped := func() bool { return ctx.Err() != nil }
	if !sc.crawlDue() || stopped() || sc.NoCrawl {
		return nil
	}
	if !sc.Schedule.Paused {
		sc.Schedule = sc.Schedule.next(sc.Checked)
	}
	sc.Schedule.Tried = sc.now
	sc.changeFolder()
	if err := sc.save(context.WithoutCancel(ctx)); err != nil { // so that a crawl that is killed is resumed
		return err
	}
	run, err := sc.collect(ctx)
	sc.now = sc.Now()
	sc.Schedule.Spent += max(sc.now.Sub(sc.Schedule.Tried), 0)
	if stopped() && (err != nil || run.Ending == store.Interrupted) {
		sc.paused()
		return nil //nolint:nilerr // the crawl was stopped, and has not failed
	}
	ctx, sc.Schedule.Paused = context.WithoutCancel(ctx), false
	if err != nil {
		sc.crawlFailed(crawlFailure{why: err.Error()}, false)
	} else if err := sc.assess(ctx, run); err != nil {
		return err
	}
	return sc.prune(ctx)
}

// collect resumes only the monitor's own run, and only with the settings that it began with.
func (sc *siteCheck) collect(ctx context.Context) (store.Run, error) {
	last, err := sc.db.LatestRun(ctx, store.Filter{Owner: store.Monitor})
	if err != nil && !errors.Is(err, store.ErrNoRun) {
		return store.Run{}, err
	}
	site := sc.settings()
	if limit := site.MaxTime; limit > 0 { // it is for the whole crawl, however many checks that takes
		site.MaxTime = max(limit-sc.Schedule.Spent, min(limit, time.Minute))
	}
	collect := func(resume bool) (store.Run, error) {
		site.Resume, site.IsSlice = resume, true
		crawler, err := job.Prepare(ctx, site, job.Silent())
		if err != nil {
			return store.Run{}, err
		}
		crawler.AddToList(sc.listedKeys())
		return crawler.Collect(ctx, sc.db)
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

func (sc *siteCheck) paused() {
	if sc.Schedule.Began.After(sc.now) {
		sc.Schedule.Began = sc.now
	}
	if taken := sc.now.Sub(sc.Schedule.Began); taken > max(longestCrawl, sc.site.Settings.Monitor.CrawlEvery) {
		sc.Schedule.Failure = "The crawl that began " + words.Duration(taken) + " ago has not ended. Raise deadline, or set max_pages."
	}
}

// assess decides whether a crawl becomes the baseline. Limits and failing pages are how the site is, and do not count against it.
func (sc *siteCheck) assess(ctx context.Context, run store.Run) error {
	result, err := sc.job.Judge(ctx, sc.db, run, sc.seen()...)
	if err != nil {
		return err
	}
	failure, err := sc.failure(ctx, result)
	if err != nil {
		return err
	}
	isFirst := sc.Baseline.Run == 0
	switch {
	case failure.why != "" && sc.Baseline.Valid:
	case failure.why != "": // it is used until there is a better one, for its URLs and its findings
		err = sc.adopt(ctx, result)
	default:
		sc.succeeded(sc.doubtful(result))
		return sc.adopt(ctx, result)
	}
	sc.crawlFailed(failure, isFirst && result.WhyLittleWasRead() != "")
	return err
}

func (sc *siteCheck) succeeded(isDoubtful bool) {
	s := &sc.Schedule
	s.Failure, s.Retry, s.Failures = "", isDoubtful && s.Failures == 0, s.Failures+1
	if !isDoubtful {
		s.Failures = 0
	}
	sc.Baseline.Valid, sc.Baseline.Crawled = true, s.Began
}

// adopt makes a crawl the baseline. If it took several checks, the pages that those saw change are asked for again, as its own answers may be older.
func (sc *siteCheck) adopt(ctx context.Context, result *audit.Result) (err error) {
	changed := sc.Watch.Sighted
	sc.Baseline.Run, sc.toReport, sc.Watch.Sighted, sc.sightings = result.Site.Run.ID, result, nil, nil
	sc.Baseline.NeedsScripts = slices.ContainsFunc(result.Site.Templates, func(t *site.Template) bool { return t.Effects != 0 })
	sc.followOrigins(result.Site)
	if sc.isCrawlFresh() || changed == nil {
		return cmp.Or(sc.db.Amend(ctx, sc.Baseline.Run, sc.seen(), nil), sc.evaluateResult(result, crawled), sc.noteRenderings(ctx))
	}
	if err := sc.revisit(ctx, func(r *revisit) { sc.sightings = r.examine(ctx, changed) }); err != nil {
		return err
	}
	return cmp.Or(sc.evaluate(ctx, crawled), sc.noteRenderings(ctx))
}

// isCrawlFresh reports whether the last crawl began in this check.
func (sc *siteCheck) isCrawlFresh() bool { return sc.Schedule.Began.Equal(sc.Checked) }

// doubtful reports whether a crawl may have met a temporary fault, and is worth repeating soon.
func (sc *siteCheck) doubtful(result *audit.Result) bool {
	const fewFailures = 10 // one page in this many
	var failed []*site.URL
	for page := range result.Site.Pages() {
		if page.Answer != nil && page.Answer.Problem.Transient() {
			failed = append(failed, page)
		}
	}
	return len(failed) > max(1, result.Counts.Fetched/fewFailures) || result.Impact.Harm(failed) == finding.Critical ||
		sc.Baseline.collapsed(result.Site) && !readEverySitemap(result.Site)
}

// prune deletes the monitor's runs that were never reported, and its oldest.
// It leaves the baseline, and whatever a user's own audits stored.
func (sc *siteCheck) prune(ctx context.Context) error {
	if err := sc.save(ctx); err != nil { // the stored state must never name a run that is gone
		return err
	}
	runs, err := sc.db.Runs(ctx)
	if err != nil {
		return err
	}
	kept := 0
	for _, run := range slices.Backward(runs) {
		switch {
		case run.Owner != store.Monitor:
		case run.ID == sc.Baseline.Run, run.Summary != "" && kept < sc.site.Settings.Monitor.KeepCrawls:
			kept++
		default:
			if err := sc.db.DeleteRun(ctx, run.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
