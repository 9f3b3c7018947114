package monitor

import (
	"context"
	"slices"
	"sync"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// An occasion is why a site is evaluated.
type occasion uint8

const (
	revisited occasion = iota // a check saw something new, or the settings changed
	crawled
	upgraded
)

// An evaluation is the site as last seen, judged against its normal.
type evaluation struct {
	*siteCheck
	*audit.Result
	occasion  occasion
	normal    impact.Snapshot
	sighted   map[weburl.URL]bool
	regressed map[*site.URL]bool
	sections  func() []section
}

func (sc *siteCheck) newEvaluation(result *audit.Result, why occasion) *evaluation {
	e := &evaluation{
		siteCheck: sc, Result: result, occasion: why, normal: result.Impact.Before(),
		sighted: map[weburl.URL]bool{}, regressed: map[*site.URL]bool{},
	}
	for _, address := range sc.Watch.Sighted {
		e.sighted[address] = true
	}
	for _, page := range result.Impact.Regressed {
		e.regressed[page] = true
	}
	e.sections = sync.OnceValue(e.findSections)
	return e
}

// evaluate brings the baseline up to date with what this check has seen, and works out afresh what is wrong.
func (sc *siteCheck) evaluate(ctx context.Context, why occasion) error {
	sc.Expectations = sc.expectations()
	if sc.Baseline.Run == 0 {
		sc.reviewEdits(nil)
		return nil
	}
	result, err := sc.judgeBaseline(ctx)
	if err != nil {
		return err
	}
	return sc.evaluateResult(result, why)
}

func (sc *siteCheck) evaluateResult(result *audit.Result, why occasion) (err error) {
	e := sc.newEvaluation(result, why)
	if why != revisited {
		e.normal = result.Impact.NextNormal(sc.listedKeys())
		if sc.update.Pages, err = e.normal.KnownPages(); err != nil {
			return err
		}
	}
	sc.reviewEdits(result)
	e.comparePreferences()
	losses, withheld := e.losses(), e.withheld()
	pageFaults := e.pageFaults(losses)
	sideEffects := e.sideEffects(pageFaults)
	sc.SiteFaults = slices.Concat(pageFaults, e.withheldFaults(withheld), e.findingFaults(losses), sideEffects)
	if why == crawled {
		e.checkListedKeys()
	}
	e.updateWatch(losses, withheld)
	sc.Baseline.Counts = count(result, sc.now)
	sc.update.Days = append(sc.update.Days, sc.Baseline.Counts)
	return nil
}

// sideEffects returns the faults of sitemaps and preferences. Only a crawl sees them, and a broken site has them
// all, so they are no news then. Nor is a lost Sitemap line, which site software drops along with the pages.
func (e *evaluation) sideEffects(pageFaults []incident.Fault) []incident.Fault {
	isBroken := hasCritical(slices.DeleteFunc(slices.Clone(pageFaults), func(f incident.Fault) bool { return e.mutes(f.Kind) }))
	for i, f := range e.EditFaults {
		if f.Kind == notify.SitemapLine && isBroken {
			e.EditFaults[i] = keptOpen(f)
		}
	}
	faults := slices.Concat(e.sitemapFaults(), e.preferenceFaults())
	if e.occasion == revisited || isBroken || e.Watch.Unseen != "" {
		return lists.Map(faults, keptOpen)
	}
	return faults
}

// judgeBaseline first amends it, so that every command that reads the folder sees the site as it
// is now. While a robots.txt fails the reports say so, and faults are judged by its last good answer.
func (sc *siteCheck) judgeBaseline(ctx context.Context) (*audit.Result, error) {
	sc.changeFolder()
	files, isFailing := sc.currentFiles()
	if err := sc.db.Amend(ctx, sc.Baseline.Run, files, sc.sightings); err != nil {
		return nil, err
	}
	run, err := sc.db.LatestRun(ctx, store.Filter{ID: sc.Baseline.Run})
	if err != nil {
		return nil, err
	}
	if sc.toReport, err = sc.job.Judge(ctx, sc.db, run); err != nil || !isFailing {
		return sc.toReport, err
	}
	return sc.job.Judge(ctx, sc.db, run, sc.seen()...)
}

// faults returns all that is wrong now, with one fault for each topic.
func (sc *siteCheck) faults() (all []incident.Fault) {
	for _, f := range slices.Concat(sc.robotsFailures(), sc.EditFaults, sc.SiteFaults, sc.LogFaults, sc.crawlFailures()) {
		at := slices.IndexFunc(all, func(other incident.Fault) bool { return other.Topic == f.Topic })
		switch {
		case at < 0:
			all = append(all, f)
		case all[at].Evidence == incident.Secondary:
			all[at] = f
		case f.Evidence != incident.Secondary:
			first := &all[at]
			first.Item.Severity, first.Item.Details = max(first.Item.Severity, f.Item.Severity), slices.Concat(first.Item.Details, f.Item.Details)
			first.Causes, first.Size = slices.Concat(first.Causes, f.Causes), first.Size+f.Size
		}
	}
	return all
}

// hasCritical reports whether a critical fault of one of some kinds was found, which the user has not muted.
func (sc *siteCheck) hasCritical(kinds ...notify.Kind) bool {
	return slices.ContainsFunc(slices.Concat(sc.EditFaults, sc.SiteFaults), func(f incident.Fault) bool {
		return slices.Contains(kinds, f.Kind) && f.Item.Severity == finding.Critical && !sc.mutes(f.Kind)
	})
}

func (sc *siteCheck) mutes(kind notify.Kind) bool {
	return slices.Contains(sc.site.Settings.Monitor.Mute, string(kind))
}

func count(result *audit.Result, now time.Time) store.Day {
	s := result.Site
	day := store.Day{Date: store.Time{Time: now.UTC().Truncate(24 * time.Hour)}, Pages: result.Counts.Pages, Blocked: s.Tally(s.Engines[0]).Blocked}
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			mayTrain := func(a access.Agent) bool {
				return a.Purpose == agents.AITraining && ruling.Verdict(a) == access.Allowed
			}
			if slices.ContainsFunc(s.Agents, mayTrain) {
				day.Exposed += ruling.Pages
			}
		}
	}
	return day
}
