package redirects

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/sheet"
)

// A sheetReader gathers the rows of a file's sheets.
type sheetReader struct {
	rows  []Row
	late  []Row // the patterns that give way to every literal row
	added int   // how many lines were put above the file's own
}

// readSheets reads every sheet that has a column of old addresses and one of targets.
func readSheets(data []byte, isText bool) ([]Row, error) {
	var r sheetReader
	sheets, err := sheet.Read(data)
	if isText && (err != nil || sheets[0].Separator == 0) {
		// "/a,gone" could be one address, but a map has columns: a line of separators says so.
		var text string
		if text, err = sheet.Decode(data); err == nil {
			sheets, err = sheet.Read([]byte(",;\n" + text))
		}
		r.added = 1
	}
	if err != nil {
		return nil, err
	}
	for _, tab := range sheets {
		place := &placing{before: "row"}
		if len(sheets) > 1 {
			place.after = fmt.Sprintf(" of %.60q", tab.Name)
		}
		if err := r.read(tab, place); err != nil {
			return nil, err
		}
	}
	return append(r.rows, r.late...), nil
}

func (r *sheetReader) read(tab sheet.Sheet, place *placing) error {
	head, err := tab.Head()
	if err != nil {
		return err
	}
	l, found, err := findLayout(head[min(r.added, len(head)):])
	if err != nil || !found {
		return err
	}
	for cells, err := range tab.Rows() {
		if err != nil {
			return err
		}
		if cells.Number <= max(l.headings.Number, r.added) || isComment(cells) || l.isAside(cells) {
			continue
		}
		row, err := l.read(cells, tab)
		if err := place.put(&row, cells.Number-r.added, err); err != nil {
			return err
		}
		if row.pattern != nil && !l.inOrder {
			r.late = append(r.late, row)
		} else {
			r.rows = append(r.rows, row)
		}
	}
	return nil
}

func isComment(row sheet.Row) bool { return strings.HasPrefix(row.Cells[0], "#") }

// isTotal reports whether a row holds only the word and numbers.
func isTotal(row sheet.Row) bool {
	return strings.EqualFold(strings.TrimSuffix(row.Cells[0], ":"), "total") &&
		!slices.ContainsFunc(row.Cells[1:], func(cell string) bool { return cell != "" && !sheet.IsNumber(cell) })
}

// isAside reports whether a row is a subheading, a total or the headings again.
func (l layout) isAside(cells sheet.Row) bool {
	from, to := cells.Cell(l.from), cells.Cell(l.to)
	switch {
	case isRooted(from), isRooted(to):
		return false
	case isTotal(cells), slices.Equal(cells.Cells, l.headings.Cells):
		return true
	case l.flagged || l.bare: // a plugin's row says what it does
		return cells.Filled() == 1
	}
	return !looksLikeAddress(from) && !isAddress(from) && !isAddress(to)
}

func (l layout) read(cells sheet.Row, tab sheet.Sheet) (Row, error) {
	if tab.Overflows(cells, len(l.roles)) {
		return Row{}, fmt.Errorf("it has more cells than the other rows: put quotation marks round any address that holds a %q", string(tab.Separator))
	}
	d := draft{Row: Row{anySlash: l.anySlash}, from: cells.Cell(l.from), to: cells.Cell(l.to), bare: l.bare}
	l.describe(&d, cells)
	d.off = d.off || l.nowhere != "" && d.to == l.nowhere && !d.Removes
	d.Removes = d.Removes || !d.hasTarget() && removal.MatchString(d.to)
	if d.compile != nil || d.off {
		return d.finish()
	}
	switch guess := guessSyntax(d.from); {
	case !l.flagged && guess == nil && usesCapture(d.to):
		return Row{}, errNoCapture
	case !l.flagged:
		d.compile = guess
	case guess != nil && (d.from[0] == '^' || usesCapture(d.to)):
		return Row{}, errors.New("it is written as a pattern, but its server will take it as one address: mark it as a regular expression, or list each address")
	}
	return d.finish()
}
