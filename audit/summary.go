package audit

import (
	"encoding/json"

	"robotaudit/audit/check"
	"robotaudit/audit/exposure"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/visits"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A Summary is a result without its URLs: the content of summary.json.
type Summary struct {
	Format        int                     `json:"format"`          // 1; fields may be added without changing it
	Site          string                  `json:"site"`            // the origin that was audited, after any redirect of the start page
	Complete      bool                    `json:"complete"`        // false if a limit, a failure or an interruption cut the run short
	NotSeenReason string                  `json:"blind,omitempty"` // why the audit saw next to nothing
	URLs          Counts                  `json:"urls"`
	Indexability  map[string]impact.Count `json:"indexability"`       // by state
	Wanted        WantedSummary           `json:"wanted"`             // the pages that matter
	Baseline      store.RunID             `json:"baseline,omitempty"` // the run that the next is to be compared with, if not this one
	Agents        []AgentTally            `json:"agents"`             // pages, for each chosen crawler
	Findings      []FindingSummary        `json:"findings"`           // most severe first
	Accepted      []FindingSummary        `json:"accepted,omitempty"`

	NotChecked  []SkippedSummary      `json:"not_checked,omitempty"` // checks that lacked their data, and so have not passed
	Preferences []exposure.Preference `json:"preferences,omitempty"`
	Probes      []exposure.Probe      `json:"probes,omitempty"`
	Templates   []exposure.Template   `json:"templates,omitempty"` // the kinds of page that were rendered
	Visits      *visits.Summary       `json:"visits,omitempty"`    // from access logs
}

// A WantedSummary says what becomes of the pages that matter.
type WantedSummary struct {
	Arrived   impact.Count `json:"arrived"`
	Lost      impact.Count `json:"lost"`
	Unchecked impact.Count `json:"unchecked"`
}

// A FindingSummary is a finding without its URLs.
type FindingSummary struct {
	ID       string           `json:"id"`
	Severity finding.Severity `json:"severity"`
	Count    int              `json:"count"` // distinct URLs or lines
	Clicks   int64            `json:"clicks,omitempty"`
	Title    string           `json:"title"`
	Causes   []string         `json:"causes"` // the first ten, in sentences
}

// A SkippedSummary is a check that lacked its data.
type SkippedSummary struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Summary returns the content of summary.json.
func (r *Result) Summary() Summary {
	summary := Summary{
		Format: 1, Site: string(r.Site.Home.Name), Complete: r.Complete, NotSeenReason: r.NotSeenReason, URLs: r.Counts, Agents: r.Agents,
		Findings: Summarise(r.Findings), Accepted: Summarise(r.Accepted),
		Preferences: r.Exposure.Preferences, Probes: r.Exposure.Probes, Templates: r.Exposure.Scripts.Templates, Visits: r.Visits.Summary(),
		Indexability: map[string]impact.Count{}, Wanted: WantedSummary{r.Impact.Arrived, r.Impact.Lost, r.Impact.Unchecked}, Baseline: r.nextBaseline(),
	}
	for state, count := range r.Indexability {
		summary.Indexability[site.Indexability(state).String()] = count
	}
	for _, skipped := range r.NotChecked {
		summary.NotChecked = append(summary.NotChecked, SkippedSummary{skipped.ID, skipped.Reason})
	}
	return summary
}

// Summarise returns findings without their URLs.
func Summarise(findings []check.Finding) []FindingSummary {
	const mostCauses = 10
	summaries := make([]FindingSummary, len(findings))
	for i, f := range findings {
		summaries[i] = FindingSummary{ID: f.ID, Severity: f.Severity, Count: f.Count, Clicks: f.Clicks, Title: f.Title}
		for _, cause := range lists.First(f.Causes, mostCauses) {
			summaries[i].Causes = append(summaries[i].Causes, cause.Summary)
		}
	}
	return summaries
}

// SummaryOf returns what a run's reports said, if they were written.
func SummaryOf(run store.Run) (summary Summary, reported bool) {
	err := json.Unmarshal([]byte(run.Summary), &summary)
	return summary, err == nil
}
