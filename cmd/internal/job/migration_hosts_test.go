package job_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"robotaudit/audit/migrate"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/job"
)

const newDomain = "https://new.example"

// A host is a public server whose site can be replaced, as at a launch.
type host struct {
	*sitetest.Server
	site atomic.Pointer[http.Handler]
}

func newHost(t *testing.T, site http.Handler) *host {
	h := &host{}
	h.launch(site)
	h.Server = sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*h.site.Load()).ServeHTTP(w, r) }))
	return h
}

func (h *host) launch(site http.Handler) { h.site.Store(&site) }

func TestChangeOfDomain(t *testing.T) {
	t.Parallel()
	old := public(t, siteOf(sitetest.Pages{"/a": page, "/shop/b": page, "/c": page, "/d": page}))
	staging := locked(t, siteOf(sitetest.Pages{
		"/a": canonical(newDomain+"/a") + page, "/shop/b": moved(newDomain + "/store/b"), "/store/b": page, "/c": moved("http://www.new.example/a"), "/d": page,
	}))
	s := settingsFor(t, old.URL, staging.URL)
	s.New.BaseURL, s.New.Robots = weburl.Origin(newDomain).Root(), file(t, "User-agent: *\nDisallow: /shop/\n")
	rows := map[string]string{"/": "redirected " + newDomain + "/", "/a": "redirected " + newDomain + "/a", "/c": "redirected /a", "/d": "redirected"}

	rows["/shop/b"] = "newly-blocked " + newDomain + "/store/b"
	expect(t, rehearse(t, s), migrate.NoGo, "newly-blocked redirect-assumed", rows)

	// A map takes the old URL straight to its page, so only the old domain's own file can hide it.
	s.Maps = []string{file(t, "/shop/b,/store/b\n")}
	expect(t, rehearse(t, s), migrate.NoGo, "newly-blocked redirect-assumed", rows)
	s.OldRobots, rows["/shop/b"] = file(t, ""), "redirected "+newDomain+"/store/b"
	expect(t, rehearse(t, s), migrate.Go, "redirect-assumed", rows)
}

func TestProductionIsNeverAskedInPlaceOfStaging(t *testing.T) {
	t.Parallel()
	for base, findings := range map[string]string{"": "missing sitemap-url-not-indexable", newDomain: "bad-redirect old-host redirect-assumed crawl-limited"} {
		production := public(t, siteOf(sitetest.Pages{"/a": page, "/b": page, "/c": page}))
		back := production.URL + "/c"
		if base != "" {
			back = production.URL + "/b"
		}
		staging := locked(t, siteOf(sitetest.Pages{
			"/a": canonical(production.URL+"/a") + sitetest.Links(production.URL+"/c"), "/b": moved(back),
			"/robots.txt": "Sitemap: " + production.URL + "/s.xml\nSitemap: /s.xml", "/s.xml": production.URL + "/c\n",
		}))
		s := settingsFor(t, "", staging.URL)
		s.New.BaseURL, _ = weburl.ParseTyped(base) // zero if there is none
		s.New.List.File = file(t, production.URL+"/a\n"+production.URL+"/b\n")
		r := rehearse(t, s)
		if asked := production.Asked(); len(asked) > 0 {
			t.Errorf("with the base %q, production was asked for %v", base, asked)
		}
		rows := map[string]string{"/b": "missing /c"}
		if base != "" {
			rows = map[string]string{"/a": "redirected", "/b": "bad-redirect"}
		}
		expect(t, r, migrate.NoGo, findings+" sitemap-not-absolute", rows)
	}
}

