package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// Changes say how a run differs from the last one that was reported.
type Changes struct {
	Since   time.Time
	Earlier Summary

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

// changesSince returns nil if there is no earlier run to compare with. A run under
// a draft robots.txt is no part of the live site's history.
func changesSince(ctx context.Context, db *store.Store, result *Result) (*Changes, error) {
	run := result.Site.Run
	earlier, err := db.LatestRun(ctx, store.Filter{Before: run.ID, NoDraft: !run.Draft(), SawSite: true})
	if errors.Is(err, store.ErrNoRun) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	changes := &Changes{Since: earlier.Started.Time}
	changes.Earlier, _ = SummaryOf(earlier)
	changes.compareFindings(result, result.Complete && sawAsMuch(run.Settings, earlier.Settings))
	return changes, changes.compareRobots(ctx, db, earlier, result.Site)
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
