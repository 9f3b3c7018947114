package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"robotaudit/matcher/words"
)

// A Workbook is an xlsx file as it is being written. Text goes into cells of
// the text type, which no spreadsheet runs as a formula.
type Workbook struct {
	*excelize.File
	Title, Heading, Number int // styles
	maxRows                int // of one sheet, with its header
}

// NewWorkbook starts a workbook whose sheets hold at most maxRows each. The caller closes it.
func NewWorkbook(maxRows int) (*Workbook, error) {
	b := &Workbook{File: excelize.NewFile(), maxRows: maxRows}
	const withThousands = 3 // Excel's built-in format #,##0
	var errs [3]error
	b.Title, errs[0] = b.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true, Size: 14}})
	b.Heading, errs[1] = b.NewStyle(&excelize.Style{
		Font: &excelize.Font{Bold: true}, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E8ECF2"}},
	})
	b.Number, errs[2] = b.NewStyle(&excelize.Style{NumFmt: withThousands})
	return b, errors.Join(errs[:]...)
}

// AddTable writes a table over as many sheets as its rows need, and says how many.
func (b *Workbook) AddTable(t Table) (parts int, err error) {
	part, err := b.startPart(t.Name, t.Header)
	parts = 1
	cells := make([]any, len(t.Header))
	t.Rows(func(row ...string) {
		if err == nil && part.rows == b.maxRows {
			parts++
			ended := b.endPart(part, len(t.Header))
			part, err = b.startPart(fmt.Sprintf("%s (%d)", t.Name, parts), t.Header)
			err = errors.Join(ended, err)
		}
		if err != nil {
			return
		}
		for i, text := range row {
			cells[i] = Cell(text, slices.Contains(t.Numeric, t.Header[i]))
		}
		part.Add(0, cells[:len(row)]...)
	})
	if err != nil {
		return parts, err
	}
	return parts, b.endPart(part, len(t.Header))
}

// Cell returns text as a number, if it is one that should be, and nothing for no text.
func Cell(text string, numeric bool) any {
	if text == "" {
		return nil
	}
	if numeric {
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	}
	return words.Plain(text)
}

// A Sheet adds rows to one sheet, and keeps the first error until End.
type Sheet struct {
	*excelize.StreamWriter
	rows int
	err  error
}

// Fill starts on the rows of a sheet that exists.
func (b *Workbook) Fill(name string, widths ...float64) (*Sheet, error) {
	writer, err := b.NewStreamWriter(name)
	for i := 0; i < len(widths) && err == nil; i++ {
		err = writer.SetColWidth(i+1, i+1, widths[i])
	}
	return &Sheet{StreamWriter: writer}, err
}

// Add writes the next row, in a style if that is not 0.
func (s *Sheet) Add(style int, cells ...any) {
	if style != 0 {
		for i, value := range cells {
			cells[i] = excelize.Cell{StyleID: style, Value: value}
		}
	}
	s.rows++
	if s.err == nil {
		s.err = s.SetRow("A"+strconv.Itoa(s.rows), cells)
	}
}

// End completes the sheet.
func (s *Sheet) End() error { return errors.Join(s.err, s.Flush()) }

func (b *Workbook) startPart(name string, header []string) (*Sheet, error) {
	if _, err := b.NewSheet(name); err != nil {
		return nil, err
	}
	widths, cells := make([]float64, len(header)), make([]any, len(header))
	for i, column := range header {
		widths[i], cells[i] = columnWidth(column), words.Plain(column)
	}
	part, err := b.Fill(name, widths...)
	if err != nil {
		return nil, err
	}
	part.err = part.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	part.Add(b.Heading, cells...)
	return part, nil
}

func (b *Workbook) endPart(part *Sheet, columns int) error {
	corner, err := excelize.CoordinatesToCellName(columns, part.rows)
	if err != nil {
		return err
	}
	return errors.Join(b.AutoFilter(part.Sheet, "A1:"+corner, nil), part.End())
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
