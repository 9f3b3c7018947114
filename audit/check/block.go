package check

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/words"
)

// A block is a rule that blocks URLs for search engines. The same rule written
// once for each engine is one block.
type block struct {
	origin   *access.Origin
	rule     *matcher.Rule
	byEngine [2]*matcher.Rule // nil for an engine that it does not apply to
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

// byBlock groups the blocked pages that match by the rule that blocks them.
func (s *subject) byBlock(matches func(*site.URL, block) bool) *Grouping[block] {
	var group Grouping[block]
	blocksOn := access.PerRuling(s.blocksOn)
	for page := range s.Pages() {
		for _, b := range blocksOn(page.Ruling) {
			if matches(page, b) {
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
	if !b.origin.Own {
		cause.Fix = "The rule is in the robots.txt of " + b.origin.Name.Host() + ". Have it changed there, or use an address that is crawlable."
		return cause
	}
	var ways []func(*matcher.Rule) edit
	if allURLs(urls, func(u *site.URL) bool { return overreaches(b.rule, u) }) {
		ways = append(ways, narrowing)
	}
	if lines := exceptionsFor(b.rule, urls); lines != nil && !matcher.IsBlanket(b.rule.Pattern) && (urls[0].URL.Type == site.Asset || s.blockedBy(b) > len(urls)) {
		ways = append(ways, func(rule *matcher.Rule) edit { return adding(rule.Line, lines) })
	}
	cause.repair = &repair{works: giving(access.Allowed, s.enginesOf(b), urls)}
	for _, way := range append(ways, removing, reversing) {
		var edits []edit
		for _, rule := range b.rules() {
			edits = append(edits, way(rule))
		}
		cause.repair.choices = append(cause.repair.choices, edits)
	}
	return cause
}

// blockedBy counts all the URLs that a rule blocks for a search engine.
func (s *subject) blockedBy(b block) (count int) {
	for _, ruling := range b.origin.Rulings {
		if slices.ContainsFunc(s.Engines, func(engine access.Agent) bool { return ruling.Rule(engine) == b.rule }) {
			count += ruling.Pages + ruling.Assets
		}
	}
	return count
}

func listOf(crawlers []access.Agent) string {
	var tokens []string
	for _, agent := range crawlers {
		tokens = append(tokens, agent.Token)
	}
	return words.List(tokens)
}
