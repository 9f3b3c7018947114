package migrate

import (
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/coverage"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// An OldSite is the site that is being replaced. Later readings of it may add pages, and never take one away.
type OldSite struct {
	*audit.Result             // its first reading
	Later         []store.Run // those that added to it
	IsGone        bool        // the last found another site in its place

	pages  map[weburl.URL]*oldPage
	order  []weburl.URL
	assets oldAssets
	gap    string // why its pages are not all known
	unread int    // links that the crawl did not follow, as into a trap
}

// An oldPage is what a crawler found at an address before the launch. It has no route if it was not seen.
type oldPage struct {
	route        route
	cause        impact.Cause
	was          impact.Earlier // of the page that it led to
	clicks       int64
	indexable    bool
	inSitemap    bool
	isDuplicate  bool // it named another spelling of itself as canonical
	blockedForUs bool // though a search engine may read it
}

// NewOldSite starts from an audit that was judged for the same crawlers as the new site's.
func NewOldSite(first *audit.Result) *OldSite {
	o := &OldSite{Result: first, pages: map[weburl.URL]*oldPage{}, assets: assetsOf(first.Site), gap: gapIn(first.Site, first.Coverage)}
	o.take(first.Site, nil)
	return o
}

// Add takes in a later reading, and reports whether it told anything new. It may be of the
// site that has replaced this one, whose pages are then no old ones under new addresses.
func (o *OldSite) Add(later *site.Site) bool {
	moved, closesGap := map[impact.Name]bool{}, o.gap != "" && gapIn(later, coverage.Of(later)) == ""
	o.IsGone = !o.isStill(later)
	if o.IsGone {
		for _, page := range o.pages {
			moved[page.was.Name] = page.was.Name != impact.Name{}
		}
		closesGap = false
	}
	fixesAssets := o.assets.takeFixes(assetsOf(later))
	if o.take(later, moved) == 0 && !closesGap && !fixesAssets {
		return false
	}
	if closesGap {
		o.gap = ""
	}
	o.Later = append(o.Later, later.Run)
	return true
}

// isStill reports whether nine in ten of the site's pages are where they were.
func (o *OldSite) isStill(later *site.Site) bool {
	pages, kept := 0, 0
	for _, page := range o.pages {
		if page.indexable {
			pages++
		}
	}
	for page := range later.Pages() {
		if old := o.pages[page.Address]; old != nil && old.indexable && page.IfAllowed == site.Indexable {
			kept++
		}
	}
	return 10*kept >= 9*pages
}

// take adds the pages that are not known, or that were not known to be worth keeping, but none that has one of some names.
func (o *OldSite) take(s *site.Site, leftOut map[impact.Name]bool) (added int) {
	template, isFirst := impact.TemplateOf(s), len(o.pages) == 0
	for page := range s.Pages() {
		known := o.pages[page.Address]
		if known != nil && page.Clicks > 0 && page.Clicks != known.clicks {
			known.clicks = page.Clicks
			added++
		}
		gains := known == nil || known.route[0].Answer == nil && page.OK() || !known.indexable && s.Indexability(page) == site.Indexable
		if !s.Owns(page) || !gains {
			continue
		}
		if page.Answer == nil && !page.IsListed() && !s.Blocks(page) && !blockedForUs(s, page) {
			if isFirst {
				o.unread++
			}
			continue
		}
		if old := remember(s, template, page); !leftOut[old.was.Name] {
			if known == nil {
				o.order = append(o.order, page.Address)
			}
			o.pages[page.Address] = old
			added++
		}
	}
	return added
}

func remember(s *site.Site, template *impact.Template, page *site.URL) *oldPage {
	fate := impact.Follow(s, page)
	way := route(fate.Way())
	shown := way.redirects().end()
	old := &oldPage{
		route: lists.Map(way, detach), cause: fate.Cause, was: impact.Earlier{Address: shown.Address},
		indexable: s.Indexability(page) == site.Indexable,
		clicks:    page.Clicks, inSitemap: page.FoundIn.Has(site.InSitemap), blockedForUs: blockedForUs(s, shown),
	}
	if !shown.OK() {
		return old
	}
	old.was = template.Remember(shown)
	if end := fate.End; end != shown && end.IfAllowed == site.Indexable {
		main := template.Remember(end)
		old.isDuplicate = main.Name.Matches(old.was.Name) || impact.Identity(end.Address) == impact.Identity(shown.Address)
		if old.isDuplicate {
			old.was = main
		}
	}
	return old
}

// detach copies a URL out of its site, so that a reading which adds three pages does not stay in memory whole.
func detach(u *site.URL) *site.URL {
	copied := &site.URL{Address: u.Address, Ruling: u.Ruling, IfAllowed: u.IfAllowed}
	if u.Answer != nil {
		copied.Answer = &site.Answer{Fingerprint: u.Answer.Fingerprint, Traits: u.Answer.Traits, Rendered: u.Answer.Rendered}
	}
	return copied
}

func blockedForUs(s *site.Site, page *site.URL) bool {
	return page.Answer == nil && s.Start != nil && page.Ruling.Verdict(s.Anyone) == access.Blocked &&
		slices.ContainsFunc(s.Engines, func(engine access.Agent) bool { return page.Ruling.Verdict(engine) == access.Allowed })
}

// HasClicks reports whether a reading was given any.
func (o *OldSite) HasClicks() bool {
	return slices.ContainsFunc(o.order, func(address weburl.URL) bool { return o.pages[address].clicks > 0 })
}

// page returns what is known of an address, or nil. The old site may be nil too.
func (o *OldSite) page(address weburl.URL) *oldPage {
	if o == nil {
		return nil
	}
	return o.pages[address]
}
