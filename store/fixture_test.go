package store

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// openCopy opens a copy of a fixture. A fixture is never made again: each is a
// database as one format version wrote it, which all later versions must read.
func openCopy(t *testing.T, fixture string) *Store {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), filepath.Join(dir, fixture))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// rowsOf counts a stream, and returns its first row as it was then.
func rowsOf[T any](t *testing.T, rows iter.Seq2[*T, error]) (count int, first T) {
	t.Helper()
	for row, err := range rows {
		if err != nil {
			t.Fatal(err)
		}
		if count++; count == 1 {
			first = *row
		}
	}
	return count, first
}

// version1.db holds the demo site: a monitor's crawl and two of its checks,
// then an audit with --max-pages 5 under an edited robots.txt. Package monitor tests its state.
func TestVersion1OpensWhole(t *testing.T) {
	const site = "http://127.0.0.1:8730"
	db, ctx := openCopy(t, "version1.db"), t.Context()
	expect := func(what string, got, want any, err error) {
		t.Helper()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%s: %v (-want +got)\n%s", what, err, diff)
		}
	}

	runs, err := db.Runs(ctx)
	expect("runs", len(runs), 2, err)
	expect("the first run", []any{runs[0].Home, runs[0].Ending, runs[0].Started.Year(), strings.Contains(runs[0].Summary, `"pages":25`)},
		[]any{site, Finished, 2027, true}, nil)

	count, url := rowsOf(t, db.URLs(ctx, 1))
	expect("URLs", []any{count, url}, []any{32, URL{1, site + "/"}}, nil)
	count, _ = rowsOf(t, db.Seeds(ctx, 1))
	expect("seeds", count, 9, nil)
	count, sitemap := rowsOf(t, db.Sitemaps(ctx, 1))
	expect("sitemaps", []any{count, sitemap.Format, len(sitemap.Pages)}, []any{1, "urlset", 20}, nil)
	count, home := rowsOf(t, db.Responses(ctx, 1))
	expect("responses", []any{count, home.Status, home.Title, len(home.Links), len(home.Resources)},
		[]any{17, 200, "Furniture that lasts | Oak & Linen", 10, 2}, nil)

	robots, err := db.Robots(ctx, 2)
	expect("robots.txt files", len(robots), 1, err)
	expect("the edit", strings.HasSuffix(string(robots[0].Body), "Disallow: /shop/\n"), true, nil)
	limits, err := db.Limits(ctx, 2)
	expect("limits", len(limits), 1, err)
	expect("the limit", limits[0].Kind, LimitPages, nil)
	files, err := db.Files(ctx, 1)
	expect("well-known files", len(files), 2, err)

	count, _ = rowsOf(t, db.KnownPages(ctx))
	expect("the monitor's pages", count, 16, nil)
	history, err := db.History(ctx)
	expect("versions of robots.txt", len(history.Versions), 2, err)
}

// A change to the schema needs a migration of its own: editing an old one would leave stored files behind.
func TestOldFilesReachTodaysSchema(t *testing.T) {
	schema := func(db *Store) (text string) {
		if err := db.db.QueryRow(`SELECT group_concat(sql, char(10) ORDER BY name) FROM sqlite_schema`).Scan(&text); err != nil {
			t.Fatal(err)
		}
		return text
	}
	if diff := cmp.Diff(schema(openCopy(t, "new.db")), schema(openCopy(t, "version1.db"))); diff != "" {
		t.Errorf("(-new +upgraded)\n%s", diff)
	}
}
