// Package sheet turns a file of addresses, as a person or a program saved it,
// into rows of cells. It reads plain lines, CSV with any usual separator, xlsx,
// and text files inside a zip or gzip, going by the bytes and not by a name.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"robotaudit/matcher/words"
)

// Input past these limits is refused with [ErrTooLarge].
const (
	MaxBytes = 256 << 20 // of the file, and again of what it unpacks to
	MaxRows  = 2_000_000 // of one sheet, not counting empty rows
)

// HeadRows is how many rows of a sheet are enough to tell its layout.
const HeadRows = 500

// ErrTooLarge is wrapped by the error for input past a limit.
var ErrTooLarge = errors.New("too large")

var errRows = fmt.Errorf("%w: it has more than %s rows; split it", ErrTooLarge, words.Number(MaxRows))

func errOver(limit int64) error {
	return fmt.Errorf("%w: it holds more than %d MB; delete the columns that are not needed, or split it", ErrTooLarge, limit>>20)
}

// A Sheet is one table: a text file, or one sheet of a workbook.
type Sheet struct {
	Name      string // of the sheet or of the file in a zip; empty for a lone text file
	Separator rune   // between the cells of a text file; 0 for plain lines and workbooks
	raw       iter.Seq2[Row, error]
}

// A Row is a line of a sheet.
type Row struct {
	Number int      // from 1, as an editor or spreadsheet shows it
	Cells  []string // without outer white space
}

// Cell returns the text in a column, counted from 0, or "" if the row has none.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Filled returns how many cells are not empty.
func (r Row) Filled() int {
	n := 0
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// Read finds the sheets in a file, whose own size [Load] has checked.
func Read(data []byte) ([]Sheet, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readZip(data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("it is an old .xls workbook, or has a password: save it as xlsx or CSV, with no password")
	case bytes.HasPrefix(data, []byte("\x1F\x8B")):
		var err error
		data, err = gunzip(data)
		if err != nil {
			return nil, err
		}
	}
	sheet, err := readText("", data)
	if err != nil {
		return nil, err
	}
	return []Sheet{sheet}, nil
}

// Rows yields the rows that are not empty, from the top on each call. An error
// ends them.
func (s Sheet) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		count := 0
		for row, err := range s.raw {
			for i, cell := range row.Cells {
				row.Cells[i] = strings.TrimFunc(cell, isBlank)
			}
			if err == nil && row.Filled() == 0 {
				continue
			}
			count++
			if count > MaxRows {
				err = errRows
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// isBlank also knows the invisible marks that come with pasted text.
func isBlank(r rune) bool {
	return r <= ' ' || r >= 0x80 && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

// Head returns the first [HeadRows] rows.
func (s Sheet) Head() ([]Row, error) {
	var head []Row
	for row, err := range s.Rows() {
		if err != nil {
			return nil, err
		}
		head = append(head, row)
		if len(head) == HeadRows {
			break
		}
	}
	return head, nil
}

// Overflows reports whether a row has more than some number of cells, so that a separator inside one may have shifted them.
func (s Sheet) Overflows(row Row, width int) bool {
	return s.Separator != 0 && s.Separator != '\t' && len(row.Cells) > width && Row{Cells: row.Cells[width:]}.Filled() > 0
}

// Width returns how many cells the longest of some rows has.
func Width(rows []Row) (width int) {
	for _, row := range rows {
		width = max(width, len(row.Cells))
	}
	return width
}

// Headings picks the row that names the columns from the rows above the first
// address in a column, which may also hold titles, notes and totals. It is the
// fullest row of words, and the zero Row if there is none.
func Headings(above []Row, column int) Row {
	var best Row
	for _, row := range above {
		name := row.Cell(column)
		isNote := strings.HasPrefix(name, "#") && row.Filled() == 1 || strings.HasPrefix(name, "(") || strings.Contains(name, ":/")
		if !isNote && !slices.ContainsFunc(row.Cells, IsNumber) && row.Filled() >= best.Filled() {
			best = row
		}
	}
	return best
}

// IsNumber reports whether a cell is digits and the marks that any country
// writes between them.
func IsNumber(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789.,'’ \u00A0\u2009\u202F") == ""
}
