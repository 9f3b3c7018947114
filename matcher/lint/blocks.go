package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

var (
	assetFile = regexp.MustCompile(`(?i)\.(css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|otf|eot)\b`)
	// Files and folders that hold no page that anyone searches for.
	notPages = regexp.MustCompile(`(?i)robots\.txt|ads\.txt|llms\.txt|security\.txt|sitemap|favicon|admin-ajax|apple-app-site|` +
		`^/(\.well-known|wp-content|wp-includes|_next|assets|static|css|js|scripts|styles|fonts|images|img)(/|$)`)
)

// siteBlockingRule returns the rule that leaves a crawler no page to crawl, or nil.
func siteBlockingRule(selection matcher.Selection) *matcher.Rule {
	for allowed := range compare.AllowedExamples(selection) {
		rule := allowed.Verdict.Rule
		if rule == nil || !assetFile.MatchString(rule.Pattern) && !notPages.MatchString(rule.Pattern) {
			return nil
		}
	}
	return selection.Compile().Decide("/*").Rule
}

// blockedAgents returns the tokens of those that may crawl no page, and the rule that blocks each.
func (s *subject) blockedAgents(among []agents.Agent) (tokens []string, rules []*matcher.Rule) {
	for _, agent := range among {
		selection := s.Select(agent.Crawler)
		if _, known := s.siteBlocks[selection.Token]; !known {
			s.siteBlocks[selection.Token] = siteBlockingRule(selection)
		}
		if rule := s.siteBlocks[selection.Token]; rule != nil {
			tokens, rules = append(tokens, agent.Token), append(rules, rule)
		}
	}
	return tokens, rules
}

func problemAt(rules []*matcher.Rule, message string) Problem {
	lines := lists.Map(rules, func(rule *matcher.Rule) int { return rule.Line })
	return Problem{Line: lines[0], Lines: lines, Message: message}
}

func blocksEverything(s *subject) []Problem {
	tokens, rules := s.blockedAgents(s.known.SearchEngines())
	if tokens == nil {
		return nil
	}
	problem := problemAt(rules, fmt.Sprintf("%s blocks the whole site: %s may not crawl any page, which in time takes the site out of the search results.",
		quoteRule(rules[0]), List(tokens)))
	// Emptying a rule that other crawlers share would let them in too.
	if group := rules[0].Group; len(group.Agents) == 1 {
		problem.Corrected = rewritten(s.line(problem.Line), matcher.Disallow.String(), "")
	} else {
		problem.Fix = fmt.Sprintf("The rule binds every crawler named from line %d down to it. If the site is live, give search engines a separate group.", group.Agents[0].Number)
	}
	return []Problem{problem}
}

func blocksAISearch(s *subject) []Problem {
	if engines, _ := s.blockedAgents(s.known.SearchEngines()); engines != nil {
		return nil // blocksEverything covers it
	}
	tokens, rules := s.blockedAgents(s.known.Where(func(a agents.Agent) bool { return a.Purpose == agents.AISearch && a.Core }))
	if tokens == nil {
		return nil
	}
	problem := problemAt(rules, List(tokens)+" may not crawl any page, so the site is unlikely to be cited or linked in those AI answers.")
	if !slices.ContainsFunc(tokens, func(token string) bool { return isNamed(s.File, token) }) {
		problem.Severity = finding.Notice // the site allows only the crawlers that it names
	}
	return []Problem{problem}
}

// An assetProbe is a typical address of a stylesheet or script. It counts only
// against a rule with the clue in it: "Disallow: /a" was not aimed at /assets/.
type assetProbe struct{ clue, url string }

func assetProbes() []assetProbe {
	return []assetProbe{
		{".css", "/css/site.css"}, {".js", "/js/site.js"},
		{"/css", "/css/site.css"}, {"/js", "/js/site.js"},
		{"/styles", "/styles/site.css"}, {"/stylesheets", "/stylesheets/site.css"},
		{"/javascript", "/javascript/site.js"}, {"/javascripts", "/javascripts/site.js"},
		{"/assets", "/assets/site.css"}, {"/static", "/static/site.css"},
		{"/_next", "/_next/static/chunks/main.js"}, {"/_nuxt", "/_nuxt/entry.js"},
		{"/wp-", "/wp-content/themes/theme/style.css"}, {"/wp-", "/wp-content/plugins/plugin/style.css"},
		{"/wp-", "/wp-includes/js/jquery/jquery.min.js"},
	}
}

func blocksAssets(s *subject) []Problem {
	var c causes
	for _, engine := range s.known.SearchEngines() {
		rules := s.Select(engine.Crawler).Compile()
		for _, probe := range assetProbes() {
			verdict := rules.Decide(probe.url)
			if verdict.Allowed() || !strings.Contains(verdict.Rule.Pattern, probe.clue) {
				continue
			}
			c.add("", Problem{
				Line: verdict.Line(),
				Message: fmt.Sprintf("%s keeps %s from files such as %s. If pages need them, it sees those pages broken or empty.",
					quoteRule(verdict.Rule), engine.Token, probe.url),
			})
		}
	}
	return c.problems()
}
