package term

import (
	"fmt"
	"strconv"
	"strings"

	"robotaudit/audit/robotsfile"
	"robotaudit/matcher/lint"
	"robotaudit/report"
	"robotaudit/report/tabular"
	"robotaudit/report/view"
	"robotaudit/store"
)

// Lint prints the findings about a file.
func (s Screen) Lint(file robotsfile.File, findings []lint.Problem, format Format) error {
	name := file.Name
	record := lintRecord{Format: 1, File: name, Findings: make([]countedFinding, len(findings))}
	for i, f := range findings {
		record.Findings[i] = countedFinding{f, f.Count()}
	}
	return s.show(format, report.JSON(record), lintTable(name, findings), func(t *terminal) {
		t.lintFindings(name, findings)
		switch {
		case len(findings) > 0:
			t.line()
			t.line(t.styled(bold, view.SeverityCounts(findings)))
		case file.Robots.Outcome == store.RobotsMissing:
			t.labelled(bold, name+": ", normal, 4, "no file to check")
		default:
			t.labelled(bold, name+": ", green, 4, "no faults found")
		}
	})
}

// Warnings prints findings as [Screen.Lint] does, and nothing if there are none.
func (s Screen) Warnings(name string, findings []lint.Problem) error {
	return s.print(func(t *terminal) { t.lintFindings(name, findings) })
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

type lintRecord struct {
	Format   int              `json:"format"`
	File     string           `json:"file"`
	Findings []countedFinding `json:"findings"`
}

type countedFinding struct {
	lint.Problem
	Count int `json:"count"`
}

func lintTable(name string, findings []lint.Problem) tabular.Table {
	return tabular.Table{Header: []string{"id", "severity", "count", "line", "message", "fix", "file"}, Rows: func(add tabular.AddRow) {
		for _, f := range findings {
			add(f.ID, f.Severity.String(), strconv.Itoa(f.Count()), tabular.Positive(f.Line), f.Message, f.Fix, name)
		}
	}}
}
