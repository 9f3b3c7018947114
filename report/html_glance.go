package report

import (
	"iter"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

// A glance is the picture of the whole site. Its first view is of indexability, unless pages were not crawled.
type glance struct {
	Maps    []treemap
	Choices []glanceChoice
}

// A glanceChoice is a view that the reader can choose. Crawlers that fare alike share one.
type glanceChoice struct {
	Label string
	View  int
	Agent int // its index among the chosen crawlers, or -1
}

func indexabilityFills() []fill {
	states := func(states ...site.Indexability) string {
		return strings.Join(lists.Map(states, site.Indexability.String), " ")
	}
	return []fill{
		{"good", "can be indexed", states(site.Indexable)},
		{"blocked", "blocked", states(site.Blocked)},
		{"partly", "blocked for bingbot only", states(site.Blocked)},
		{"broken", "failing, missing or blank", states(site.Failing, site.NotFound, site.Empty)},
		{"hidden", "noindex", states(site.Noindex)},
		{"moved", "redirected or canonicalized", states(site.Redirected, site.Canonicalized)},
		{"unknown", "not checked", states(site.Unchecked)},
	}
}

// fillOf returns an index into [indexabilityFills].
func fillOf(s *site.Site, page *site.URL) int {
	if s.Blocks(page) && !page.Ruling.BlocksAny(s.Engines[:1]) {
		return 2
	}
	return [site.States]int{site.Blocked: 1, site.Failing: 3, site.NotFound: 3, site.Empty: 3, site.Noindex: 4, site.Redirected: 5, site.Canonicalized: 5, site.Unchecked: 6}[s.Indexability(page)]
}

// isPictured leaves out other sites' pages, and forms of the address that only redirect.
func isPictured(u *site.URL) bool { return u.Type == site.Page && u.Ruling.Origin.HasContent }

func picturedPages(s *site.Site) iter.Seq2[weburl.URL, int64] {
	return func(yield func(weburl.URL, int64) bool) {
		for page := range s.Pages() {
			if isPictured(page) && !yield(page.Address, page.Clicks) {
				return
			}
		}
	}
}

// Glance returns nil if the site was not seen.
func (p *page) Glance() *glance {
	s := p.Site
	if p.NotSeenReason != "" || len(p.parts.names) == 0 {
		return nil
	}
	g, fills := &glance{}, [][]fill{}
	if s.Start != nil {
		g.Choices, fills = append(g.Choices, glanceChoice{"What can be indexed", 0, -1}), append(fills, indexabilityFills())
	}
	crawlerOf := map[int]access.Agent{} // by view
	viewOf := map[string]int{}
	for at, agent := range s.Agents {
		key := signature(s, func(ruling *access.Ruling) access.Verdict { return ruling.Access(agent) })
		if _, known := viewOf[key]; !known {
			viewOf[key], crawlerOf[len(fills)] = len(fills), agent
			fills = append(fills, []fill{{"good", "allowed", "allowed"}, {"blocked", "blocked", "blocked"}, {"unknown", "unknown", "unknown"}})
		}
		g.Choices = append(g.Choices, glanceChoice{agent.Token, viewOf[key], at})
	}
	measures := []measure{byClicks(), byWanted(), byNumber("all pages", "page")}
	if !p.Impact.Informed {
		measures = slices.Delete(measures, 1, 2)
	}
	g.Maps = treemaps(p.countAreas(fills, crawlerOf), fills, measures...)
	return g
}

// countAreas goes through the pages once, however many crawlers there are.
func (p *page) countAreas(fills [][]fill, crawlerOf map[int]access.Agent) []area {
	type cell struct {
		part   int
		ruling *access.Ruling
	}
	areas, cells := p.parts.areas(fills), map[cell]*tally{}
	for page := range p.Site.Pages() {
		if !isPictured(page) {
			continue
		}
		at := cell{p.parts.at(page.Address), page.Ruling}
		if cells[at] == nil {
			cells[at] = new(tally)
		}
		one := tally{pages: 1, clicks: int(page.Clicks)}
		if p.Impact.Wants(page) {
			one.wanted = 1
		}
		cells[at].add(one)
		if p.Site.Start != nil {
			areas[at.part].Views[0][fillOf(p.Site, page)].add(one)
		}
	}
	for at, count := range cells {
		for view, crawler := range crawlerOf {
			fill := [...]int{access.Allowed: 0, access.Blocked: 1, access.Unknown: 2}[at.ruling.Access(crawler)]
			areas[at.part].Views[view][fill].add(*count)
		}
	}
	return areas
}

// signature is the same for crawlers whose verdicts are the same on every URL.
func signature(s *site.Site, verdictOn func(*access.Ruling) access.Verdict) string {
	var verdicts []byte
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			if ruling.Pages+ruling.Assets > 0 {
				verdicts = append(verdicts, byte(verdictOn(ruling)))
			}
		}
	}
	return string(verdicts)
}
