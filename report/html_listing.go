package report

import (
	"fmt"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
)

const (
	maxListings     = 5
	maxListedLines  = 600 // of the home's file; a tenth of that for each other
	maxLineFindings = 3
)

// A listing is a robots.txt, numbered, with what each line does.
type listing struct {
	Address string
	Meaning string
	Lines   []listedLine
	Omitted int

	origin *access.Origin
}

type listedLine struct {
	view.Line
	Anchor   string
	Decided  int
	Effect   string
	Findings []finding.Info   // only their ids and severities
	Severity finding.Severity // of the most severe of those, if above a notice
}

// listings are the home's file, and the other files that block something.
func listings(r *audit.Result) (all []listing) {
	for i, origin := range r.Site.Origins {
		blocks := slices.ContainsFunc(r.Blocks, func(b audit.Block) bool { return b.Origin == origin })
		if len(all) == maxListings || origin != r.Site.Home && !blocks {
			continue
		}
		lines, most := listLines(r, origin, i), maxListedLines
		if origin != r.Site.Home {
			most /= 10
		}
		shown := mostRelevant(lines, most)
		all = append(all, listing{
			Address: origin.Name.RobotsTxt().String(), Meaning: robotsfile.Meaning(origin.Robots),
			Lines: shown, Omitted: len(lines) - len(shown), origin: origin,
		})
	}
	return all
}

func listLines(r *audit.Result, origin *access.Origin, index int) []listedLine {
	lines := make([]listedLine, len(origin.File.Lines))
	for i, line := range origin.File.Lines {
		lines[i] = listedLine{Line: view.Line{Line: line}, Anchor: fmt.Sprintf("robots%d-%d", index, line.Number)}
		lines[i].Text = words.Clip(words.Plain(line.Text), maxURLRunes)
		if line.Ignored() {
			lines[i].Effect = "Google ignores this line"
		}
	}
	read := map[*matcher.Group]bool{}
	for _, agent := range r.Site.Agents {
		for _, group := range origin.Selection(agent).Groups {
			read[group] = true
		}
	}
	for _, group := range origin.File.Groups {
		for _, rule := range group.Rules {
			line := &lines[rule.Line-1]
			line.Decided, line.Effect = r.Decided[rule], effectOf(rule, r.Decided[rule], read[group])
		}
	}
	markFindings(r, origin, lines)
	return lines
}

func effectOf(rule *matcher.Rule, decided int, read bool) string {
	switch {
	case !read:
		return "for crawlers outside this audit"
	case decided == 0:
		return "unused"
	}
	return access.VerdictOf(matcher.Match{Rule: rule}).String()
}

func markFindings(r *audit.Result, origin *access.Origin, lines []listedLine) {
	for _, f := range r.Findings {
		for _, cause := range f.Causes {
			// A notice about the URLs that a rule blocks is no fault of the rule.
			if cause.Origin != origin || cause.Severity == finding.Notice && !cause.AboutLines() {
				continue
			}
			for _, number := range cause.Lines {
				if number <= len(lines) { // a finding may point past the part that crawlers read
					lines[number-1].mark(finding.Info{ID: f.ID, Severity: cause.Severity})
				}
			}
		}
	}
}

func (l *listedLine) mark(found finding.Info) {
	if len(l.Findings) < maxLineFindings && !slices.ContainsFunc(l.Findings, func(f finding.Info) bool { return f.ID == found.ID }) {
		l.Findings = append(l.Findings, found)
	}
	if found.Severity > finding.Notice {
		l.Severity = max(l.Severity, found.Severity)
	}
}

// mostRelevant shortens a long file. It keeps the lines that decide some URL, then
// those with findings, then User-agent lines, and then the first of the rest.
func mostRelevant(lines []listedLine, most int) []listedLine {
	if len(lines) <= most {
		return lines
	}
	rank := func(l listedLine) int {
		return slices.Index([]bool{l.Decided > 0, l.Severity > 0, l.Field == matcher.UserAgent, true}, true)
	}
	kept := slices.Clone(lines)
	slices.SortStableFunc(kept, func(a, b listedLine) int { return rank(a) - rank(b) })
	return slices.SortedFunc(slices.Values(kept[:most]), func(a, b listedLine) int { return a.Number - b.Number })
}
