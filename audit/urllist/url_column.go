package urllist

import (
	"slices"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/weburl"
)

// A urlColumn is a column that has addresses among a table's first rows.
type urlColumn struct {
	index    int
	headings sheet.Row // of the table; the zero Row if there are none
	label    label
	sample   []sheet.Row  // the rows in which it has an address
	urls     []weburl.URL // their addresses
	refers   bool         // it holds pages that link to those of another column
}

// urlColumns returns a table's columns of addresses, from the left.
func urlColumns(head []sheet.Row, base weburl.URL) []urlColumn {
	if base.IsZero() {
		base = weburl.NoOrigin.Root()
	}
	var columns []urlColumn
	for index := range sheet.Width(head) {
		c := urlColumn{index: index}
		for i, row := range head {
			u, isAddress := sampleAddress(row.Cell(index), base)
			if !isAddress {
				continue
			}
			if c.sample == nil {
				namesPages := func(row sheet.Row) bool { return row.Filled() > 1 && labelOf(row.Cell(index)).is(pageWords) }
				c.headings = sheet.Headings(prefer(head[:i], namesPages), index)
			}
			c.sample, c.urls = append(c.sample, row), append(c.urls, u)
		}
		if c.sample != nil {
			c.label = labelOf(c.headings.Cell(index))
			columns = append(columns, c)
		}
	}
	hasTarget := slices.ContainsFunc(columns, func(c urlColumn) bool { return c.label.has(targetWords) })
	for i, c := range columns {
		// Some backlink exports head the linking page "URL" or "Source", as a redirect map heads its own.
		columns[i].refers = c.label.has(referrerWords) ||
			hasTarget && !c.label.has(targetWords) && (c.spansSites() || labelOf(strings.Join(c.headings.Cells, " ")).has(linkWords))
	}
	return columns
}

// listColumns returns the columns that could be the list itself: one, unless the table is ambiguous.
func listColumns(columns []urlColumn, site weburl.Origin) []urlColumn {
	most := 0
	for _, c := range columns {
		most = max(most, len(c.urls))
	}
	columns = prefer(columns,
		func(c urlColumn) bool { return 2*len(c.urls) > most || c.label.has(currentWords) },
		func(c urlColumn) bool { return !c.repeatsHost() },
		func(c urlColumn) bool { return c.isNear(site) },
		func(c urlColumn) bool { return !c.label.has(detailWords) },
		func(c urlColumn) bool { return c.isOn(site) },
		func(c urlColumn) bool { return !c.refers })
	columns = prefer(preferCurrent(columns, urlColumn.heading),
		func(c urlColumn) bool {
			return c.label.has(pageWords) || c.label.has(targetWords) || c.label.has(mappingWords)
		},
		func(c urlColumn) bool { return c.label.is(pageWords) })
	return slices.CompactFunc(slices.Clone(columns), func(a, b urlColumn) bool { return slices.Equal(a.urls, b.urls) })
}

func (c urlColumn) heading() string { return c.headings.Cell(c.index) }

func (c urlColumn) name() string { return columnName(c.headings, c.index) }

// isOn reports whether most of the addresses are on a site, in its www or bare form.
func (c urlColumn) isOn(site weburl.Origin) bool {
	return site != "" && c.mostly(func(o weburl.Origin) bool { return o.Site() == site.Site() })
}

// isNear is [urlColumn.isOn] for any host of the site's domain.
func (c urlColumn) isNear(site weburl.Origin) bool { return site != "" && c.mostly(site.Related) }

func (c urlColumn) mostly(test func(weburl.Origin) bool) bool {
	n := 0
	for _, u := range c.urls {
		if test(u.Origin()) {
			n++
		}
	}
	return 2*n > len(c.urls)
}

func (c urlColumn) spansSites() bool {
	return slices.ContainsFunc(c.urls, func(u weburl.URL) bool { return !u.Origin().Related(c.urls[0].Origin()) })
}

// repeatsHost reports whether the column only says which site each row is about.
func (c urlColumn) repeatsHost() bool {
	first := c.sample[0].Cell(c.index)
	return len(c.sample) > 1 && !strings.Contains(first, "/") && !c.label.has(targetWords) &&
		!slices.ContainsFunc(c.sample, func(row sheet.Row) bool { return row.Cell(c.index) != first })
}
