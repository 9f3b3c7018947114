package main

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
)

// reportsOn audits a site for examplebot. It returns the site's address, what was printed, and a reader of its reports.
func reportsOn(t *testing.T, site sitetest.Pages) (origin, printed string, read func(name string) string) {
	server, out := sitetest.Serve(t, site), t.TempDir()
	output, err := exec.Command("robotaudit", "audit", server.URL, "--out", out, "--agents", "examplebot").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return server.URL, string(output), func(name string) string {
		content, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
}

// csvColumns reads CSV strictly, and returns the named columns of each row, with "|" between.
func csvColumns(t *testing.T, text string, names ...string) (picked []string) {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		cells := map[string]string{}
		for i, name := range rows[0] {
			cells[name] = row[i]
		}
		picked = append(picked, os.Expand("$"+strings.Join(names, "|$"), func(name string) string { return cells[name] }))
	}
	return picked
}

func TestReportsAgreeWithTheCrawler(t *testing.T) {
	origin, _, read := reportsOn(t, sitetest.Pages{
		"/robots.txt": "User-agent: otherbot\nDisallow: /\n\nUser-agent: *\nDisallow: /cart\n", "/": sitetest.Links("/about", "/cart"), "/about": "", "/cart": "",
	})
	sitetest.Equal(t, csvColumns(t, read("urls.csv"), "url", "status", "examplebot"),
		[]string{origin + "/|200|allowed", origin + "/about|200|allowed", origin + "/cart||blocked"})
	sitetest.Equal(t, csvColumns(t, read("blocked.csv"), "url", "agents", "line", "rule"), []string{origin + "/cart|examplebot|5|Disallow: /cart"})
	if html := read("report.html"); !strings.Contains(html, origin+"/cart") || !strings.Contains(html, "Disallow: /cart") {
		t.Error("report.html does not show the blocked page and its rule")
	}
}

func TestNoindexInReports(t *testing.T) {
	_, _, read := reportsOn(t, sitetest.Pages{
		"/robots.txt": "User-agent: *\nDisallow: /closed\n", "/": sitetest.Links("/a", "/b", "/c", "/closed"),
		"/a": "HTTP 200\nX-Robots-Tag: nofollow\nX-Robots-Tag: examplebot: noindex", "/b": `<META NAME="ROBOTS" CONTENT="NONE">`,
		"/c": `<!-- <meta name="robots" content="noindex"> -->`, "/closed": `<meta name="robots" content="noindex">`,
	})
	sitetest.Equal(t, csvColumns(t, read("urls.csv"), "noindex", "directives"),
		[]string{"false|", "true|nofollow, examplebot: noindex", "true|none", "false|", "|"})
}

func TestSiteTextStaysText(t *testing.T) {
	const text = "The \"new\"\n&lt;table&gt; guide"
	origin, printed, read := reportsOn(t, sitetest.Pages{
		"/robots.txt": "User-agent: *\nDisallow: /<id>/\nDisallow: \x1b[2J\n",
		"/":           `<title>=1+1</title><a href="/p?size=10,20">` + text + "</a>", "/p?size=10,20": "<title>" + text + "</title>",
	})
	sitetest.Equal(t, csvColumns(t, read("urls.csv"), "url", "title"), []string{origin + "/|'=1+1", origin + `/p?size=10,20|The "new" <table> guide`})
	sitetest.Equal(t, csvColumns(t, read("rules.csv"), "rule")[0], "Disallow: /<id>/")
	if html := read("report.html"); strings.Contains(html, "<id>") || strings.Contains(html, "<table> guide") || !strings.Contains(html, "&lt;id&gt;") {
		t.Error("report.html does not show the site's text as text")
	}
	if strings.Contains(printed, "\x1b") {
		t.Errorf("a control character reached the terminal: %q", printed)
	}
}
