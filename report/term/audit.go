package term

import (
	"fmt"
	"path/filepath"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/check"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/view"
)

// Audit prints a result: a summary for people, summary.json, or urls.csv.
func (s Screen) Audit(r *audit.Result, format Format, reportPath string) error {
	return s.show(format, report.JSON(r.Summary()), report.URLsTable(r), func(t *terminal) {
		t.line(t.styled(bold, string(r.Site.Home.Name)), t.styled(faint, "  "+urlCounts(r)))
		for _, note := range view.Circumstances(r) {
			t.paragraph(faint, 0, note)
		}
		if hint := r.Site.Obstacle().Hint(); hint != "" && !r.Site.RanScripts() {
			t.paragraph(faint, 0, hint)
		}
		t.headline(r.Headline())
		t.findings(r.Findings, len(r.Accepted), r.Site.Home.Name)
		if news := view.ChangeSentences(r); len(news) > 0 {
			t.line()
			t.paragraph(normal, 0, "Since "+view.Date(r.Changes.Since)+": "+strings.Join(news, " "))
		}
		t.line()
		if gist := view.ScriptsGist(r.Exposure.Scripts); gist != "" {
			t.paragraph(normal, 0, gist)
			t.line()
		}
		t.agentTable(r)
		if r.Visits != nil {
			t.paragraph(normal, 0, "Access logs: "+view.VisitsSentence(r.Visits))
		}
		t.line("Report: ", t.styled(bold, reportPath))
		if r.Suggested != nil {
			t.line("robots.txt with every safe fix: ", t.styled(bold, filepath.Join(filepath.Dir(reportPath), report.SuggestedFile)))
		}
	})
}

func urlCounts(r *audit.Result) string {
	return fmt.Sprintf("%s, %s, %s",
		words.Count(r.Counts.Pages, "page"), words.Count(r.Counts.Assets, "asset"), view.Fetched(r.Counts.Fetched, r.Counts.Rendered))
}

func (t *terminal) findings(findings []check.Finding, accepted int, home weburl.Origin) {
	const indent, mostCauses = 12, 3
	for _, finding := range findings {
		t.line()
		t.line("  ", t.styled(severityStyle(finding.Severity), fmt.Sprintf("%-10s", finding.Severity)),
			t.styled(bold, finding.Title), t.styled(faint, fmt.Sprintf("  %s, %s", finding.ID, view.Extent(finding))))
		for _, cause := range lists.First(finding.Causes, mostCauses) {
			text := cause.Summary
			if len(cause.Lines) > 0 {
				place := fmt.Sprintf("Line %d", cause.Lines[0])
				if cause.Origin != nil && cause.Origin.Name != home {
					place += " of " + cause.Origin.Name.RobotsTxt().String()
				}
				text = place + ": " + text
			}
			if cause.Comment != "" && cause.Patch != nil {
				text += ` Its comment: "` + cause.Comment + `"`
			}
			if finding.AboutCoverage() {
				text = strings.Join(strings.Fields(text+" "+cause.Fix+" "+cause.Hint), " ")
			}
			t.paragraph(normal, indent, text)
		}
		if more := len(finding.Causes) - mostCauses; more > 0 {
			t.paragraph(faint, indent, "And "+words.Number(more)+" more in the report.")
		}
	}
	if accepted > 0 {
		t.line(t.styled(faint, "  "+words.Count(accepted, "accepted finding")+" not shown."))
	}
}

func (t *terminal) agentTable(r *audit.Result) {
	var rows [][]string
	for _, g := range view.AgentGroups(r) {
		for i, names := range packLines(g.Tokens, 32) {
			row := []string{"", names, "", "", ""}
			if i == 0 {
				row = []string{g.Purpose.Label(), names, words.Number(g.Allowed), words.Number(g.Blocked), words.Number(g.Unknown)}
			}
			rows = append(rows, row)
		}
	}
	t.table([]string{"Purpose", "Crawlers", "Allowed", "Blocked", "Unknown"}, rows, 2, 3, 4)
}

// packLines joins names with commas into lines of about the given width.
func packLines(names []string, width int) (lines []string) {
	for i, name := range names {
		if i < len(names)-1 {
			name += ","
		}
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(name) < width {
			lines[last] += " " + name
		} else {
			lines = append(lines, name)
		}
	}
	return lines
}
