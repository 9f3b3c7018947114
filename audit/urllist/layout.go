package urllist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

const noColumn = -1

// A layout says where in a file the URLs and weights are.
type layout struct {
	table
	urlColumn
	rivals []urlColumn // that could as well be the list
	others []urlColumn // all the table's other columns of addresses

	base    weburl.URL
	host    int // the column that says where each bare path is
	weight  int
	weights weightReader
	unread  []string // other tables that hold URLs
}

// namedColumn finds a column by its number or by a heading in one of rows.
func namedColumn(rows []sheet.Row, name string) int {
	name = strings.TrimSpace(name)
	if number, err := strconv.Atoi(name); err == nil && number > 0 {
		return number - 1
	}
	for _, row := range rows {
		if i := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.EqualFold(cell, name) }); i >= 0 {
			return i
		}
	}
	return noColumn
}

// headed returns the column whose heading is one of some terms.
func (l *layout) headed(terms *regexp.Regexp) int {
	return slices.IndexFunc(l.headings.Cells, func(heading string) bool { return labelOf(heading).is(terms) })
}

// baseOf returns the site that a row's bare path is on.
func (l *layout) baseOf(row sheet.Row) weburl.URL {
	if l.host == noColumn {
		return l.base
	}
	host, err := weburl.ParseTyped(row.Cell(l.host))
	if err != nil || host.Origin().Hostname() == l.base.Origin().Hostname() {
		return l.base
	}
	return host
}

// columnName returns a column as a message speaks of it.
func columnName(headings sheet.Row, column int) string {
	if heading := headings.Cell(column); heading != "" {
		return fmt.Sprintf("column %.60q", heading)
	}
	return fmt.Sprintf("column %d", column+1)
}

// place returns the table as a message speaks of it.
func (l *layout) place() string {
	rows := fmt.Sprintf("rows %d to %d", l.head[0].Number, l.last)
	if l.sheet.Name == "" {
		return rows
	}
	return fmt.Sprintf("%.60q (%s)", l.sheet.Name, rows)
}

// title returns the lines above the headings.
func (l *layout) title() string {
	var lines []string
	for _, row := range l.head {
		if row.Number < l.headings.Number {
			lines = append(lines, strings.TrimSpace(strings.Join(row.Cells, " ")))
		}
	}
	return strings.Join(lines, "\n")
}

// isMostlyURLs is false for a table of queries or filters, which may hold a few.
func (l *layout) isMostlyURLs() bool {
	_, body := lists.Partition(l.head, isTitle)
	return 2*len(l.sample) > len(body)
}

// isHeading reports whether a row is the headings or a title above them. In a
// plain list, a title cannot be told from a mistyped entry, so it is not one.
func (l *layout) isHeading(row sheet.Row) bool {
	return slices.Equal(row.Cells, l.headings.Cells) || row.Number < l.headings.Number && l.headings.Filled() > 1
}

func (l *layout) summary() ImportSummary {
	summary := ImportSummary{Sheet: l.sheet.Name}
	for _, other := range l.others {
		if 2*len(other.urls) > len(l.urls) && !other.label.has(detailWords) && !other.repeatsHost() && !slices.Equal(other.urls, l.urls) {
			summary.Unread = append(summary.Unread, other.name())
		}
	}
	summary.Unread = append(summary.Unread, l.unread...)
	if l.headings.Number > 0 || slices.ContainsFunc(l.sample, func(row sheet.Row) bool { return row.Filled() > 1 }) {
		summary.URLColumn = l.name()
	}
	if l.weight != noColumn {
		summary.WeightColumn = columnName(l.headings, l.weight)
	}
	summary.Unweighted = l.weightColumns() == nil && l.weight == noColumn &&
		slices.ContainsFunc(l.sample[0].Cells, sheet.IsNumber)
	return summary
}
