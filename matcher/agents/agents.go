// Package agents is the catalogue of known crawlers and control tokens.
package agents

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"robotaudit/matcher"
)

// UsageToken names the group in which a site states its wish about AI
// training. It is a preference and not a crawler, so it gets no verdicts.
const UsageToken = "__usage_ai-training"

// An Agent is a name that robots.txt can address.
type Agent struct {
	matcher.Crawler
	Operator     string
	Purpose      Purpose // empty for a token outside the catalogue
	ControlToken bool    // it sends no requests, and governs what another crawler fetched
	Obeys        Obedience
	CrawlDelay   bool   // it is known to honour Crawl-delay
	Successor    string // set when the token is retired
	Core         bool   // it is judged by default
	UserAgent    string // the header that it sends, where the operator publishes one
	Effect       string // what blocking it does
	Source       string
	Evidence     string // "operator-doc", "secondary" or "unverified"
	Note         string
}

// Obedience says whether an agent follows robots.txt, mostly by its operator's word.
type Obedience string

// The answers that the catalogue gives.
const (
	Obeys         Obedience = "yes"
	MayNotObey    Obedience = "may-not"
	Disobeys      Obedience = "no"
	ObeysNotKnown Obedience = "unknown"
)

//go:embed agents.tsv
var table string

var catalogue = sync.OnceValue(func() []Agent {
	rows := strings.Split(strings.TrimSuffix(table, "\n"), "\n")
	header := strings.Split(rows[0], "\t")
	all := make([]Agent, len(rows)-1)
	for i, row := range rows[1:] {
		all[i] = parseRow(header, strings.Split(row, "\t"))
	}
	return all
})

func parseRow(header, cells []string) Agent {
	cell := func(column string) string { return cells[slices.Index(header, column)] }
	_, successor, _ := strings.Cut(cell("status"), "retired:")
	return Agent{
		Crawler: matcher.Crawler{
			Token:       cell("token"),
			Fallback:    cell("fallback"),
			IgnoresStar: cell("ignores_star") == "yes",
		},
		Operator:     cell("operator"),
		Purpose:      Purpose(cell("purpose")),
		ControlToken: cell("kind") == "control-token",
		Obeys:        Obedience(cell("obeys_robots")),
		CrawlDelay:   cell("crawl_delay") == "yes",
		Successor:    successor,
		Core:         cell("core") == "yes",
		UserAgent:    cell("http_user_agent"),
		Effect:       cell("effect_of_blocking"),
		Source:       cell("source_url"),
		Evidence:     cell("evidence"),
		Note:         cell("note"),
	}
}

// All returns the whole catalogue, retired tokens and [UsageToken] included.
func All() []Agent { return slices.Clone(catalogue()) }

// Lookup finds a token in any letter case. For a token outside the catalogue
// it returns a plain crawler of that name, and false.
func Lookup(token string) (Agent, bool) {
	for _, agent := range catalogue() {
		if strings.EqualFold(agent.Token, token) {
			return agent, true
		}
	}
	return Agent{Crawler: matcher.Crawler{Token: token}, Obeys: ObeysNotKnown}, false
}

// SearchEngines returns Googlebot and bingbot, whose verdicts decide whether
// a block harms a site in search.
func SearchEngines() []Agent {
	google, _ := Lookup("Googlebot")
	bing, _ := Lookup("bingbot")
	return []Agent{google, bing}
}

// Has reports whether one of the agents has a token, in any letter case.
func Has(agents []Agent, token string) bool {
	return slices.ContainsFunc(agents, func(a Agent) bool { return strings.EqualFold(a.Token, token) })
}

// Crawlers returns the agents in the form that a [matcher.Panel] takes.
func Crawlers(agents []Agent) []matcher.Crawler {
	crawlers := make([]matcher.Crawler, len(agents))
	for i, agent := range agents {
		crawlers[i] = agent.Crawler
	}
	return crawlers
}

// Tokens returns the agents' names.
func Tokens(agents []Agent) []string {
	tokens := make([]string, len(agents))
	for i, agent := range agents {
		tokens[i] = agent.Token
	}
	return tokens
}
