package settings

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"robotaudit/matcher/agents"
)

func TestACatalogueInAWorkbook(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "crawlers.xlsx")
	_, err := book.NewSheet("Crawlers")
	if err := errors.Join(err,
		book.SetCellStr("Sheet1", "A1", "Read me"),
		book.SetSheetRow("Crawlers", "B2", &[]string{"Token", "Core", "Robots delay days"}),
		book.SetCellStr("Crawlers", "B3", "NewBot"), book.SetCellBool("Crawlers", "C3", true), book.SetCellInt("Crawlers", "D3", 7),
		book.SaveAs(path), book.Close(),
	); err != nil {
		t.Fatal(err)
	}
	known, err := ReadCatalog(agents.Builtin(), path)
	if agent, _ := known.Lookup("NewBot"); err != nil || !agent.Core || agent.GraceDays() != 7 {
		t.Errorf("got %+v, %v", agent, err)
	}
}
