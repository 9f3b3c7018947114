package job_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/migrate"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/report"
	"robotaudit/store"
)

// shop is a site of some products.
func shop(products int) sitetest.Pages {
	pages := sitetest.Pages{}
	for n := range products {
		pages[fmt.Sprint("/p/", n)] = article(fmt.Sprintf("Kettle %c", 'A'+n), " | Acme", "")
	}
	pages = siteOf(pages)
	pages["/s.css"] = "p{}"
	return pages
}

func expectLost(t *testing.T, r *migrate.Result, verdict migrate.Decision, lost int) {
	t.Helper()
	if r.Decision != verdict || r.Lost.URLs != lost {
		t.Errorf("%s with %d lost, want %s with %d: %q", r.Decision, r.Lost.URLs, verdict, lost, r.Reasons)
	}
}

func auditInto(t *testing.T, dir, address string, owner store.Owner) {
	site := settings.New(agents.Builtin())
	site.Address, site.Out, site.Owner = address, dir, owner
	prepared, err := job.Prepare(t.Context(), site, job.Silent())
	if err == nil {
		_, err = prepared.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLiveSiteIsVerifiedWithoutBeingAsked(t *testing.T) {
	t.Parallel()
	live := newHost(t, shop(3))
	s := settingsFor(t, live.URL, locked(t, shop(3)).URL)
	s.New.Robots = file(t, "User-agent: *\nAllow: /\n")
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	launched := shop(3)
	launched["/robots.txt"] = blockAll
	live.launch(launched)
	s.New.Address = live.URL
	expectLost(t, rehearse(t, s), migrate.NoGo, 4)

	s.From, s.New.Out, s.New.List.File = "", t.TempDir(), file(t, live.URL+"/p/1")
	expectLost(t, rehearse(t, s), migrate.NoGo, 1)
}

func TestLaterRehearsalsOnlyAddToTheOldSite(t *testing.T) {
	t.Parallel()
	live, staging := newHost(t, shop(11)), newHost(t, shop(11))
	s := settingsFor(t, live.URL, staging.URL)
	s.New.Robots = file(t, "")
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	live.launch(shop(12)) // published since
	expectLost(t, rehearse(t, s), migrate.NoGo, 1)

	live.launch(shop(2))
	staging.launch(shop(2))
	expectLost(t, rehearse(t, s), migrate.NoGo, 10)
	verify := s
	verify.New.Address, verify.Verify = live.URL, true
	expectLost(t, rehearse(t, verify), migrate.NoGo, 10)

	if err := os.RemoveAll(filepath.Join(s.New.Out, report.OldFolder)); err != nil {
		t.Fatal(err)
	}
	expectLost(t, rehearse(t, s), migrate.Go, 0)
}

func TestACrawlAfterTheLaunchIsNotTheOldSite(t *testing.T) {
	t.Parallel()
	live, audits := newHost(t, shop(12)), t.TempDir()
	auditInto(t, audits, live.URL, store.User)
	s := settingsFor(t, audits, locked(t, shop(12)).URL)
	s.New.Robots = file(t, "")
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	live.launch(shop(11))
	auditInto(t, audits, live.URL, store.Monitor)
	s.New.Address, s.Verify = live.URL, true
	unrehearsed := s
	unrehearsed.New.Out = t.TempDir()
	expectLost(t, rehearse(t, unrehearsed), migrate.NoGo, 1)

	s.From = t.TempDir() // as when the monitor has deleted its earlier crawls
	auditInto(t, s.From, live.URL, store.Monitor)
	expectLost(t, rehearse(t, s), migrate.NoGo, 1)
	unrehearsed.From = s.From
	expectLost(t, rehearse(t, unrehearsed), migrate.Unknown, 0)
}

func TestWhatExcusesStagingDoesNotExcuseProduction(t *testing.T) {
	t.Parallel()
	hidden := shop(3)
	for path, content := range hidden {
		hidden[path] = "HTTP 200\nX-Robots-Tag: noindex\n\n" + content
	}
	live, staging := newHost(t, shop(3)), newHost(t, hidden)
	s := settingsFor(t, live.URL, staging.URL)
	s.New.Robots, s.Options.Accept = file(t, ""), []policy.Acceptance{{ID: "site-noindex"}, {ID: "staging-host"}}
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	slipped := s
	slipped.Maps = []string{file(t, "/p/0,/p/1\n")} // which staging's noindex must not hide
	expectLost(t, rehearse(t, slipped), migrate.NoGo, 1)
	named := s
	named.New.Robots = file(t, "Sitemap: "+staging.URL+"/sitemap.xml")
	if r := rehearse(t, named); r.Decision != migrate.NoGo || r.Findings[0].ID != "staging-in-files" {
		t.Errorf("with staging's sitemap in robots.txt: %s %q", r.Decision, r.Reasons)
	}

	s.New.Address = live.URL
	live.launch(hidden)
	expectLost(t, rehearse(t, s), migrate.NoGo, 4)
	borrowing := shop(3)
	borrowing["/p/1"] += `<img src="` + staging.URL + `/a.jpg">`
	live.launch(borrowing)
	if r := rehearse(t, s); r.Decision != migrate.NoGo || r.Findings[0].ID != "staging-host" {
		t.Errorf("with an image on staging: %s %q", r.Decision, r.Reasons)
	}
}

func TestWhatAMapsRowsPlan(t *testing.T) {
	t.Parallel()
	const headings = "source,target,regex,code,type,hits,title,status\n"
	old := public(t, siteOf(sitetest.Pages{"/a": page, "/b": page, "/team/": page, "/x/1": page, "/dropped": page, "/visited": page}))
	s := settingsFor(t, old.URL, locked(t, siteOf(sitetest.Pages{"/new": page, "/y/1": page})).URL)
	s.New.List.File = file(t, "Page,Clicks\n/visited,5\n")
	s.Maps = []string{file(t, "/team,/new\n"), file(t, headings+"/a,/new,0,301,url,0,,\n/b,/new,0,301,url,0,,disabled\n^/x/(.*),/y/$1,1,301,url,0,,\n"+
		"/dropped,,0,410,error,0,,\n/visited,,0,410,error,0,,\n")}
	r := rehearse(t, s)
	expect(t, r, migrate.NoGo, "missing removed map-no-redirect", map[string]string{
		"/a": "redirected /new", "/b": "missing", "/team": "redirected", "/team/": "missing", "/x/1": "redirected /y/1", "/dropped": "removed", "/visited": "removed",
	})
	expectLost(t, r, migrate.NoGo, 3)
	if !slices.ContainsFunc(r.Rows, func(row *migrate.Row) bool { return strings.Contains(row.Reason, "only the slash") }) {
		t.Error("no row says that only the slash differs")
	}
}

func TestMergesCountUnlessTheyAreAccepted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pages, targets int
		accept         string
		lost           int
	}{
		"ten into one":         {10, 1, "", 0},
		"eleven into one":      {11, 1, "", 11},
		"on purpose":           {11, 1, "redirect-funnel", 0},
		"some on purpose":      {11, 1, "redirect-funnel=/p/1", 9},
		"all into a few pages": {24, 3, "", 24},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			launched := siteOf(sitetest.Pages{"/hub0": "<h1>Shop</h1>", "/hub1": "<h1>Sale</h1>", "/hub2": "<h1>Blog</h1>"})
			for n := range c.pages {
				launched[fmt.Sprint("/p/", n)] = moved(fmt.Sprint("/hub", n%c.targets))
			}
			old := shop(c.pages)
			s := settingsFor(t, public(t, old).URL, locked(t, launched).URL)
			if c.accept != "" {
				s.Options.Accept, _ = policy.ParseAcceptances(c.accept)
			}
			expectLost(t, rehearse(t, s), map[bool]migrate.Decision{true: migrate.Go, false: migrate.NoGo}[c.lost == 0], c.lost)
		})
	}
}

