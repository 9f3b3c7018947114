package monitor

import (
	"slices"

	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/lists"
)

const maxTroubled = 30 // of each kind

// A watch is the pages that a check asks for, and how they last looked.
type watch struct {
	Keys     []keyPage                    `json:"keys"`     // the start page first
	Troubled map[notify.Kind][]weburl.URL `json:"troubled"` // some of the pages that are lost
	Looks    map[weburl.URL]look          `json:"looks"`
	Rendered map[weburl.URL]look          `json:"rendered,omitempty"` // of those that need their scripts, after the last crawl
	Sighted  []weburl.URL                 `json:"sighted"`            // the last sample, if one was taken since the crawl
	Landing  weburl.URL                   `json:"landing"`
	Missing  []string                     `json:"missing"` // of its stylesheets and scripts
	Unseen   string                       `json:"unseen"`  // why no page could be read in the last check

	IsBlocked bool `json:"blocked,omitzero"` // that was robots.txt
}

// A keyPage stands for its like.
type keyPage struct {
	Address weburl.URL   `json:"address"`
	Like    []weburl.URL `json:"like"`
}

func addressesOf(pages []*site.URL) []weburl.URL {
	return lists.Map(pages, func(page *site.URL) weburl.URL { return page.Address })
}

func (e *evaluation) wasSighted(page *site.URL) bool {
	return e.sighted[page.Address]
}

// troubled returns the pages that were lost in one way at the last evaluation.
func (e *evaluation) troubled(kind notify.Kind) []*site.URL {
	return e.pagesAt(e.Watch.Troubled[kind])
}

func (e *evaluation) pagesAt(addresses []weburl.URL) (pages []*site.URL) {
	if len(addresses) == 0 {
		return nil
	}
	isNamed := map[weburl.URL]bool{}
	for _, address := range addresses {
		isNamed[address] = true
	}
	for page := range e.Site.Pages() {
		if isNamed[page.Address] {
			pages = append(pages, page)
		}
	}
	return pages
}

// updateWatch notes what the next check is to ask for, and to expect.
func (e *evaluation) updateWatch(losses []loss, withheld []*site.URL) {
	w, troubled := &e.Watch, map[notify.Kind][]weburl.URL{}
	for _, f := range e.SiteFaults {
		inDoubt, _ := lists.Partition(e.troubled(f.Kind), e.isInDoubt)
		troubled[f.Kind] = addressesOf(inDoubt)
	}
	for _, l := range losses {
		for _, page := range lists.First(l.pages, maxTroubled) {
			if l.Reason != impact.Blocked && !e.followsFromEdit(l) {
				troubled[l.kind()] = lists.First(lists.AppendNew(troubled[l.kind()], page.Address, impact.Follow(e.Site, page).End.Address), maxTroubled)
			}
		}
	}
	if withheld != nil {
		troubled[notify.NotChecked] = addressesOf(lists.First(withheld, maxTroubled))
	}
	w.Troubled = troubled
	e.Schedule.Needed = e.Schedule.Needed || e.needsCrawl(losses)
	w.Keys = e.chooseKeys()

	w.Looks, w.Missing = map[weburl.URL]look{}, nil
	for _, page := range e.pagesAt(append(w.allTroubled(), w.keyAddresses()...)) {
		w.Looks[page.Address] = lookOfPage(e.Site, page)
	}
	isUnread := func(key keyPage) bool { return w.Looks[key.Address] == look{} }
	e.Schedule.Needed = e.Schedule.Needed || e.occasion == revisited && e.settingsChanged && slices.ContainsFunc(w.Keys, isUnread)
	if landing := e.Site.Landing(); landing != nil && landing.Answer != nil {
		w.Landing = landing.Address
		for _, asset := range landing.Answer.Lacks {
			if e.Site.Missing[asset] != 0 {
				w.Missing = append(w.Missing, asset.Address.String())
			}
		}
	}
}

// needsCrawl reports whether the pages that this check saw leave something open. Failing pages are spared more requests.
func (e *evaluation) needsCrawl(losses []loss) bool {
	if e.occasion != revisited {
		return false
	}
	if e.wasEdited && (e.Schedule.Failures > 0 || e.Impact.Unchecked.Pages > 0 && !e.StoppedEarly) { // it may have lifted a block
		return true
	}
	if e.sightings == nil {
		return false
	}
	hasMoved := func(page *site.URL) bool {
		return page.Depth != 0 && page.IfAllowed == site.Redirected && page.FoundIn.Has(site.InSitemap|site.AsLink)
	}
	sighted := e.pagesAt(e.Watch.Sighted)
	isOpen := func(l loss) bool {
		return !e.followsFromEdit(l) && (l.kind() != notify.PagesFailing || !slices.ContainsFunc(l.pages, e.wasSighted))
	}
	return slices.ContainsFunc(losses, isOpen) || slices.ContainsFunc(sighted, e.leadsOutOfSight) || slices.ContainsFunc(sighted, hasMoved) || e.Schedule.Failures > 0
}

func (w watch) keyAddresses() []weburl.URL {
	return lists.Map(w.Keys, func(key keyPage) weburl.URL { return key.Address })
}

// allTroubled starts with one page of each kind, those that fail first.
func (w watch) allTroubled() (all []weburl.URL) {
	for n := range maxTroubled {
		for _, kind := range []notify.Kind{notify.PagesFailing, notify.Noindex, notify.PagesLost, notify.NotChecked} {
			if n < len(w.Troubled[kind]) {
				all = lists.AppendNew(all, w.Troubled[kind][n])
			}
		}
	}
	return all
}
