package monitor

import (
	"cmp"
	"context"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/coverage"
	"robotaudit/audit/impact"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
)

// A crawlFailure is why a crawl did not see the site. It is zero if the crawl did.
type crawlFailure struct {
	why    string
	causes []notify.Kind // of the site's own faults that stopped it
}

func blockKinds() []notify.Kind { return []notify.Kind{lint.BlocksEverything, notify.Blocked} }

func (sc *siteCheck) failure(ctx context.Context, result *audit.Result) (crawlFailure, error) {
	robots, err := sc.db.HomeRobots(ctx, result.Site.Run) // as the crawl had it
	if !robots.Outcome.Known() {
		return crawlFailure{why: "robots.txt could not be read: " + robots.Detail}, err
	}
	for _, limit := range result.Site.Limits {
		if limit.Kind.GivesUpHost() {
			return crawlFailure{cmp.Or(result.NotSeenReason, limit.Pattern+" stopped answering, or kept asking for fewer requests"), whatStopped(result)}, nil
		}
	}
	if s := result.Site; sc.Baseline.NeedsScripts && !s.RanScripts() && s.Templates != nil {
		return crawlFailure{why: "its scripts could not be run: " + cmp.Or(s.Obstacle().Clause(), "no page finished")}, nil
	}
	return crawlFailure{result.WhyLittleWasRead(), whatStopped(result)}, nil
}

// whatStopped returns the kinds of fault that a crawl met, and that can keep one from seeing a site.
func whatStopped(result *audit.Result) []notify.Kind {
	stops := func(l *impact.Loss) bool {
		kind := loss{Cause: l.Cause}.kind()
		return kind == notify.PagesFailing && result.Impact.Harm(l.Pages) == finding.Critical || kind == notify.PagesLost && slices.Contains(l.Pages, result.Site.Start)
	}
	switch {
	case result.Has(coverage.StartBlocked):
		return blockKinds()
	case slices.ContainsFunc(result.Impact.Losses, stops):
		return []notify.Kind{notify.PagesFailing, notify.PagesLost}
	}
	return nil
}

// crawlFailed tries once more soon, and alerts if that fails too, unless its cause has an alert of its own.
func (sc *siteCheck) crawlFailed(failure crawlFailure, atOnce bool) {
	sc.Schedule.Failures++
	sc.Schedule.Retry = sc.Schedule.Failures == 1
	if sc.hasCritical(failure.causes...) {
		return
	}
	lasting := atOnce || !sc.Schedule.Retry
	if lasting {
		sc.Schedule.Failure = sc.site.Conceal(words.Sentence(failure.why))
	}
	if !sc.mutes(notify.CrawlFailing) && !sc.IsAccepted(incident.Topic{Kind: notify.CrawlFailing}) {
		sc.complain("could not crawl the site: "+failure.why, lasting)
	}
}

func (sc *siteCheck) crawlFailures() []incident.Fault {
	why := cmp.Or(sc.Schedule.Failure, sc.Watch.Unseen)
	if why == "" {
		return nil
	}
	f := failureOf(notify.CrawlFailing, finding.Warning, "The site cannot be crawled", "The site can be crawled again", why)
	f.Item.Note = "robots.txt is still watched. A new noindex or a broken sitemap may go unseen."
	switch {
	case sc.Schedule.Failure != "":
	case sc.Watch.IsBlocked && sc.hasCritical(blockKinds()...):
		f = keptOpen(f)
	default:
		f.Evidence = incident.Passing
	}
	return []incident.Fault{f}
}
