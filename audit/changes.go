package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"robotaudit/audit/impact"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// Changes say how a run differs from the last one that was reported.
type Changes struct {
	Since    time.Time
	Earlier  Summary
	IsUnlike bool      // only one of the two ran scripts, so their findings and counts are not compared
	Baseline store.Run // in which the result's regressed pages were fine

	New      []FindingSummary // or more severe than before
	Resolved []FindingSummary // only those whose check has now passed
	Resized  []Resized

	Robots *whatif.Edit // of the home's robots.txt; nil if no verdict changed, or either file was not read
}

// Resized is a finding whose count changed.
type Resized struct {
	FindingSummary
	Was int
}

// A past is the earlier runs that a run is compared with.
type past struct {
	last     store.Run       // the zero Run if there is none
	baseline store.Run       // the last, or while a critical loss lasts, the one from before it
	snapshot impact.Snapshot // of the baseline
}

// pastOf compares like with like: a run of a staging host, or under a draft robots.txt, is no part of the live site's history.
func pastOf(ctx context.Context, db *store.Store, run store.Run, known agents.Catalogue) (p past, err error) {
	// choose leaves a run as it is if none passes the filter.
	choose := func(chosen *store.Run, filter store.Filter) {
		found, failure := db.LatestRun(ctx, filter)
		if failure == nil {
			*chosen = found
		} else if !errors.Is(failure, store.ErrNoRun) {
			err = failure
		}
	}
	like := store.Filter{Before: run.ID, Kind: run.Kind, NoDraft: !run.Draft(), SawSite: true}
	choose(&p.last, like)
	if run.Settings.NoCrawl || err != nil {
		return p, err
	}
	if run.Owner == store.Monitor {
		p.snapshot, err = impact.ReadNormal(db.KnownPages(ctx))
		return p, err
	}
	like.Crawled = true
	choose(&p.baseline, like)
	if summary, _ := SummaryOf(p.baseline); summary.Baseline != 0 {
		choose(&p.baseline, store.Filter{ID: summary.Baseline})
	}
	if err != nil || p.baseline.ID == 0 {
		return p, err
	}
	before, err := site.Load(ctx, db, p.baseline, site.Options{Catalogue: known})
	if err != nil {
		return p, err
	}
	p.snapshot = impact.SnapshotOf(before)
	return p, nil
}

// changes returns nil if there is no earlier run to compare with.
func (p past) changes(ctx context.Context, db *store.Store, result *Result) (*Changes, error) {
	if p.last.ID == 0 {
		return nil, nil
	}
	changes := &Changes{Since: p.last.Started.Time, Baseline: p.baseline}
	changes.Earlier, _ = SummaryOf(p.last)
	changes.IsUnlike = (changes.Earlier.URLs.Rendered > 0) != result.Site.RanScripts()
	if !changes.IsUnlike {
		changes.compareFindings(result, result.Complete && sawAsMuch(result.Site.Run.Settings, p.last.Settings))
	}
	return changes, changes.compareRobots(ctx, db, p.last, result.Site)
}

// nextBaseline returns the run that later ones should still be compared with, or 0 for this one.
// Otherwise a loss would pass for normal at the second audit, and so would the pages that a run did not reach.
func (r *Result) nextBaseline() store.RunID {
	if r.Changes == nil {
		return 0
	}
	isLosing := r.Worst() == finding.Critical && r.Impact.Harm(r.Impact.Regressed) == finding.Critical
	if isLosing || r.StoppedEarly && r.Changes.Earlier.Complete {
		return r.Changes.Baseline.ID
	}
	return 0
}

// sawAsMuch reports whether a run's settings leave out nothing that an earlier run's took in.
func sawAsMuch(now, then store.Settings) bool {
	sameFilter := slices.Equal(now.Include, then.Include) && slices.Equal(now.Exclude, then.Exclude)
	return (sameFilter || !now.Filtered()) && (!now.NoCrawl || then.NoCrawl) && (!now.SameOrigin || then.SameOrigin)
}

// compareFindings reports fixed or smaller findings only from a thorough run, as one that saw
// less than the last may just have missed the fault.
func (c *Changes) compareFindings(result *Result, thorough bool) {
	earlier := slices.Concat(c.Earlier.Findings, c.Earlier.Accepted)
	for _, found := range Summarise(result.Findings) {
		switch i := slices.IndexFunc(earlier, func(f FindingSummary) bool { return f.ID == found.ID }); {
		case i < 0 || found.Severity > earlier[i].Severity:
			c.New = append(c.New, found)
		case found.Count > earlier[i].Count, found.Count < earlier[i].Count && thorough:
			c.Resized = append(c.Resized, Resized{found, earlier[i].Count})
		}
	}
	for _, f := range c.Earlier.Findings {
		if thorough && slices.ContainsFunc(result.Passed, func(passed finding.Info) bool { return passed.ID == f.ID }) {
			c.Resolved = append(c.Resolved, f)
		}
	}
}

func (c *Changes) compareRobots(ctx context.Context, db *store.Store, earlier store.Run, s *site.Site) error {
	robots, err := db.HomeRobots(ctx, earlier)
	if !robots.Outcome.Known() || !s.Home.Known() {
		return err
	}
	if edit := whatif.Compare(s.Catalogue, robotsfile.Stored(robots), robotsfile.Stored(s.Home.Robots), nil); edit.Outcome != compare.Equivalent {
		edit.CountIn(s)
		c.Robots = edit
	}
	return nil
}
