package check

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A block is a rule that blocks URLs for search engines. The same rule written
// once for each engine is one block.
type block struct {
	origin   *access.Origin
	rule     *matcher.Rule
	byEngine [2]*matcher.Rule // nil for an engine that it does not apply to
	purpose  purpose          // of the pages; one rule may be right for some and wrong for others
}

// A purpose says whether a page is one that sites rightly block.
type purpose uint8

const (
	public   purpose = iota
	private          // it looks like a search or another action, and brings no clicks
	personal         // a cart, a login or an account
)

func purposeOf(page *site.URL) purpose {
	switch {
	case page.IsPersonal():
		return personal
	case page.Clicks == 0 && page.LooksPrivate():
		return private
	}
	return public
}

// blocksOn returns the blocks on the URLs that have a ruling.
func (s *subject) blocksOn(ruling *access.Ruling) (found []block) {
	for i, engine := range s.Engines {
		if ruling.Verdict(engine) != access.Blocked {
			continue
		}
		rule := ruling.Rule(engine)
		if len(found) == 0 || found[0].rule.Pattern != rule.Pattern {
			found = append(found, block{origin: ruling.Origin, rule: rule})
		}
		found[len(found)-1].byEngine[i] = rule
	}
	return found
}

// byBlock groups the blocked pages that match by the rule that blocks them, and by their purpose.
func (s *subject) byBlock(matches func(*site.URL, block) bool) *Grouping[block] {
	return s.groupBlocked(matches, purposeOf)
}

// byRule groups them by the rule alone.
func (s *subject) byRule(matches func(*site.URL, block) bool) *Grouping[block] {
	return s.groupBlocked(matches, func(*site.URL) purpose { return public })
}

func (s *subject) groupBlocked(matches func(*site.URL, block) bool, purposeOf func(*site.URL) purpose) *Grouping[block] {
	var group Grouping[block]
	blocksOn := access.PerRuling(s.blocksOn)
	for page := range s.Pages() {
		for _, b := range blocksOn(page.Ruling) {
			if matches(page, b) {
				b.purpose = purposeOf(page)
				group.Add(b, affected(page))
			}
		}
	}
	return &group
}

// rules returns each place where the rule is written.
func (b block) rules() []*matcher.Rule {
	return slices.Compact(slices.DeleteFunc(b.byEngine[:], func(rule *matcher.Rule) bool { return rule == nil }))
}

// enginesOf returns the engines that a block applies to.
func (s *subject) enginesOf(b block) (engines []access.Agent) {
	for i, rule := range b.byEngine {
		if rule != nil {
			engines = append(engines, s.Engines[i])
		}
	}
	return engines
}

// blocking is the cause that a rule blocks some things, such as "3 sitemap URLs".
func (s *subject) blocking(b block, things string) Cause {
	cause := Cause{Summary: quoteRule(b.origin, b.rule) + " blocks " + things + " for " + listOf(s.enginesOf(b)) + ".", Origin: b.origin}
	for _, rule := range b.rules() {
		cause.Lines = append(cause.Lines, rule.Line)
	}
	return cause
}

// wronglyBlocking is the cause that a rule blocks URLs which should be crawlable, with the ways to allow them.
func (s *subject) wronglyBlocking(b block, urls []AffectedURL, things string) Cause {
	cause := s.blocking(b, things)
	if b.purpose != public && urls[0].URL.Type != site.Asset {
		cause.Summary += words.Agree(len(urls), " It looks like a utility page.", " They look like utility pages.")
	}
	isTheRule := func(whole Cause) bool { return whole.Origin == b.origin && slices.Contains(whole.Lines, b.rule.Line) }
	switch {
	case slices.ContainsFunc(s.lint[lint.BlocksEverything], isTheRule):
		cause.reportedUnder = lint.BlocksEverything
	case !b.origin.Own:
		cause.Fix = "The rule is in the robots.txt of " + b.origin.Name.Host() + ". Have it changed there, or use an address that is crawlable."
	case b.purpose == public:
		cause.repair = allowing(b, s.enginesOf(b), urls)
	}
	return cause
}

func listOf(crawlers []access.Agent) string {
	return words.List(lists.Map(crawlers, func(agent access.Agent) string { return agent.Token }))
}
