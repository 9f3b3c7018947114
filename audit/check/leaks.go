package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A leak is a named group that lets crawlers into pages which the * group blocks.
type leak struct {
	origin   *access.Origin
	group    *matcher.Group
	crawlers []access.Agent
}

func groupLeaks(s *subject) []Cause {
	leaks, crawlers := map[*matcher.Group]*leak{}, s.Reported()
	leaksIn := access.PerRuling(func(ruling *access.Ruling) (found []*leak) {
		for _, agent := range crawlers {
			if !s.escapes(agent, ruling) {
				continue
			}
			group := ruling.Origin.Selection(agent).Groups[0]
			if leaks[group] == nil {
				leaks[group] = &leak{origin: ruling.Origin, group: group}
			}
			l := leaks[group]
			found, l.crawlers = lists.AppendNew(found, l), lists.AppendNew(l.crawlers, agent)
		}
		return found
	})
	var group Grouping[*leak]
	for page := range s.Pages() {
		for _, found := range leaksIn(page.Ruling) {
			group.Add(found, affected(page))
		}
	}
	return group.Causes(s.leakCause)
}

// escapes reports whether only a group of its own lets a crawler past a general
// block. Blocking everything for * and naming exceptions is deliberate, and so is
// a particular Allow.
func (s *subject) escapes(agent access.Agent, ruling *access.Ruling) bool {
	own := ruling.Rule(agent)
	return ruling.Origin.Own && !agent.IgnoresStar &&
		ruling.Verdict(s.Anyone) == access.Blocked && !matcher.IsBlanket(ruling.Rule(s.Anyone).Pattern) &&
		ruling.Access(agent) == access.Allowed && (own == nil || matcher.IsBlanket(own.Pattern))
}

func (s *subject) leakCause(l *leak, urls []AffectedURL) Cause {
	repeat := adding(l.group.Agents[len(l.group.Agents)-1].Number, s.rulesToRepeat(l))
	cause := Cause{
		Summary: fmt.Sprintf("%s may crawl %s that the * group blocks.", listOf(l.crawlers), words.Count(len(urls), "page")),
		Origin:  l.origin, Lines: []int{l.group.Agents[0].Number},
		repair: &repair{stage: copyStage, choices: []choice{{edits: []edit{repeat}}}, works: s.stopsLeak(l, urls)},
	}
	if anyURL(urls, s.Wants) {
		cause.Fix = "Some of these pages matter for search, so the general rule may be what is wrong. Settle that first, and repeat only the rules that should bind these crawlers too."
	}
	if !slices.ContainsFunc(l.crawlers, collectsPages) {
		cause.downgrade("This does little harm, as the group is not for a crawler that collects pages.")
	}
	return cause
}

// stopsLeak returns the test that a file blocks the URLs for a leak's crawlers, where it still blocks them for anyone.
func (s *subject) stopsLeak(l *leak, urls []AffectedURL) func(*matcher.File) bool {
	return func(file *matcher.File) bool {
		general := file.Select(s.Anyone.Crawler).Compile()
		_, blocked := lists.Partition(urls, func(a AffectedURL) bool { return general.Decide(a.URL.Address.Target()).Allowed() })
		return giving(access.Blocked, l.crawlers, blocked)(file)
	}
}

// rulesToRepeat returns all the general rules that a group loses, found or not, with the exceptions that are made to them.
func (s *subject) rulesToRepeat(l *leak) (lines []string) {
	general, own := l.origin.Selection(s.Anyone).Rules(), l.origin.Rules(l.crawlers[0])
	ownMatch := func(rule *matcher.Rule) matcher.Match {
		return own.Decide(exampleOf(matcher.ParsePattern(rule.Pattern)))
	}
	lost := slices.DeleteFunc(slices.Clone(general), func(rule *matcher.Rule) bool {
		match := ownMatch(rule)
		return !rule.Blocks() || matcher.IsBlanket(rule.Pattern) || !match.Allowed() || match.Rule != nil && !matcher.IsBlanket(match.Rule.Pattern)
	})
	for _, rule := range general {
		isException := rule.Allow && ownMatch(rule).Allowed() && slices.ContainsFunc(lost, func(block *matcher.Rule) bool {
			pattern := matcher.ParsePattern(block.Pattern)
			return pattern.Matches(exampleOf(matcher.ParsePattern(rule.Pattern)))
		})
		if isException || slices.Contains(lost, rule) {
			lines = lists.AppendNew(lines, rule.String())
		}
	}
	return lines
}

// collectsPages is false for a control token, which fetches nothing, and for
// the crawlers that sites allow for images, advertising and link previews.
func collectsPages(agent access.Agent) bool {
	return agent.Kind != agents.ControlToken && !agent.MediaOnly && agent.Purpose != agents.Ads && agent.Purpose != agents.Social
}
