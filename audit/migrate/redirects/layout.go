package redirects

import (
	"errors"
	"regexp"
	"slices"

	"robotaudit/audit/sheet"
)

var (
	oldHeading    = regexp.MustCompile(`(?i)(^|[^a-z])(old|from|source|origin|current|existing|legacy|alte?|ancienne)`)
	newHeading    = regexp.MustCompile(`(?i)(^|[^a-z])(new|to([^a-z]|$)|target|dest|neue?|ziel|nouvelle)`)
	statusHeading = regexp.MustCompile(`(?i)^(redirect.?)?(type|code)$|^(status|status.?code|redirect.?status)$`)
)

// A layout says which of a sheet's columns hold what.
type layout struct {
	headings         sheet.Row // the zero Row if there are none
	from, to, status int
	width            int
}

// findLayout goes by the headings where they are clear, and otherwise takes
// two columns of addresses from left to right.
func findLayout(head []sheet.Row) (l layout, found bool, err error) {
	columns, first := addressColumns(head)
	if len(columns) < 2 {
		return l, false, nil
	}
	l = layout{headings: sheet.Headings(head[:first], columns[0]), from: columns[0], to: columns[1], status: -1}
	olds, news := l.headed(columns, oldHeading, newHeading), l.headed(columns, newHeading, oldHeading)
	switch {
	case len(olds) == 1 && len(news) == 1:
		l.from, l.to = olds[0], news[0]
	case len(columns) > 2:
		return l, false, errors.New(`more than two columns hold addresses: head one "old" and one "new", and delete or rename the others`)
	case slices.Equal(olds, columns[1:]), slices.Equal(news, columns[:1]):
		l.from, l.to = l.to, l.from
	}

	l.status, l.width = slices.IndexFunc(l.headings.Cells, statusHeading.MatchString), len(l.headings.Cells)
	if l.headings.Filled() < 2 {
		l.status = columns[1] + 1
		for _, row := range head {
			l.width = max(l.width, len(row.Cells))
		}
	}
	return l, true, nil
}

// addressColumns returns the columns that hold addresses, and the first row that has one.
// A column of notes that mentions one here and there is left out, if two others remain.
func addressColumns(head []sheet.Row) (columns []int, first int) {
	var counts []int
	first = len(head)
	for i, row := range head {
		counts = append(counts, make([]int, max(0, len(row.Cells)-len(counts)))...)
		for column, cell := range row.Cells {
			if !address(cell).IsZero() || isPattern(cell) {
				counts[column]++
				first = min(first, i)
			}
		}
	}
	ranked := slices.Sorted(slices.Values(append([]int{0, 0}, counts...)))
	second := ranked[len(ranked)-2]
	for column, count := range counts {
		if 2*count > second {
			columns = append(columns, column)
		}
	}
	return columns, first
}

// headed returns the columns whose heading says one thing and not the other.
func (l layout) headed(columns []int, is, isNot *regexp.Regexp) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		heading := l.headings.Cell(column)
		return !is.MatchString(heading) || isNot.MatchString(heading)
	})
}
