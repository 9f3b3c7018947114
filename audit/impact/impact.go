// Package impact says what becomes of the pages that matter to a site's owner:
// which can be indexed, which are lost and why, and how much harm that does.
package impact

import (
	"cmp"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

// A Count is some pages and their clicks.
type Count struct {
	Pages  int   `json:"pages"`
	Clicks int64 `json:"clicks"`
}

// Add counts a page.
func (c *Count) Add(page *site.URL) { c.Pages, c.Clicks = c.Pages+1, c.Clicks+page.Clicks }

// Plus returns the sum of two counts.
func (c Count) Plus(other Count) Count { return Count{c.Pages + other.Pages, c.Clicks + other.Clicks} }

// An Impact is the fate of a site's wanted pages. Each has arrived at a page that can be indexed, is lost, or is unchecked.
type Impact struct {
	Wanted, Arrived, Lost, Unchecked Count
	Indirect                         int         // how many arrive at another URL than their own, the start page aside
	Losses                           []*Loss     // by cause, the most clicks and pages first
	Regressed                        []*site.URL // the lost pages that were fine before
	// Informed is false for a site whose sitemap and list, if any, name only the start page: little says which pages matter.
	Informed bool

	site       *site.Site
	before     Snapshot
	template   *Template
	startLinks map[*site.URL]bool   // only those that show a loss
	deliberate map[*site.URL]bool   // lost pages that were probably meant to be
	dependants map[need][]*site.URL // the other pages that each costs
}

// A need is a blocked or missing URL, and how pages lead to it. They load one that is needed by Itself.
type need struct {
	url *site.URL
	via Via
}

// A Loss is the wanted pages that one cause costs.
type Loss struct {
	Cause
	Pages []*site.URL
	Count Count // without the pages that a block costs first
}

// A Cause is why pages are lost.
type Cause struct {
	Reason Reason
	Via    Via
	Status int16  // for Failing and NotFound
	Place  string // for LeavesSite the host, for Merged the address, for Alike the title
}

// A Reason is what is wrong where a page ends.
type Reason uint8

// The reasons.
const (
	Blocked Reason = iota + 1
	Failing
	Loop
	NotFound
	SoftNotFound
	Noindex
	Expired
	Empty
	Emptied  // next to nothing is left of the text that it had
	Uniform  // it is one of many whose texts differed in length, and no longer do
	Holding  // it is the start page, and says that the site is away
	NotAPage // it has become a download
	Login    // it sends crawlers to one
	LeavesSite
	Merged   // it is one of many different pages that end at one
	Alike    // it is one of many that now show the same
	Replaced // it ends at another page, while its own content is elsewhere
	Impaired // a stylesheet or script that it loads is blocked or missing
	Undrawn  // a file that it cannot do without is blocked
	Broken   // or fails
)

// IsLack reports whether the fault is in files that the page loads, which are its Lacks.
func (r Reason) IsLack() bool { return r == Impaired || r == Undrawn }

// Via is how a page leads to the place where something is wrong.
type Via uint8

// The ways.
const (
	Itself Via = iota
	ByRedirect
	ByCanonical
)

// Of follows each wanted page. The site as it was before may be unknown.
func Of(s *site.Site, before Snapshot) *Impact {
	i := measure(s, before, nil)
	explains := func(loss *Loss) bool { return loss.Reason != Impaired && i.Harm(loss.Pages) == finding.Critical }
	// The start page's links are a last resort, as some were never meant to be indexed.
	if links := i.deadStartLinks(); links != nil && (!i.Informed || !slices.ContainsFunc(i.Losses, explains)) {
		return measure(s, before, links)
	}
	return i
}

func measure(s *site.Site, before Snapshot, startLinks map[*site.URL]bool) *Impact {
	i := &Impact{site: s, before: before, template: TemplateOf(s), startLinks: startLinks, deliberate: map[*site.URL]bool{}, dependants: map[need][]*site.URL{}}
	var read []*Fate
	var unknown Earlier
	var losses lists.Groups[Cause, *Loss]
	for page := range s.Pages() {
		i.Informed = i.Informed || page.IsListed() && page.Depth != 0
		switch {
		case !i.Wants(page):
		case page.Answer == nil: // no more can be said of it, and there may be millions
			i.count(&Fate{Page: page, End: page, blockedAt: ifBlocked(s, page), Unchecked: true}, &losses)
		default:
			f := Follow(s, page)
			f.was, read = &unknown, append(read, f)
			if was, known := before.pages[page.Address]; known {
				f.was, f.existed = new(was), true
			}
		}
	}
	newComparison(i.template, MostAtStart).run(read)
	for _, f := range read {
		i.count(f, &losses)
	}
	i.Losses = losses.Values
	slices.SortStableFunc(i.Losses, func(a, b *Loss) int {
		return cmp.Or(cmp.Compare(b.Count.Clicks, a.Count.Clicks), b.Count.Pages-a.Count.Pages)
	})
	if meant := len(i.deliberate); meant > 2 && 10*(meant+1) >= 9*i.Wanted.Pages { // nobody means to lose nearly all
		clear(i.deliberate)
	}
	return i
}

// Wants reports whether a page matters: it is the start page, has clicks, is in a
// sitemap, or could be indexed before. Carts, logins and other sites' pages do not.
func (i *Impact) Wants(page *site.URL) bool {
	s := i.site
	if page == s.Start || i.startLinks[page] {
		return true
	}
	named := page.Clicks > 0 || page.FoundIn.Has(site.InSitemap) || page.FoundIn.Has(site.InList) && !s.HasClicks
	return (named || i.before.wants(s, page)) && !page.IsPersonal() && (s.Owns(page) || page.Ruling.Origin.Name.Related(s.Home.Name))
}

// count adds a page to the totals. One that is blocked and has a fault too is in two
// losses, so that lifting the block brings no surprise.
func (i *Impact) count(f *Fate, losses *lists.Groups[Cause, *Loss]) {
	var causes []Cause
	if f.blockedAt != nil {
		causes = append(causes, Cause{Reason: Blocked, Via: f.blockedVia})
		i.depend(f.Page, f.blockedVia, f.blockedAt)
	}
	if f.Reason != 0 {
		causes = append(causes, f.Cause)
	}
	if f.Reason.IsLack() {
		i.depend(f.Page, Itself, f.End.Answer.Lacks...)
	}
	for n, cause := range causes {
		loss := losses.At(cause, nil)
		if *loss == nil {
			*loss = &Loss{Cause: cause}
		}
		(*loss).Pages = append((*loss).Pages, f.Page)
		if n == 0 {
			(*loss).Count.Add(f.Page)
		}
	}

	i.Wanted.Add(f.Page)
	if causes != nil {
		i.Lost.Add(f.Page)
	}
	was, seen := i.before.pages[f.Page.Address]
	switch {
	case causes == nil && f.Unchecked:
		i.Unchecked.Add(f.Page)
	case causes == nil:
		i.Arrived.Add(f.Page)
		if f.Via != Itself && f.Page != i.site.Start {
			i.Indirect++
		}
	case seen && was.Unrendered && f.isByScripts(): // it may have been so all along
	case seen && (!was.Impaired || causes[0].Reason != Impaired):
		i.Regressed = append(i.Regressed, f.Page)
	case f.blockedAt == nil && f.looksDeliberate() && f.Page.Clicks == 0 && f.Page != i.site.Start && !i.startLinks[f.Page]:
		i.deliberate[f.Page] = true
	}
}

func (i *Impact) depend(page *site.URL, via Via, on ...*site.URL) {
	for _, u := range on {
		if u != page {
			i.dependants[need{u, via}] = append(i.dependants[need{u, via}], page)
		}
	}
}

// Dependants returns the wanted pages that lead to some blocked URLs in one way, or themselves load some blocked or missing files.
func (i *Impact) Dependants(via Via, urls ...*site.URL) (pages []*site.URL) {
	for _, u := range urls {
		pages = append(pages, i.dependants[need{u, via}]...)
	}
	return lists.Distinct(pages)
}
