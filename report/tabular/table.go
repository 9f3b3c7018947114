// Package tabular writes tables as CSV and xlsx, in which no text can become a formula.
package tabular

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"robotaudit/matcher/words"
)

// A Table is rows under a header.
type Table struct {
	Name    string
	Header  []string
	Numeric []string         // the columns that hold numbers
	Rows    func(add AddRow) // gives each row in turn, so that millions need no memory
}

// AddRow takes a row's cells, and does not keep them.
type AddRow func(cells ...string)

// WriteCSV writes the table as CSV.
func (t Table) WriteCSV(w io.Writer) (err error) {
	out := csv.NewWriter(bufio.NewWriterSize(w, 1<<16))
	above, escaped := make([]string, len(t.Header)), make([]string, len(t.Header))
	add := func(cells ...string) {
		for i, text := range cells {
			if text != above[i] { // most cells repeat the one above
				above[i], escaped[i] = text, escape(text)
			}
		}
		clear(above[len(cells):]) // a short row ends in empty cells
		clear(escaped[len(cells):])
		if err == nil {
			err = out.Write(escaped)
		}
	}
	add(t.Header...)
	t.Rows(add)
	out.Flush()
	return cmp.Or(err, out.Error())
}

// escape keeps a spreadsheet from running a cell as a formula.
func escape(text string) string {
	text = words.Plain(text)
	if text != "" && strings.IndexByte("=+-@", text[0]) >= 0 {
		return "'" + text
	}
	return text
}

// NumberIf returns a number's cell, which is empty if the number is not known.
func NumberIf[N int | int32 | int64](known bool, n N) string {
	if !known {
		return ""
	}
	return strconv.FormatInt(int64(n), 10)
}

// Positive returns the cell of a number for which 0 means none, such as a line's.
func Positive[N int | int64](n N) string { return NumberIf(n > 0, n) }
