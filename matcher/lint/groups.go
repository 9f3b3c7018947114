package lint

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A leak is the general rules that some named crawlers escape.
type leak struct {
	tokens []string
	lines  []int // where they are named
	lost   []compare.Example
}

func groupDropsRules(s *subject) []Problem {
	if s.unread != nil {
		return []Problem{{Severity: finding.Notice, Message: "Not every group was checked: " + s.unread.Error() + ".", Fix: "Name each crawler in one group only."}}
	}
	general := s.readers[0].Selection
	if !general.Compile().Decide("/*").Allowed() {
		return nil // named groups are how a closed site lets crawlers in
	}
	bans := slices.Collect(compare.BlockedExamples(general))
	slices.SortFunc(bans, func(a, b compare.Example) int { return a.Verdict.Line() - b.Verdict.Line() })
	leaks := map[finding.Severity]*leak{}
	for _, readers := range s.readers[1:] {
		lost := lostBans(readers.Selection, bans)
		for _, crawler := range readers.Crawlers {
			severity := leakSeverity(s, crawler, readers.Selection)
			if lost == nil || severity == 0 {
				continue
			}
			if leaks[severity] == nil {
				leaks[severity] = &leak{lost: lost}
			}
			leaks[severity].tokens = append(leaks[severity].tokens, crawler.Token)
			leaks[severity].lines = append(leaks[severity].lines, agentLine(readers.Selection, s.Select(crawler).Token).Number)
		}
	}
	var problems []Problem
	for _, severity := range []finding.Severity{finding.Warning, finding.Notice} {
		if found := leaks[severity]; found != nil {
			problems = append(problems, found.problem(severity))
		}
	}
	return problems
}

// lostBans returns the bans that a group neither repeats nor lifts by an Allow for that path.
func lostBans(selection matcher.Selection, bans []compare.Example) []compare.Example {
	rules := selection.Compile()
	var lost []compare.Example
	for _, ban := range bans {
		if verdict := rules.Decide(ban.Example); verdict.Allowed() && (verdict.Rule == nil || matcher.IsBlanket(verdict.Rule.Pattern)) {
			lost = append(lost, ban)
		}
	}
	return lost
}

// leakSeverity is a warning only for a large crawler whose group looks like an
// addition to the general rules. One that plainly opens everything is a choice.
func leakSeverity(s *subject, crawler matcher.Crawler, selection matcher.Selection) finding.Severity {
	agent, _ := s.known.Lookup(crawler.Token)
	rules := selection.Rules()
	opensAll := len(rules) > 0 && !slices.ContainsFunc(rules, func(r *matcher.Rule) bool { return r.Blocks() || !matcher.IsBlanket(r.Pattern) })
	// Of those that fall back on a name, only bingbot on msnbot and the like is news.
	named, _ := s.known.Lookup(s.Select(crawler).Token)
	follows := named.Token != crawler.Token && (named.Core || !agent.Core)
	switch {
	case crawler.IgnoresStar, follows, opensAll && !agent.Core:
		return 0
	case agent.Core && !opensAll:
		return finding.Warning
	}
	return finding.Notice
}

func (l *leak) problem(severity finding.Severity) Problem {
	first := l.lost[0]
	message := fmt.Sprintf(`%s reads a named group, so it ignores the "*" group and may crawl %s, which line %d blocks for others.`,
		nameOf(l.tokens[0]), quote(first.Example), first.Verdict.Line())
	if len(l.lost) > 1 {
		message += " It escapes " + words.Count(len(l.lost)-1, "more rule") + " too."
	}
	if len(l.tokens) > 1 {
		message += " Rules are lost in the same way for " + List(l.tokens[1:]) + "."
	}
	return Problem{Severity: severity, Line: l.lines[0], Lines: l.lines, Message: message}
}

func groupJoined(s *subject) []Problem {
	var c causes
	for _, group := range s.Groups {
		ban := slices.IndexFunc(group.Rules, (*matcher.Rule).Blocks)
		if ban < 0 {
			continue
		}
		start := 0
		for i := range len(group.Agents) - 1 {
			if end, ok := s.seam(group, start, i); ok {
				names := s.tokensOf(group.Agents[start : i+1])
				c.add(fmt.Sprint(group.Agents[0].Number), Problem{
					Line: end.Number,
					Message: fmt.Sprintf("The group that ends here has no Allow or Disallow, so it runs into the next. %s on line %d then also binds %s.",
						quoteRule(group.Rules[ban]), group.Rules[ban].Line, List(names)),
					Corrected: end.Text + "\nDisallow:",
				})
				start = i + 1
			}
		}
	}
	return c.problems()
}

// seam returns the line at which the author seems to have ended a group made
// of the agents from start to i, if there is one before the next agent.
func (s *subject) seam(group *matcher.Group, start, i int) (matcher.Line, bool) {
	between := s.Lines[group.Agents[i].Number : group.Agents[i+1].Number-1]
	for _, line := range slices.Backward(between) {
		if line.Field == matcher.Other && !line.NoColon {
			return line, true
		}
	}
	// A gap alone is only layout, unless it sets "*" apart from a group written without gaps.
	last := group.Agents[len(group.Agents)-1]
	isGap := func(line matcher.Line) bool { return strings.TrimSpace(line.Text) == "" }
	return group.Agents[i], slices.ContainsFunc(between, isGap) && !isGap(s.line(last.Number+1)) &&
		slices.Contains(s.tokensOf(group.Agents[start:i+1]), matcher.Star)
}

func (s *subject) tokensOf(lines []matcher.Line) []string {
	return lists.Map(lines, func(line matcher.Line) string { return compare.Name(s.known, line.Value) })
}
