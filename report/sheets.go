package report

import (
	"strconv"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/site"
)

// sheets are an audit's tables. docs/outputs.md describes their columns.
func sheets(r *audit.Result) []sheet {
	return []sheet{findingsSheet(r), urlsSheet(r), blockedSheet(r), exposureSheet(r), rulesSheet(r)}
}

func urlsSheet(r *audit.Result) sheet {
	s := r.Site
	header := []string{
		"url", "type", "found_in", "status", "noindex",
		"clicks", "depth", "inlinks", "found_on", "redirects_to", "canonical", "title", "directives", "problem",
	}
	for _, agent := range s.Agents {
		header = append(header, agent.Token)
	}
	return sheet{"urls", header, []string{"status", "clicks", "depth", "inlinks"}, func(yield func([]string) bool) {
		verdicts := access.PerRuling(func(ruling *access.Ruling) (cells []string) {
			for _, agent := range s.Agents {
				cells = append(cells, ruling.Verdict(agent).String())
			}
			return cells
		})
		var row []string
		reported := s.Reported()
		for u := range s.URLs() {
			answer := answerCells(u, reported)
			row = append(row[:0],
				u.Address.String(), u.Type.String(), u.FoundIn.String(), answer.status, answer.noindex,
				clicks(s, u), numberIf(u.Depth != site.Unreached, int64(u.Depth)), strconv.Itoa(int(u.Inlinks)), address(u.FoundOn),
				answer.redirect, answer.canonical, answer.title, answer.directives, answer.problem)
			if row = append(row, verdicts(u.Ruling)...); !yield(row) {
				return
			}
		}
	}}
}

// answered holds the cells that are empty for a URL that was not fetched.
type answered struct{ status, noindex, redirect, canonical, title, directives, problem string }

func answerCells(u *site.URL, crawlers []access.Agent) answered {
	answer := u.Answer
	if answer == nil {
		return answered{}
	}
	if answer.Status == 0 {
		return answered{problem: answer.Detail}
	}
	var directives []string
	for _, directive := range answer.Directives {
		directives = append(directives, directive.String())
	}
	return answered{
		status: strconv.Itoa(answer.Status), noindex: strconv.FormatBool(u.Noindex(crawlers)),
		redirect: address(answer.Redirect), canonical: address(answer.Canonical),
		title: answer.Title, directives: strings.Join(directives, ", "), problem: answer.Detail,
	}
}

func blockedSheet(r *audit.Result) sheet {
	s := r.Site
	header := []string{"url", "agents", "line", "rule", "robots_url", "type", "found_in", "clicks", "found_on"}
	return sheet{"blocked", header, []string{"line", "clicks"}, func(yield func([]string) bool) {
		bans := access.PerRuling(func(ruling *access.Ruling) (cells [][]string) {
			for _, ban := range ruling.Bans(s.Agents) {
				cells = append(cells, []string{
					strings.Join(ban.Agents, ","), strconv.Itoa(ban.Rule.Line), ban.Rule.String(), ruling.Origin.Name.RobotsTxt().String(),
				})
			}
			return cells
		})
		var row []string
		for u := range s.URLs() {
			for _, ban := range bans(u.Ruling) {
				row = append(append(row[:0], u.Address.String()), ban...)
				if row = append(row, u.Type.String(), u.FoundIn.String(), clicks(s, u), address(u.FoundOn)); !yield(row) {
					return
				}
			}
		}
	}}
}

func exposureSheet(r *audit.Result) sheet {
	header := []string{"agent", "operator", "purpose", "section", "allowed", "blocked", "unknown"}
	return sheet{"ai-exposure", header, header[4:], func(yield func([]string) bool) {
		for _, use := range r.Exposure.Uses {
			for _, row := range use.Rows {
				for _, section := range r.Exposure.Sections {
					agent, tally := row.Agent, section.Tally(row.Agent)
					if !yield([]string{
						agent.Token, agent.Operator, string(agent.Purpose), section.Name,
						strconv.Itoa(tally.Allowed), strconv.Itoa(tally.Blocked), strconv.Itoa(tally.Unknown),
					}) {
						return
					}
				}
			}
		}
	}}
}

func rulesSheet(r *audit.Result) sheet {
	header := []string{"robots_url", "line", "rule", "urls_decided", "group"}
	return sheet{"rules", header, []string{"line", "urls_decided"}, func(yield func([]string) bool) {
		for _, origin := range governing(r.Site) {
			for _, group := range origin.File.Groups {
				var names []string
				for _, line := range group.Agents {
					names = append(names, line.Value)
				}
				agents := shorten(strings.Join(names, ","), 500)
				for _, rule := range group.Rules {
					if !yield([]string{
						origin.Name.RobotsTxt().String(), strconv.Itoa(rule.Line), rule.String(), strconv.Itoa(r.Decided[rule]), agents,
					}) {
						return
					}
				}
			}
		}
	}}
}

// governing returns the origins whose robots.txt bears on the audit's rows.
func governing(s *site.Site) (origins []*access.Origin) {
	for _, origin := range s.Origins {
		if pages, assets := origin.Counts(); pages+assets > 0 || origin == s.Home {
			origins = append(origins, origin)
		}
	}
	return origins
}

func findingsSheet(r *audit.Result) sheet {
	header := []string{"id", "severity", "url", "line", "found_on", "clicks", "message"}
	return sheet{"findings", header, []string{"line", "clicks"}, func(yield func([]string) bool) {
		for _, finding := range r.Findings {
			seen := map[subjectKey]bool{} // a URL that two causes share is one row, as it is one in the count
			for _, cause := range finding.Causes {
				for subject := range subjectsOf(r.Site, cause) {
					if seen[subject.subjectKey] {
						continue
					}
					seen[subject.subjectKey] = true
					row := []string{finding.ID, cause.Severity.String(), subject.url, subject.line, subject.via, subject.clicks, cause.Summary}
					if !yield(row) {
						return
					}
				}
			}
		}
	}}
}

type subjectKey struct {
	url        string
	lineInFile int
}

// A subject is one URL or line that a cause concerns.
type subject struct {
	subjectKey
	line, via, clicks string
}

func subjectsOf(s *site.Site, cause check.Cause) func(yield func(subject) bool) {
	return func(yield func(subject) bool) {
		deciding := cause.LinesOrFile()[0]
		line := numberIf(deciding > 0, int64(deciding))
		for _, m := range cause.URLs {
			if !yield(subject{subjectKey{url: address(m.URL)}, line, address(m.Via), clicks(s, m.URL)}) {
				return
			}
		}
		for _, text := range cause.Addresses {
			if !yield(subject{subjectKey: subjectKey{url: text}, line: line}) {
				return
			}
		}
		if !cause.AboutLines() {
			return
		}
		for _, number := range cause.LinesOrFile() {
			if !yield(subject{subjectKey: subjectKey{cause.Origin.Name.RobotsTxt().String(), number}, line: numberIf(number > 0, int64(number))}) {
				return
			}
		}
	}
}

func address(u *site.URL) string {
	if u == nil {
		return ""
	}
	return u.Address.String()
}

func clicks(s *site.Site, u *site.URL) string {
	return numberIf(s.Weighted && u.FoundIn.Has(site.InList), u.Weight)
}

func numberIf(known bool, n int64) string {
	if !known {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
