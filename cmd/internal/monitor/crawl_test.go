package monitor

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/job"
	"robotaudit/report"
	"robotaudit/store"
)

const noindex = `<meta name=robots content=noindex>`

func (w *world) dir() string {
	_, site := w.load()
	return site.Settings.Out
}

func (w *world) runs() []store.Run {
	db, err := store.OpenReadOnly(w.t.Context(), filepath.Join(w.dir(), store.FileName))
	w.must(err)
	defer db.Close()
	runs, err := db.Runs(w.t.Context())
	w.must(err)
	return runs
}

func (w *world) auditByHand(ctx context.Context) {
	_, site := w.load()
	audit, err := job.Prepare(ctx, site.Settings, job.Silent())
	w.must(err)
	_, err = audit.Run(ctx)
	w.must(err)
}

func TestLimitsAndBrokenPagesStillGiveABaseline(t *testing.T) {
	w := newWorld(t, "max_pages: 6")
	w.serve("/about", "HTTP 500")
	if outcome := w.expect(0); outcome.Crawled.IsZero() || outcome.Answer() != 0 {
		t.Fatalf("%+v", outcome)
	}
	if n := w.requests(func() { w.expect(2 * time.Hour) }); n > 12 {
		t.Errorf("%d requests between crawls", n)
	}
	w.serve("/blog/a", noindex)
	w.expect(day, "alert newly-noindex")
}

func TestNoindexIsSeenPastACrawlThatMissedThePage(t *testing.T) {
	w := newWorld(t)
	w.serve("/blog/b", noindex) // as it always was
	w.expect(0)
	w.serve("/about", "HTTP 503")
	w.expect(day)
	w.serve("/about", noindex)
	w.expect(day, "alert newly-noindex")
	w.expect(day)
	w.serve("/blog/a", noindex)
	w.expect(day, "alert newly-noindex")
	w.serve("/about", "fixed")
	w.expect(day)
	w.accept()
	w.expect(8 * day)
}

func TestMute(t *testing.T) {
	w := newWorld(t, "mute: newly-noindex")
	w.expect(0)
	w.serve("/about", noindex)
	w.expect(day)
}

func TestSitemaps(t *testing.T) {
	w := newWorld(t)
	whole := shop()["/sitemap.xml"]
	w.expect(0)
	w.serve("/sitemap.xml", "HTTP 503")
	w.expect(day)
	w.serve("/sitemap.xml", whole)
	w.expect(time.Hour)
	w.serve("/sitemap.xml", sitetest.Sitemap("/"))
	w.expect(day, "alert sitemap-collapsed")
	w.expect(day)
	w.serve("/sitemap.xml", whole)
	w.expect(day, "recovery sitemap-collapsed")
}

func TestAPreferenceInAHeader(t *testing.T) {
	w := newWorld(t)
	w.expect(0)
	w.serve("/", "HTTP 200\nTDM-Reservation: 1\n\n"+shop()["/"])
	w.expect(day, "alert preferences-changed")
	w.serve("/", shop()["/"])
	w.expect(day, "recovery preferences-changed")
}

// challenged is the shop behind bot protection.
func challenged() sitetest.Pages {
	pages := shop()
	for path := range pages {
		if path != "/robots.txt" {
			pages[path] = "HTTP 403\nCf-Mitigated: challenge"
		}
	}
	return pages
}

func TestAFailedCrawlIsNoBaseline(t *testing.T) {
	w := newWorld(t)
	pages := w.expect(0).Counts.Pages
	w.change(func() { w.pages = challenged() })
	w.expect(day)
	w.expect(time.Hour, "alert crawl-failing")
	if n := w.requests(func() { w.expect(2 * time.Hour) }); n > 12 {
		t.Errorf("%d requests after the second failure", n)
	}
	if outcome := w.expect(minute); outcome.Counts.Pages != pages || len(w.runs()) != 1 {
		t.Errorf("%d pages of %d, in %d runs", outcome.Counts.Pages, pages, len(w.runs()))
	}
	w.change(func() { w.pages = shop() })
	w.expect(day, "recovery crawl-failing")
}

func TestAnOpenIncidentHidesNoOtherReasonForAFailingCrawl(t *testing.T) {
	for name, robots := range map[string]string{"a section": blocking("/blog/"), "Googlebot": usual + "\nUser-agent: Googlebot\nDisallow: /\n"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.expect(0)
			w.robots(robots)
			w.expect(minute, "alert newly-blocked")
			w.change(func() { w.pages = challenged() })
			w.robots(robots)
			w.expect(minute)
			w.expect(minute, "alert crawl-failing")
			w.expect(day)
			w.change(func() { w.pages = shop() })
			w.robots(robots)
			w.expect(day, "recovery crawl-failing")
		})
	}
}

func TestABlockOnTheMonitorIsToldBesideAnother(t *testing.T) {
	w := newWorld(t)
	w.expect(0)
	w.robots(blocking("/products/"))
	w.expect(minute, "alert newly-blocked")
	w.robots(blocking("/products/") + "\nUser-agent: robotaudit\nDisallow: /\n")
	w.expect(day)
	w.expect(time.Hour, "alert crawl-failing")
}

