package main

import (
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/browser"
	"robotaudit/audit/browsertest"
	"robotaudit/audit/sitetest"
)

// TestTheDemosReportsInABrowser opens each kind of report that is sent on.
func TestTheDemosReportsInABrowser(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	dir := demoFolder(t)
	for _, step := range []struct{ command, report, legend string }{
		{"audit site --urls search-console.csv --out shop --base-url oakandlinen.example", "shop/report.html", "can be indexed 7,215 blocked 1,105"},
		{"migrate --from shop --to launch --robots draft.txt --out move", "move/migration.html",
			"indexable 7,215 kept out or broken 1,105 kept 5,835 lost 1,380 newly exposed 1,105"},
		{"logs access.log.gz --site shop --ranges ranges", "shop/report.html", "can be indexed 7,215 blocked 1,105"},
		{"audit --config sites.yaml", "audits/index.html", ""},
	} {
		transcript(t, dir, step.command)
		address, err := browser.FileURL(filepath.Join(dir, step.report))
		if err != nil {
			t.Fatal(err)
		}
		tab := browsertest.Open(t, address)
		legends := tab.Texts(".glance div:not([hidden]) > .legend:not([hidden])")
		sitetest.Equal(t, strings.ToLower(strings.Join(strings.Fields(strings.Join(legends, " ")), " ")), step.legend)
		sitetest.NamesNoFlag(t, nil, tab.Texts("body")...)
		tab.IsAccessible()
		tab.FitsPhone()
		tab.ShowsEveryCell("table:not(.map, .sides)")
		tab.IsAccessible()
	}
}
