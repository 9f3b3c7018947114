package migrate

import (
	"cmp"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/migrate/successor"
	"robotaudit/audit/site"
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

// A Row is one old URL and what becomes of it. It is small, since a map may name a million.
type Row struct {
	urllist.Entry
	*URLResult  // shared by the rows of one cause
	*SinceToday // empty if the old page was not read

	Hops       uint8
	Temporary  bool
	IsOutToday bool // some search engine has no page there
	StaysOut   bool // and will have none

	counts, assumed, atStart, retitled bool

	end       *site.URL // nil if it was not followed
	successor *Successor
}

// SinceToday is what only a reading of the old page can show.
type SinceToday struct {
	OldTitle               string
	BlockedFor, AllowedFor []string // other crawlers than the search engines
}

// A Successor is where a lost URL's page seems to be.
type Successor struct {
	successor.Match
	Title string
}

// Target returns where the URL ends up: itself if it does not redirect, and zero if it was not followed.
func (r *Row) Target() weburl.URL { return cmp.Or(r.end, &site.URL{}).Address }

// Status returns the target's, or 0.
func (r *Row) Status() int { return statusOf(cmp.Or(r.end, &site.URL{})) }

// NewTitle returns the target's.
func (r *Row) NewTitle() string { return titleOf(cmp.Or(r.end, &site.URL{})) }

// Successor returns the zero Successor if none was found.
func (r *Row) Successor() Successor { return *cmp.Or(r.successor, &Successor{}) }

// IsLost reports whether the URL counts against the launch. A planned removal does only if it has clicks.
func (r *Row) IsLost() bool { return r.Outcome.IsLoss() || r.Outcome == Removed && r.Clicks > 0 }

// arrives reports whether the URL counts today, and nothing is wrong where it leads.
func (r *Row) arrives() bool { return (r.Outcome == OK || r.Outcome == Redirected) && r.Reason == "" }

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
func (r *URLResult) Line() int { return matcher.Match{Rule: r.rule}.Line() }

func (r *Row) isRetitled() bool { return r.arrives() && r.retitled && !r.atStart && !r.losesTitle() }

func (r *Row) losesTitle() bool {
	return r.OldTitle != "" && !r.atStart && r.end.OK() && r.NewTitle() == ""
}