func TestAFindingThatGrows(t *testing.T) {
	w := newWorld(t)
	w.robots(blocking("/blog/", "/guides/"))
	w.expect(0, "alert sitemap-url-blocked")
	w.accept()
	listing := func(more string) string {
		return strings.Replace(shop()["/sitemap.xml"], "</urlset>", "<url><loc>{origin}"+more+"</loc></url></urlset>", 1)
	}
	w.serve("/sitemap.xml", listing("/blog/c"))
	w.expect(day)
	w.serve("/sitemap.xml", listing("/blog/c</loc></url><url><loc>{origin}/guides/a"))
	w.expect(day, "alert sitemap-url-blocked")
}

func TestACrawlIsStoppedAndGoesOnInAnotherFolder(t *testing.T) {
	w := newWorld(t, "concurrency: 1")
	ctx, stop := context.WithCancel(t.Context())
	w.onAsk = func(path string) {
		if path == "/products/3" {
			stop()
		}
	}
	monitor, site := w.load()
	if outcome := monitor.Check(ctx, site); !outcome.CrawlDue || outcome.Answer() != 0 || !outcome.Crawled.IsZero() {
		t.Fatalf("%+v", outcome)
	}
	moved := filepath.Join(t.TempDir(), "shop")
	w.must(os.CopyFS(moved, os.DirFS(site.Settings.Out)))
	site.Settings.Out, w.now = moved, w.now.Add(minute)
	if outcome := monitor.Check(t.Context(), site); outcome.CrawlDue || outcome.Answer() != 0 || outcome.Counts.Pages != 15 {
		t.Fatalf("%+v", outcome)
	}
	if asked := slices.DeleteFunc(w.server.Asked(), func(path string) bool { return path != "/about" }); len(asked) != 1 {
		t.Errorf("a page was fetched %d times", len(asked))
	}
}

func TestAuditsByHandAreLeftAlone(t *testing.T) {
	w := newWorld(t, "keep_crawls: 2")
	w.auditByHand(t.Context())
	w.expect(0)
	w.robots(blocking("/search"))
	w.auditByHand(t.Context())
	w.expect(minute, "alert newly-blocked")
	for range 4 {
		w.expect(day)
	}
	var kept []string
	for _, run := range w.runs() {
		kept = append(kept, fmt.Sprint(run.ID, run.Owner == store.Monitor))
	}
	if want := []string{"1 false", "3 false", "6 true", "7 true"}; !slices.Equal(kept, want) {
		t.Errorf("runs %q, want %q", kept, want)
	}

	folder, err := job.Claim(t.Context(), w.dir())
	w.must(err)
	defer folder.Close()
	if outcome := w.expect(minute); outcome.Answer() != 3 {
		t.Errorf("while the folder is in use: %+v", outcome)
	}
}

func TestTheFolderHasTheHistoryAndNoSecret(t *testing.T) {
	w := newWorld(t, `auth: "user:s3cret"`)
	w.expect(0)
	w.hookDown = true
	for i := range 5 {
		w.robots(fmt.Sprintf("# built at %d\n%s", i, usual))
		w.expect(minute)
	}
	w.robots(blocking("/search<b>", "/search"))
	if outcome := w.expect(day, "alert newly-blocked"); outcome.Undelivered != 1 || strings.Contains(fmt.Sprint(outcome), "s3cret") {
		t.Errorf("%+v", outcome)
	}
	database, err := os.ReadFile(filepath.Join(w.dir(), store.FileName))
	w.must(err)
	if bytes.Contains(database, []byte("s3cret")) {
		t.Error("the database holds a secret")
	}
	page, err := os.ReadFile(filepath.Join(w.dir(), report.HTMLFile))
	w.must(err)
	for text, want := range map[string]int{"Monitoring began.": 1, "No effect": 1, "1 URL newly blocked for search (Disallow: /search).": 1, "search<b>": 0} {
		if got := bytes.Count(page, []byte(text)); got != want {
			t.Errorf("the report has %q %d times, want %d", text, got, want)
		}
	}
}

func TestAPageThatBecomesAShellIsLost(t *testing.T) {
	w := newWorld(t)
	article := shop()["/about"] + strings.Repeat("<p>We make oak tables. ", 30)
	w.serve("/about", article)
	w.expect(0)
	w.serve("/about", `<div id="app"></div><script src="/app.js"></script>`)
	w.expect(day, "alert pages-lost")
	w.expect(day)
	w.serve("/about", article)
	w.expect(day, "recovery pages-lost")
}

func TestASiteWithNoLinksIsStillWatched(t *testing.T) {
	w := newWorld(t)
	w.serve("/", `<script src="/app.js"></script>`)
	w.expect(0, "alert crawl-failing")
	w.accept()
	w.serve("/sitemap.xml", sitetest.Sitemap("/"))
	w.serve("/", noindex+`<script src="/app.js"></script>`)
	w.expect(day, "alert newly-noindex")
}
