package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/robotsfile"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// Lint prints the findings about a file.
func (s Screen) Lint(file robotsfile.File, findings []lint.Problem, format Format) error {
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
func (s Screen) Warnings(name string, findings []lint.Problem) error {
	t := s.terminal()
	t.lintFindings(name, findings)
	return t.flush()
}

func (t *terminal) lintFindings(name string, findings []lint.Problem) {
	const indent = 4
	for i, f := range findings {
		if i > 0 && t.screen.Width > 0 {
			t.line()
		}
		place := name
		if f.Line > 0 {
			place += ":" + strconv.Itoa(f.Line)
		}
		t.labelled(severityStyle(f.Severity), fmt.Sprintf("%s: %s: ", place, f.Severity),
			normal, indent, f.Message+" ["+f.ID+"]")
		t.paragraph(normal, indent, "Fix: "+f.Fix)
		if f.Corrected != "" {
			t.paragraph(normal, indent, fmt.Sprintf("In place of line %d:", f.Line))
			for line := range strings.SplitSeq(f.Corrected, "\n") {
				t.line(strings.Repeat(" ", 2*indent), t.styled(bold, line))
			}
		}
	}
}

// SeverityCounts says in a sentence how many findings there are of each severity.
func SeverityCounts(findings []lint.Problem) string {
	counts := map[finding.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for i, noun := range []string{"critical finding", "warning", "notice"} {
		if n := counts[finding.Critical-finding.Severity(i)]; n > 0 {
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
	lint.Problem
	Count int `json:"count"`
}

func lintRecordOf(name string, findings []lint.Problem) lintRecord {
	record := lintRecord{Format: 1, File: name, Findings: make([]countedFinding, len(findings))}
	for i, f := range findings {
		record.Findings[i] = countedFinding{f, f.Count()}
	}
	return record
}

func lintSheet(name string, findings []lint.Problem) sheet {
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{f.ID, f.Severity.String(), strconv.Itoa(f.Count()), lineCell(f.Line), f.Message, f.Fix, name})
	}
	return sheet{header: []string{"id", "severity", "count", "line", "message", "fix", "file"}, rows: slices.Values(rows)}
}

func lineCell(line int) string { return numberIf(line > 0, int64(line)) }
