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

// A siteBlock is a rule that blocks whatever no Allow names.
type siteBlock struct {
	rule      *matcher.Rule // nil if there is none
	exception *matcher.Rule // one that allows some page; nil if no page is left
}

func siteBlockOf(selection matcher.Selection) siteBlock {
	verdict := selection.Compile().Decide("/*")
	if verdict.Allowed() {
		return siteBlock{}
	}
	for allowed := range compare.AllowedExamples(selection) {
		switch rule := allowed.Verdict.Rule; {
		case rule == nil:
			return siteBlock{}
		case !assetFile.MatchString(rule.Pattern) && !notPages.MatchString(rule.Pattern):
			return siteBlock{verdict.Rule, rule}
		}
	}
	return siteBlock{rule: verdict.Rule}
}

// blockedAgents are crawlers that each have a site block.
type blockedAgents struct {
	tokens []string
	blocks []siteBlock
}

// blocked returns those that may crawl no page, and those that may crawl only the exceptions.
func (s *subject) blocked(among []agents.Agent) (wholly, mostly blockedAgents) {
	for _, agent := range among {
		selection := s.Select(agent.Crawler)
		if _, known := s.siteBlocks[selection.Token]; !known {
			s.siteBlocks[selection.Token] = siteBlockOf(selection)
		}
		switch block := s.siteBlocks[selection.Token]; {
		case block.exception != nil:
			mostly.add(agent, block)
		case block.rule != nil:
			wholly.add(agent, block)
		}
	}
	return wholly, mostly
}

func (b *blockedAgents) add(agent agents.Agent, block siteBlock) {
	b.tokens, b.blocks = append(b.tokens, agent.Token), append(b.blocks, block)
}

func (b *blockedAgents) problem(message string) Problem {
	lines := lists.Map(b.blocks, func(block siteBlock) int { return block.rule.Line })
	return Problem{Line: lines[0], Lines: lines, Message: message}
}

var commentedAgent = regexp.MustCompile(`(?i)^\s*#+\s*user-agent\s*:`)

func blocksEverything(s *subject) []Problem {
	engines, _ := s.blocked(s.known.SearchEngines())
	if engines.tokens == nil {
		return nil
	}
	rule := engines.blocks[0].rule
	problem := engines.problem(fmt.Sprintf("%s blocks the whole site: %s may not crawl any page, which in time takes the site out of the search results.",
		quoteRule(rule), List(engines.tokens)))
	// Emptying a rule that other crawlers share would let them in too.
	if group := rule.Group; commentedAgent.MatchString(s.line(rule.Line - 1).Text) {
		problem.Fix = fmt.Sprintf("Line %d is a comment, so its rule has joined the group above. Take out the \"#\", or the rule too.", rule.Line-1)
	} else if len(group.Agents) == 1 {
		problem.Corrected = rewritten(s.line(problem.Line), matcher.Disallow.String(), "")
	} else {
		problem.Fix = fmt.Sprintf("The rule binds every crawler named from line %d down to it. If the site is live, give search engines a separate group.", group.Agents[0].Number)
	}
	return []Problem{problem}
}

func blocksByDefault(s *subject) []Problem {
	_, engines := s.blocked(s.known.SearchEngines())
	if engines.tokens == nil {
		return nil
	}
	block := engines.blocks[0]
	return []Problem{engines.problem(fmt.Sprintf("%s blocks the whole site but for exceptions such as %s: %s may crawl no other page, which in time takes the rest out of the search results.",
		quoteRule(block.rule), quoteRule(block.exception), List(engines.tokens)))}
}

func blocksAISearch(s *subject) []Problem {
	blockedEngines, limitedEngines := s.blocked(s.known.SearchEngines())
	if blockedEngines.tokens != nil {
		return nil // blocksEverything covers it
	}
	crawlers, limited := s.blocked(s.known.Where(func(a agents.Agent) bool { return a.Purpose == agents.AISearch && a.Core }))
	consequence := " may not crawl any page, so the site is unlikely to be cited or linked in those AI answers."
	if crawlers.tokens == nil && limitedEngines.tokens == nil {
		crawlers, consequence = limited, " may crawl only what Allow lines name, so the rest of the site is unlikely to be cited or linked in those AI answers."
	}
	if crawlers.tokens == nil {
		return nil
	}
	problem := crawlers.problem(List(crawlers.tokens) + consequence)
	if !slices.ContainsFunc(crawlers.tokens, func(token string) bool { return isNamed(s.File, token) }) {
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
