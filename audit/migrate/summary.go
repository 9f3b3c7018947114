package migrate

import (
	"robotaudit/audit"
	"robotaudit/audit/weburl"
)

// A Summary is a result's totals: the content of migration.json.
type Summary struct {
	Format   int           `json:"format"`
	Decision Decision      `json:"verdict"` // go, no-go or unknown
	Reasons  []string      `json:"reasons"`
	Old      weburl.Origin `json:"old"`
	New      weburl.Origin `json:"new"`

	Total        Amount             `json:"total"`
	Lost         Amount             `json:"lost"`
	ClicksAtRisk *float64           `json:"clicks_at_risk_percent"` // null if no clicks were given
	Unserved     int                `json:"redirects_not_served"`
	Suggested    int                `json:"redirects_suggested"`
	Outcomes     map[Outcome]Amount `json:"outcomes"` // by outcome
	Crawlers     []CrawlerChange    `json:"crawlers"`

	Findings []audit.FindingSummary `json:"findings"`
	Accepted []audit.FindingSummary `json:"accepted,omitempty"`
	Notes    []string               `json:"notes"`
}

// Summary returns the result's totals.
func (r *Result) Summary() Summary {
	summary := Summary{
		Format: 1, Decision: r.Decision, Reasons: append([]string{}, r.Reasons...), Old: r.Plan.Old, New: r.Plan.New,
		Total: r.Total, Lost: r.Lost, Unserved: r.Unserved, Suggested: len(r.Sure), Outcomes: map[Outcome]Amount{}, Crawlers: append([]CrawlerChange{}, r.Crawlers...),
		Findings: audit.Summarise(r.Findings), Accepted: audit.Summarise(r.Accepted), Notes: r.Notes,
	}
	if r.HasClicks {
		summary.ClicksAtRisk = new(percent(r.Lost.Clicks, r.Total.Clicks, 4))
	}
	for _, outcome := range Outcomes() {
		summary.Outcomes[outcome] = r.ByOutcome[outcome]
	}
	return summary
}
