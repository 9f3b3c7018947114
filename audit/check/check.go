// Package check finds what is wrong with a judged site. Each check is one
// value in [Checks]; it reads the site and neither fetches nor prints.
package check

import (
	"cmp"
	"slices"

	"robotaudit/audit/coverage"
	"robotaudit/audit/impact"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/audit/visits"
	"robotaudit/matcher/finding"
)

// The checks that others defer to.
const (
	sitemapURLBlocked  = "sitemap-url-blocked"
	siteNoindexed      = "site-noindex"
	assetBlocked       = "asset-blocked"
	blockedButLinkedID = "blocked-but-linked"
	groupLeak          = "group-leak"
	// PageNotIndexable reports the losses that no other check does.
	PageNotIndexable = "page-not-indexable"
	// PolicyViolated reports what is not as the configuration expects.
	PolicyViolated = "policy-violated"
)

// A Check is one kind of finding: what it is, the data that it needs, and the search for it.
type Check struct {
	finding.Info
	requires []need // without these it does not run, as what it found could be false
	needs    []need // without these it can still find true faults, but cannot pass
	run      func(*subject) []Cause
}

// A subject is what the checks look at.
type subject struct {
	*site.Site
	coverage.Coverage
	*impact.Impact
	visits     *visits.Visits // nil without logs
	statements []policy.Statement
	lint       map[string][]Cause // by id, about each of the site's own files
	checks     []Check
	found      map[string][]Cause // by id, so that no check runs twice
}

// Results hold every check's outcome.
type Results struct {
	Findings   []Finding // most severe first
	Accepted   []Finding
	Passed     []finding.Info
	NotChecked []Skipped

	coverage.Coverage
	Impact    *impact.Impact
	Suggested []byte // the site's robots.txt with every safe fix; nil if there is none

	subject *subject
}

// Skipped is a check that has not passed, though it has no finding: it lacked
// its data, or what it found is reported by another.
type Skipped struct {
	finding.Info
	Reason        string
	ReportedUnder string // that other check's id

	didNotRun bool
}

// Checks returns every check: those about the site, then those about its file.
func Checks() []Check {
	return slices.Concat(coverageChecks(), blockChecks(), lossChecks(), referenceChecks(), sitemapChecks(), ruleChecks(), policyChecks(), visitChecks(), fileChecks())
}

// Exists reports whether a check has an id.
func Exists(id string) bool {
	return slices.ContainsFunc(Checks(), func(c Check) bool { return c.ID == id })
}

// Run runs every check. The site as it was before may be unknown, and so may its visits.
func Run(s *site.Site, before impact.Snapshot, logged *visits.Visits, expected policy.Policy) Results {
	subject := &subject{
		Site: s, Coverage: coverage.Of(s), Impact: impact.Of(s, before), statements: expected.Statements,
		lint: lintFiles(s), visits: logged, checks: Checks(), found: map[string][]Cause{},
	}
	results := Results{Coverage: subject.Coverage, Impact: subject.Impact, subject: subject}
	for _, check := range subject.checks {
		switch causes, skipped := subject.run(check); {
		case len(causes) > 0:
			open, accepted := Accept(check.Info, causes, expected)
			results.Findings, results.Accepted = append(results.Findings, open...), append(results.Accepted, accepted...)
		case skipped.Reason != "":
			results.NotChecked = append(results.NotChecked, skipped)
		default:
			results.Passed = append(results.Passed, check.Info)
		}
	}
	subject.weighTogether(results.Findings)
	// Stable, so that findings of one severity keep the order of Checks, in
	// which what could not be seen comes first.
	slices.SortStableFunc(results.Findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return results
}

// run returns what a check finds. If that is nothing, it also says why the check has still not passed, if so.
func (s *subject) run(check Check) (causes []Cause, skipped Skipped) {
	skipped = Skipped{Info: check.Info, Reason: s.unmet(check.requires...)}
	if skipped.Reason != "" {
		skipped.didNotRun = true
		return nil, skipped
	}
	if _, done := s.found[check.ID]; !done {
		s.found[check.ID] = check.run(s)
	}
	for _, cause := range s.found[check.ID] {
		if cause.reportedUnder == "" {
			causes = append(causes, cause)
		} else {
			skipped.ReportedUnder, skipped.Reason = cause.reportedUnder, "it is reported under "+cause.reportedUnder
		}
	}
	if causes == nil && skipped.Reason == "" {
		skipped.Reason = s.unmet(check.needs...)
	}
	return causes, skipped
}

// causesOf returns what another check finds, wherever it is in [Checks].
func (s *subject) causesOf(id string) []Cause {
	causes, _ := s.run(s.checks[slices.IndexFunc(s.checks, func(c Check) bool { return c.ID == id })])
	return causes
}

// Worst returns the highest severity found, or 0 if nothing was.
func (r *Results) Worst() finding.Severity {
	if len(r.Findings) == 0 {
		return 0
	}
	return r.Findings[0].Severity
}

// CountOf returns how many findings have a severity.
func (r *Results) CountOf(severity finding.Severity) (count int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			count++
		}
	}
	return count
}
