package urllist

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/sheet"
)

// Headings that say what a column of numbers is. They only settle a choice: a
// heading in a language that is not here is judged by its place and content.
var (
	clicksHeading = regexp.MustCompile(`(?i)\b(clicks?|klicks?|clics?|cliques?|klikken|weight)\b`)
	visitsHeading = regexp.MustCompile(`(?i)\b((page ?)?views|(seiten)?aufrufe|vues|vistas|sessions|sitzungen|visits|hits|traffic)\b`)
	rateHeading   = regexp.MustCompile(`(?i)%|\b(per|pro|par|por|rate|depth|difference|change)\b`)
	statusHeading = regexp.MustCompile(`(?i)status|statut|\b(code|http)\b`)
	otherHeading  = regexp.MustCompile(`(?i)\b(id|no|year|date|lastmod|position|rank|priority|depth|level|length|size|words?|time|price)\b`)
)

// weightColumn returns the column that the user named, or else clicks, or else
// views, or else the first number after the URL unless the table is a crawler's.
func (l *layout) weightColumn(name string) (int, error) {
	width := len(l.headings.Cells)
	for _, row := range l.sample {
		width = max(width, len(row.Cells))
	}
	if strings.EqualFold(name, NoWeights) {
		return noColumn, nil
	}
	if name != "" {
		if column := namedColumn([]sheet.Row{l.headings}, name); column != noColumn && column < width {
			return column, nil
		}
		return noColumn, fmt.Errorf("%w: %q; the headings are %.40q", ErrColumn, name, l.headings.Cells)
	}
	for _, known := range []*regexp.Regexp{clicksHeading, visitsHeading} {
		for column, heading := range l.headings.Cells {
			heading = strings.ReplaceAll(heading, "_", " ")
			if column != l.url && known.MatchString(heading) && !rateHeading.MatchString(heading) && l.some(column, startsWithDigit) {
				return column, nil
			}
		}
	}
	for column := l.url + 1; column < width; column++ {
		if l.some(column, sheet.IsNumber) {
			if l.isWeight(column) {
				return column, nil
			}
			break
		}
	}
	return noColumn, nil
}

func (l *layout) isWeight(column int) bool {
	heading := strings.ReplaceAll(l.headings.Cell(column), "_", " ")
	if statusHeading.MatchString(heading) || otherHeading.MatchString(heading) {
		return false
	}
	var weights weightReader
	unreadable := func(cell string) bool {
		_, _, err := weights.read(cell)
		return err != nil
	}
	notStatus := func(cell string) bool {
		code, _ := strconv.Atoi(cell) // crawlers write 0 or nothing for no answer
		return code != 0 && (code < http.StatusOK || http.StatusText(code) == "") || len(cell) > 3
	}
	return !l.some(column, unreadable) && l.some(column, notStatus)
}

// some reports whether a cell of the column's sample passes a test.
func (l *layout) some(column int, test func(string) bool) bool {
	return slices.ContainsFunc(l.sample, func(row sheet.Row) bool { return test(row.Cell(column)) })
}

func startsWithDigit(cell string) bool { return cell != "" && cell[0] >= '0' && cell[0] <= '9' }

// weightBits keeps the sum of the longest list within an int64.
const weightBits = 40

var (
	// 1,520 and 1.520, or the Indian 1,52,000; then, as for any number, perhaps ".00".
	groupedNumber = regexp.MustCompile(`^([1-9]\d{0,2}([.,'’ \x{A0}\x{2009}\x{202F}])(?:\d{2,3}\D)*\d{3})(?:([.,])0{1,2})?$`)
	plainNumber   = regexp.MustCompile(`^(\d+)()(?:([.,])0+)?$`)
)

// A weightReader reads the counts in one column. As counts are whole, "1.520"
// and "1,520" are both 1520, unless the column also uses that mark otherwise.
type weightReader struct {
	thousands, decimal string // the marks met so far
}

func (w *weightReader) read(cell string) (weight int64, given bool, err error) {
	if cell == "" {
		return 0, false, nil
	}
	if n, err := strconv.ParseUint(cell, 10, weightBits); err == nil {
		return int64(n), true, nil
	}
	switch strings.ToLower(cell) {
	case "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none":
		return 0, false, nil
	}
	n, err := strconv.ParseUint(w.digitsOf(cell), 10, weightBits)
	if err != nil {
		return 0, false, fmt.Errorf("%.40q is %w: write the column in plain digits, such as 1520", cell, ErrWeight)
	}
	return int64(n), true, nil
}

// digitsOf returns a whole number without its marks, or "" if it is in doubt.
func (w *weightReader) digitsOf(cell string) string {
	match := groupedNumber.FindStringSubmatch(cell)
	if match == nil {
		match = plainNumber.FindStringSubmatch(cell)
		if match == nil {
			return ""
		}
	}
	whole, thousands, decimal := match[1], match[2], match[3]
	if !agrees(&w.thousands, thousands) || !agrees(&w.decimal, decimal) || w.decimal != "" && w.decimal == w.thousands {
		return ""
	}
	return strings.ReplaceAll(whole, thousands, "")
}

// agrees notes a mark, and reports false if the column has used another for it.
func agrees(known *string, mark string) bool {
	if *known == "" {
		*known = mark
	}
	return mark == "" || mark == *known
}
