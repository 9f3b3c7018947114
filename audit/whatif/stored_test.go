package whatif_test

import (
	"path/filepath"
	"slices"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

func TestStoredGivesTheRowsOfTheAudit(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	other := sitetest.Serve(t, sitetest.Pages{}).URL
	server := sitetest.Serve(t, sitetest.Pages{
		"/robots.txt":  "User-agent: *\nDisallow: /blocked\nSitemap: {origin}/sitemap.xml",
		"/sitemap.xml": sitetest.Sitemap("/orphan"),
		"/moved":       "HTTP 301\nLocation: /new",
		"/":            sitetest.Links("/blocked", "/moved", other+"/link") + `<img src="/a.png"><script src="` + other + `/a.js"></script>`,
		"/orphan":      `<link rel="canonical" href="/canonical"><link rel="alternate" hreflang="de" href="` + other + `/de">`,
	})
	home := weburl.Origin(server.URL)
	target, err := audit.ParseSource(server.URL, weburl.URL{})
	must(err)
	visit, err := audit.Connect(t.Context(), audit.Request{Source: target, Crawl: crawl.Options{
		Say: func(string) {}, Progress: func(crawl.Progress) {},
		List: []whatif.Entry{{URL: home.Root(), Clicks: 7}, {URL: home.At("/listed"), Clicks: 2}},
	}})
	must(err)
	defer visit.Close()
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), store.FileName))
	must(err)
	defer db.Close()
	run, err := visit.Collect(t.Context(), db)
	must(err)

	loaded, err := site.Load(t.Context(), db, run, site.Options{Catalogue: agents.Builtin()})
	must(err)
	got, err := whatif.Stored(t.Context(), db, run)
	must(err)
	if want := slices.Collect(whatif.Of(loaded)); !slices.Equal(got.Entries, want) || len(want) != 8 || !got.HasClicks {
		t.Errorf("got %v, want the 8 of %v", got.Entries, want)
	}
}
