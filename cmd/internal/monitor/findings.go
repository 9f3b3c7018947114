package monitor

import (
	"slices"

	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

// findingFaults makes a fault of each critical finding. Those about what could not be
// seen are left to the failures, and causes that follow from another fault open no incident.
func (e *evaluation) findingFaults(losses []loss) (faults []incident.Fault) {
	critical, _ := lists.Partition(e.Findings, func(f check.Finding) bool {
		return f.Severity == finding.Critical && !f.AboutCoverage() && !f.AboutLogs()
	})
	isOwn := e.ownCauses(critical, losses)
	for _, f := range critical {
		causes, _ := lists.Partition(f.Causes, func(c check.Cause) bool { return c.Severity == finding.Critical })
		own, _ := lists.Partition(causes, isOwn)
		if f.ID == check.PolicyViolated { // the user's own word
			own = causes
		}
		if own != nil {
			faults = append(faults, e.findingFault(f, own))
		} else if slices.ContainsFunc(causes, func(c check.Cause) bool { return c.Lost() == nil || slices.ContainsFunc(c.Lost(), e.isCurrent) }) {
			faults = append(faults, keptOpen(e.findingFault(f, causes)))
		}
	}
	for _, earlier := range e.SiteFaults {
		switch id := string(earlier.Kind); {
		case !check.Exists(id), slices.ContainsFunc(critical, func(f check.Finding) bool { return f.ID == id }):
		case slices.ContainsFunc(e.Accepted, func(f check.Finding) bool {
			return f.ID == id && (f.Acceptance.URLs == nil || f.Severity == finding.Critical)
		}):
			e.Forget(earlier.Kind)
		case e.mayRemain(earlier):
			faults = append(faults, keptOpen(earlier))
		}
	}
	return faults
}

func (e *evaluation) isCurrent(page *site.URL) bool { return !e.normal.IsRetired(page) }

// ownCauses returns a test for the causes that are critical even without the pages that
// have retired, those that are told of as losses, and the rules that are told of as an edit.
func (e *evaluation) ownCauses(findings []check.Finding, losses []loss) func(check.Cause) bool {
	isTold := map[*site.URL]bool{}
	for _, l := range losses {
		for _, page := range l.pages {
			isTold[page] = true
		}
	}
	isLeft := func(page *site.URL) bool { return !isTold[page] && e.isCurrent(page) }
	pagesOf := func(c check.Cause) []*site.URL {
		if c.Lost() != nil {
			return c.Lost()
		}
		return lists.Map(c.URLs, func(a check.AffectedURL) *site.URL { return a.URL })
	}
	var all []*site.URL
	for _, f := range findings {
		for _, cause := range f.Causes {
			all = append(all, cause.Lost()...)
		}
	}
	left, others := lists.Partition(all, isLeft)
	isRestCritical := others == nil || e.Impact.Harm(left) == finding.Critical
	return func(c check.Cause) bool {
		left, others := lists.Partition(pagesOf(c), isLeft)
		switch {
		case len(c.Lines) > 0 && slices.ContainsFunc(e.editedRules, func(rule *matcher.Rule) bool { return slices.Contains(c.Lines, rule.Line) }):
			return false
		case others == nil && (len(c.Lines) > 0 || c.Lost() == nil):
			return true
		}
		return left != nil && isRestCritical && (others == nil || e.Impact.Harm(left) == finding.Critical)
	}
}

// mayRemain reports whether a fault may still be there, though it is no critical finding now.
func (e *evaluation) mayRemain(f incident.Fault) bool {
	// A check that lacked its data may just have missed the fault, so that takes two crawls.
	isFirstMiss := (e.occasion == crawled) != (f.Evidence == incident.Secondary)
	unsure := slices.ContainsFunc(e.NotChecked, func(s check.Skipped) bool {
		return s.ID == string(f.Kind) && (isFirstMiss || s.ReportedUnder == lint.BlocksEverything)
	})
	noSmaller := slices.ContainsFunc(e.Findings, func(found check.Finding) bool {
		return found.ID == string(f.Kind) && found.Count >= f.Size && (found.Severity == finding.Warning || e.Worst() == finding.Critical)
	})
	return unsure || noSmaller
}

func (e *evaluation) findingFault(found check.Finding, causes []check.Cause) incident.Fault {
	details := lists.Map(causes, causeDetail)
	f := incident.Fault{
		Topic: incident.Topic{Kind: notify.Kind(found.ID)}, Item: withDetails(notify.Item{Severity: finding.Critical, Title: found.Title}, details),
		Recovery: "Now " + found.Pass, Size: check.NewFinding(found.Info, causes).Count, Basis: e.Expectations,
	}
	for _, detail := range details {
		f.Causes = lists.AppendNew(f.Causes, detail.Rule+"\n")
	}
	if e.occasion == revisited && e.sightings != nil { // of which the crawl that is due will say more
		f.Evidence = incident.Passing
	}
	return f
}

func causeDetail(cause check.Cause) notify.Detail {
	detail := notify.Detail{Summary: cause.Summary, Clicks: cause.Clicks}
	if !cause.AboutLines() {
		detail.URLs = cause.Count()
	}
	if len(cause.Lines) > 0 {
		detail.Robots, detail.Line = cause.Origin.Name.RobotsTxt().String(), cause.Lines[0]
		if line := cause.Origin.File.Lines[detail.Line-1]; line.IsRule() {
			detail.Rule = line.Key + ": " + line.Value
		}
	}
	for _, affected := range lists.First(cause.URLs, maxExamples) {
		detail.Examples = append(detail.Examples, affected.URL.Address.String())
	}
	detail.Examples = lists.First(append(detail.Examples, cause.Addresses...), maxExamples)
	return detail
}
