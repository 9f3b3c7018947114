package check

import (
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// A proof tries edits of the home's robots.txt on every URL that the file governs.
type proof struct {
	*subject
	crawlers []matcher.Crawler  // anyone, the search engines, and then all that the catalogue or the file names
	named    map[*site.URL]bool // what some finding asks to have allowed
}

// A shift is a URL whose verdict an edit changes for some crawler.
type shift struct {
	address weburl.URL
	allowed bool
}

// An audience is the crawlers that read the same rules as each other, before an edit and after.
type audience struct {
	before, after     int // rule sets
	token             string
	isGeneral         bool // it has a search engine, or the crawlers that the file does not name
	isBlockedFromSite bool
	namedAI           string // an AI crawler among them whose own group blocks by choice
}

func newProof(results Results) proof {
	s := results.subject
	p := proof{subject: s, crawlers: access.Crawlers(slices.Concat([]access.Agent{s.Anyone}, s.Engines)), named: map[*site.URL]bool{}}
	for _, agent := range s.Catalogue.Current() {
		p.crawlers = append(p.crawlers, agent.Crawler)
	}
	for _, group := range s.Home.File.Groups {
		for _, line := range group.Agents {
			p.crawlers = append(p.crawlers, matcher.Crawler{Token: matcher.Token(line.Value)})
		}
	}
	for _, cause := range results.repairable() {
		for _, a := range cause.URLs {
			p.named[a.URL] = p.named[a.URL] || cause.repair.rules != nil
		}
	}
	return p
}

func (p proof) audiences(before, after *matcher.AgentRules) []audience {
	var audiences lists.Groups[[2]int, audience]
	for i, crawler := range p.crawlers {
		sets := [2]int{before.RuleSetOf[i], after.RuleSetOf[i]}
		rules := before.RuleSets[sets[0]]
		a := audiences.At(sets, audience{
			before: sets[0], after: sets[1], token: crawler.Token, isGeneral: i <= len(p.Engines),
			isBlockedFromSite: !rules.Decide("/*").Allowed() && !rules.Decide("/").Allowed(),
		})
		if agent, _ := p.Catalogue.Lookup(crawler.Token); agent.Purpose.IsAI() && strings.EqualFold(before.Selections[i].Token, crawler.Token) {
			a.namedAI = crawler.Token
		}
	}
	return audiences.Values
}

// shifts returns what an edit changes, or else what it would do that is unsafe.
func (p proof) shifts(before, after *matcher.File, cause *Cause, way choice) (shifts []shift, harm string) {
	old, edited := before.AgentRules(p.crawlers), after.AgentRules(p.crawlers)
	audiences, isSimilar, touched := p.audiences(old, edited), p.similarTo(cause, way), old.Touched(edited)
	var was, is []matcher.Match
	for u := range p.URLs() {
		if !p.SharesHomeFile(u.Ruling.Origin) || !touched(u.Address.Target()) {
			continue
		}
		was, is = old.Decide(was[:0], u.Address.Target()), edited.Decide(is[:0], u.Address.Target())
		for _, a := range audiences {
			allowed := is[a.after].Allowed()
			switch {
			case allowed == was[a.before].Allowed():
				continue
			case allowed && a.isBlockedFromSite && !cause.repair.unblocksSite:
				return nil, "let in " + strings.Replace(a.token, matcher.Star, "every crawler", 1) + ", which the file shuts out"
			case allowed && a.namedAI != "":
				return nil, "also allow " + u.Address.Target() + " for " + a.namedAI + ", which the rule's group names"
			case allowed && !p.named[u] && !isSimilar(u, was[a.before].Rule):
				return nil, "also allow " + u.Address.Target()
			case !allowed && !p.mayBlock(u, a, cause, is[audiences[0].after]):
				return nil, "also block " + u.Address.Target()
			}
			if last := len(shifts) - 1; last < 0 || shifts[last] != (shift{u.Address, allowed}) {
				shifts = append(shifts, shift{u.Address, allowed})
			}
		}
	}
	return shifts, ""
}

// similarTo returns the test of whether a URL that no finding names is like those of a cause. It must be blocked by the
// same rule, and be no cart or login. Other pages may not outnumber the cause's, and only lifting the rule may free a view.
func (p proof) similarTo(cause *Cause, way choice) func(*site.URL, *matcher.Rule) bool {
	type place struct {
		path string
		kind site.Type
	}
	places, otherPages, pages := map[place]bool{}, map[*site.URL]bool{}, 0
	for _, a := range cause.URLs {
		places[place{a.URL.Address.Path(), a.URL.Type}] = true
		if a.URL.Type == site.Page {
			pages++
		}
	}
	return func(u *site.URL, blockedBy *matcher.Rule) bool {
		sameRule := slices.ContainsFunc(cause.repair.rules, func(rule *matcher.Rule) bool { return rule.Pattern == blockedBy.Pattern })
		switch samePlace := places[place{u.Address.Path(), u.Type}]; {
		case u.Type == site.Asset && samePlace:
			return true
		case u.FoundIn.Has(site.AsCall) && u.Type == site.Asset:
			return sameRule && !u.IsPersonalCall()
		case u.LooksPrivate():
			return false
		case cause.repair.stage == correctStage:
			return true
		case !sameRule, u.Type == site.Page && u.IsView() && !way.lifts:
			return false
		case u.Type == site.Page && (!samePlace || u.ItemQuery() != ""):
			otherPages[u] = true
		}
		return len(otherPages) <= pages
	}
}

// mayBlock lets search engines lose only unwanted pages that are merely linked. Another crawler may
// lose what the general rules block, or what a line that is being corrected was meant to block.
func (p proof) mayBlock(u *site.URL, a audience, cause *Cause, general matcher.Match) bool {
	if a.isGeneral {
		return !p.Wants(u) && u.FoundIn&^site.AsLink == 0
	}
	return cause.repair.stage == correctStage || !general.Allowed()
}
