package redirects

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/words"
)

var (
	// A wildcard, a regular expression, or a host's placeholder such as ":splat".
	pattern = regexp.MustCompile(`\*|^\^|\$$|\$\d|\(\.\+\)|/:[a-z]`)

	temporary = regexp.MustCompile(`(?i)^30[237]\b|^temp`)

	// What people write for a page that is to have no successor.
	noTarget = regexp.MustCompile(`(?i)^(#?n/a|[^/.]*\.?|.*\s.*)$`)
)

// Read reads every sheet that has two columns of addresses.
func Read(data []byte) ([]Row, error) {
	sheets, err := sheet.Read(data)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, tab := range sheets {
		where := ""
		if len(sheets) > 1 {
			where = fmt.Sprintf(" of %.60q", tab.Name)
		}
		more, err := readSheet(tab, where)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	if rows == nil {
		return nil, errors.New("no redirects found: give one column of old addresses and one of new ones, as full URLs or as paths that start with /")
	}
	return rows, nil
}

// Account says how the rows were understood, so that columns read the wrong way round are noticed.
func Account(rows []Row) string {
	first := rows[0]
	return fmt.Sprintf("Read %s. The first sends %.100s to %.100s.", words.Count(len(rows), "row"), first.From.Shown(), cmp.Or(first.To.Shown(), "no page"))
}

func readSheet(tab sheet.Sheet, where string) ([]Row, error) {
	head, err := tab.Head()
	if err != nil {
		return nil, err
	}
	layout, found, err := findLayout(head)
	if err != nil || !found {
		return nil, err
	}
	var rows []Row
	for cells, err := range tab.Rows() {
		if err != nil {
			return nil, err
		}
		if cells.Number <= layout.headings.Number || strings.HasPrefix(cells.Cells[0], "#") {
			continue
		}
		place := fmt.Sprintf("row %d%s", cells.Number, where)
		row, err := layout.read(cells, tab.Separator)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		row.Place = place
		if !row.From.IsZero() {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// read returns the zero Row for one with no address, such as a subheading or a total.
func (l layout) read(cells sheet.Row, separator rune) (Row, error) {
	from, to := cells.Cell(l.from), cells.Cell(l.to)
	row := Row{From: address(from), To: address(to), Temporary: temporary.MatchString(cells.Cell(l.status))}
	switch {
	case isPattern(from), isPattern(to) && !row.From.IsZero():
		return row, errors.New("a pattern cannot be checked against pages: list each address, or put the rule on staging and leave it out of the map")
	case row.From.IsZero() && (!row.To.IsZero() || looksLikeAddress(from)):
		return row, unusable("old", from)
	case row.From.IsZero():
		return Row{}, nil
	case separator != 0 && separator != '\t' && len(cells.Cells) > l.width && sheet.Row{Cells: cells.Cells[l.width:]}.Filled() > 0:
		return row, fmt.Errorf("it has more cells than the other rows: put quotation marks round any address that holds a %q", string(separator))
	case row.To.IsZero() && looksLikeAddress(to):
		return row, unusable("new", to)
	}
	return row, nil
}

func unusable(which, cell string) error {
	return fmt.Errorf("the %s address %.100q is not usable: write one full URL, or one path that starts with /", which, cell)
}

// looksLikeAddress tells a mistyped address from a remark such as "delete" or "410".
func looksLikeAddress(cell string) bool {
	return strings.Contains(cell, "://") || strings.HasPrefix(cell, "/") || !noTarget.MatchString(cell)
}

func isPattern(cell string) bool {
	return strings.Contains(cell, "/") && pattern.MatchString(strings.TrimPrefix(cell, "* "))
}

// address returns the zero URL for a cell that holds none.
func address(cell string) weburl.URL {
	u, _ := urllist.ParseAddress(cell, weburl.NoOrigin.Root())
	return u
}
