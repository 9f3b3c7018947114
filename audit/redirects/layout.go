package redirects

import (
	"errors"
	"regexp"
	"slices"

	"robotaudit/audit/sheet"
)

var (
	oldHeading = regexp.MustCompile(`(?i)(^|[^a-z])(old|from|source|origin|current|existing|legacy|alte?|ancienne)`)
	newHeading = regexp.MustCompile(`(?i)(^|[^a-z])(new|to([^a-z]|$)|target|dest|neue?|ziel|nouvelle)`)

	// A heading that could pass for a path, such as "Old/Source".
	slashedHeading = regexp.MustCompile(`^(Old|From|Source|New|To|Target|URL)/[A-Z]\pL*$`)
)

// A layout says which of a sheet's columns hold what.
type layout struct {
	dialect
	headings sheet.Row // the zero Row if there are none
	from, to int
	roles    []role // of each column; a row with more cells than that has a stray separator
}

// findLayout knows a plugin's sheet by its headings or its rows, and takes any other to be made by hand.
func findLayout(head []sheet.Row) (l layout, found bool, err error) {
	l, found = pluginLayout(head)
	if !found {
		l, found, err = handMadeLayout(head)
	}
	if found {
		l.roles = l.findRoles(head)
	}
	return l, found, err
}

func pluginLayout(head []sheet.Row) (layout, bool) {
	for _, d := range dialects() {
		headings, found := d.missingHeadings(head)
		if i := slices.IndexFunc(head, d.heads); i >= 0 {
			headings, found = head[i], true
		}
		if found {
			return layout{dialect: d, headings: headings, from: slices.Index(names(headings), d.from), to: slices.Index(names(headings), d.to)}, true
		}
	}
	return layout{}, false
}

// handMadeLayout goes by the headings where they are clear, and otherwise takes two columns of
// addresses from left to right. It looks for plain addresses first, since "news/y" may be a note.
func handMadeLayout(head []sheet.Row) (l layout, found bool, err error) {
	candidates := [][]int{addressColumns(head, isPlainAddress), addressColumns(head, isAddress), addressColumns(head, isTarget)}
	candidates = slices.DeleteFunc(candidates, func(columns []int) bool { return len(columns) < 2 })
	if len(candidates) == 0 {
		return l, false, nil
	}
	columns := candidates[0]
	first := slices.IndexFunc(head, func(row sheet.Row) bool {
		return slices.ContainsFunc(row.Cells, isPlainAddress) || isAddress(row.Cell(columns[0])) || isTarget(row.Cell(columns[1]))
	})
	l = layout{dialect: handMade(), headings: sheet.Headings(head[:max(first, 0)], columns[0]), from: columns[0], to: columns[1]}
	l.anySlash = isShopify(l.headings)
	for _, columns := range candidates {
		if olds, news := l.headed(columns); len(olds) == 1 && len(news) == 1 {
			l.from, l.to = olds[0], news[0]
			return l, true, nil
		}
	}
	switch olds, news := l.headed(columns); {
	case len(columns) > 2:
		return l, false, errors.New(`more than two columns hold addresses: head one "old" and one "new", and delete or rename the others`)
	case slices.Equal(olds, columns[1:]), slices.Equal(news, columns[:1]):
		l.from, l.to = l.to, l.from
	}
	return l, true, nil
}

func isPlainAddress(cell string) bool {
	return isAddress(cell) && (isRooted(cell) || rooted(cell, false) == cell)
}

func isAddress(cell string) bool {
	return (!address(cell, false).IsZero() || guessSyntax(cell) != nil) && !slashedHeading.MatchString(cell)
}

func isTarget(cell string) bool { return isAddress(cell) || removal.MatchString(cell) }

// addressColumns returns the columns that hold addresses.
// A column of notes that mentions one here and there is left out, if two others remain.
func addressColumns(head []sheet.Row, holdsOne func(cell string) bool) (columns []int) {
	counts := make([]int, sheet.Width(head))
	for _, row := range head {
		for column, cell := range row.Cells {
			if holdsOne(cell) {
				counts[column]++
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
	return columns
}

// headed returns the columns whose heading says "old" and not "new", and the other way round.
func (l layout) headed(columns []int) (olds, news []int) {
	for _, column := range columns {
		heading := l.headings.Cell(column)
		switch isOld, isNew := oldHeading.MatchString(heading), newHeading.MatchString(heading); {
		case isOld && !isNew:
			olds = append(olds, column)
		case isNew && !isOld:
			news = append(news, column)
		}
	}
	return olds, news
}
