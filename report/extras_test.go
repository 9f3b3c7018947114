package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"robotaudit/audit"
	"robotaudit/audit/browsertest"
	"robotaudit/audit/check"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/finding"
)

// faultyResult has a critical finding, a warning, an accepted one, and titles that a spreadsheet could misread.
func faultyResult(t *testing.T) *audit.Result {
	server := sitetest.Serve(t, sitetest.Pages{
		"/robots.txt":  "User-agent: *\nDisallow: /shop/\nDisallow: cart\n\nUser-agent: GPTBot\nDisallow: /\n\nSitemap: {origin}/sitemap.xml",
		"/sitemap.xml": sitetest.Sitemap("/", "/shop/a", "/shop/b", "/orphan"),
		"/":            "<title>=1+1</title>" + sitetest.Links("/shop/a", "/shop/b", "/007"),
		"/007":         "<title>007</title><img src=/logo.png>",
		"/orphan":      "<title>_x0041_ &lt;b&gt;\x02</title>",
	})
	return sitetest.Audit(t, server.URL, func(_ *audit.Request, options *audit.JudgeOptions) {
		options.Policy.Accept = []policy.Acceptance{{ID: "orphan-page", Note: "a campaign"}}
	})
}

// written writes the reports, and returns a function that reads one.
func written(t *testing.T, r *audit.Result, options Options) func(name string) *bytes.Buffer {
	dir := t.TempDir()
	succeeds(t, Write(t.Context(), dir, r, options))
	return func(name string) *bytes.Buffer {
		data, err := os.ReadFile(filepath.Join(dir, name))
		succeeds(t, err)
		return bytes.NewBuffer(data)
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rowsOf(t *testing.T, book *excelize.File, sheet string) [][]string {
	t.Helper()
	rows, err := book.GetRows(sheet)
	succeeds(t, err)
	return rows
}

func TestEveryFormatHasTheSameCounts(t *testing.T) {
	read := written(t, faultyResult(t), Options{XLSX: true})
	book, err := excelize.OpenReader(read(workbookFile))
	succeeds(t, err)
	tables := map[string][][]string{}
	for _, name := range book.GetSheetList()[1:] {
		tables[name], err = csv.NewReader(read(name + ".csv")).ReadAll()
		succeeds(t, err)
		asCSV := rowsOf(t, book, name)
		for i, row := range asCSV {
			asCSV[i] = make([]string, len(asCSV[0]))
			for j, text := range row {
				asCSV[i][j] = formulaStart.ReplaceAllString(text, "'$0")
			}
		}
		if diff := cmp.Diff(tables[name], asCSV); diff != "" {
			t.Errorf("the sheet %s differs from its CSV file:\n%s", name, diff)
		}
	}
	rowsWith := func(table, column, value string) (count int) {
		for _, row := range tables[table] {
			if row[slices.Index(tables[table][0], column)] == value {
				count++
			}
		}
		return count
	}
	inWorkbook := func(cells ...string) bool {
		return slices.ContainsFunc(rowsOf(t, book, "summary"), func(row []string) bool { return slices.Equal(row, cells) })
	}

	var summary audit.Summary
	succeeds(t, json.Unmarshal(read(SummaryFile).Bytes(), &summary))
	page, err := goquery.NewDocumentFromReader(read(HTMLFile))
	succeeds(t, err)
	if pages := summary.URLs.Pages; pages != 5 || rowsWith("urls", "type", "page") != pages || !inWorkbook("Pages", "5") ||
		page.Find(`dt:contains("pages found") + dd`).Text() != "5" {
		t.Errorf("the formats do not all count the %d pages", pages)
	}
	if len(tables) != 5 || len(summary.Findings) < 2 {
		t.Fatalf("%d tables, %d findings", len(tables), len(summary.Findings))
	}
	for _, f := range summary.Findings {
		count := strconv.Itoa(f.Count)
		if rowsWith("findings", "id", f.ID) != f.Count || !inWorkbook(f.Title, f.ID, f.Severity.String(), count) ||
			!strings.Contains(page.Find("#"+f.ID+" header").Text(), count+" ") {
			t.Errorf("the formats do not all count %d for %s", f.Count, f.ID)
		}
	}
	for _, agent := range summary.Agents {
		blocked := 0
		for _, row := range tables["urls"] {
			if row[1] == "page" && row[slices.Index(tables["urls"][0], agent.Token)] == "blocked" {
				blocked++
			}
		}
		same := func(row []string) bool {
			return len(row) == 5 && row[0] == agent.Token && row[3] == strconv.Itoa(blocked)
		}
		if blocked != agent.Blocked || !slices.ContainsFunc(rowsOf(t, book, "summary"), same) {
			t.Errorf("the formats do not all count %d pages blocked for %s", agent.Blocked, agent.Token)
		}
	}
}

func TestWorkbookCellsHaveTheirTypes(t *testing.T) {
	book, err := excelize.OpenReader(written(t, faultyResult(t), Options{XLSX: true})(workbookFile))
	succeeds(t, err)
	for address, want := range map[string]excelize.CellType{"D2": excelize.CellTypeUnset, "L2": excelize.CellTypeInlineString} { // 200 and "=1+1"
		kind, err := book.GetCellType("urls", address)
		succeeds(t, err)
		if formula, _ := book.GetCellFormula("urls", address); kind != want || formula != "" {
			t.Errorf("%s has type %d and formula %q", address, kind, formula)
		}
	}
	if panes, err := book.GetPanes("urls"); err != nil || !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("panes %+v, error %v", panes, err)
	}
	if sheet, _ := book.Pkg.Load("xl/worksheets/sheet2.xml"); !bytes.Contains(sheet.([]byte), []byte("<autoFilter ")) {
		t.Error("the findings have no filter")
	}
}

func TestRowsPastTheLimitGoOnToAnotherSheet(t *testing.T) {
	r := faultyResult(t)
	for limit, parts := range map[int][]string{7: {"urls"}, 6: {"urls", "urls (2)"}, 3: {"urls", "urls (2)", "urls (3)"}} {
		var data bytes.Buffer
		succeeds(t, writeWorkbook(&data, r, Brand{}, limit))
		book, err := excelize.OpenReader(&data)
		succeeds(t, err)
		urls := 0
		for _, part := range parts {
			rows := rowsOf(t, book, part)
			urls += len(rows) - 1
			if len(rows) > limit || rows[0][0] != "url" {
				t.Errorf("%s has %d rows under a limit of %d", part, len(rows), limit)
			}
		}
		noted := strings.Contains(strings.Join(slices.Concat(rowsOf(t, book, "summary")...), " "), `"urls" has more rows`)
		if urls != 6 || noted != (len(parts) > 1) {
			t.Errorf("limit %d: %d URLs; the summary notes a split: %t", limit, urls, noted)
		}
	}
}

func junitOf(t *testing.T, r *audit.Result, failOn finding.Severity) (suite junitSuite, outcomes map[string]string) {
	var file struct {
		Suite junitSuite `xml:"testsuite"`
	}
	succeeds(t, xml.Unmarshal(written(t, r, Options{JUnit: true, FailOn: failOn})(junitFile).Bytes(), &file))
	outcomes = map[string]string{}
	for _, c := range file.Suite.Cases {
		outcomes[c.Name] = "passed"
		if c.Failure != nil {
			outcomes[c.Name] = "failed"
		} else if c.Skipped != nil {
			outcomes[c.Name] = c.Skipped.Text
		}
	}
	return file.Suite, outcomes
}

func TestJUnitHasACaseForEveryCheck(t *testing.T) {
	r := faultyResult(t)
	for failOn, onWarning := range map[finding.Severity]string{0: "failed", finding.Critical: "passed"} {
		suite, outcomes := junitOf(t, r, failOn)
		if checks := len(check.Checks()); len(outcomes) != checks || suite.Tests != checks || suite.Skipped != len(r.NotChecked)+1 {
			t.Errorf("%d cases for %d checks, %d skipped", len(outcomes), checks, suite.Skipped)
		}
		for id, want := range map[string]string{
			"sitemap-url-blocked": "failed", "path-not-absolute": onWarning, "blocks-everything": "passed",
			"orphan-page": "Accepted: a campaign", "policy-violated": "Not checked: no policy was stated.",
		} {
			if outcomes[id] != want {
				t.Errorf("failing on %q, %s is %q, want %q", failOn, id, outcomes[id], want)
			}
		}
	}
}

func TestJUnitIsNeverGreenForASiteThatWasNotSeen(t *testing.T) {
	server := sitetest.Serve(t, sitetest.Pages{"/": "HTTP 401\n\n"})
	r := sitetest.Audit(t, server.URL, func(_ *audit.Request, options *audit.JudgeOptions) {
		options.Policy.Accept = []policy.Acceptance{{ID: "crawl-limited"}}
	})
	if suite, _ := junitOf(t, r, 0); suite.Errors != 1 {
		t.Errorf("%d errors", suite.Errors)
	}
}

func TestPDFIsPrinted(t *testing.T) {
	browsertest.Require(t)
	pdf := written(t, faultyResult(t), Options{PDF: true})(pdfFile).String()
	if !strings.HasPrefix(pdf, "%PDF-") || !strings.Contains(pdf, "/Title (Crawler access audit") || !strings.Contains(pdf, "(AI exposure)") {
		t.Errorf("not the report: %.200q", pdf)
	}
}

// formulaStart finds what a CSV file puts an apostrophe before.
var formulaStart = regexp.MustCompile(`^[-=+@]`)
