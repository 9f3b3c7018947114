package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func ruleChecks() []Check {
	needs := []need{needRobots(), needSight()}
	return []Check{{
		ID: "prefix-overreach", Severity: lint.Warning,
		Title:       "A rule catches more than it names",
		Explanation: `A rule matches every URL that starts with it, so "/admin" also closes "/administration-guide".`,
		Fix:         "End the rule with / for a folder, or with $ for one page.",
		needs:       needs, run: overreach,
	}, {
		ID: "case-mismatch", Severity: lint.Warning,
		Title:       "A rule misses pages by its letter case",
		Explanation: `Rules are case-sensitive, so "/Photos/" leaves "/photos/" open. These pages were probably meant to be closed.`,
		Fix:         "Add the rule in the case that the site's URLs use.",
		needs:       needs, run: caseMismatches,
	}, {
		ID: "group-leak", Severity: lint.Warning,
		Title: "A crawler's own group lets it into closed pages",
		Explanation: "A crawler that has a group of its own ignores the * group altogether. " +
			"These pages are closed to everyone else and open to it.",
		Fix:   "Repeat the general rules in the crawler's group.",
		needs: needs, run: groupLeaks,
	}, {
		ID: "origins-disagree", Severity: lint.Warning,
		Title: "The site's addresses serve different rules",
		Explanation: "The http, https, www and bare forms of a site each have their own robots.txt. " +
			"A form that is closed hides its redirects; one that is open exposes what the main file closes.",
		Fix:   "Redirect every form, its robots.txt too, to the main one.",
		needs: []need{needRobots().orNothing(), needOtherOrigins()}, run: disagreeingOrigins,
	}}
}

// overreaches reports whether a plain rule ends in the middle of a word of the URL.
// One that ends in punctuation, such as "/wp-", is meant as a prefix.
func overreaches(rule *matcher.Rule, u *site.URL) bool {
	rest, plain := strings.CutPrefix(u.Address.Path(), rule.Pattern)
	isWord := func(c byte) bool { return unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) }
	return plain && rest != "" && isWord(rule.Pattern[len(rule.Pattern)-1]) && (isWord(rest[0]) || rest[0] == '-' || rest[0] == '_')
}

func overreach(s *subject) []Cause {
	return s.byBan(func(u *site.URL, b ban) bool { return overreaches(b.rule, u) }).causes(func(b ban, urls []Mention) Cause {
		cause := b.cause(words.Count(len(urls), "page") + " that only " + words.Agree(len(urls), "starts", "start") + " the same way")
		cause.edit = narrowing(b.rule)
		return cause
	})
}

func caseMismatches(s *subject) []Cause {
	type miss struct {
		origin *site.Origin
		line   int
	}
	folded := map[*site.Origin][]*matcher.Rules{}
	for _, origin := range s.Origins {
		if origin.Own {
			folded[origin] = matcher.Parse(bytes.ToLower(origin.Robots.Body)).Panel(site.Crawlers(s.Engines)).Seats
		}
	}
	var group grouping[miss]
	for page := range s.Pages() {
		if s.closed(page) {
			continue
		}
		origin, lower := page.Ruling.Origin, matcher.Escape(strings.ToLower(page.Address.Target()))
		for _, rules := range folded[origin] {
			if verdict := rules.Decide(lower); !verdict.Allowed() && verdict.Line() <= len(origin.File.Lines) {
				group.add(miss{origin, verdict.Line()}, mention(page))
				break
			}
		}
	}
	return group.causes(func(m miss, urls []Mention) Cause {
		line := m.origin.File.Lines[m.line-1]
		cause := Cause{
			Summary: fmt.Sprintf("%s does not close %s, which %s only in letter case.", quote("Disallow: "+line.Value),
				words.Count(len(urls), "page"), words.Agree(len(urls), "differs", "differ")),
			Origin: m.origin, Lines: []int{m.line},
		}
		if path := urls[0].URL.Address.Target(); len(path) >= len(line.Value) && strings.EqualFold(path[:len(line.Value)], line.Value) {
			cause.edit = &edit{line: m.line, keep: true, add: []string{"Disallow: " + path[:len(line.Value)]}}
		}
		return cause
	})
}

func groupLeaks(s *subject) []Cause {
	type leak struct {
		origin *site.Origin
		group  *matcher.Group
	}
	crawlers := s.Reported()
	leaking := map[leak][]string{}
	leaksIn := site.PerRuling(func(ruling *site.Ruling) (leaks []leak) {
		general := ruling.Rule(s.Anyone)
		// Closing everything to * and naming exceptions is deliberate.
		if !ruling.Origin.Own || ruling.Verdict(s.Anyone) != site.Blocked || isBlanket(general) {
			return nil
		}
		for _, agent := range crawlers {
			groups, own := ruling.Origin.Selection(agent).Groups, ruling.Rule(agent)
			if groups == nil || ruling.Verdict(agent) != site.Allowed || own != nil && !isBlanket(own) {
				continue // a particular Allow is deliberate too
			}
			found := leak{ruling.Origin, groups[0]}
			if !slices.Contains(leaks, found) {
				leaks = append(leaks, found)
			}
			if !slices.Contains(leaking[found], agent.Token) {
				leaking[found] = append(leaking[found], agent.Token)
			}
		}
		return leaks
	})
	var group grouping[leak]
	for page := range s.Pages() {
		for _, found := range leaksIn(page.Ruling) {
			group.add(found, mention(page))
		}
	}
	return group.causes(func(l leak, urls []Mention) Cause {
		last := l.group.Agents[len(l.group.Agents)-1].Number
		repair := &edit{line: last, keep: true}
		for _, m := range urls {
			if rule := m.URL.Ruling.Rule(s.Anyone).String(); !slices.Contains(repair.add, rule) {
				repair.add = append(repair.add, rule)
			}
		}
		return Cause{
			Summary: fmt.Sprintf("%s may crawl %s that the * group closes.", words.List(leaking[l]), words.Count(len(urls), "page")),
			Origin:  l.origin, Lines: []int{l.group.Agents[0].Number}, edit: repair,
		}
	})
}

// isBlanket reports whether a rule matches every URL.
func isBlanket(rule *matcher.Rule) bool {
	return strings.Trim(strings.TrimPrefix(rule.Pattern, "/"), "*") == ""
}

func disagreeingOrigins(s *subject) (causes []Cause) {
	for _, origin := range s.Origins[1:] {
		supplied := origin.Robots.Outcome == store.RobotsSupplied
		if !origin.Own || !origin.Known() || supplied {
			continue
		}
		changes := compare.Files(s.Home.File, origin.File).Changes
		if len(changes) == 0 {
			continue
		}
		first, address := changes[0], origin.Name.RobotsTxt().String()
		cause := Cause{
			Summary: fmt.Sprintf("%s is %s on %s and %s on %s, for %s.", first.Example, site.VerdictOf(first.Old), s.Home.Name,
				site.VerdictOf(first.New), origin.Name, words.List(first.Agents)),
			Addresses: []string{address},
		}
		hasContent := s.anyPage(func(u *site.URL) bool { return u.Ruling.Origin == origin && u.OK() })
		if origin.Robots.Outcome == store.RobotsMissing && !hasContent {
			cause.Severity = lint.Notice // it has no file, and nothing of its own to expose
		}
		causes = append(causes, cause)
	}
	return causes
}
