package audit

import (
	"cmp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
)

// A Status is how a site stands, in a word.
type Status string

// The statuses, worst first.
const (
	NotChecked Status = "not-checked" // could not be reached, read or set up, or its links need scripts that were not run
	Critical   Status = "critical"    // has a critical finding
	Partial    Status = "partial"     // nothing critical, but not all of it was seen
	Warning    Status = "warning"     // has a warning
	Clear      Status = "clear"       // has at most notices and accepted findings
)

// Label returns the status for a table cell.
func (s Status) Label() string { return strings.ReplaceAll(string(s), "-", " ") }

// A SiteRow is what a list of many sites keeps of one audit. It holds no URL of
// the site, so that thousands fit in memory.
type SiteRow struct {
	Name        string `json:"name"` // of the site's folder
	Site        string `json:"site"`
	Status      Status `json:"status"`
	Problem     string `json:"problem"`  // why it was not checked, or its most severe finding
	Reported    bool   `json:"reported"` // the folder's reports are this audit's
	*SiteCounts        // nil if it was not checked
}

// SiteCounts are the counts by which sites are compared.
type SiteCounts struct {
	Critical int          `json:"critical"`
	Warning  int          `json:"warning"`
	Notice   int          `json:"notice"`
	Complete bool         `json:"complete"`
	Pages    int          `json:"pages"`
	Google   access.Tally `json:"google"`
	Uses     []UseCounts  `json:"ai,omitempty"`
}

// UseCounts are the verdicts for the AI crawlers of one purpose.
type UseCounts struct {
	Purpose agents.Purpose `json:"purpose"`
	Allowed int            `json:"open"` // how many may crawl at least one page
	Agents  []AgentTally   `json:"agents"`
}

// SiteRow returns the result's row in a list of sites, under the name of the site's folder.
func (r *Result) SiteRow(name string) SiteRow {
	row := SiteRow{Name: name, Site: string(r.Site.Home.Name), Status: r.status(), Reported: true}
	if r.Inconclusive {
		row.Problem = cmp.Or(r.NotSeenReason, "The audit was interrupted.")
		return row
	}
	row.Problem = r.firstProblem()
	row.SiteCounts = &SiteCounts{
		Critical: r.CountOf(finding.Critical), Warning: r.CountOf(finding.Warning), Notice: r.CountOf(finding.Notice),
		Complete: r.Complete, Pages: r.Counts.Pages, Google: r.Site.Tally(r.Site.Engines[0]),
	}
	for _, use := range r.Exposure.Uses {
		allowed, _ := use.Reach()
		counts := UseCounts{Purpose: use.Purpose, Allowed: allowed}
		for _, judged := range use.Rows {
			counts.Agents = append(counts.Agents, AgentTally{judged.Agent.Token, judged.Tally})
		}
		row.Uses = append(row.Uses, counts)
	}
	return row
}

// firstProblem prefers a fault of the site's to a gap in the audit, which may be
// only its effect: a site that is blocked for everyone cannot be seen either.
func (r *Result) firstProblem() string {
	if r.Worst() < finding.Warning && r.Site.Start == nil {
		return "Pages were not fetched."
	}
	if r.Worst() < finding.Warning {
		return r.NotSeenReason
	}
	if i := slices.IndexFunc(r.Findings, func(f check.Finding) bool { return f.ID == lint.BlocksEverything }); i >= 0 {
		return r.Findings[i].Title + "."
	}
	for _, f := range r.Findings[:r.CountOf(r.Worst())] {
		if !f.AboutCoverage() && (r.Complete || f.Severity == finding.Critical) {
			return f.Title + "."
		}
	}
	return cmp.Or(r.NotSeenReason, r.Findings[0].Title+".")
}

func (r *Result) status() Status {
	switch {
	case r.Inconclusive:
		return NotChecked
	case r.Headline().Severity == finding.Critical:
		return Critical
	case !r.Complete, r.Site.Start == nil:
		return Partial
	case r.Worst() == finding.Warning:
		return Warning
	}
	return Clear
}

// Use returns the verdicts for a purpose's crawlers. It has no Agents if none was judged.
func (r SiteRow) Use(purpose agents.Purpose) UseCounts {
	if r.SiteCounts != nil {
		if i := slices.IndexFunc(r.Uses, func(use UseCounts) bool { return use.Purpose == purpose }); i >= 0 {
			return r.Uses[i]
		}
	}
	return UseCounts{Purpose: purpose}
}

// Tally returns an AI crawler's verdicts, or nil if it was not judged.
func (c *SiteCounts) Tally(token string) *access.Tally {
	for _, use := range c.Uses {
		if i := slices.IndexFunc(use.Agents, func(agent AgentTally) bool { return agent.Token == token }); i >= 0 {
			return &use.Agents[i].Tally
		}
	}
	return nil
}

// WorstFirst orders sites by status, then by their findings, then by how much
// of each is blocked for Google.
func WorstFirst(a, b SiteRow) int {
	order := []Status{NotChecked, Critical, Partial, Warning, Clear}
	byStatus := slices.Index(order, a.Status) - slices.Index(order, b.Status)
	if byStatus != 0 || a.SiteCounts == nil || b.SiteCounts == nil {
		return byStatus
	}
	blockedShare := func(c *SiteCounts) float64 { return float64(c.Google.Blocked) / float64(max(c.Pages, 1)) }
	return cmp.Or(b.Critical-a.Critical, b.Warning-a.Warning, cmp.Compare(blockedShare(b.SiteCounts), blockedShare(a.SiteCounts)))
}
