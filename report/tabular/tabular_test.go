package tabular_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit/sitetest"
	"robotaudit/report/tabular"
)

func tableOf(rows ...[]string) tabular.Table {
	return tabular.Table{Name: "t", Header: []string{"a", "b"}, Rows: func(add tabular.AddRow) {
		for _, row := range rows {
			add(row...)
		}
	}}
}

func TestCSV(t *testing.T) {
	for want, rows := range map[string][][]string{
		"'=1+1,'+1\n'-1,'@a\n": {{"=1+1", "+1"}, {"-1", "@a"}},
		"a=b,\"c,d\"\n":        {{"a=b", "c,d"}},
		"1,2\n3,\n":            {{"1", "2"}, {"3"}}, // a short row keeps nothing of the one before
	} {
		var out bytes.Buffer
		sitetest.Equal(t, tableOf(rows...).WriteCSV(&out), nil)
		sitetest.Equal(t, out.String(), "a,b\n"+want)
	}
}

func TestCSVReturnsTheWritersError(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := tableOf().WriteCSV(writer); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestALongTableIsSplitOverSheets(t *testing.T) {
	book, err := tabular.NewWorkbook(3)
	sitetest.Equal(t, err, nil)
	defer book.Close()
	parts, err := book.AddTable(tableOf([]string{"=1+1", "007"}, []string{"short"}, []string{"last", "row"}))
	sitetest.Equal(t, err, nil)
	sitetest.Equal(t, parts, 2)

	var data bytes.Buffer
	sitetest.Equal(t, book.Write(&data), nil)
	saved, err := excelize.OpenReader(&data)
	if err != nil {
		t.Fatal(err)
	}
	for sheet, want := range map[string][][]string{"t": {{"a", "b"}, {"=1+1", "007"}, {"short"}}, "t (2)": {{"a", "b"}, {"last", "row"}}} {
		rows, err := saved.GetRows(sheet)
		sitetest.Equal(t, err, nil)
		sitetest.Equal(t, rows, want)
	}
}
