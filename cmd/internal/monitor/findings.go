package monitor

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/check"
	"robotaudit/audit/policy"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// An extent is how much of a finding the user knows of.
type extent struct {
	Reported int         `json:"Told"` // a count of URLs or lines, as is Last
	Last     int         `json:"Last"`
	Rules    []string    `json:"Rules"` // that have caused it
	Run      store.RunID `json:"Run"`   // where it was last seen
}

// reviewFindings makes an incident of each critical finding. Those about what
// could not be seen are left to the failure incidents, which wait for a second failure.
func (sc *siteCheck) reviewFindings(result *audit.Result, crawled bool) {
	expectations := sc.expectations()
	mayGrow := crawled || expectations != sc.Expectations // what an edit adds has its own alert
	sc.Expectations = expectations

	found := map[notify.Kind]bool{}
	for _, f := range result.Findings {
		if f.Severity == finding.Critical && !f.AboutCoverage() {
			found[notify.Kind(f.ID)] = true
			sc.raiseFinding(f, mayGrow)
		}
	}
	sc.forget(func(i *incident) bool {
		return !found[i.Kind] && slices.ContainsFunc(result.Accepted, func(f check.Finding) bool {
			return f.ID == string(i.Kind) && (f.Acceptance.URLs == nil || f.Severity == finding.Critical)
		})
	})
	for _, i := range sc.Incidents {
		if isFinding(i.Kind) && !found[i.Kind] && !sc.mayRemain(i, result) {
			sc.clear(i.topic)
		}
	}
}

// mayRemain reports whether the fault behind an incident may still be there, though it is no critical finding now.
func (sc *siteCheck) mayRemain(i *incident, result *audit.Result) bool {
	// A check that lacked its data may just have missed the fault, so that takes two crawls.
	unsure := slices.ContainsFunc(result.NotChecked, func(s check.Skipped) bool {
		return s.ID == string(i.Kind) && (i.Extent.Run == sc.Baseline.Previous || s.ReportedUnder == lint.BlocksEverything)
	})
	noSmaller := slices.ContainsFunc(result.Findings, func(f check.Finding) bool {
		return f.ID == string(i.Kind) && f.Count >= i.Extent.Last && (f.Severity == finding.Warning || result.Worst() == finding.Critical)
	})
	return unsure || noSmaller
}

func (sc *siteCheck) raiseFinding(f check.Finding, mayGrow bool) {
	var details []notify.Detail
	for _, cause := range f.Causes {
		if cause.Severity == finding.Critical {
			details = append(details, causeDetail(cause))
		}
	}
	item := withDetails(notify.Item{Severity: finding.Critical, Title: f.Title}, details)
	i := sc.raise(topic{Kind: notify.Kind(f.ID)}, item)
	if grew := i.Extent.update(f.Count, details); grew && mayGrow {
		i.worsen(item)
	}
	i.Extent.Run = sc.Baseline.Run
}

// update records a finding as it is now. It has grown if it has doubled, or
// gained URLs through another rule: a few more under a known rule are no news.
func (e *extent) update(count int, causes []notify.Detail) (grew bool) {
	const few = 5
	grew = count > max(2*e.Reported, e.Reported+few)
	for _, cause := range causes {
		if !slices.Contains(e.Rules, cause.Rule) {
			e.Rules, grew = append(e.Rules, cause.Rule), grew || count > e.Last
		}
	}
	e.Last = count
	if grew {
		e.Reported = max(e.Reported, count)
	}
	return grew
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

func (sc *siteCheck) known() agents.Catalogue { return sc.site.Settings.Catalogue }

// statements returns the site's policy without the crawlers that an upgrade has added
// to the catalogue since. The site has not changed, so they are no cause for alarm.
func (sc *siteCheck) statements() (statements []policy.Statement) {
	isNewcomer := func(a agents.Agent) bool { return a.Purpose != "" && !slices.Contains(sc.Catalogue, a.Token) }
	for _, statement := range sc.site.Settings.Policy.Statements {
		if known := slices.DeleteFunc(slices.Clone(statement.Agents), isNewcomer); len(known) > 0 {
			statement.Agents = known
		}
		statements = append(statements, statement)
	}
	return statements
}

// expectations returns a digest that changes when the user edits what findings are judged by.
func (sc *siteCheck) expectations() string {
	digest := sha256.New()
	for _, statement := range sc.statements() {
		fmt.Fprintln(digest, agents.Tokens(statement.Agents), statement.Paths, statement.Expect)
	}
	for _, acceptance := range sc.site.Settings.Policy.Accept {
		fmt.Fprintln(digest, acceptance.ID+strings.Join(acceptance.URLs, " "), acceptance.Until.Unix())
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
