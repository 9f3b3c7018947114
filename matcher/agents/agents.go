// Package agents is the catalogue of known crawlers and control tokens.
package agents

import (
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// UsageToken names the group in which a site states its preference about AI
// training. It is a preference and not a crawler, so it gets no verdicts.
const UsageToken = "__usage_ai-training"

// UsageCrawler returns what selects the [UsageToken] group of a file.
func UsageCrawler() matcher.Crawler { return matcher.Crawler{Token: UsageToken, IgnoresStar: true} }

// An Agent is a name that robots.txt can address: one row of a [Catalogue].
type Agent struct {
	matcher.Crawler
	Family     string    `json:"-"` // its fallback, if that is the same operator's: page directives for that name bind it too
	Operator   string    `json:"operator"`
	Purpose    Purpose   `json:"purpose"` // empty for a token outside the catalogue
	Kind       Kind      `json:"kind"`
	Obeys      Obedience `json:"obeys"`
	Core       bool      `json:"core"`      // it is judged by default
	Successor  string    `json:"successor"` // set when the token is retired
	Effect     string    `json:"effect"`    // what blocking it does
	Source     string    `json:"source"`
	Evidence   string    `json:"evidence"` // "operator-doc", "secondary", "unverified" or [Unchecked]
	Note       string    `json:"note"`
	CrawlDelay bool      `json:"crawl_delay"` // it is known to honour Crawl-delay
	MediaOnly  bool      `json:"media_only"`  // it collects images or video, and no pages
	FetchedBy  string    `json:"fetched_by"`  // for a control token: the crawler whose pages it governs
	Product    string    `json:"product"`     // where the AI answers that it feeds appear
	Caveat     string    `json:"caveat"`      // for a control token, what blocking it leaves to that crawler; for a crawler, the doubt about its fallback
	UserAgent  string    `json:"user_agent"`  // the header that it sends, where the operator publishes one

	RunsJavaScript bool `json:"runs_javascript"` // it is known to run a page's scripts

	Ranges          List `json:"ranges"`            // URLs of the operator's lists of addresses
	ReverseDNS      List `json:"reverse_dns"`       // how the names of its addresses end, each from a dot: ".googlebot.com"
	RobotsDelayDays int  `json:"robots_delay_days"` // 0 where the operator states none; see [Agent.GraceDays]
}

// A List is items with spaces between them. It is no slice, so that agents compare with ==.
type List string

// Items returns the list's items.
func (l List) Items() []string { return strings.Fields(string(l)) }

// GraceDays returns how many whole days the agent may take to see an edit to
// robots.txt. RFC 9309 lets any crawler keep a copy for one.
func (a Agent) GraceDays() int { return max(a.RobotsDelayDays, 1) }

// ActsForUser reports whether the agent fetches a page because a person asked for it or shared it.
// Google's other such fetchers are known by the name of their list of addresses.
func (a Agent) ActsForUser() bool {
	return a.Purpose == AIUser || a.Purpose == Social || strings.Contains(string(a.Ranges), "user-triggered")
}

// IsExempt reports whether the agent checks pages for a search engine, as for malware, and by design reads no robots.txt. To refuse it does harm.
func (a Agent) IsExempt() bool {
	return a.Obeys == Disobeys && (a.Purpose == Search || a.Purpose == Ads)
}

// A Kind tells a crawler from a control token.
type Kind string

// The kinds.
const (
	CrawlerKind  Kind = "crawler"
	ControlToken Kind = "control-token" // it sends no requests, and governs what another crawler fetched
)

// Obedience says whether an agent follows robots.txt, mostly by its operator's word.
type Obedience string

// The answers that the catalogue gives.
const (
	Obeys         Obedience = "yes"
	MayNotObey    Obedience = "may-not"
	Disobeys      Obedience = "no"
	ObeysNotKnown Obedience = "unknown"
)

// Has reports whether one of the agents has a token, in any letter case.
func Has(agents []Agent, token string) bool {
	return Catalogue(agents).index(token) >= 0
}

// Crawlers returns the agents in the form that a [matcher.AgentRules] takes.
func Crawlers(agents []Agent) []matcher.Crawler {
	return lists.Map(agents, func(a Agent) matcher.Crawler { return a.Crawler })
}

// Tokens returns the agents' names.
func Tokens(agents []Agent) []string {
	return lists.Map(agents, func(a Agent) string { return a.Token })
}
