package crawl

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// No real URL has more folders than this.
const maxFolders = 25

// heldAddress finds an address inside a query, as in "/login?next=/login%3Fnext=...".
var heldAddress = regexp.MustCompile(`\?|%(25)*3F`)

// combination spots URLs that multiply: filters that combine, and relative links on a
// page that answers at every depth. The limit's kind is empty if the link leads to neither.
func (t *traps) combination(from, to weburl.URL) limit {
	path, target := to.Path(), to.Target()
	if to.Query() != "" && len(heldAddress.FindAllStringIndex(to.Query(), 2)) == 2 {
		return limit{store.TrapRepeat, path + "?*"}
	}
	first, found := t.optionalPart(to, 1)
	second, foundBoth := part{}, false
	if found {
		second, foundBoth = t.optionalPart(to, first.end)
	}
	switch {
	case foundBoth && second.start > len(path), togglesFilter(from, to):
		return limit{store.TrapFilters, path + "?*"}
	case foundBoth:
		return limit{store.TrapRepeat, target[:first.start] + "*" + target[first.end-1:first.end] + "*" + target[second.end-1:second.end] + "*"}
	}
	return limit{}
}

// A part is a stretch of a URL's path and query that ends with a separator.
type part struct{ start, end int }

var (
	separator = regexp.MustCompile(`[/?=&,+|_]|%2C|%7C|%2B`)

	// Sites repeat their pages under these folders on purpose: languages, versions and numbers.
	parallelFolders = regexp.MustCompile(`^(([a-z]{2}([-_][A-Za-z]{2,4})?|v?\d[\d.x]*|latest|stable)/)+$`)
)

// optionalPart finds the first part, from an offset on, without which a URL is
// still a page. Each level of an ordinary path depends on those before it, but
// in /shop/red/large/wool, "red/" can go, and so can "large/".
func (t *traps) optionalPart(address weburl.URL, offset int) (part, bool) {
	const mostPieces, mostInPart = 2 * maxFolders, 3
	origin, target := address.Origin(), address.Target()
	cuts := []int{offset}
	for _, at := range separator.FindAllStringIndex(target[offset:], mostPieces) {
		if end := offset + at[1]; end < len(target) && target[end] != '?' {
			cuts = append(cuts, end)
		}
	}
	for i, start := range cuts {
		for _, end := range cuts[i+1 : min(i+1+mostInPart, len(cuts))] {
			if t.isPage(origin.At(target[:start]+target[end:])) && !parallelFolders.MatchString(target[start:end]) {
				return part{start, end}, true
			}
		}
	}
	return part{}, false
}

var (
	valueSeparator = regexp.MustCompile(`[,+|]|%2C|%7C|%2B`)
	pageParameter  = regexp.MustCompile(`(?i)^(page|paged|pg|p|start|offset)=\d+`)
	itemParameter  = regexp.MustCompile(`(?i)^(\w*id|t|title|slug|sku|item|product|article|post|topic)=`)
)

// togglesFilter reports whether a link adds, drops or swaps one of several
// values in the query of the page that it stands on. Going to the next page is no
// such change, and nor is choosing an item, as in "?view=product&id=7".
func togglesFilter(from, to weburl.URL) bool {
	if from.Query() == "" || from.Path() != to.Path() {
		return false
	}
	before, after := filterValues(from), filterValues(to)
	added := slices.DeleteFunc(slices.Clone(after), func(value string) bool { return slices.Contains(before, value) })
	if len(after) < 2 || len(added) > 1 {
		return false
	}
	if len(added) == 1 {
		return !itemParameter.MatchString(added[0])
	}
	return !slices.Equal(before, after)
}

// filterValues lists a query's "key=value" choices, "colour=red,blue" being two.
func filterValues(address weburl.URL) []string {
	var values []string
	for parameter := range strings.SplitSeq(address.Query(), "&") {
		if parameter == "" || pageParameter.MatchString(parameter) {
			continue
		}
		key, list, _ := strings.Cut(parameter, "=")
		for _, value := range valueSeparator.Split(list, -1) {
			values = append(values, key+"="+value)
		}
	}
	return values
}
