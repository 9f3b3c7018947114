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

// countBy sums pages by folder, but for those that are given none.
func countBy(pages iter.Seq2[weburl.URL, int64], folderOf func(first, both string) string) (map[string]*impact.Count, impact.Count) {
	var all impact.Count
	counts := map[string]*impact.Count{}
	for address, clicks := range pages {
		if folder := folderOf(foldersOf(address)); folder != "" {
			count, page := counts[folder], impact.Count{Pages: 1, Clicks: clicks}
			if count == nil {
				count = new(impact.Count)
				counts[folder] = count
			}
			all, *count = all.Plus(page), count.Plus(page)
		}
	}
	return counts, all
}

// partsOf takes each page's address and clicks.
func partsOf(pages iter.Seq2[weburl.URL, int64]) parts {
	firsts, all := countBy(pages, func(first, _ string) string { return first })
	sizes, partOf := map[string]impact.Count{}, map[string]string{}
	for first, count := range firsts {
		name, rest := first, *count
		if count.Pages == 1 { // such as /about/
			name = site.TopLevel
		} else if 3*count.Pages > 2*all.Pages {
			for folder, within := range largeWithin(pages, first, all) {
				sizes[folder], partOf[folder] = *within, folder
				rest = impact.Count{Pages: rest.Pages - within.Pages, Clicks: rest.Clicks - within.Clicks}
			}
		}
		if rest.Pages > 0 {
			sizes[name], partOf[first] = sizes[name].Plus(rest), name
		}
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

// largeWithin returns the folders within one that are large enough to be parts.
func largeWithin(pages iter.Seq2[weburl.URL, int64], outer string, all impact.Count) map[string]*impact.Count {
	counts, _ := countBy(pages, func(first, both string) string {
		if first != outer || both == outer {
			return ""
		}
		return both
	})
	maps.DeleteFunc(counts, func(_ string, count *impact.Count) bool { return 50*count.Pages < all.Pages || count.Pages <= 2 })
	return counts
}

// at returns the index of an address's part. It must be one of the pages that were divided.
func (p parts) at(address weburl.URL) int {
	first, both := foldersOf(address)
	if at, isPart := p.of[both]; isPart {
		return at
	}
	return p.of[first]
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
