package report

import (
	"cmp"
	"strconv"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/matcher/words"
	"robotaudit/report/tabular"
	"robotaudit/report/view"
)

// tables are an audit's tables. docs/outputs.md describes them.
func tables(r *audit.Result) []tabular.Table {
	return append([]tabular.Table{findingsTable(r.Site, r.Findings), URLsTable(r), blockedTable(r), exposureTable(r), rulesTable(r)}, visitTables(r)...)
}

// URLsTable is urls.csv.
func URLsTable(r *audit.Result) tabular.Table {
	s := r.Site
	header := []string{
		"url", "type", "found_in", "status", "noindex",
		"clicks", "depth", "inlinks", "found_on", "redirects_to", "canonical", "title", "directives", "indexability", "problem",
	}
	for _, agent := range s.Agents {
		header = append(header, agent.Token)
	}
	return tabular.Table{Name: "urls", Header: header, Numeric: []string{"status", "clicks", "depth", "inlinks"}, Rows: func(add tabular.AddRow) {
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
				clicks(s, u), tabular.NumberIf(u.Depth != site.Unreached, u.Depth), strconv.Itoa(int(u.Inlinks)), address(u.FoundOn),
				answer.redirect, answer.canonical, answer.title, answer.directives, view.Indexability(s, u), cmp.Or(answer.problem, renderingProblem(u)))
			row = append(row, verdicts(u.Ruling)...)
			add(row...)
		}
	}}
}

func renderingProblem(u *site.URL) string {
	if !u.IsUndrawn() {
		return u.Doubt()
	}
	return cmp.Or(u.Answer.Rendered.Failure, "it is nearly blank without a file that is blocked")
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

func blockedTable(r *audit.Result) tabular.Table {
	s := r.Site
	header := []string{"url", "agents", "line", "rule", "robots_url", "type", "found_in", "clicks", "found_on"}
	return tabular.Table{Name: "blocked", Header: header, Numeric: []string{"line", "clicks"}, Rows: func(add tabular.AddRow) {
		blocks := access.PerRuling(func(ruling *access.Ruling) (cells [][]string) {
			for _, block := range ruling.Blocks(s.Agents) {
				cells = append(cells, []string{
					strings.Join(block.Agents, ","), strconv.Itoa(block.Rule.Line), block.Rule.String(), ruling.Origin.Name.RobotsTxt().String(),
				})
			}
			return cells
		})
		var row []string
		for u := range s.URLs() {
			for _, block := range blocks(u.Ruling) {
				row = append(append(row[:0], u.Address.String()), block...)
				row = append(row, u.Type.String(), u.FoundIn.String(), clicks(s, u), address(u.FoundOn))
				add(row...)
			}
		}
	}}
}

func exposureTable(r *audit.Result) tabular.Table {
	header := []string{"agent", "operator", "purpose", "section", "allowed", "blocked", "unknown"}
	return tabular.Table{Name: "ai-exposure", Header: header, Numeric: header[4:], Rows: func(add tabular.AddRow) {
		for _, use := range r.Exposure.Uses {
			for _, row := range use.Rows {
				for _, section := range r.Exposure.Sections {
					agent, tally := row.Agent, section.Access(row.Agent)
					add(agent.Token, agent.Operator, string(agent.Purpose), section.Name,
						strconv.Itoa(tally.Allowed), strconv.Itoa(tally.Blocked), strconv.Itoa(tally.Unknown))
				}
			}
		}
	}}
}

func rulesTable(r *audit.Result) tabular.Table {
	header := []string{"robots_url", "line", "rule", "urls_decided", "group"}
	return tabular.Table{Name: "rules", Header: header, Numeric: []string{"line", "urls_decided"}, Rows: func(add tabular.AddRow) {
		for _, origin := range r.Site.Origins {
			if pages, assets := origin.Counts(); pages+assets == 0 && origin != r.Site.Home {
				continue // its robots.txt decides none of the audit's URLs
			}
			for _, group := range origin.File.Groups {
				var names []string
				for _, line := range group.Agents {
					names = append(names, line.Value)
				}
				agents := words.Clip(strings.Join(names, ","), 500)
				for _, rule := range group.Rules {
					add(origin.Name.RobotsTxt().String(), strconv.Itoa(rule.Line), rule.String(), strconv.Itoa(r.Decided[rule]), agents)
				}
			}
		}
	}}
}

func findingsTable(audited *site.Site, findings []check.Finding) tabular.Table {
	header := []string{"id", "severity", "url", "line", "found_on", "clicks", "message"}
	return tabular.Table{Name: "findings", Header: header, Numeric: []string{"line", "clicks"}, Rows: func(add tabular.AddRow) {
		for _, f := range findings {
			seen := map[subject]bool{} // a URL that two causes share is one row, as it is one in the count
			for _, cause := range f.Causes {
				for _, s := range subjectsOf(audited, cause) {
					if key := (subject{url: s.url, lineInFile: s.lineInFile}); !seen[key] {
						seen[key] = true
						add(f.ID, cause.Severity.String(), s.url, s.line, s.via, s.clicks, cause.Summary)
					}
				}
			}
		}
	}}
}

// A subject is one URL or line that a cause concerns.
type subject struct {
	url               string
	lineInFile        int // tells apart the lines of one robots.txt
	line, via, clicks string
}

func subjectsOf(s *site.Site, cause check.Cause) (subjects []subject) {
	line := tabular.Positive(cause.LinesOrFile()[0])
	for _, affected := range cause.URLs {
		subjects = append(subjects, subject{url: address(affected.URL), line: line, via: address(affected.Via), clicks: clicks(s, affected.URL)})
	}
	for _, text := range cause.Addresses {
		subjects = append(subjects, subject{url: text, line: line})
	}
	if cause.AboutLines() {
		for _, number := range cause.LinesOrFile() {
			subjects = append(subjects, subject{url: cause.Origin.Name.RobotsTxt().String(), lineInFile: number, line: tabular.Positive(number)})
		}
	}
	return subjects
}

func address(u *site.URL) string {
	if u == nil {
		return ""
	}
	return u.Address.String()
}

func clicks(s *site.Site, u *site.URL) string {
	return tabular.NumberIf(s.HasClicks && u.FoundIn.Has(site.InList), u.Clicks)
}
