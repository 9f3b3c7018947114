package impact

import (
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

// Harm says how severe it is to lose some pages.
func (i *Impact) Harm(pages []*site.URL) finding.Severity {
	var lost Count
	severity, startLinks := finding.Notice, 0
	for _, page := range lists.Distinct(pages) {
		if !i.Wants(page) {
			continue
		}
		if page == i.site.Start {
			return finding.Critical
		}
		severity = finding.Warning
		if !i.deliberate[page] {
			lost.Add(page)
		}
		if i.startLinks[page] {
			startLinks++
		}
	}
	share := 2 // of the pages: with clicks to go by, their number says less
	if !i.site.HasClicks {
		share = 10
	}
	if lost.Clicks > 0 && 10*lost.Clicks >= i.Wanted.Clicks || lost.Pages > 0 && share*lost.Pages >= i.Wanted.Pages || 2*startLinks > len(i.startLinks) {
		return finding.Critical
	}
	return severity
}

// IsProven reports whether more than a sitemap shows that a page matters.
func (i *Impact) IsProven(page *site.URL) bool {
	_, seen := i.before.pages[page.Address]
	return page.Clicks > 0 || page == i.site.Start || seen
}

// deadStartLinks returns pages that the start page links to: all that cannot be indexed if hardly any of
// many can, or else the broken ones if most are. That is how a loss shows on a site that lists no pages.
func (i *Impact) deadStartLinks() map[*site.URL]bool {
	const many = 10
	s, lost, broken, arrived := i.site, map[*site.URL]bool{}, map[*site.URL]bool{}, 0
	for page := range s.Pages() {
		if page.Depth != 1 || !page.FoundIn.Has(site.AsLink) || page.IsUtility() || s.IsStartAlias(page) {
			continue
		}
		switch f := Follow(s, page); {
		case slices.Contains([]Reason{Failing, Loop, NotFound, Empty, Broken}, f.Reason) && !f.IsRefusal():
			lost[page], broken[page] = true, true
		case f.blockedAt != nil, f.Reason != 0 && f.Reason != Impaired, !f.Unchecked && isStartPage(s, f.End):
			lost[page] = true
		case !f.Unchecked:
			arrived++
		}
	}
	switch {
	case len(lost) >= many && many*arrived <= len(lost):
		return lost
	case len(broken) >= many && 2*len(broken) > len(lost)+arrived:
		return broken
	}
	return nil
}
