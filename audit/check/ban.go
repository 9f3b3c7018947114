package check

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/words"
)

// A ban is a rule that closes URLs to search engines. The same rule written
// once for each engine is one ban.
type ban struct {
	origin   *access.Origin
	rule     *matcher.Rule
	byEngine [2]*matcher.Rule // nil for an engine that it does not bind
}

// bans returns a function that gives the bans on a URL.
func (s *subject) bans() func(*access.Ruling) []ban {
	return access.PerRuling(func(ruling *access.Ruling) (bans []ban) {
		for i, engine := range s.Engines {
			if ruling.Verdict(engine) != access.Blocked {
				continue
			}
			rule := ruling.Rule(engine)
			if len(bans) == 0 || bans[0].rule.Pattern != rule.Pattern {
				bans = append(bans, ban{origin: ruling.Origin, rule: rule})
			}
			bans[len(bans)-1].byEngine[i] = rule
		}
		return bans
	})
}

// byBan groups the closed pages that match by the rule that closes them.
func (s *subject) byBan(matches func(*site.URL, ban) bool) *Grouping[ban] {
	var group Grouping[ban]
	bansOn := s.bans()
	for page := range s.Pages() {
		for _, ban := range bansOn(page.Ruling) {
			if matches(page, ban) {
				group.Add(ban, mention(page))
			}
		}
	}
	return &group
}

// rules returns each place where the ban is written.
func (b ban) rules() []*matcher.Rule {
	return slices.Compact(slices.DeleteFunc(b.byEngine[:], func(rule *matcher.Rule) bool { return rule == nil }))
}

// boundBy returns the engines that a ban binds.
func (s *subject) boundBy(b ban) (engines []access.Agent) {
	for i, rule := range b.byEngine {
		if rule != nil {
			engines = append(engines, s.Engines[i])
		}
	}
	return engines
}

// closing is the cause that a ban closes some things, such as "3 sitemap URLs".
func (s *subject) closing(b ban, things string) Cause {
	cause := Cause{Summary: quoteRule(b.origin, b.rule) + " closes " + things + " to " + listOf(s.boundBy(b)) + ".", Origin: b.origin}
	for _, rule := range b.rules() {
		cause.Lines = append(cause.Lines, rule.Line)
	}
	return cause
}

// opening is the cause that a ban closes URLs which should be open, with the ways to open them.
func (s *subject) opening(b ban, urls []Mention, things string) Cause {
	cause := s.closing(b, things)
	if !b.origin.Own {
		cause.Fix = "The rule is in the robots.txt of " + b.origin.Name.Host() + ". Have it changed there, or use an address that is open."
		return cause
	}
	var ways []func(*matcher.Rule) edit
	if allURLs(urls, func(u *site.URL) bool { return overreaches(b.rule, u) }) {
		ways = append(ways, narrowing)
	}
	if lines := exceptionsFor(b.rule, urls); lines != nil && !matcher.IsBlanket(b.rule.Pattern) && (urls[0].URL.Type == site.Asset || s.closedBy(b) > len(urls)) {
		ways = append(ways, func(rule *matcher.Rule) edit { return adding(rule.Line, lines) })
	}
	cause.repair = &repair{works: giving(access.Allowed, s.boundBy(b), urls)}
	for _, way := range append(ways, removing, reversing) {
		var edits []edit
		for _, rule := range b.rules() {
			edits = append(edits, way(rule))
		}
		cause.repair.choices = append(cause.repair.choices, edits)
	}
	return cause
}

// closedBy counts all the URLs that a ban closes to a search engine.
func (s *subject) closedBy(b ban) (closed int) {
	for _, ruling := range b.origin.Rulings {
		if slices.ContainsFunc(s.Engines, func(engine access.Agent) bool { return ruling.Rule(engine) == b.rule }) {
			closed += ruling.Pages + ruling.Assets
		}
	}
	return closed
}

func listOf(crawlers []access.Agent) string {
	var tokens []string
	for _, agent := range crawlers {
		tokens = append(tokens, agent.Token)
	}
	return words.List(tokens)
}
