package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/robotsfile"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// Lint prints the findings about a file.
func (s Screen) Lint(file robotsfile.File, findings []lint.Finding, format Format) error {
	name := file.Name
	switch format {
	case JSON:
		return writeJSON(s.Out, lintRecordOf(name, findings))
	case CSV:
		return lintSheet(name, findings).writeCSV(s.Out)
	}
	t := s.terminal()
	t.lintFindings(name, findings)
	switch {
	case len(findings) > 0:
		t.line()
		t.line(t.styled(bold, SeverityCounts(findings)))
	case file.Robots.Outcome == store.RobotsMissing:
		t.labelled(bold, name+": ", normal, 4, "no file to check")
	default:
		t.labelled(bold, name+": ", green, 4, "no faults found")
	}
	return t.flush()
}

// Warnings prints findings as [Screen.Lint] does, and nothing if there are none.
func (s Screen) Warnings(name string, findings []lint.Finding) error {
	t := s.terminal()
	t.lintFindings(name, findings)
	return t.flush()
}

func (t *terminal) lintFindings(name string, findings []lint.Finding) {
	const indent = 4
	for i, finding := range findings {
		if i > 0 && t.screen.Width > 0 {
			t.line()
		}
		place := name
		if finding.Line > 0 {
			place += ":" + strconv.Itoa(finding.Line)
		}
		t.labelled(severityStyle(finding.Severity), fmt.Sprintf("%s: %s: ", place, finding.Severity),
			normal, indent, finding.Message+" ["+finding.ID+"]")
		t.paragraph(normal, indent, "Fix: "+finding.Fix)
		if finding.Corrected != "" {
			t.paragraph(normal, indent, fmt.Sprintf("In place of line %d:", finding.Line))
			for line := range strings.SplitSeq(finding.Corrected, "\n") {
				t.line(strings.Repeat(" ", 2*indent), t.styled(bold, line))
			}
		}
	}
}

// SeverityCounts says in a sentence how many findings there are of each severity.
func SeverityCounts(findings []lint.Finding) string {
	counts := map[lint.Severity]int{}
	for _, finding := range findings {
		counts[finding.Severity]++
	}
	var parts []string
	for i, noun := range []string{"critical finding", "warning", "notice"} {
		if n := counts[lint.Critical-lint.Severity(i)]; n > 0 {
			parts = append(parts, words.Count(n, noun))
		}
	}
	return words.List(parts) + "."
}

type lintRecord struct {
	Format   int              `json:"format"`
	File     string           `json:"file"`
	Findings []countedFinding `json:"findings"`
}

type countedFinding struct {
	lint.Finding
	Count int `json:"count"`
}

func lintRecordOf(name string, findings []lint.Finding) lintRecord {
	record := lintRecord{Format: 1, File: name, Findings: make([]countedFinding, len(findings))}
	for i, finding := range findings {
		record.Findings[i] = countedFinding{finding, finding.Count()}
	}
	return record
}

func lintSheet(name string, findings []lint.Finding) sheet {
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{f.ID, f.Severity.String(), strconv.Itoa(f.Count()), lineCell(f.Line), f.Message, f.Fix, name})
	}
	return sheet{header: []string{"id", "severity", "count", "line", "message", "fix", "file"}, rows: slices.Values(rows)}
}

func lineCell(line int) string { return numberIf(line > 0, int64(line)) }
