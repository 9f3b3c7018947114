package store

import (
	"bytes"
	"database/sql"
	"errors"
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
		count++
		if count == 1 {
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

	count, url := rowsOf(t, urlsTable().rows(ctx, db.db, 1))
	expect("URLs", []any{count, url}, []any{32, URL{1, site + "/"}}, nil)
	count, _ = rowsOf(t, seedsTable().rows(ctx, db.db, 1))
	expect("seeds", count, 9, nil)
	count, sitemap := rowsOf(t, sitemapsTable().rows(ctx, db.db, 1))
	expect("sitemaps", []any{count, sitemap.Format, len(sitemap.Pages)}, []any{1, "urlset", 20}, nil)
	count, home := rowsOf(t, responsesTable().rows(ctx, db.db, 1))
	expect("responses", []any{count, home.Status, home.Title, len(home.Links), len(home.Resources)},
		[]any{17, 200, "Furniture that lasts | Oak & Linen", 10, 2}, nil)

	robots, err := db.Robots(ctx, 2)
	expect("robots.txt files", len(robots), 1, err)
	expect("the edit", strings.HasSuffix(string(robots[0].Body), "Disallow: /shop/\n"), true, nil)
	limits, err := collect(limitsTable().rows(ctx, db.db, 2))
	expect("limits", len(limits), 1, err)
	expect("the limit", limits[0].Kind, LimitPages, nil)
	files, err := collect(filesTable().rows(ctx, db.db, 1))
	expect("well-known files", len(files), 2, err)

	count, _ = rowsOf(t, db.KnownPages(ctx))
	expect("the monitor's pages", count, 16, nil)
	history, err := db.History(ctx)
	expect("versions of robots.txt", len(history.Versions), 2, err)
}

// version5.db holds the demo site too: a monitor's crawl and a check, then an audit that ran scripts, and the demo's access log.
func TestVersion5OpensWhole(t *testing.T) {
	db, ctx := openCopy(t, "version5.db"), t.Context()
	got := map[string]int{}
	must(t, db.Read(ctx, 2, Reader{
		URL: func(*URL) { got["URLs"]++ }, Seed: func(*Seed) { got["seeds"]++ }, Robots: func(*Robots) { got["robots"]++ },
		Sitemap: func(s *Sitemap) { got["listed"] += len(s.Pages) }, File: func(*File) { got["files"]++ },
		SpotCheck: func(*SpotCheck) { got["spot checks"]++ }, Template: func(*Template) { got["templates"]++ },
		Response: func(r *Response) { got["responses"], got["text"] = got["responses"]+1, got["text"]+int(r.TextLength) },
		Rendering: func(r *Rendering) {
			got["renderings"], got["blocked"] = got["renderings"]+1, got["blocked"]+len(r.Blocked)
		},
	}))
	sums, hits, err := db.LogsSince(ctx, 0)
	must(t, err)
	got["log days"] = len(sums.Days)
	got["log hits"], _ = rowsOf(t, hits)
	got["known pages"], _ = rowsOf(t, db.KnownPages(ctx))
	history, err := db.History(ctx)
	must(t, err)
	got["versions"] = len(history.Versions)

	if diff := cmp.Diff(map[string]int{
		"URLs": 32, "seeds": 9, "robots": 1, "listed": 20, "files": 2, "spot checks": 3, "templates": 6, "responses": 17, "text": 1245,
		"renderings": 12, "blocked": 24, "log days": 30, "log hits": 895, "known pages": 16, "versions": 2,
	}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// A change to the schema needs a migration of its own: editing an old one would leave stored files behind.
func TestOldFilesReachTodaysSchema(t *testing.T) {
	schema := func(db *Store) (text string) {
		if err := db.db.QueryRow(`SELECT group_concat(sql, char(10) ORDER BY name) FROM sqlite_schema`).Scan(&text); err != nil {
			t.Fatal(err)
		}
		return text
	}
	for _, fixture := range []string{"version1.db", "version5.db"} {
		if diff := cmp.Diff(schema(openCopy(t, "new.db")), schema(openCopy(t, fixture))); diff != "" {
			t.Errorf("%s (-new +upgraded)\n%s", fixture, diff)
		}
	}
}

func TestVersion1RunsGetTheirKindAndOwner(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	path := filepath.Join(dir, "version1.db")
	old, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = old.Exec(`INSERT INTO runs (start_url, home, source, settings, agents, started_at)
		VALUES ('', '', 'folder public', '{}', '', ''), ('', '', 'https://staging.example', '{"monitor":true,"no_crawl":true}', '', '')`)
	must(t, errors.Join(err, old.Close()))

	db, err := Open(t.Context(), path)
	must(t, err)
	defer db.Close()
	const want = `live monitor {}; live user {}; folder user {}; staging monitor {"no_crawl":true}`
	if got := db.value(t, `SELECT group_concat(kind || ' ' || owner || ' ' || settings, '; ') FROM runs`); got != want {
		t.Errorf("got %s", got)
	}
}

func TestReadingAnOldFileLeavesItAsItWas(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	db, err := OpenReadOnly(t.Context(), filepath.Join(dir, "version1.db"))
	must(t, err)
	run, err := db.LatestRun(t.Context(), Filter{Before: 2})
	must(t, errors.Join(err, db.Close()))
	if run.Owner != Monitor {
		t.Errorf("the first run is %+v", run)
	}

	before, err := os.ReadFile("testdata/version1.db")
	must(t, err)
	after, err := os.ReadFile(filepath.Join(dir, "version1.db"))
	must(t, err)
	beside, _ := filepath.Glob(filepath.Join(dir, "version1.db?*"))
	copies, _ := filepath.Glob(filepath.Join(scratch, "*"))
	if !bytes.Equal(before, after) || beside != nil || copies != nil {
		t.Errorf("the file changed, or these were left: %q %q", beside, copies)
	}
}

func TestAMissingTemporaryFolderIsNotAMissingDatabase(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	t.Setenv("TMPDIR", filepath.Join(dir, "nowhere"))
	_, err := OpenReadOnly(t.Context(), filepath.Join(dir, "version1.db"))
	if err == nil || errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("got %v", err)
	}
}

func TestFormatIsTheLastMigration(t *testing.T) {
	if found, err := openCopy(t, "new.db").format(t.Context()); err != nil || found != format {
		t.Errorf("a new file has format %d (%v), want %d", found, err, format)
	}
}
