package impact

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// How many different pages may end at one: a few old pages are often merged on purpose.
const (
	mostAtStart = 2
	mostAtOther = 10
)

// compareContent finds the pages that end at one which can be indexed, but is no longer that page.
func (i *Impact) compareContent(fates []*fate) {
	standing := func() []*fate {
		return slices.DeleteFunc(slices.Clone(fates), func(f *fate) bool {
			return f.unchecked || f.Reason != 0 && f.Reason != Impaired || f.page == i.site.Start
		})
	}
	names := namerOf(i.site)
	i.findMerged(standing(), names)
	i.findAlike(standing(), names)
	i.findReplaced(standing(), names)
	i.findEmptied(standing())
}

func (i *Impact) findMerged(fates []*fate, names namer) {
	type place struct{ path, title string } // so that a query such as "?from=..." makes no other place
	var byEnd lists.Groups[place, []*fate]
	for _, f := range fates {
		if f.end == f.page || i.isVariant(f, names) {
			continue
		}
		end := f.end
		if isStartPage(i.site, end) {
			end = i.site.Landing()
		}
		group := byEnd.At(place{end.Address.Path() + "?" + end.ItemQuery(), end.Answer.Title}, nil)
		*group = append(*group, f)
	}
	for _, group := range byEnd.Values {
		end, most := group[0].end, mostAtOther
		if isStartPage(i.site, end) {
			end, most = i.site.Landing(), mostAtStart
		}
		if differentPages(group) > most {
			for _, f := range group {
				_, via := nextOf(f.page)
				f.Cause = Cause{Reason: Merged, Via: via, Place: end.Address.Target()}
			}
		}
	}
}

// findAlike needs a sign that the pages once differed: other names before, or clicks of their own.
func (i *Impact) findAlike(fates []*fate, names namer) {
	var byContent lists.Groups[store.Fingerprint, []*fate]
	for _, f := range fates {
		content := f.end.Answer.Fingerprint
		if content.TextLength > 0 && content.Title+content.Heading != "" && f.end == f.page && (f.page.Clicks > 0 && mayBePlaceholder(f.page) || i.wasRenamed(f, names)) {
			group := byContent.At(content, nil)
			*group = append(*group, f)
		}
	}
	for n, group := range byContent.Values {
		oldNames, clicked := map[string]bool{}, slices.DeleteFunc(slices.Clone(group), func(f *fate) bool { return f.page.Clicks == 0 })
		for _, f := range group {
			oldNames[i.before.pages[f.page.Address].name] = true
		}
		if max(len(oldNames), differentPages(clicked)) > mostAtOther {
			for _, f := range group {
				f.Cause = Cause{Reason: Alike, Place: cmp.Or(byContent.Keys[n].Title, byContent.Keys[n].Heading)}
			}
		}
	}
}

// mayBePlaceholder is false where a fingerprint cannot tell pages apart: in a gallery, whose pages differ only by their pictures.
func mayBePlaceholder(page *site.URL) bool {
	const caption = 100
	return !page.Answer.HasMedia || page.Answer.TextLength > caption
}

// findEmptied spots pages of which only a line is left, such as an error message.
func (i *Impact) findEmptied(fates []*fate) {
	const line = 200
	for _, f := range fates {
		was, is := i.before.pages[f.page.Address].textLength, f.end.Answer.TextLength
		if f.end == f.page && is != store.UnknownLength && is < line && was > max(line, 5*is) {
			f.Cause = Cause{Reason: Emptied}
		}
	}
}

// findReplaced takes a page with a new name to have been rewritten, unless another page has taken its old one.
func (i *Impact) findReplaced(fates []*fate, names namer) {
	renamed := slices.DeleteFunc(fates, func(f *fate) bool { return !i.wasRenamed(f, names) })
	if len(renamed) == 0 {
		return
	}
	taken := map[string]bool{}
	for page := range i.site.Pages() {
		if page.IfAllowed != site.Indexable {
			continue
		}
		if name := names.of(page); name != i.before.pages[page.Address].name && !page.IsView() {
			taken[name] = true
		}
	}
	for _, f := range renamed {
		if taken[i.before.pages[f.page.Address].name] {
			_, via := nextOf(f.page)
			f.Cause = Cause{Reason: Replaced, Via: via}
		}
	}
}

func (i *Impact) wasRenamed(f *fate, names namer) bool {
	was := i.before.pages[f.page.Address].name
	return was != "" && was != names.of(f.end)
}

// isStartPage reports whether a page that was read is the start page, with or without a query.
func isStartPage(s *site.Site, page *site.URL) bool {
	start := s.Landing()
	return page == start || s.IsStartAlias(page) && start.Answer != nil && page.Answer.Title == start.Answer.Title
}

// isVariant reports whether a page is only a form of the one that it ends at: with parameters,
// a later page of it, another colour or an old spelling.
func (i *Impact) isVariant(f *fate, names namer) bool {
	name := i.before.pages[f.page.Address].name
	if name == "" && f.page.OK() {
		name = names.of(f.page)
	}
	own, end, endName := identityOf(f.page), identityOf(f.end), names.of(f.end)
	switch {
	case own == end:
		return true
	case isStartPage(i.site, f.end): // it stands in for anything, so only the address can tell
		return i.site.IsStartAlias(f.page)
	case name != "" && endName != "":
		return strings.Contains(name, endName) || strings.Contains(endName, name)
	}
	return strings.Contains(path.Base(own), path.Base(end))
}

func differentPages(fates []*fate) int {
	identities := map[string]bool{}
	for _, f := range fates {
		identities[identityOf(f.page)] = true
	}
	return len(identities)
}

var pathEnding = regexp.MustCompile(`(/(page[-/]?\d+|amp|index))?(\.\w{3,4})?/?$`)

// identityOf is what the addresses of a page's variants have in common.
func identityOf(page *site.URL) string {
	return strings.ToLower(pathEnding.ReplaceAllString(page.Address.Path(), "") + page.ItemQuery())
}
