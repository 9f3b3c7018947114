package impact

import (
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
)

// A Move finds the pages of an earlier site on the site that replaces it, as [Of] does a site's own.
type Move struct {
	Template    *Template // of the new site
	MostAtStart int
	MovedTo     func(weburl.Origin) bool // the other hosts that are part of the new address
}

// Follow says how an earlier page leads on. was has no address if nothing is known of the page.
func (m Move) Follow(page *site.URL, was *Earlier) *Fate {
	f := follow(m.Template.site, page, m.MovedTo)
	f.was, f.existed = was, true
	return f
}

// Compare finds which of the followed pages end at one that is no longer that page.
func (m Move) Compare(fates []*Fate) {
	c := newComparison(m.Template, m.MostAtStart)
	for _, f := range fates {
		// With no better guide, a page that names another as canonical shows what was meant to be there.
		if stop := f.firstCanonicalized(); stop != nil && !f.HadName() {
			was := *f.was
			was.Name = c.nameOf(stop)
			was.Telling, was.Holders = was.Name, 1
			f.was = &was
		}
	}
	c.run(fates)
}
