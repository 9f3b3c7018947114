package check

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func ruleChecks() []Check {
	needs := []need{needRobots, needSiteSeen, needFinish}
	return []Check{{
		Info: finding.Info{
			ID: "prefix-overreach", Severity: finding.Warning,
			Title:       "A rule catches more than it names",
			Pass:        "each rule catches only what it names",
			Explanation: `A rule matches every URL that starts with it, so "/admin" also blocks "/administration-guide".`,
			Fix:         "End the rule with / for a folder, or with $ for one page.",
		},
		needs: needs, run: overreach,
	}, {
		Info: finding.Info{
			ID: "case-mismatch", Severity: finding.Warning,
			Title:       "A rule misses pages by its letter case",
			Pass:        "rules match the letter case of the URLs",
			Explanation: `Rules are case-sensitive, so "/Photos/" does not block "/photos/". These pages were probably meant to be blocked.`,
			Fix:         "Add the rule in the case that the site's URLs use.",
		},
		needs: needs, run: caseMismatches,
	}, {
		Info: finding.Info{
			ID: groupLeak, Severity: finding.Warning,
			Title: "A crawler's own group lets it into blocked pages",
			Pass:  "no crawler's own group lets it into blocked pages",
			Explanation: "A crawler that has a group of its own ignores the * group altogether. " +
				"These pages are blocked for everyone else and allowed for it.",
			Fix: "Repeat the general rules in the crawler's group.",
		},
		needs: needs, run: groupLeaks,
	}, {
		Info: finding.Info{
			ID: "origins-disagree", Severity: finding.Warning,
			Title: "The site's addresses serve different rules",
			Pass:  "the site's addresses serve the same rules",
			Explanation: "The http, https, www and bare forms of a site each have their own robots.txt. " +
				"A form that is blocked hides its redirects; one that is allowed exposes what the main file blocks.",
			Fix: "Redirect every form, its robots.txt too, to the main one.",
		},
		requires: []need{needRobots}, needs: []need{needOtherOrigins}, run: disagreeingOrigins,
	}}
}

// overreaches reports whether a plain rule ends in the middle of a word of the URL.
// One that ends in punctuation, such as "/wp-", is meant as a prefix.
func overreaches(rule *matcher.Rule, u *site.URL) bool {
	rest, plain := strings.CutPrefix(u.Address.Path(), rule.Pattern)
	isWord := func(c byte) bool { return unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) }
	return plain && rest != "" && isWord(rule.Pattern[len(rule.Pattern)-1]) && (isWord(rest[0]) || rest[0] == '-' || rest[0] == '_')
}

// sibling is what follows "/search" or "/checkout" in the names of pages that are blocked with it on purpose.
var sibling = regexp.MustCompile(`(?i)^(s|[-_]?(results?|success|confirm\w*|complete|check|callback|ajax))(\.\w+)?(/|$)`)

func overreach(s *subject) []Cause {
	caught := func(u *site.URL, b block) bool {
		if !b.origin.Own || !overreaches(b.rule, u) {
			return false
		}
		return s.Wants(u) || !site.IsUtilityPath(b.rule.Pattern) || !sibling.MatchString(u.Address.Path()[len(b.rule.Pattern):])
	}
	return s.byBlock(caught).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), "page"))
		cause.Summary += words.Agree(len(urls), " Its address only starts", " Their addresses only start") + " the same way."
		if b.purpose != public {
			cause.downgrade("These look like pages that are rightly blocked too.")
		}
		return cause
	})
}

func disagreeingOrigins(s *subject) (causes []Cause) {
	for _, origin := range s.Origins {
		if !s.isOtherForm(origin) {
			continue
		}
		changes := compare.Files(s.Catalogue, s.Home.File, origin.File).Changes
		if len(changes) == 0 {
			continue
		}
		first, address := changes[0], origin.Name.RobotsTxt().String()
		cause := Cause{
			Summary: fmt.Sprintf("%s is %s on %s and %s on %s, for %s.", first.Example, access.VerdictOf(first.Old), s.Home.Name,
				access.VerdictOf(first.New), origin.Name, words.List(first.Agents)),
			Addresses: []string{address},
		}
		hasContent := s.AnyPage(func(u *site.URL) bool { return u.Ruling.Origin == origin && u.OK() })
		if origin.Robots.Outcome == store.RobotsMissing && !hasContent {
			cause.Severity = finding.Notice // it has no file, and nothing of its own to expose
		}
		causes = append(causes, cause)
	}
	return causes
}
