package report

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit"
)

// A workbook is report.xlsx as it is being written. Text goes into cells of
// the text type, which no spreadsheet runs as a formula.
type workbook struct {
	*excelize.File
	maxRows                int // of one sheet, with its header
	title, heading, number int // styles
}

func writeWorkbook(w io.Writer, r *audit.Result, brand Brand, maxRows int) (err error) {
	book := &workbook{File: excelize.NewFile(), maxRows: maxRows}
	defer func() { err = errors.Join(err, book.Close()) }()
	if err := book.addStyles(); err != nil {
		return err
	}
	var notes []string
	for _, s := range sheets(r) {
		parts, err := book.addSheet(s)
		if err != nil {
			return err
		}
		if parts > 1 {
			notes = append(notes, fmt.Sprintf("%q has more rows than a sheet can hold, so it is split over %d sheets. A filter covers one of them.", s.name, parts))
		}
	}
	if err := book.addSummary(r, brand, notes); err != nil {
		return err
	}
	return book.Write(w)
}

func (b *workbook) addStyles() error {
	const withThousands = 3 // Excel's built-in format #,##0
	var errs [3]error
	b.title, errs[0] = b.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true, Size: 14}})
	b.heading, errs[1] = b.NewStyle(&excelize.Style{
		Font: &excelize.Font{Bold: true}, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E8ECF2"}},
	})
	b.number, errs[2] = b.NewStyle(&excelize.Style{NumFmt: withThousands})
	return errors.Join(errs[:]...)
}

// addSheet writes a table over as many sheets as its rows need, and says how many.
func (b *workbook) addSheet(s sheet) (parts int, err error) {
	part, err := b.startPart(s.name, s.header)
	if err != nil {
		return 0, err
	}
	parts = 1
	cells := make([]any, len(s.header))
	for row := range s.rows {
		if part.rows == b.maxRows {
			if err := b.endPart(part, len(s.header)); err != nil {
				return 0, err
			}
			parts++
			if part, err = b.startPart(fmt.Sprintf("%s (%d)", s.name, parts), s.header); err != nil {
				return 0, err
			}
		}
		for i, text := range row {
			cells[i] = typedCell(text, slices.Contains(s.numeric, s.header[i]))
		}
		part.add(0, cells...)
	}
	return parts, b.endPart(part, len(s.header))
}

func typedCell(text string, numeric bool) any {
	if text == "" {
		return nil
	}
	if numeric {
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	}
	return Plain(text)
}

// A stream adds rows to one sheet, and keeps the first error until flush.
type stream struct {
	*excelize.StreamWriter
	rows int
	err  error
}

func (b *workbook) newStream(name string, widths ...float64) (*stream, error) {
	writer, err := b.NewStreamWriter(name)
	for i := 0; i < len(widths) && err == nil; i++ {
		err = writer.SetColWidth(i+1, i+1, widths[i])
	}
	return &stream{StreamWriter: writer}, err
}

// add writes the next row, in a style if that is not 0.
func (s *stream) add(style int, cells ...any) {
	if style != 0 {
		for i, value := range cells {
			cells[i] = excelize.Cell{StyleID: style, Value: value}
		}
	}
	if s.rows++; s.err == nil {
		s.err = s.SetRow("A"+strconv.Itoa(s.rows), cells)
	}
}

func (s *stream) flush() error { return errors.Join(s.err, s.Flush()) }

func (b *workbook) startPart(name string, header []string) (*stream, error) {
	if _, err := b.NewSheet(name); err != nil {
		return nil, err
	}
	widths, cells := make([]float64, len(header)), make([]any, len(header))
	for i, column := range header {
		widths[i], cells[i] = columnWidth(column), Plain(column)
	}
	part, err := b.newStream(name, widths...)
	if err != nil {
		return nil, err
	}
	part.err = part.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	part.add(b.heading, cells...)
	return part, nil
}

func (b *workbook) endPart(part *stream, columns int) error {
	corner, err := excelize.CoordinatesToCellName(columns, part.rows)
	if err != nil {
		return err
	}
	return errors.Join(b.AutoFilter(part.Sheet, "A1:"+corner, nil), part.flush())
}

// columnWidth goes by the heading, since a stream needs its widths before its rows.
func columnWidth(column string) float64 {
	switch column {
	case "url", "message":
		return 64
	case "robots_url", "found_on", "redirects_to", "canonical", "title", "rule", "agents", "group":
		return 40
	case "id", "agent", "operator", "section", "found_in", "directives", "problem":
		return 24
	}
	return float64(min(max(len(column)+4, 12), 40)) // with room for the filter's button
}
