package report

import (
	"cmp"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"

	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

const maxParts = 12

// parts divide a site for its picture: by top-level folder, or by the folders within one that holds most of it, as a language's does.
type parts struct {
	names []string
	of    map[string]int // by folder, of any depth that is told apart
}

// foldersOf returns an address's first folder, and its first two. Either is "/" if there is none.
func foldersOf(address weburl.URL) (first, both string) {
	path, ends := address.Path(), [2]int{1, 1}
	for depth, from := 0, 1; depth < len(ends); depth++ {
		length := strings.IndexByte(path[from:], '/')
		if length < 0 {
			return path[:ends[0]], path[:ends[0]]
		}
		from += length + 1
		ends[depth] = from
	}
	return path[:ends[0]], path[:ends[1]]
}

// partsOf takes each page's address and clicks.
func partsOf(pages iter.Seq2[weburl.URL, int64]) parts {
	var all impact.Count
	within, firsts := map[[2]string]impact.Count{}, map[string]impact.Count{}
	for address, clicks := range pages {
		first, both := foldersOf(address)
		page := impact.Count{Pages: 1, Clicks: clicks}
		all, within[[2]string{first, both}] = all.Plus(page), within[[2]string{first, both}].Plus(page)
	}
	for folders, count := range within {
		firsts[folders[0]] = firsts[folders[0]].Plus(count)
	}
	sizes, partOf := map[string]impact.Count{}, map[string]string{}
	for folders, count := range within {
		name := folders[0]
		switch {
		case firsts[name].Pages == 1: // such as /about/
			name = site.TopLevel
		case 3*firsts[name].Pages > 2*all.Pages && 50*count.Pages >= all.Pages && count.Pages > 2:
			name = folders[1]
		}
		sizes[name], partOf[folders[1]] = sizes[name].Plus(count), name
	}
	weight := func(name string) float64 {
		return max(float64(sizes[name].Pages)/float64(all.Pages), float64(sizes[name].Clicks)/float64(max(all.Clicks, 1)))
	}
	p := parts{of: map[string]int{}}
	p.names = slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(a, b)) })
	if len(p.names) > maxParts {
		p.names = append(p.names[:maxParts-1], site.OtherSections)
	}
	for folder, name := range partOf {
		if p.of[folder] = slices.Index(p.names, name); p.of[folder] < 0 {
			p.of[folder] = maxParts - 1
		}
	}
	return p
}

// at returns the index of an address's part. It must be one of the pages that were divided.
func (p parts) at(address weburl.URL) int {
	_, both := foldersOf(address)
	return p.of[both]
}

// Names returns the parts' names, for people.
func (p parts) Names() []string {
	return lists.Map(p.names, func(name string) string {
		if readable, err := url.PathUnescape(name); err == nil {
			name = readable
		}
		return words.Plain(sectionName(name))
	})
}

// areas returns a blank area for each part.
func (p parts) areas(fills [][]fill) []area {
	return lists.Map(p.Names(), func(name string) area {
		return area{name, lists.Map(fills, func(view []fill) []tally { return make([]tally, len(view)) })}
	})
}

// treemaps draws areas by each measure of which there is any.
func treemaps(areas []area, fills [][]fill, measures ...measure) []treemap {
	return slices.DeleteFunc(lists.Map(measures, func(by measure) treemap { return newTreemap(areas, fills, by) }), func(m treemap) bool { return len(m.Tiles) == 0 })
}
