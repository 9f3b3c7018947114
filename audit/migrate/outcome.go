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
	OK           Outcome = "ok" // no worse than today
	Redirected   Outcome = "redirected"
	NewlyExposed Outcome = "newly-exposed"
	Unchecked    Outcome = "unchecked"
	Removed      Outcome = "removed" // as the map plans
	BadRedirect  Outcome = "bad-redirect"
	Noindex      Outcome = "noindex"
	Missing      Outcome = "missing"
	NewlyBlocked Outcome = "newly-blocked"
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
