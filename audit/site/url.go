package site

import (
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A URL is an address, how it was found, how it answered and how it is judged.
type URL struct {
	Address   weburl.URL
	Ruling    *access.Ruling
	Answer    *Answer // nil when it was not fetched
	FoundOn   *URL    // the page nearest the start that refers to it
	Clicks    int64   // clicks or views from the user's list
	Inlinks   int32   // other pages that link to it or load it
	Depth     int32   // steps from the start page, or Unreached
	FoundIn   Sources
	Type      Type
	IfAllowed Indexability // its state, robots.txt aside

	isStyle bool // a rendered page loaded it as a stylesheet
}

// Unreached is the depth of a URL that nothing leads to from the start page.
const Unreached = -1

// A Type says what a URL is to the site.
type Type uint8

// The types.
const (
	// Outside is another site's page, named only as a canonical or a
	// translation. It is judged, and is no row of the audit.
	Outside Type = iota
	Page
	Asset
)

func (t Type) String() string { return [...]string{"outside", "page", "asset"}[t] }

// Sources is a set of the ways in which a URL was found.
type Sources uint16

// The ways to find a URL.
const (
	AsStart Sources = 1 << iota
	AsLink
	InSitemap
	InList
	AsRedirect
	AsCanonical
	AsAlternate
	AsResource // CSS or JavaScript
	AsMedia
	InEarlierRun
	AsCall // a script asked for it
)

// Has reports whether the set holds any of the given ways.
func (s Sources) Has(ways Sources) bool { return s&ways != 0 }

// String lists the ways, with spaces between.
func (s Sources) String() string {
	var names []string
	for bit, name := range [...]string{"start", "link", "sitemap", "list", "redirect", "canonical", "hreflang", "resource", "media", "earlier", "api"} {
		if s.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// An Answer is what fetching a URL gave.
type Answer struct {
	store.Fingerprint
	Redirect, Canonical *URL
	*Traits
	Rendered *Rendered // nil for most pages
}

// Traits are the parts of an answer that many pages have in common.
type Traits struct {
	Status      int // 0 when there was no answer
	Problem     store.Problem
	Detail      string
	Directives  page.Directives
	Expired     bool // its unavailable_after for a search engine had passed
	Signals     []string
	HasLinks    bool // to other pages of the site
	HasScript   bool
	ScriptCRC   uint32
	HasMedia    bool
	HasPassword bool
	Lacks       []*URL // the blocked or missing files that it is the worse without
}

// IsListed reports whether a sitemap or the user's list names the URL.
func (u *URL) IsListed() bool { return u.FoundIn.Has(InSitemap | InList) }

// OK reports whether the URL was fetched and is a page in its own right.
func (u *URL) OK() bool {
	return u.Answer != nil && u.Answer.Status/100 == 2 && u.Answer.Redirect == nil && u.Answer.Problem != store.Challenged
}

// Noindex reports whether a page asks one of the given crawlers not to index it.
func (u *URL) Noindex(crawlers []access.Agent) bool {
	return u.Answer != nil && len(u.Answer.Directives) > 0 &&
		slices.ContainsFunc(crawlers, func(a access.Agent) bool { return u.Answer.Directives.Has(a.Agent, "noindex") })
}

// longestChain is far more redirects than any crawler follows.
const longestChain = 32

// Chain returns u and each URL that its redirects lead through. A loop ends
// with the first URL that is met twice.
func (u *URL) Chain() []*URL {
	chain := []*URL{u}
	for u.Answer != nil && u.Answer.Redirect != nil && len(chain) < longestChain {
		u = u.Answer.Redirect
		looped := slices.Contains(chain, u)
		chain = append(chain, u)
		if looped {
			break
		}
	}
	return chain
}

// Destination returns the last URL of the chain.
func (u *URL) Destination() *URL {
	chain := u.Chain()
	return chain[len(chain)-1]
}

// Loops reports whether the URL's redirects never arrive anywhere, or not before a crawler gives up.
func (u *URL) Loops() bool {
	if u.Answer == nil || u.Answer.Redirect == nil {
		return false
	}
	chain := u.Chain()
	return len(chain) == longestChain || slices.Index(chain, chain[len(chain)-1]) < len(chain)-1
}
