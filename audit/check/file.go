package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/generate"
	"robotaudit/matcher/lint"
)

// fileChecks are the linter's checks, run on the site's own robots.txt files.
func fileChecks() []Check {
	var checks []Check
	for _, c := range lint.Checks() {
		checks = append(checks, Check{
			Info:  c.Info,
			needs: []need{needRobots},
			run: func(s *subject) []Cause {
				for i := range s.lint[c.ID] {
					s.weighAgainstSite(c.ID, &s.lint[c.ID][i])
				}
				return s.lint[c.ID]
			},
		})
	}
	return checks
}

// weighAgainstSite holds what the linter could only suppose against what the site's real URLs showed.
func (s *subject) weighAgainstSite(id string, cause *Cause) {
	switch id {
	case lint.GroupDropsRules:
		groupAt := func(line int) int { return cause.Origin.File.Lines[line-1].Group.Agents[0].Number }
		if s.shows(groupLeak, cause, groupAt) {
			cause.reportedUnder = groupLeak
		}
	case lint.BlocksAssets:
		if s.shows(assetBlocked, cause, func(line int) int { return line }) {
			cause.reportedUnder = assetBlocked
		} else if len(s.causesOf(assetBlocked)) == 0 && s.unmet(needPages, needSiteSeen, needWholeCrawl) == "" {
			cause.downgrade("No page that was crawled loads such a file, so this matters only if a script does.")
		}
	}
}

// shows reports whether a check has found a cause at the place of each of another cause's lines.
func (s *subject) shows(id string, cause *Cause, placeOf func(line int) int) bool {
	return len(cause.Lines) > 0 && !slices.ContainsFunc(cause.Lines, func(line int) bool {
		return !slices.ContainsFunc(s.causesOf(id), func(found Cause) bool {
			return found.Origin == cause.Origin && slices.Contains(found.Lines, placeOf(line))
		})
	})
}

// lintFiles lints each different file that governs some of the site's pages.
func lintFiles(s *site.Site) map[string][]Cause {
	causes := map[string][]Cause{}
	var linted [][]byte
	for _, origin := range s.Origins {
		body := origin.Robots.Body
		if pages, _ := origin.Counts(); origin != s.Home && (!origin.Own || pages == 0) ||
			slices.ContainsFunc(linted, func(other []byte) bool { return bytes.Equal(other, body) }) {
			continue
		}
		linted = append(linted, body)
		findings := lint.File(s.Catalogue, origin.File)
		for _, finding := range findings {
			cause := fileCause(s.Catalogue, origin, finding, findings)
			if origin != s.Home {
				cause.Summary = "On " + string(origin.Name) + ": " + cause.Summary
			}
			causes[finding.ID] = append(causes[finding.ID], cause)
		}
	}
	return causes
}

func fileCause(known agents.Catalogue, origin *access.Origin, finding lint.Problem, all []lint.Problem) Cause {
	cause := Cause{Severity: finding.Severity, Summary: finding.Message, Fix: finding.Fix, Origin: origin}
	if finding.Line > 0 {
		others := slices.DeleteFunc(slices.Clone(finding.Lines), func(line int) bool { return line == finding.Line })
		cause.Lines = append([]int{finding.Line}, others...)
	}
	switch corrected := strings.Split(finding.Corrected, "\n"); {
	case finding.Corrected == "":
	case len(cause.Lines) == 1:
		cause.repair = &repair{
			choices: [][]edit{{func(d *generate.Document) { d.Rewrite(finding.Line, finding.Corrected) }}},
			works: func(edited *matcher.File) bool {
				return linesWith(finding.ID, lint.File(known, edited)) < linesWith(finding.ID, all)
			},
		}
	case len(corrected) == 1: // the linter corrects only the first line, which as a patch would leave the cause
		cause.Fix += fmt.Sprintf(" For example, line %d should read %s.", finding.Line, quote(finding.Corrected))
	}
	return cause
}

func linesWith(id string, findings []lint.Problem) (count int) {
	for _, finding := range findings {
		if finding.ID == id {
			count += len(finding.Lines)
		}
	}
	return count
}

func (s *subject) hasFileFinding(id string) bool {
	return slices.ContainsFunc(s.lint[id], func(cause Cause) bool { return cause.Origin == s.Home })
}
