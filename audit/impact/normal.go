package impact

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A monitored site is compared with its normal: a [Snapshot] that moves forward with every
// change that does no harm. A page that has retired is remembered for this many crawls.
const rememberRetired = 30

// ReadNormal is the reverse of [Snapshot.KnownPages].
func ReadNormal(pages iter.Seq2[*store.KnownPage, error]) (Snapshot, error) {
	normal := Snapshot{pages: map[weburl.URL]Earlier{}, retired: map[weburl.URL]int{}}
	for page, err := range pages {
		if err != nil {
			return normal, err
		}
		if page.Was == "" {
			continue
		}
		address := weburl.Restore(page.URL)
		was := Earlier{Address: address}
		if err := json.Unmarshal([]byte(page.Was), &was); err != nil {
			return normal, fmt.Errorf("the monitor's record of %s is damaged: %w", page.URL, err)
		}
		normal.pages[address] = was
		if page.Retired > 0 {
			normal.retired[address] = page.Retired
		} else if was.Published {
			normal.Published = append(normal.Published, address)
		}
	}
	return normal, nil
}

// KnownPages returns the snapshot as it is stored.
func (before Snapshot) KnownPages() ([]store.KnownPage, error) {
	known := make([]store.KnownPage, 0, len(before.pages))
	for address, was := range before.pages {
		if was.Address == address { // which goes without saying
			was.Address = weburl.URL{}
		}
		text, err := json.Marshal(was)
		if err != nil {
			return nil, err
		}
		known = append(known, store.KnownPage{URL: address.String(), Was: string(text), Retired: before.retired[address]})
	}
	slices.SortFunc(known, func(a, b store.KnownPage) int { return strings.Compare(a.URL, b.URL) })
	return known, nil
}

// IsRetired reports whether a page has been taken out of the sitemaps and the links, as a shop does with what it no longer sells.
func (before Snapshot) IsRetired(page *site.URL) bool {
	return before.retired[page.Address] > 0 && !page.FoundIn.Has(site.InSitemap|site.AsLink)
}

// Has reports whether a page is part of the normal.
func (before Snapshot) Has(page *site.URL) bool {
	_, isKnown := before.pages[page.Address]
	return isKnown && !before.IsRetired(page)
}

// Before returns what the site was compared with.
func (i *Impact) Before() Snapshot { return i.before }

// Without returns the normal once the loss of some pages is accepted.
func (before Snapshot) Without(pages []*site.URL) Snapshot {
	next := Snapshot{pages: maps.Clone(before.pages), retired: before.retired}
	for _, page := range pages {
		delete(next.pages, page.Address)
	}
	return next
}

// NextNormal returns the normal after a crawl. It takes in the pages that arrive, and keeps
// those that are lost or unchecked as they were. Those that are no longer published retire,
// unless they are lost and make up a tenth of the pages or the clicks.
func (i *Impact) NextNormal(neverRetired []weburl.URL) Snapshot {
	const few = 2
	s, before := i.site, i.before
	next := Snapshot{pages: map[weburl.URL]Earlier{}, retired: map[weburl.URL]int{}}
	isLost := map[*site.URL]bool{}
	for _, loss := range i.Losses {
		for _, page := range loss.Pages {
			was, wasFine := before.pages[page.Address]
			isLost[page] = loss.Reason != Impaired || wasFine && !was.Impaired || isLost[page]
		}
	}

	var leaving []weburl.URL
	var left Count
	for page := range s.Pages() {
		was, isKnown := before.pages[page.Address]
		if end := i.arrival(page, isKnown); end != nil && !isLost[page] {
			was, isKnown = i.template.Remember(end), true
			was.Published = isPublished(s, page)
		} else if before.IsRetired(page) {
			next.retired[page.Address] = before.retired[page.Address]
		} else if was.Published && !isPublished(s, page) && !slices.Contains(neverRetired, page.Address) {
			leaving = append(leaving, page.Address)
			left.Add(page)
		}
		if isKnown {
			next.pages[page.Address] = was
		}
	}
	if left.Pages <= max(few, len(before.Published)/10) && (left.Clicks == 0 || 10*left.Clicks < i.Wanted.Clicks) {
		for _, address := range leaving {
			next.retired[address] = 1
		}
	}
	for address, was := range before.pages {
		if _, isFound := next.pages[address]; !isFound && before.retired[address] < rememberRetired {
			next.pages[address], next.retired[address] = was, before.retired[address]+1
		}
	}
	return next
}

// arrival returns the page that can be indexed in a page's place, if there is one and the page is worth remembering.
func (i *Impact) arrival(page *site.URL, isKnown bool) *site.URL {
	if page.Answer == nil {
		return nil
	}
	f := Follow(i.site, page)
	// An app's shell is all that there is to watch, as for a noindex.
	isFine := f.stands() || f.Reason == 0 && i.IsOnlyShell(f.End) && !i.BecameShell(page)
	if f.blockedAt != nil || !isFine || f.End != page && !isKnown && !i.Wants(page) {
		return nil
	}
	return f.End
}

// BecameShell reports whether a page that had text of its own now leaves it all to scripts.
func (i *Impact) BecameShell(page *site.URL) bool {
	return i.IsOnlyShell(page) && i.before.pages[page.Address].TextLength > line && !i.before.IsRetired(page)
}

// BecameWithheld reports whether a page that had its content now lacks it, after a request that we did not let through.
func (i *Impact) BecameWithheld(page *site.URL) bool {
	_, wasFine := i.before.pages[page.Address]
	return wasFine && page.Doubt() != "" && page.Answer.Rendered.Problem == store.Withheld && !i.before.IsRetired(page)
}

// IsOnlyShell reports whether a page is a shell that has never been seen rendered.
func (i *Impact) IsOnlyShell(page *site.URL) bool {
	return i.site.IsShell(page) && !i.before.pages[page.Address].Scripted
}
