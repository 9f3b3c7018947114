package urllist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/weburl"
)

const noColumn = -1

// A layout says where in a file the URLs and weights are.
type layout struct {
	sheet       sheet.Sheet
	base        weburl.URL
	headings    sheet.Row   // the zero Row if there are none
	sample      []sheet.Row // the first rows that have a URL
	url, weight int
	weights     weightReader
	unread      []string // other columns and sheets that hold URLs
}

// findLayout chooses the sheet whose first rows have the most URLs.
func findLayout(sheets []sheet.Sheet, options Options) (layout, error) {
	var found []layout
	for _, tab := range sheets {
		head, err := tab.Head()
		if err != nil {
			return layout{}, err
		}
		if l := layOut(tab, head, options); len(l.sample) > 0 {
			found = append(found, l)
		}
	}
	switch {
	case found == nil && options.URLColumn != "":
		return layout{}, fmt.Errorf("%w with URLs in it: %q", ErrColumn, options.URLColumn)
	case found == nil:
		return layout{}, fmt.Errorf("%w: each row needs a full URL, or a path that starts with /", ErrNoURLs)
	}
	slices.SortStableFunc(found, func(a, b layout) int { return len(b.sample) - len(a.sample) })
	best := found[0]
	for _, other := range found[1:] {
		best.unread = append(best.unread, fmt.Sprintf("%.60q", other.sheet.Name))
	}
	var err error
	best.weight, err = best.weightColumn(options.WeightColumn)
	return best, err
}

func layOut(tab sheet.Sheet, head []sheet.Row, options Options) layout {
	l := layout{sheet: tab, base: options.Base, url: noColumn}
	columns := urlColumns(head, options.Base)
	if options.URLColumn != "" {
		l.url, columns = namedColumn(head, options.URLColumn), nil
	} else if len(columns) > 0 {
		l.url, columns = columns[0], columns[1:]
	}
	for i, row := range head {
		if !isAddress(row.Cell(l.url), options.Base) {
			continue
		}
		if l.sample == nil {
			l.headings = sheet.Headings(head[:i], l.url)
		}
		l.sample = append(l.sample, row)
	}
	for _, column := range columns {
		l.unread = append(l.unread, l.name(column))
	}
	return l
}

// urlColumns returns the columns that could be the list, from the left. Counting
// distinct values rules out one that only repeats the site's name.
func urlColumns(head []sheet.Row, base weburl.URL) []int {
	type value struct {
		column int
		text   string
	}
	seen, distinct, most := map[value]bool{}, map[int]int{}, 0
	for _, row := range head {
		for column, text := range row.Cells {
			if v := (value{column: column, text: text}); !seen[v] && isAddress(text, base) {
				seen[v] = true
				distinct[column]++
				most = max(most, distinct[column])
			}
		}
	}
	var columns []int
	for column, n := range distinct {
		if 2*n > most {
			columns = append(columns, column)
		}
	}
	slices.Sort(columns)
	return columns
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

// name returns a column as a message speaks of it.
func (l *layout) name(column int) string {
	if heading := l.headings.Cell(column); heading != "" {
		return fmt.Sprintf("column %.60q", heading)
	}
	return fmt.Sprintf("column %d", column+1)
}

// isHeading reports whether a row is the headings or a title above them. In a
// plain list, a title cannot be told from a mistyped entry, so it is not one.
func (l *layout) isHeading(row sheet.Row) bool {
	return row.Number == l.headings.Number || row.Number < l.headings.Number && l.headings.Filled() > 1
}

// overflows reports whether a separator inside a cell may have shifted a row.
func (l *layout) overflows(row sheet.Row) bool {
	width := len(l.headings.Cells)
	return l.sheet.Separator != 0 && l.sheet.Separator != '\t' && width > 1 &&
		len(row.Cells) > width && sheet.Row{Cells: row.Cells[width:]}.Filled() > 0
}

func (l *layout) summary() ImportSummary {
	summary := ImportSummary{Sheet: l.sheet.Name, Unread: l.unread}
	if l.headings.Number > 0 || slices.ContainsFunc(l.sample, func(row sheet.Row) bool { return row.Filled() > 1 }) {
		summary.URLColumn = l.name(l.url)
	}
	if l.weight != noColumn {
		summary.WeightColumn = l.name(l.weight)
	}
	return summary
}
