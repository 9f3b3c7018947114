package audit

import (
	"context"
	"slices"
	"time"

	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/store"
)

// Changes say how a run differs from the last one that was reported.
type Changes struct {
	Since   time.Time
	Earlier Summary

	New      []FindingSummary
	Resolved []FindingSummary // only those whose check has now passed
	Resized  []Resized

	// Robots is what the edits to the home robots.txt do, to every possible URL
	// and to this run's. It is nil if either file was not read.
	Robots *compare.Result
	Impact whatif.Impact
}

// Resized is a finding whose count changed.
type Resized struct {
	FindingSummary
	Was int
}

func changesSince(ctx context.Context, db *store.Store, result *Result) (*Changes, error) {
	runs, err := db.Runs(ctx)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Backward(runs) {
		if earlier, reported := SummaryOf(run); reported && run.ID < result.Site.Run.ID && earlier.Blind == "" {
			changes := &Changes{Since: run.Started.Time, Earlier: earlier}
			changes.compareFindings(result)
			return changes, changes.compareRobots(ctx, db, run, result.Site)
		}
	}
	return nil, nil
}

func (c *Changes) compareFindings(result *Result) {
	earlier := slices.Concat(c.Earlier.Findings, c.Earlier.Accepted)
	for _, finding := range summarise(result.Findings) {
		i := slices.IndexFunc(earlier, func(f FindingSummary) bool { return f.ID == finding.ID })
		if i < 0 {
			c.New = append(c.New, finding)
		} else if earlier[i].Count != finding.Count {
			c.Resized = append(c.Resized, Resized{finding, earlier[i].Count})
		}
	}
	for _, finding := range c.Earlier.Findings {
		// A run that saw less than the last may only have missed the fault.
		if result.Complete && slices.ContainsFunc(result.Passed, func(passed check.Check) bool { return passed.ID == finding.ID }) {
			c.Resolved = append(c.Resolved, finding)
		}
	}
}

func (c *Changes) compareRobots(ctx context.Context, db *store.Store, earlier store.Run, s *site.Site) error {
	files, err := db.Robots(ctx, earlier.ID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(files, func(robots store.Robots) bool { return robots.Origin == earlier.Home })
	if i < 0 || !files[i].Outcome.Known() || !s.Home.Known() {
		return nil
	}
	before := matcher.Parse(files[i].Body)
	comparison := compare.Files(before, s.Home.File)
	if c.Robots = &comparison; comparison.Outcome != compare.Equivalent {
		c.Impact = whatif.Replay(before, s.Home.File, site.Crawlers(s.Reported()), whatif.Of(s))
	}
	return nil
}