func TestAMoveToAnotherDomainIsVerifiedWhenTheOldOneIsDead(t *testing.T) {
	t.Parallel()
	old, fresh := newHost(t, shop(5)), newHost(t, shop(5))
	s := settingsFor(t, old.URL, locked(t, shop(5)).URL)
	s.New.Robots, s.New.BaseURL = file(t, ""), weburl.Origin(fresh.URL).Root()
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	old.launch(sitetest.Pages{"/": "HTTP 404"})
	s.New.Address = fresh.URL
	if r := rehearse(t, s); r.Decision != migrate.NoGo {
		t.Errorf("with no redirects from the old domain: %s %q", r.Decision, r.Reasons)
	}
}

func TestAListAloneStillUsesTheRecordOfTheOldSite(t *testing.T) {
	t.Parallel()
	live := newHost(t, shop(11))
	s := settingsFor(t, live.URL, locked(t, shop(11)).URL)
	s.New.Robots = file(t, "")
	expectLost(t, rehearse(t, s), migrate.Go, 0)

	live.launch(shop(2))
	s.From, s.New.Address, s.New.List.File = "", live.URL, file(t, live.URL+"/p/1")
	expectLost(t, rehearse(t, s), migrate.NoGo, 9)
}

func TestAStylesheetOnADevelopersMachineIsANoGo(t *testing.T) {
	t.Parallel()
	launched := shop(3)
	launched["/p/1"] += `<link rel=stylesheet href="http://localhost:1/s.css">`
	s := settingsFor(t, public(t, shop(3)).URL, locked(t, launched).URL)
	s.New.Scope.SameOrigin = true
	if r := rehearse(t, s); r.Decision != migrate.NoGo || r.Findings[0].ID != "local-address" {
		t.Errorf("%s %q", r.Decision, r.Reasons)
	}
}

func TestATranslationMustNotEndAtItsOriginal(t *testing.T) {
	t.Parallel()
	old, launched := shop(12), shop(12)
	for n := range 12 {
		path := fmt.Sprint("/de/kessel-", n)
		old[path], launched[path] = article(fmt.Sprintf("Wasserkocher %c", 'A'+n), " | Acme", ""), moved(fmt.Sprint("/p/", n))
		old["/"] += sitetest.Links(path)
	}
	expectLost(t, rehearse(t, settingsFor(t, public(t, old).URL, locked(t, launched).URL)), migrate.NoGo, 12)
}
