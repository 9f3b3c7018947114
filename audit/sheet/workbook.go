package sheet

import (
	"archive/zip"
	"bytes"
	"iter"
	"sync"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit/weburl"
)

func readWorkbook(data []byte, archive *zip.Reader) ([]Sheet, error) {
	// With these limits equal, excelize makes no temporary files to close.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return nil, damaged(err)
	}
	parts, err := sheetParts(archive)
	if err != nil {
		return nil, damaged(err)
	}
	var sheets []Sheet
	for _, name := range book.GetSheetList() {
		links := sync.OnceValues(func() (hyperlinks, error) { return readHyperlinks(archive, parts[name]) })
		sheets = append(sheets, Sheet{Name: name, raw: workbookRows(book, name, links)})
	}
	return sheets, nil
}

// workbookRows yields cells as the spreadsheet shows them, so that a date does
// not pass for a number.
func workbookRows(book *excelize.File, name string, readLinks func() (hyperlinks, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		links, err := readLinks()
		if err != nil {
			yield(Row{}, damaged(err))
			return
		}
		rows, err := book.Rows(name)
		for number := 1; err == nil && rows.Next(); number++ {
			var cells []string
			cells, err = rows.Columns()
			if err == nil && !yield(links.follow(Row{Number: number, Cells: cells}), nil) {
				return
			}
		}
		if err == nil {
			err = rows.Close()
		}
		if err != nil {
			yield(Row{}, damaged(err))
		}
	}
}

// follow replaces each linked label in a row by its target. A full address is
// left as shown: after an edit, the link behind it is often the old one.
func (h hyperlinks) follow(row Row) Row {
	for i, cell := range row.Cells {
		if target := h[position{row: row.Number, column: i + 1}]; weburl.HasScheme(target) && !weburl.HasScheme(cell) && !IsNumber(cell) {
			row.Cells[i] = target
		}
	}
	return row
}
