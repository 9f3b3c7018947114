package job_test

import (
	"bytes"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/migrate"
	"robotaudit/audit/policy"
	"robotaudit/audit/sheet"
	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

func TestEveryOutcomeAndFindingComesBack(t *testing.T) {
	t.Parallel()
	oldPages := sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /private\nDisallow: /cart\n", "/dead": "HTTP 404", "/thanks": noidx}
	for path := range strings.FieldsSeq(`/same /moved /absolute /temporary /blocked /to-blocked /hidden /gone /to-gone /noindex
		/loop /chain /short /home1 /home2 /home3 /private /private/b /cart /failing /bing /canonical /blog/a`) {
		oldPages[path] = page
	}
	old := public(t, siteOf(oldPages))
	staging := locked(t, sitetest.Pages{
		"/robots.txt": blockAll, "/sitemap.xml": sitetest.Sitemap("/same"),
		"/":     sitetest.Links("/same") + `<script src="/assets/app.js"></script>`,
		"/same": canonical("{origin}/same") + page, "/new": page, "/moved": moved("{origin}/new"), "/absolute": moved(old.URL + "/new"),
		"/temporary": "HTTP 302\nLocation: /new", "/blocked": page, "/to-blocked": moved("/blocked"), "/hidden": moved("/new"),
		"/to-gone": moved("/nowhere"), "/noindex": noidx, "/loop": moved("/loop2"), "/loop2": moved("/loop"),
		"/chain": moved("/c1"), "/c1": moved("/short"), "/short": moved("/c3"), "/c3": moved("/new"),
		"/home1": moved("/"), "/home2": moved("/"), "/home3": moved("/"), "/thanks": noidx, "/cart": page,
		"/private": page, "/private/b": moved("/moved-private/b"), "/moved-private/b": page,
		"/failing": "HTTP 500", "/bing": page, "/canonical": canonical("/"), "/blog/a": page, "/assets/app.js": "draw()",
	})
	rules := "Disallow: /blocked\nDisallow: /hidden\nDisallow: /assets/\nDisallow: /cart\nDisallow: /private/\n"
	s := settingsFor(t, old.URL, staging.URL)
	s.New.Robots = file(t, "User-agent: *\n"+rules+"\nUser-agent: bingbot\nDisallow: /bing\n"+rules+"\nUser-agent: GPTBot\nDisallow: /blog/\n"+rules)
	s.New.List.File = file(t, "Page,Clicks\n/same,700\n/gone,200\n/blocked,100\n")
	r := rehearse(t, s)

	expect(t, r, migrate.NoGo,
		"newly-blocked missing noindex bad-redirect unchecked newly-exposed temporary-redirect asset-blocked staging-host canonical-elsewhere crawl-limited",
		map[string]string{
			"/moved": "redirected /new", "/absolute": "redirected /new", "/temporary": "redirected /new", "/short": "redirected /new",
			"/blocked": "newly-blocked", "/to-blocked": "newly-blocked /blocked", "/hidden": "newly-blocked /new", "/bing": "newly-blocked",
			"/gone": "missing", "/to-gone": "missing /nowhere", "/noindex": "noindex", "/failing": "unchecked",
			"/loop": "bad-redirect", "/chain": "bad-redirect /new", "/home1": "bad-redirect /", "/home2": "bad-redirect /", "/home3": "bad-redirect /",
			"/canonical": "bad-redirect", "/private": "newly-exposed", "/private/b": "newly-exposed /moved-private/b",
		})
	if got := r.Share(r.Lost); got != "30%" || r.Rows[0].URL.Target() != "/gone" {
		t.Errorf("%s of clicks at risk, first %s; want 30%%, /gone", got, r.Rows[0].URL)
	}
	blog := r.Rows[slices.IndexFunc(r.Rows, func(row *migrate.Row) bool { return row.URL.Target() == "/blog/a" })]
	if !slices.Equal(blog.BlockedFor, []string{"GPTBot"}) {
		t.Errorf("/blog/a is newly blocked for %v, want GPTBot alone", blog.BlockedFor)
	}
	if len(r.Robots.Changes) == 0 {
		t.Error("no difference between the two robots.txt files")
	}
	if asked := old.Asked(); slices.Contains(asked, "/new") {
		t.Errorf("a request meant for staging reached production: %v", asked)
	}
	assertNoSecret(t, s.New.Out)
}

func assertNoSecret(t *testing.T, dir string) {
	request := http.Request{Header: http.Header{}}
	user, password, _ := strings.Cut(login, ":")
	request.SetBasicAuth(user, password)
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(password)) || bytes.Contains(content, []byte(request.Header.Get("Authorization")[6:])) {
			t.Errorf("%s holds the login", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	const header = "HTTP 200\nX-Robots-Tag: noindex\n\n"
	everyPage := func(outcome string) map[string]string {
		return map[string]string{"/": outcome, "/a": outcome, "/b": outcome}
	}
	limit := func(text string) (l migrate.Limit) {
		if err := l.Set(text); err != nil {
			t.Fatal(err)
		}
		return l
	}
	for name, test := range map[string]struct {
		staging   sitetest.Pages
		otherwise string // the answer for any other address
		options   func(*migrate.Options)
		verdict   migrate.Decision
		findings  string
		rows      map[string]string
	}{
		"faultless": {staging: sitetest.Pages{"/a": page, "/b": moved("/c"), "/c": page}, verdict: migrate.Go, rows: map[string]string{"/b": "redirected /c"}},
		"forgotten Disallow": {
			staging: sitetest.Pages{"/robots.txt": blockAll, "/a": page, "/b": page},
			verdict: migrate.NoGo, findings: "newly-blocked blocks-everything", rows: everyPage("newly-blocked"),
		},
		"robots.txt refused": {
			staging: sitetest.Pages{"/robots.txt": "HTTP 403", "/a": page, "/b": page},
			verdict: migrate.Unknown, findings: "new-site-unseen", rows: everyPage("unchecked"),
		},
		"login page": {
			staging: sitetest.Pages{"/": moved("/login"), "/login": `<input type="password">`}, otherwise: moved("/login"),
			verdict: migrate.Unknown, findings: "new-site-unseen", rows: everyPage("unchecked"),
		},
		"one page behind a login": {
			staging: sitetest.Pages{"/a": page, "/b": moved("/login"), "/login": page},
			verdict: migrate.Unknown, findings: "unchecked", rows: map[string]string{"/b": "unchecked"},
		},
		"home page missing": {
			staging: sitetest.Pages{"/": "HTTP 404\n\n", "/a": page, "/b": page},
			verdict: migrate.NoGo, findings: "missing crawl-limited", rows: map[string]string{"/": "missing"},
		},
		"noindex everywhere": {
			staging: sitetest.Pages{"/": header, "/a": header, "/b": header},
			verdict: migrate.NoGo, findings: "site-noindex", rows: everyPage("noindex"),
		},
		"noindex everywhere, accepted, hides no other": {
			staging: sitetest.Pages{"/": header, "/a": header + page, "/b": header + noidx}, options: func(o *migrate.Options) { o.Accept = []policy.Acceptance{{ID: "site-noindex"}} },
			verdict: migrate.NoGo, findings: "noindex", rows: map[string]string{"/b": "noindex"},
		},
		"not-found page with a 200": {
			staging: sitetest.Pages{"/a": page}, otherwise: "<title>Page not found</title>",
			verdict: migrate.NoGo, findings: "missing soft-404", rows: map[string]string{"/b": "missing"},
		},
		"one shell for every address": {
			staging: sitetest.Pages{"/a": page}, otherwise: "<title>App</title><script>draw()</script>",
			verdict: migrate.Unknown, findings: "unchecked soft-404 crawl-limited", rows: map[string]string{"/b": "unchecked"},
		},
		"unknown addresses go home": {
			staging: sitetest.Pages{"/a": page}, otherwise: moved("/"),
			verdict: migrate.NoGo, findings: "bad-redirect soft-404", rows: map[string]string{"/b": "bad-redirect /"},
		},
		"one page goes home": {
			staging: sitetest.Pages{"/a": page, "/b": moved("/")}, verdict: migrate.Go, findings: "redirect-to-home", rows: map[string]string{"/b": "redirected /"},
		},
		"loss at the limit": {
			staging: sitetest.Pages{"/a": page}, options: func(o *migrate.Options) { o.MaxLostClicks = limit("10%") },
			verdict: migrate.Go, findings: "missing", rows: map[string]string{"/b": "missing"},
		},
		"loss past the limit": {
			staging: sitetest.Pages{"/a": page}, options: func(o *migrate.Options) { o.MaxLostClicks = limit("9.9%") },
			verdict: migrate.NoGo, findings: "missing", rows: map[string]string{"/b": "missing"},
		},
		"no limit excuses the unchecked": {
			staging: sitetest.Pages{"/a": page, "/b": "HTTP 401"}, options: func(o *migrate.Options) { o.MaxLostURLs = limit("100%") },
			verdict: migrate.Unknown, findings: "unchecked", rows: map[string]string{"/b": "unchecked"},
		},
		"retired on purpose": {staging: sitetest.Pages{"/a": page}, options: func(o *migrate.Options) { o.Exclude = []string{"/b"} }, verdict: migrate.Go},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			old, pages := public(t, siteOf(sitetest.Pages{"/a": page, "/b": page})), siteOf(test.staging)
			if strings.HasPrefix(pages["/"], "HTTP 301") {
				pages["/"] = test.otherwise
			}
			staging := locked(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, found := pages[r.RequestURI]; found || test.otherwise == "" || filepath.Ext(r.URL.Path) != "" {
					pages.ServeHTTP(w, r)
				} else {
					sitetest.Answer(w, r, test.otherwise)
				}
			}))
			s := settingsFor(t, old.URL, staging.URL)
			s.New.List.File = file(t, "Page,Clicks\n/a,90\n/b,10\n")
			if test.options != nil {
				test.options(&s.Options)
			}
			expect(t, rehearse(t, s), test.verdict, test.findings, test.rows)
		})
	}
}

