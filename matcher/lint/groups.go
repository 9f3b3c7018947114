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

// droppedRules are the "*" group's rules that some named crawlers do not get.
type droppedRules struct {
	tokens []string
	lines  []int // where they are named
	lost   []compare.Example
}

func groupDropsRules(s *subject) []Problem {
	if s.readersErr != nil {
		return []Problem{{Severity: finding.Notice, Message: "Not every group was checked: " + s.readersErr.Error() + ".", Fix: "Name each crawler in one group only."}}
	}
	general := s.readers[0].Selection
	if !general.Compile().Decide("/*").Allowed() {
		return nil // named groups are how a blocked site lets crawlers in
	}
	blocks := slices.Collect(compare.BlockedExamples(general))
	slices.SortFunc(blocks, func(a, b compare.Example) int { return a.Verdict.Line() - b.Verdict.Line() })
	dropped := map[finding.Severity]*droppedRules{}
	for _, readers := range s.readers[1:] {
		lost := lostBlocks(readers.Selection, blocks)
		for _, crawler := range readers.Crawlers {
			severity, lost := droppedSeverity(s, crawler, readers.Selection), s.fetchable(lost, crawler)
			if lost == nil || severity == 0 {
				continue
			}
			if dropped[severity] == nil {
				dropped[severity] = &droppedRules{lost: lost}
			}
			dropped[severity].tokens = append(dropped[severity].tokens, crawler.Token)
			dropped[severity].lines = append(dropped[severity].lines, agentLine(readers.Selection, s.Select(crawler).Token).Number)
		}
	}
	var problems []Problem
	for _, severity := range []finding.Severity{finding.Warning, finding.Notice} {
		if found := dropped[severity]; found != nil {
			problems = append(problems, found.problem(severity))
		}
	}
	return problems
}

// lostBlocks returns the blocks that a group neither repeats nor overrides with an Allow for that path.
func lostBlocks(selection matcher.Selection, blocks []compare.Example) []compare.Example {
	rules := selection.Compile()
	var lost []compare.Example
	for _, block := range blocks {
		if verdict := rules.Decide(block.Example); verdict.Allowed() && (verdict.Rule == nil || matcher.IsBlanket(verdict.Rule.Pattern)) {
			lost = append(lost, block)
		}
	}
	return lost
}

// fetchable keeps the examples that a control token's crawler may fetch, as the token gives access to no others.
func (s *subject) fetchable(examples []compare.Example, crawler matcher.Crawler) []compare.Example {
	agent, _ := s.known.Lookup(crawler.Token)
	if fetcher, isToken := s.known.Lookup(agent.FetchedBy); isToken {
		rules := s.Select(fetcher.Crawler).Compile()
		examples, _ = lists.Partition(examples, func(e compare.Example) bool { return rules.Decide(e.Example).Allowed() })
	}
	return examples
}

// droppedSeverity is a warning only for a large crawler whose group looks like an
// addition to the general rules. One that plainly allows everything is a choice.
func droppedSeverity(s *subject, crawler matcher.Crawler, selection matcher.Selection) finding.Severity {
	agent, _ := s.known.Lookup(crawler.Token)
	rules := selection.Rules()
	allowsAll := len(rules) > 0 && !slices.ContainsFunc(rules, func(r *matcher.Rule) bool { return r.Blocks() || !matcher.IsBlanket(r.Pattern) })
	// A fallback is worth reporting only from a core crawler to a minor name, as from bingbot to msnbot.
	named, _ := s.known.Lookup(s.Select(crawler).Token)
	follows := named.Token != crawler.Token && (named.Core || !agent.Core)
	switch {
	case crawler.IgnoresStar, follows, allowsAll && !agent.Core:
		return 0
	case agent.Core && !allowsAll:
		return finding.Warning
	}
	return finding.Notice
}

func (d *droppedRules) problem(severity finding.Severity) Problem {
	first := d.lost[0]
	message := fmt.Sprintf(`%s reads a named group, so it ignores the "*" group and may crawl %s, which line %d blocks for others.`,
		nameOf(d.tokens[0]), quote(first.Example), first.Verdict.Line())
	if len(d.lost) > 1 {
		message += " It escapes " + words.Count(len(d.lost)-1, "more rule") + " too."
	}
	if len(d.tokens) > 1 {
		message += " Rules are lost in the same way for " + List(d.tokens[1:]) + "."
	}
	return Problem{Severity: severity, Line: d.lines[0], Lines: d.lines, Message: message}
}

func groupJoined(s *subject) []Problem {
	var c causes
	for _, group := range s.Groups {
		block := slices.IndexFunc(group.Rules, (*matcher.Rule).Blocks)
		if block < 0 {
			continue
		}
		start := 0
		for i := range len(group.Agents) - 1 {
			if end, ok := s.intendedEnd(group, start, i); ok {
				names := s.tokensOf(group.Agents[start : i+1])
				c.add(fmt.Sprint(group.Agents[0].Number), Problem{
					Line: end.Number,
					Message: fmt.Sprintf("The group that ends here has no Allow or Disallow, so it runs into the next. %s on line %d then also binds %s.",
						quoteRule(group.Rules[block]), group.Rules[block].Line, List(names)),
					Corrected: end.Text + "\nDisallow:",
				})
				start = i + 1
			}
		}
	}
	return c.problems()
}

// intendedEnd returns the line at which the author seems to have ended a group made
// of the agents from start to i, if there is one before the next agent.
func (s *subject) intendedEnd(group *matcher.Group, start, i int) (matcher.Line, bool) {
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
