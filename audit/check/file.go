package check

import (
	"bytes"
	"slices"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/matcher/lint"
)

// fileChecks are the linter's checks, run on the site's own robots.txt files.
func fileChecks() []Check {
	var checks []Check
	for _, c := range lint.Checks() {
		checks = append(checks, Check{
			ID: c.ID, Severity: c.Severity, Title: c.Title, Explanation: c.Explanation, Fix: c.Fix,
			needs: []need{needRobots()},
			run: func(s *subject) []Cause {
				return slices.DeleteFunc(slices.Clone(s.lint), func(cause Cause) bool { return cause.id != c.ID })
			},
		})
	}
	return checks
}

// lintFiles lints each different file that governs some of the site's pages.
func lintFiles(s *site.Site) (causes []Cause) {
	var linted [][]byte
	for _, origin := range s.Origins {
		body := origin.Robots.Body
		if pages, _ := origin.Counts(); origin != s.Home && (!origin.Own || pages == 0) ||
			slices.ContainsFunc(linted, func(other []byte) bool { return bytes.Equal(other, body) }) {
			continue
		}
		linted = append(linted, body)
		for _, finding := range lint.File(origin.File) {
			cause := Cause{id: finding.ID, Severity: finding.Severity, Summary: finding.Message, Fix: finding.Fix, Origin: origin}
			if finding.Line > 0 {
				others := slices.DeleteFunc(finding.Lines, func(line int) bool { return line == finding.Line })
				cause.Lines = append([]int{finding.Line}, others...)
			}
			if finding.Corrected != "" {
				cause.edit = &edit{line: finding.Line, add: strings.Split(finding.Corrected, "\n")}
			}
			if origin != s.Home {
				cause.Summary = "On " + string(origin.Name) + ": " + cause.Summary
			}
			causes = append(causes, cause)
		}
	}
	return causes
}

func (s *subject) hasFileFinding(id string) bool {
	return slices.ContainsFunc(s.lint, func(cause Cause) bool { return cause.id == id && cause.Origin == s.Home })
}
