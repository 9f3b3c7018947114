package job_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"robotaudit/audit/migrate"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/store"
)

// styled is a site with a stylesheet and four images, of which the first few are there.
func styled(robots string, hasStyle bool, images int) sitetest.Pages {
	pages := siteOf(sitetest.Pages{"/robots.txt": robots, "/a": page + `<link rel="stylesheet" href="/css/a.css">`})
	if hasStyle {
		pages["/css/a.css"] = "p {}"
	}
	for n := range 4 {
		path := fmt.Sprintf("/img/%d.jpg", n)
		pages["/a"] += `<img src="` + path + `">`
		if n < images {
			pages[path] = "HTTP 200\nContent-Type: image/jpeg\n\nJFIF"
		}
	}
	return pages
}

// loading is a site with one stylesheet, which is missing if it has no content. Those under /css/ are blocked.
func loading(address, content string) sitetest.Pages {
	pages := siteOf(sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /css/\n", "/a": page + `<link rel="stylesheet" href="` + address + `">`})
	if content != "" {
		pages[address] = content
	}
	return pages
}

func TestOnlyAnAssetThatGetsWorseIsANoGo(t *testing.T) {
	t.Parallel()
	const forAll, forBing = "User-agent: *\nDisallow: /css/\n", "User-agent: bingbot\nDisallow: /css/\n"
	for name, c := range map[string]struct {
		today, launch sitetest.Pages
		want          migrate.Decision
	}{
		"missing as before":         {styled("", false, 0), styled("", false, 0), migrate.Go},
		"blocked, and then missing": {styled(forAll, true, 4), styled(forAll, false, 4), migrate.NoGo},
		"failing, and then missing": {loading("/s.css", "HTTP 403\n\n"), loading("/s.css", ""), migrate.NoGo},
		"blocked in a new build":    {loading("/css/app.3f9a2c.css", "p {}"), loading("/css/app.BxQ7_d1e.css", "p {}"), migrate.Go},
		"missing in a new version":  {loading("/s.css?ver=1", ""), loading("/s.css?ver=2", ""), migrate.Go},
		"another file on one path":  {loading("/load.css?f=old", ""), loading("/load.css?f=main", ""), migrate.NoGo},
		"another file, a like name": {loading("/app-checkout.css", ""), loading("/app-products.css", ""), migrate.NoGo},
		"missing, and then blocked": {styled("", false, 4), styled(forAll, true, 4), migrate.Go},
		"one more stray image":      {styled("", true, 3), styled("", true, 2), migrate.Go},
		"images left behind":        {styled("", true, 3), styled("", true, 0), migrate.NoGo},
		"stylesheet left behind":    {styled("", true, 4), styled("", false, 4), migrate.NoGo},
		"blocked for Googlebot too": {styled(forBing, true, 4), styled(forAll, true, 4), migrate.NoGo},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := settingsFor(t, public(t, c.today).URL, locked(t, c.launch).URL)
			s.Maps = []string{file(t, "/never-read,/a\n")}
			expectLost(t, rehearse(t, s), c.want, 0)
		})
	}
}

func TestTheDemoSiteMayReplaceItself(t *testing.T) {
	t.Parallel()
	demo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		http.FileServer(http.Dir("../../../testdata/demo/site")).ServeHTTP(answer, r)
		answer.Header().Del("Content-Length")
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		fmt.Fprint(w, strings.ReplaceAll(answer.Body.String(), "https://oakandlinen.example", "http://"+r.Host))
	})
	s := settingsFor(t, public(t, demo).URL, locked(t, demo).URL)
	s.New.Scope.FetchBlocked = true
	s.New.Scope.SameOrigin, s.Options.Accept = true, []policy.Acceptance{{ID: "staging-host"}}
	expectLost(t, rehearse(t, s), migrate.Go, 0)
}

func TestAnAssetThatTheOldSiteWasNotAskedForIsTakenToWork(t *testing.T) {
	t.Parallel()
	audits := t.TempDir()
	auditInto(t, audits, public(t, styled("", true, 4)).URL, store.User)
	s := settingsFor(t, audits, locked(t, styled("", true, 0)).URL)
	expect(t, rehearse(t, s), migrate.NoGo, "asset-missing", nil)
	s.Options.Accept = []policy.Acceptance{{ID: "asset-missing"}}
	expectLost(t, rehearse(t, s), migrate.Go, 0)
}

func TestAFaultThatWasFixedSinceTheFirstRehearsalExcusesNothing(t *testing.T) {
	t.Parallel()
	live := newHost(t, styled("", false, 4))
	s := settingsFor(t, live.URL, locked(t, styled("", false, 4)).URL)
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	live.launch(styled("", true, 4))
	expectLost(t, rehearse(t, s), migrate.NoGo, 0)

	live.launch(styled("", false, 4))
	s.New.Address = live.URL
	expectLost(t, rehearse(t, s), migrate.NoGo, 0)
}