func TestOtherHosts(t *testing.T) {
	t.Parallel()
	shop := public(t, sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /closed\n", "/open": page, "/closed": page})
	old := public(t, siteOf(sitetest.Pages{"/a": page, "/b": page, "/c": page, "/partner": moved(shop.URL + "/gone"), "/": sitetest.Links("/partner")}))
	staging := locked(t, siteOf(sitetest.Pages{
		"/a": moved(shop.URL + "/open"), "/b": moved(shop.URL + "/closed"), "/c": moved(shop.URL + "/gone"), "/partner": moved(shop.URL + "/gone"), "/new": page,
	}))
	s := settingsFor(t, old.URL, staging.URL)
	s.New.List.File = file(t, "https://blog.example/post\n")
	rows := map[string]string{"/a": "redirected /open", "/b": "newly-blocked", "/c": "missing", "/partner": "redirected", "/post": "unchecked"}
	s.Options.SkipOtherHosts = true
	delete(rows, "/post")
	expect(t, rehearse(t, s), migrate.NoGo, "newly-blocked missing", rows)
	s.Options.SkipOtherHosts, rows["/post"] = false, "unchecked"
	expect(t, rehearse(t, s), migrate.NoGo, "newly-blocked missing unchecked", rows)
	if asked := strings.Join(shop.Asked(), " "); strings.Contains(asked, "/closed") {
		t.Errorf("another site's rules were not obeyed: %s", asked)
	}
}

func TestFolder(t *testing.T) {
	t.Parallel()
	built := t.TempDir()
	err := os.CopyFS(built, fstest.MapFS{"index.html": {Data: []byte(sitetest.Links("/a/"))}, "a/index.html": {Data: []byte(page)}, "new.html": {Data: []byte(page)}})
	if err != nil {
		t.Fatal(err)
	}
	s := settingsFor(t, public(t, siteOf(sitetest.Pages{"/a": page, "/b": page})).URL, built)
	expect(t, rehearse(t, s), migrate.NoGo, "missing", map[string]string{"/a": "redirected /a/", "/b": "missing"})
	s.Maps = []string{file(t, "/b;/new")}
	expect(t, rehearse(t, s), migrate.Go, "", map[string]string{"/a": "redirected /a/", "/b": "redirected /new"})
}

func TestLaunchDay(t *testing.T) {
	t.Parallel()
	const approved = "User-agent: *\nDisallow: /cart\nDisallow: /admin\n"
	newSite := func(robots, b string) sitetest.Pages {
		return siteOf(sitetest.Pages{"/robots.txt": robots, "/a": page, "/b": b, "/new": page})
	}
	live := newHost(t, siteOf(sitetest.Pages{"/a": page, "/b": page}))
	s := settingsFor(t, live.URL, locked(t, newSite(blockAll, "HTTP 404")).URL)
	s.New.Robots, s.Maps = file(t, approved), []string{file(t, "/b,/new")}
	expect(t, rehearse(t, s), migrate.Go, "", map[string]string{"/b": "redirected /new"})

	s.New.Address, s.Verify = live.URL, true
	for _, test := range []struct {
		robots, b string
		verdict   migrate.Decision
		findings  string
		outcome   string
	}{
		{"# tidied\nuser-agent: *\ndisallow: /admin\ndisallow: /cart*\n", moved("/new"), migrate.Go, "", "redirected /new"},
		{"User-agent: GPTBot\nDisallow: /\n\n" + approved, moved("/new"), migrate.NoGo, "robots-differs", "redirected /new"},
		{approved, "HTTP 404", migrate.NoGo, "missing", "missing"},
		{approved, moved("/a"), migrate.NoGo, "bad-redirect", "bad-redirect /a"},
	} {
		live.launch(newSite(test.robots, test.b))
		expect(t, rehearse(t, s), test.verdict, test.findings, map[string]string{"/b": test.outcome})
	}

	s.New.Out, s.Maps = t.TempDir(), nil
	if _, err := attempt(t, s); !job.IsInputError(err) {
		t.Errorf("the new site was compared with itself: %v", err)
	}
}

func TestLaunchDayOnANewDomain(t *testing.T) {
	t.Parallel()
	old := newHost(t, siteOf(sitetest.Pages{"/a": page, "/shop/b": page}))
	const robots = "User-agent: *\nDisallow: /shop/\n"
	live := sitetest.Serve(t, siteOf(sitetest.Pages{"/robots.txt": robots, "/a": page, "/store/b": page}))
	s := settingsFor(t, old.URL, live.URL)
	s.New.BaseURL, s.New.Robots = weburl.Origin(live.URL).Root(), file(t, robots)
	rehearse(t, s)

	s.From, s.Verify = filepath.Join(s.New.Out, "old"), true
	expect(t, rehearse(t, s), migrate.NoGo, "bad-redirect", map[string]string{"/": "bad-redirect", "/a": "bad-redirect", "/shop/b": "bad-redirect"})

	redirects := sitetest.Pages{"/": moved(live.URL), "/a": moved("/a/"), "/a/": moved(live.URL + "/a"), "/shop/b": moved(live.URL + "/store/b")}
	old.launch(redirects)
	rows := map[string]string{"/": "redirected", "/a": "redirected " + live.URL + "/a", "/shop/b": "redirected /store/b"}
	expect(t, rehearse(t, s), migrate.Go, "", rows)

	old.launch(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI == "/robots.txt" {
			http.Redirect(w, r, live.URL+r.RequestURI, http.StatusMovedPermanently)
		} else {
			redirects.ServeHTTP(w, r)
		}
	}))
	s.From, rows["/shop/b"] = old.URL, "newly-blocked"
	expect(t, rehearse(t, s), migrate.NoGo, "newly-blocked", rows)
}

