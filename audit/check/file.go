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
	"robotaudit/matcher/lists"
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

// weighAgainstSite drops or downgrades a linter's cause when the site's real URLs show more.
func (s *subject) weighAgainstSite(id string, cause *Cause) {
	switch id {
	case lint.GroupDropsRules:
		groupAt := func(line int) int { return cause.Origin.File.Lines[line-1].Group.Agents[0].Number }
		if s.shows(groupLeak, cause, groupAt) {
			cause.reportedUnder = groupLeak
		}
	case lint.BlocksEverything:
		if cause.repair != nil { // a * group that spares one search engine shuts the others out on purpose
			group := cause.Origin.File.Lines[cause.Lines[0]-1].Group
			reads := func(agent access.Agent) bool { return slices.Contains(cause.Origin.Selection(agent).Groups, group) }
			cause.repair.unblocksSite = !reads(s.Anyone) || reads(s.Engines[0]) && reads(s.Engines[1])
		}
	case lint.BlocksAssets:
		if s.shows(assetBlocked, cause, func(line int) int { return line }) || s.hasExceptions(cause) {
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
		for _, problem := range lint.File(s.Catalogue, origin.File) {
			cause := fileCause(s.Catalogue, origin, problem)
			if origin != s.Home {
				cause.Summary = "On " + string(origin.Name) + ": " + cause.Summary
			}
			causes[problem.ID] = append(causes[problem.ID], cause)
		}
	}
	return causes
}

func fileCause(known agents.Catalogue, origin *access.Origin, problem lint.Problem) Cause {
	cause := Cause{Severity: problem.Severity, Summary: problem.Message, Fix: problem.Fix, Origin: origin}
	if problem.Line > 0 {
		others := slices.DeleteFunc(slices.Clone(problem.Lines), func(line int) bool { return line == problem.Line })
		cause.Lines = append([]int{problem.Line}, others...)
	}
	switch corrected := strings.Split(problem.Corrected, "\n"); {
	case problem.Corrected == "":
	case len(cause.Lines) == 1:
		cause.repair = &repair{
			choices: []choice{{edits: []edit{func(d *generate.Document) { d.Rewrite(problem.Line, problem.Corrected) }}}},
			works: func(edited *matcher.File) bool {
				return !hasProblem(edited, lint.File(known, edited), problem.ID, origin.File.Lines[problem.Line-1].Text)
			},
		}
	case len(corrected) == 1: // the linter corrects only the first line, which as a patch would leave the cause
		cause.Fix += fmt.Sprintf(" For example, line %d should read %s.", problem.Line, quote(problem.Corrected))
	}
	return cause
}

// hasProblem reports whether a line with some text has a problem.
func hasProblem(file *matcher.File, problems []lint.Problem, id, text string) bool {
	return slices.ContainsFunc(problems, func(problem lint.Problem) bool {
		return problem.ID == id && slices.ContainsFunc(problem.Lines, func(line int) bool { return file.Lines[line-1].Text == text })
	})
}

// hasExceptions reports whether pages load files under a cause's rule that are allowed. Then the files found say more than the rule does.
func (s *subject) hasExceptions(cause *Cause) bool {
	patterns := lists.Map(cause.Lines, func(line int) matcher.Pattern {
		return matcher.ParsePattern(matcher.Escape(cause.Origin.File.Lines[line-1].Value))
	})
	for u := range s.URLs() {
		if u.FoundIn.Has(site.AsResource) && u.Ruling.Origin == cause.Origin && !s.Blocks(u) && matcher.MatchesAny(patterns, u.Address.Target()) {
			return true
		}
	}
	return false
}

func (s *subject) hasFileFinding(id string) bool {
	return slices.ContainsFunc(s.lint[id], func(cause Cause) bool { return cause.Origin == s.Home })
}