func TestALaunchMayImpairNoPage(t *testing.T) {
	t.Parallel()
	old := sitetest.Pages{"/a": page + `<link rel="stylesheet" href="/css/a.css">`, "/b": page, "/c": page}
	old = siteOf(old)
	old["/css/a.css"] = "p {}" // and not in the sitemap
	s := settingsFor(t, public(t, old).URL, locked(t, old).URL)
	s.New.Robots, s.New.List.File = file(t, "User-agent: *\nDisallow: /css/\n"), file(t, "Page,Clicks\n/a,1\n/b,500\n/c,500\n")
	if r := rehearse(t, s); r.Decision != migrate.NoGo || r.Findings[0].Severity != finding.Critical {
		t.Errorf("%s, with %+v", r.Decision, r.Findings)
	}
}

func TestAFaultThatExistsTodayIsNoReasonToWait(t *testing.T) {
	t.Parallel()
	pages := siteOf(sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /css/\n", "/a": page + `<link rel="stylesheet" href="/css/a.css">`, "/css/a.css": "p {}"})
	expect(t, rehearse(t, settingsFor(t, public(t, pages).URL, locked(t, pages).URL)), migrate.Go, "asset-blocked", nil)
}

func TestAPageThatWeCouldNotReadTodayIsNotCalledLost(t *testing.T) {
	t.Parallel()
	pages := siteOf(sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /print\n\nUser-agent: Googlebot\nDisallow:\n", "/a": page, "/print": noidx})
	s := settingsFor(t, public(t, pages).URL, locked(t, pages).URL)
	if r := rehearse(t, s); r.Decision != migrate.Unknown || r.ByOutcome[migrate.Unchecked].URLs != 1 {
		t.Errorf("%s with %v, want one URL unchecked", r.Decision, r.ByOutcome)
	}
	s.New.Scope.FetchBlocked = true
	if r := rehearse(t, s); r.Decision != migrate.Go {
		t.Errorf("with --fetch-blocked: %s, as %q", r.Decision, r.Reasons)
	}
}

func TestAPartlySeenOldSiteIsNoGo(t *testing.T) {
	t.Parallel()
	pages := siteOf(sitetest.Pages{"/robots.txt": "Sitemap: {origin}/pages.xml", "/pages.xml": "HTTP 500", "/a": page})
	s := settingsFor(t, public(t, pages).URL, locked(t, siteOf(sitetest.Pages{"/a": page})).URL)
	expect(t, rehearse(t, s), migrate.Unknown, "old-site-incomplete", nil)
}

func TestNoAnswerLeavesNoEarlierGo(t *testing.T) {
	t.Parallel()
	pages := siteOf(sitetest.Pages{"/a": page})
	staging := locked(t, pages)
	s := settingsFor(t, public(t, pages).URL, staging.URL)
	for _, spoil := range []func(){func() { s.New.Connection.Auth = "team:wrong" }, staging.Close} {
		s.New.Connection.Auth = login
		expect(t, rehearse(t, s), migrate.Go, "", nil)
		spoil()
		if _, err := attempt(t, s); err == nil || job.IsInputError(err) || !strings.Contains(err.Error(), staging.URL) {
			t.Errorf("got %v, want a failure that names the staging host", err)
		}
		if left, _ := filepath.Glob(filepath.Join(s.New.Out, "migration.*")); left != nil {
			t.Errorf("%v still say go", left)
		}
	}
}

func TestRedirectMap(t *testing.T) {
	t.Parallel()
	old := public(t, siteOf(sitetest.Pages{"/a": page, "/a?page=2": page, "/b": page, "/c": page, "/d": page, "/e": page, "/f": page, "/g": page}))
	staging := locked(t, siteOf(sitetest.Pages{"/new": page, "/other": page, "/f": moved("/other"), "/g": page}))
	s := settingsFor(t, old.URL, staging.URL)
	s.Maps = []string{file(t, "Old,New\n/a,/new\n/b,/a\n/c,/d\n/d,/c\n/e,/typo\n/f,/new\n/a,/other\n/g,/g\n/only-in-map,/new\n")}
	expect(t, rehearse(t, s), migrate.NoGo, "bad-redirect missing map-chain map-loop map-conflict map-differs map-no-redirect", map[string]string{
		"/a": "redirected /new", "/a?page=2": "redirected /new", "/b": "redirected /new", "/c": "bad-redirect", "/d": "bad-redirect",
		"/e": "missing /typo", "/f": "redirected /new", "/only-in-map": "redirected /new",
	})
}

func TestAListOrMapThatIsTooLargeIsRefused(t *testing.T) {
	t.Parallel()
	huge := file(t, "/a /b 301\n")
	if err := os.Truncate(huge, sheet.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	list, mapped := settingsFor(t, "", t.TempDir()), settingsFor(t, "", t.TempDir())
	list.New.List.File, mapped.Maps = huge, []string{huge}
	for _, s := range []job.Migration{list, mapped} {
		s.New.Connection.Auth = ""
		if _, err := attempt(t, s); !errors.Is(err, sheet.ErrTooLarge) || !job.IsInputError(err) || !strings.Contains(err.Error(), huge) {
			t.Errorf("got %v, want a refusal that names the file", err)
		}
	}
}

func TestThePicturesShowABlockForOneEngine(t *testing.T) {
	t.Parallel()
	const forBing = "User-agent: bingbot\nDisallow: /a/\n"
	for name, c := range map[string]struct{ today, launch, before, after string }{
		"stays":  {forBing, forBing, "kept out or broken", "still kept out or broken"},
		"is new": {"", forBing, "indexable", "blocked"},
		"goes":   {forBing, "", "kept out or broken", "newly exposed"},
	} {
		with := func(robots string) sitetest.Pages {
			return siteOf(sitetest.Pages{"/robots.txt": robots, "/a/1": page, "/a/2": page, "/b/1": page, "/b/2": page})
		}
		s := settingsFor(t, public(t, with(c.today)).URL, locked(t, with(c.launch)).URL)
		rehearse(t, s)
		html, err := os.ReadFile(filepath.Join(s.New.Out, report.MigrationFile))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, match := range regexp.MustCompile(`/a/, 2 URLs: 2 ([a-z ]+)`).FindAllSubmatch(html, -1) {
			got = append(got, string(match[1]))
		}
		if got = slices.Compact(got); !slices.Equal(got, []string{c.before, c.after}) {
			t.Errorf("a block that %s is drawn as %q, want %q and then %q", name, got, c.before, c.after)
		}
	}
}
