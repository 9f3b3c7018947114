package impact

import (
	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
)

// findMerged spots many different pages that end at one, or much of a site that ends at other pages.
func (c comparison) findMerged(fates []*Fate) {
	type place struct{ path, title string } // so that a query such as "?from=..." makes no other place
	var byEnd lists.Groups[place, []*Fate]
	kept := map[Name]bool{} // of the pages that arrive at themselves
	for _, f := range fates {
		if f.End == f.Page && !c.wasRenamed(f) || c.isVariant(f) {
			kept[f.was.Name] = f.HadName()
			continue
		}
		f.AtStart = showsStartPage(c.site, f.End)
		end := c.placeOf(f)
		at := place{end.Address.Path() + "?" + end.ItemQuery(), end.Answer.Title}
		if end.IsAction() { // a search's title repeats what was asked
			at.title = ""
		}
		group := byEnd.At(at, nil)
		*group = append(*group, f)
	}
	var several []*Fate // in groups that are each within the limit
	for _, group := range byEnd.Values {
		switch first, pages := group[0], differentPages(group); {
		case first.AtStart && pages > c.mostAtStart, !first.AtStart && pages > mostAtOther:
			c.merge(group)
		case !first.AtStart && (pages > MostAtStart || kept[c.nameOf(first.End)] && first.End != first.Page):
			several = append(several, group...)
		case !first.AtStart && c.wasRenamed(first) && kept[c.nameOf(first.End)] && c.holders()[heldAs(first.was.Address, first.was.Name.Title)] == 0:
			several = append(several, group...) // it shows a copy of another page
		}
	}
	// So much of a site is not merged in passing, among however many pages it is spread.
	pages, gathered, all := differentPages(several), countOf(several), countOf(fates)
	if pages > mostAtOther && (3*gathered.Pages > all.Pages || 3*gathered.Clicks > all.Clicks) || pages > MostAtStart && 2*gathered.Clicks > all.Clicks {
		c.merge(several)
	}
}

func countOf(fates []*Fate) (count Count) {
	for _, f := range fates {
		count.Add(f.Page)
	}
	return count
}

func (c comparison) placeOf(f *Fate) *site.URL {
	if f.AtStart {
		return c.site.Landing()
	}
	return f.End
}

func (c comparison) merge(fates []*Fate) {
	for _, f := range fates {
		f.Cause = Cause{Reason: Merged, Via: f.lastVia(), Place: c.placeOf(f).Address.Target()}
		if f.End == f.Page {
			f.lose(Replaced)
		}
	}
}
