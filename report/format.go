package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
)

// A Format is a shape for standard output. It is a flag value.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
)

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help text.
func (f *Format) Type() string { return "FORMAT" }

// Set reads a format's name.
func (f *Format) Set(name string) error {
	switch format := Format(strings.ToLower(name)); format {
	case Table, JSON, CSV:
		*f = format
		return nil
	}
	return errors.New("use table, json or csv")
}

// A sheet is rows under a header, for CSV and for a workbook.
type sheet struct {
	name    string
	header  []string
	numeric []string           // the columns that hold numbers
	rows    iter.Seq[[]string] // may reuse its slice
}

func (s sheet) writeCSV(w io.Writer) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, 1<<16))
	cells := make([]string, len(s.header))
	write := func(row []string) error {
		for i, text := range row {
			cells[i] = cell(text)
		}
		return out.Write(cells)
	}
	if err := write(s.header); err != nil {
		return err
	}
	for row := range s.rows {
		if err := write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func writeJSON[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(value)
}