func TestAFoldersOwnRedirectsApply(t *testing.T) {
	t.Parallel()
	old := public(t, siteOf(sitetest.Pages{"/a": page, "/b": page}))
	for rules, lost := range map[string]int{
		"": 1, "/* /index.html 200": 1, "/b /c 301\n/chat https://chat.example 301": 0, "/b /c 301\n/a /gone 301!": 1,
		"/b /c 200": 0, "/b /404.html 404": 1, "/* /c.html 200!": 2,
	} {
		s := settingsFor(t, old.URL, t.TempDir())
		s.New.Connection.Auth = ""
		files := fstest.MapFS{"_redirects": {Data: []byte(rules)}, "index.html": {Data: []byte(sitetest.Links("/a", "/c"))}, "a.html": {Data: []byte(page)}, "c.html": {Data: []byte(page)}}
		if err := os.CopyFS(s.New.Address, files); err != nil {
			t.Fatal(err)
		}
		if r := rehearse(t, s); r.Lost.URLs != lost || (r.Decision == migrate.Go) != (lost == 0) {
			t.Errorf("with %q it is %s, and %d are lost: %q", rules, r.Decision, r.Lost.URLs, r.Reasons)
		}
	}
}

func TestAMapAddsToAFoldersOwnRedirects(t *testing.T) {
	t.Parallel()
	old := public(t, siteOf(sitetest.Pages{"/a": page, "/b": page, "/e": page}))
	s := settingsFor(t, old.URL, t.TempDir())
	s.New.Connection.Auth, s.Maps = "", []string{file(t, "old,new\n/a,/c\n/e,/c\n")}
	files := fstest.MapFS{"_redirects": {Data: []byte("/b /d\n/e /d")}, "index.html": {Data: []byte(sitetest.Links("/c", "/d"))}, "c.html": {Data: []byte(page)}, "d.html": {Data: []byte(page)}}
	if err := os.CopyFS(s.New.Address, files); err != nil {
		t.Fatal(err)
	}
	expect(t, rehearse(t, s), migrate.Go, "map-differs", map[string]string{"/a": "redirected /c", "/b": "redirected /d", "/e": "redirected /c"})
}

func TestAnOldSiteBehindAGateGivesNoVerdict(t *testing.T) {
	t.Parallel()
	pages := sitetest.Pages{"/robots.txt": "User-agent: *\n", "/": "<h1>Are you 18?</h1>" + sitetest.Links("/terms"), "/terms": page}
	old := public(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sitetest.Answer(w, r, cmp.Or(pages[r.RequestURI], "HTTP 302\nLocation: /"))
	}))
	if r := rehearse(t, settingsFor(t, old.URL, locked(t, pages).URL)); r.Decision != migrate.Unknown || !strings.Contains(fmt.Sprint(r.Reasons, r.Findings), "an age gate") {
		t.Errorf("it is %s: %q", r.Decision, r.Reasons)
	}
}
