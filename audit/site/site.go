// Package site is a stored run in memory, with every URL judged. It is what
// checks and reports read; [Load] builds it in one pass over the facts.
package site

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// A Site is one run, judged.
type Site struct {
	Run   store.Run
	Scope weburl.Scope

	Catalogue agents.Catalogue
	Agents    []access.Agent // those that the user chose
	Engines   []access.Agent // Googlebot and bingbot, whatever the user chose
	Anyone    access.Agent   // a crawler that no file names
	judged    []access.Agent // all of those, and more for the checks' sake

	Home     *access.Origin
	Origins  []*access.Origin // Home first
	Sitemaps []Sitemap
	Limits   []store.Limit
	Staged   []store.Staged
	Files    []store.File

	MadeUp     *store.SpotCheck // the answer to a made-up address; nil if the run made no spot checks
	Checked    []*URL           // the assets that were asked for
	Missing    map[*URL]int     // those that are not there, with the status
	Unanswered []*URL           // and those of which that is not known

	Rendered      int    // how many pages were
	NotRendered   []*URL // those that hung or crashed
	Templates     []*Template
	DisownsMadeUp bool // scripts give the made-up address a noindex, or lead from it to an error

	Start     *URL // nil when pages were not crawled
	HasClicks bool // a list gave clicks

	// BlockedReferences are the places where a crawlable page refers to a URL that is blocked
	// for the same search engine: one for each URL and kind of reference, from a
	// page without a noindex if there is one.
	BlockedReferences []Reference

	landing        *URL
	madeUpRendered store.Fingerprint
	costs          map[*URL]*Cost // by blocked file
	urls           []URL          // by id
}

// A Sitemap is a sitemap file, without its URLs.
type Sitemap struct {
	store.Sitemap
	Listed int // how many pages it lists
}

// A Reference is one URL naming another.
type Reference struct {
	From, To *URL
	As       Sources
}

// URLs yields the site's pages and assets, in the order found.
func (s *Site) URLs() iter.Seq[*URL] {
	return s.filtered(func(u *URL) bool { return u.Type != Outside })
}

// Pages yields the site's pages, in the order found.
func (s *Site) Pages() iter.Seq[*URL] {
	return s.filtered(func(u *URL) bool { return u.Type == Page })
}

func (s *Site) filtered(keep func(*URL) bool) iter.Seq[*URL] {
	return func(yield func(*URL) bool) {
		for i := 1; i < len(s.urls); i++ {
			if u := &s.urls[i]; keep(u) && !yield(u) {
				return
			}
		}
	}
}

// Landing returns the page that the start URL leads to, or nil when pages were not crawled.
func (s *Site) Landing() *URL { return s.landing }

// Owns reports whether a URL is on one of the site's own origins.
func (s *Site) Owns(u *URL) bool { return u.Ruling.Origin.Own }

// Tally counts a crawler's verdicts on the site's pages.
func (s *Site) Tally(agent access.Agent) (tally access.Tally) {
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			tally.Add(ruling.Verdict(agent), ruling.Pages)
		}
	}
	return tally
}

// Agent returns a crawler that was given to [Load].
func (s *Site) Agent(token string) access.Agent {
	return s.judged[slices.IndexFunc(s.judged, func(a access.Agent) bool { return strings.EqualFold(a.Token, token) })]
}

// Reported returns the search engines, and then the other agents that the user chose.
func (s *Site) Reported() []access.Agent {
	reported := slices.Clone(s.Engines)
	for _, agent := range s.Agents {
		if !slices.ContainsFunc(s.Engines, func(engine access.Agent) bool { return engine.Token == agent.Token }) {
			reported = append(reported, agent)
		}
	}
	return reported
}

// AnyPage reports whether some page matches.
func (s *Site) AnyPage(matches func(*URL) bool) bool {
	for page := range s.Pages() {
		if matches(page) {
			return true
		}
	}
	return false
}

// SharesHomeFile reports whether an origin is the home, or another form of its address with the same robots.txt.
func (s *Site) SharesHomeFile(origin *access.Origin) bool {
	return origin == s.Home || origin.Own && bytes.Equal(origin.Robots.Body, s.Home.Robots.Body)
}

// OriginWith readies a robots.txt to judge URLs for the site's crawlers.
func (s *Site) OriginWith(robots store.Robots) *access.Origin {
	return access.NewOrigin(robots, s.judged)
}
