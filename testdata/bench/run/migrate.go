package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// migrate rehearses a move to a folder of built files. The map merges its old URLs
// into those pages on purpose, but one row in a hundred leads to a page that is not there.
func (b *bench) migrate() {
	const rows, pages, missing = 500_000, 2_000, 5_000
	folder := b.emptyFolder("public")
	check(os.WriteFile(filepath.Join(folder, "index.html"), []byte(`<title>Shop</title><a href="/product-0.html">Our first product</a>`), 0o666))
	for n := range pages {
		page := fmt.Sprintf(`<title>Product %d</title><a href="/">Shop</a><p>All about product %[1]d.`, n)
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("product-%d.html", n)), []byte(page), 0o666))
	}
	file := must(os.Create(b.path("map.csv")))
	csv := bufio.NewWriter(file)
	fmt.Fprintln(csv, "Old URL,New URL,Code")
	for n := range rows {
		target := n % pages
		if n%(rows/missing) == 0 {
			target += pages
		}
		fmt.Fprintf(csv, "/catalogue/item-%d.html,/product-%d.html,301\n", n, target)
	}
	check(csv.Flush())
	check(file.Close())

	out := b.emptyFolder("ours")
	took := b.time(1, "robotaudit", "migrate", "--to", folder, "--base-url", "https://bench.example", "--map", b.path("map.csv"),
		"--accept", "redirect-funnel", "--out", out, "--render", "off", "--quiet")
	var summary struct {
		Unserved int `json:"redirects_not_served"`
		Outcomes struct{ Missing, Redirected struct{ URLs int } }
	}
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(out, "migration.json"))), &summary))
	if got := summary.Outcomes; got.Missing.URLs != missing || got.Redirected.URLs != rows-missing || summary.Unserved != rows-missing {
		b.fail("the truth is %d missing, and %d redirected by rows that are not served, and not %+v", missing, rows-missing, summary)
	}
	b.atMost("Migration with a map of 500,000 rows: processor time", took.cpu, " s", 12.5, 6.25, took.String())
	b.atMost("  its memory", took.megabytes, " MB", 395, 200, "")
}
