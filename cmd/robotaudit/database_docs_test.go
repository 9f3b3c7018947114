package main

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
	"robotaudit/store"
)

func TestDocumentedQueries(t *testing.T) {
	pages := sitetest.Pages{
		"/robots.txt":  "User-agent: *\nDisallow: /cart\n",
		"/sitemap.xml": sitetest.Sitemap("/", "/dropped"),
		"/":            sitetest.Links("/about", "/gone"),
		"/about":       sitetest.Links("/gone"),
	}
	server, dir := sitetest.Serve(t, pages), t.TempDir()
	for range 2 {
		if output, err := exec.Command("robotaudit", "audit", server.URL, "--out", dir).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		pages["/sitemap.xml"] = sitetest.Sitemap("/")
	}
	db, err := sql.Open("sqlite", filepath.Join(dir, store.FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	page, err := os.ReadFile("../../docs/database.md")
	if err != nil {
		t.Fatal(err)
	}

	queries := regexp.MustCompile("(?s)```sql\n(.*?);\n```").FindAllStringSubmatch(string(page), -1)
	wants := []struct{ columns, row string }{
		{"url || ' ' || status || ' ' || linked_from", "/gone 404 /"},
		{"url || ' ' || inlinks", "/gone 2"},
		{"url", "/dropped"},
		{"outcome || ' ' || file", "found User-agent: *\nDisallow: /cart\n"},
	}
	if len(queries) != len(wants) {
		t.Fatalf("the page has %d queries, and the test knows %d", len(queries), len(wants))
	}
	for i, want := range wants {
		var row string
		err := db.QueryRow("SELECT " + want.columns + " FROM (" + queries[i][1] + ")").Scan(&row)
		row = strings.ReplaceAll(row, server.URL, "")
		if err != nil || row != want.row {
			t.Errorf("query %d gives %q, %v; want %q", i+1, row, err, want.row)
		}
	}
}
