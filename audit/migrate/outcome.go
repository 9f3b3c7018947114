package migrate

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/migrate/successor"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
)

// An Outcome says what the launch does to one old URL, for search engines.
type Outcome string

// The outcomes.
const (
	OK           Outcome = "ok"            // arrives, or is no worse off than today
	Redirected   Outcome = "redirected"    // arrives by a redirect
	NewlyExposed Outcome = "newly-exposed" // is blocked or has a noindex today, and will be indexable at its old address or its new one
	Unchecked    Outcome = "unchecked"     // gave no answer, a 5xx or a login, needs scripts that were not run, is on a host that is not moving, or is blocked for robotaudit today
	Removed      Outcome = "removed"       // is to go, as the map plans; a loss only if it has clicks
	BadRedirect  Outcome = "bad-redirect"  // a loss: ends at the wrong page, at one with many others or on another site, loops or takes too many hops; on launch day, misses the map's target or stays on the old domain
	Noindex      Outcome = "noindex"       // a loss: has a noindex, or has expired
	Missing      Outcome = "missing"       // a loss: answers a 4xx or a not-found page, is blank, has lost nearly all its text, or shows a placeholder
	NewlyBlocked Outcome = "newly-blocked" // a loss: is blocked at some hop, by that host's own robots.txt
)

// Outcomes returns every outcome, worst first.
func Outcomes() []Outcome {
	return []Outcome{NewlyBlocked, Missing, Noindex, BadRedirect, Removed, Unchecked, NewlyExposed, Redirected, OK}
}

// IsLoss reports whether any URL with this outcome loses its place in search results.
func (o Outcome) IsLoss() bool {
	return o == NewlyBlocked || o == Missing || o == Noindex || o == BadRedirect
}

func (o Outcome) rank() int { return slices.Index(Outcomes(), o) }

// A Row is one old URL and what becomes of it.
type Row struct {
	urllist.Entry
	Target weburl.URL // where it ends up; itself, if it does not redirect
	URLResult

	Status, Hops           int // Status is the target's, or 0
	Temporary, Assumed     bool
	IsOutOfSearch          bool     // today, so that no search engine has a page there
	BlockedFor, AllowedFor []string // other crawlers than the search engines

	OldTitle, NewTitle string
	Successor          successor.Match // for a lost URL, where its page seems to be
	SuccessorTitle     string

	fate     *impact.Fate
	unserved []weburl.URL // the addresses whose redirects it needs, and the new site does not serve yet
}

// IsLost reports whether the URL counts against the launch. A planned removal does only if it has clicks.
func (r Row) IsLost() bool { return r.Outcome.IsLoss() || r.Outcome == Removed && r.Clicks > 0 }

// arrives reports whether the URL counts today, and nothing is wrong where it leads.
func (r Row) arrives() bool { return (r.Outcome == OK || r.Outcome == Redirected) && r.Reason == "" }

// A URLResult is an outcome and its cause. URLs with one cause have equal results.
type URLResult struct {
	Outcome Outcome
	Reason  string // a clause about the URL; empty when all is well

	finding string         // that reports it, if it is a loss that may be meant and so can be accepted
	hint    string         // where the reason has one of its own
	origin  *access.Origin // whose file has the rule
	rule    *matcher.Rule
}

// Line returns the robots.txt line that blocks the URL, or 0.
func (r URLResult) Line() int { return matcher.Match{Rule: r.rule}.Line() }

func (r Row) isRetitled() bool { return r.arrives() && r.fate.Retitled && !r.fate.AtStart }
