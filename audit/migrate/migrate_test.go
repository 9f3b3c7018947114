package migrate_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/migrate"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

const (
	page    = "<title>A page</title>Some text"
	noindex = `<meta name="robots" content="noindex">`
	blockA  = "User-agent: *\nDisallow: /a\n"
)

func moved(to string) string { return "HTTP 301\nLocation: " + to }

// siteWith returns a site of three pages, with some changes.
func siteWith(changes sitetest.Pages) sitetest.Pages {
	pages := sitetest.Pages{"/robots.txt": "User-agent: *\nAllow: /\n", "/": sitetest.Links("/a", "/b"), "/a": page, "/b": page}
	maps.Copy(pages, changes)
	return pages
}

// factsOf audits a live site, and a staging host for its relaunch. /a has 10 of the 100 clicks.
func factsOf(t *testing.T, today, launch sitetest.Pages) migrate.Facts {
	live, staging := sitetest.Serve(t, siteWith(today)), sitetest.Serve(t, siteWith(launch))
	origin := weburl.Origin(live.URL)
	facts := migrate.Facts{Plan: &migrate.Plan{Old: origin, New: origin, Staged: true}, Old: migrate.NewOldSite(sitetest.Audit(t, live.URL))}
	facts.Plan.AddGiven([]urllist.Entry{{URL: origin.At("/a"), Clicks: 10}, {URL: origin.At("/b"), Clicks: 90}})
	facts.Plan.AddSite(facts.Old)
	source, err := audit.ParseSource(staging.URL, origin.Root())
	if err != nil {
		t.Fatal(err)
	}
	facts.New = sitetest.Audit(t, staging.URL, func(request *audit.Request, _ *audit.JudgeOptions) {
		request.Source, request.Crawl.List = source, facts.Plan.Requests()
		request.Crawl.Settings.FetchBlocked, request.Crawl.Settings.FollowRedirects = true, true
	})
	return facts
}

func defaults() migrate.Options {
	return migrate.Options{MaxHops: migrate.DefaultMaxHops, MaxToHome: migrate.DefaultMaxToHome, FailOn: finding.Critical}
}

func TestOutcomeOfAnOldURL(t *testing.T) {
	for name, c := range map[string]struct {
		today, launch sitetest.Pages
		want          string // the outcome of /a, and its reason
		decision      migrate.Decision
	}{
		"unchanged":         {nil, nil, "ok: ", migrate.Go},
		"moved":             {nil, sitetest.Pages{"/a": moved("/c"), "/c": page}, "redirected: ", migrate.Go},
		"blocked as before": {sitetest.Pages{"/robots.txt": blockA}, sitetest.Pages{"/robots.txt": blockA}, "ok: nothing is lost, as it is blocked today", migrate.Go},
		"noindex removed":   {sitetest.Pages{"/a": noindex}, nil, "newly-exposed: it has a noindex today, and will be indexable", migrate.Go},
		"behind a login":    {nil, sitetest.Pages{"/a": "HTTP 401"}, "unchecked: it answers 401 Unauthorized", migrate.Unknown},
		"loop":              {nil, sitetest.Pages{"/a": moved("/c"), "/c": moved("/a")}, "bad-redirect: its redirects go round in a loop", migrate.NoGo},
		"noindex added":     {nil, sitetest.Pages{"/a": noindex}, "noindex: it has a noindex", migrate.NoGo},
		"moved to nothing":  {nil, sitetest.Pages{"/a": moved("/c")}, "missing: it redirects to a page that answers 404 Not Found", migrate.NoGo},
		"blocked for one engine": {
			nil, sitetest.Pages{"/robots.txt": "User-agent: bingbot\nDisallow: /a\n"}, `newly-blocked: "Disallow: /a" blocks it (bingbot only)`, migrate.NoGo,
		},
		"redirect blocked": {
			nil, sitetest.Pages{"/robots.txt": blockA, "/a": moved("/b")}, `newly-blocked: "Disallow: /a" blocks it, which hides its redirect`, migrate.NoGo,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := migrate.Judge(factsOf(t, c.today, c.launch), defaults())
			got := map[string]string{}
			for _, row := range r.Rows {
				got[row.URL.Target()] = string(row.Outcome) + ": " + row.Reason
			}
			sitetest.Equal(t, got, map[string]string{"/": "ok: ", "/a": c.want, "/b": "ok: "})
			sitetest.Equal(t, r.Decision, c.decision)
		})
	}
}

func TestLimitsDecideWhetherALossIsANoGo(t *testing.T) {
	facts := factsOf(t, nil, sitetest.Pages{"/a": "HTTP 404"})
	const lost = "1 old URL with 10 clicks would be lost"
	for _, c := range []struct{ clicks, urls, reason string }{
		{"", "", lost + "."},
		{"10", "", ""},
		{"9", "", lost + ", over the limit of 9 for clicks."},
		{"", "34%", ""},
		{"", "33%", lost + ", over the limit of 33% for URLs."},
		{"100%", "0", lost + ", over the limit of 0 for URLs."},
	} {
		options := defaults()
		options.MaxLostClicks, options.MaxLostURLs = limit(t, c.clicks), limit(t, c.urls)
		r := migrate.Judge(facts, options)
		sitetest.Equal(t, strings.Join(r.Reasons, " "), c.reason)
		sitetest.Equal(t, r.Decision == migrate.Go, c.reason == "")
		sitetest.Equal(t, r.Lost, migrate.Amount{URLs: 1, Clicks: 10})
	}
}

func limit(t *testing.T, text string) (l migrate.Limit) {
	if err := l.Set(text); err != nil && text != "" {
		t.Fatal(err)
	}
	return l
}

func TestASureLossOutranksADoubt(t *testing.T) {
	r := migrate.Judge(factsOf(t, nil, sitetest.Pages{"/a": "HTTP 404", "/b": "HTTP 401"}), defaults())
	sitetest.Equal(t, r.Decision, migrate.NoGo)
	sitetest.Equal(t, r.Reasons, []string{"1 old URL with 10 clicks would be lost.", "1 old URL with 90 clicks could not be checked."})
	sitetest.Equal(t, r.Rows[0].Outcome, migrate.Missing) // though it has fewer clicks
}

func TestAWarningIsANoGoOnlyIfItFailsAndIsNotAccepted(t *testing.T) {
	facts := factsOf(t, nil, sitetest.Pages{"/a": "HTTP 302\nLocation: /c", "/c": page})
	for _, c := range []struct {
		failOn finding.Severity
		accept []policy.Acceptance
		want   migrate.Decision
	}{
		{0, nil, migrate.Go},
		{finding.Critical, nil, migrate.Go},
		{finding.Warning, nil, migrate.NoGo},
		{finding.Warning, accept("temporary-redirect"), migrate.Go},
		{finding.Warning, []policy.Acceptance{{ID: "temporary-redirect", URLs: []string{"/a"}}}, migrate.Go},
	} {
		options := defaults()
		options.FailOn, options.Accept = c.failOn, c.accept
		r := migrate.Judge(facts, options)
		if r.Decision != c.want || len(r.Accepted) != len(c.accept) || len(r.Findings) != 1-len(c.accept) {
			t.Errorf("%+v: %s, with %d findings and %d accepted", c, r.Decision, len(r.Findings), len(r.Accepted))
		}
	}
}

func TestOptionsCheck(t *testing.T) {
	for _, c := range []struct {
		options migrate.Options
		want    string // part of the error
	}{
		{migrate.Options{MaxHops: 1, Accept: accept("soft-404", "site-noindex", "newly-exposed")}, ""},
		{migrate.Options{}, "--max-hops must be at least 1"},
		{migrate.Options{MaxHops: 1, MaxToHome: -1}, "cannot be negative"},
		{migrate.Options{MaxHops: 1, Accept: accept("unchecked")}, "not checked cannot pass"},
		{migrate.Options{MaxHops: 1, Accept: accept("missing")}, "missing is a loss"},
		{migrate.Options{MaxHops: 1, Accept: accept("typo")}, `no finding has the id "typo"`},
	} {
		if err := c.options.Check(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s", c.options, err, cmp.Or(c.want, "no error"))
		}
	}
}

func TestLimitIsAShareOrAWholeNumber(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "1500": "1,500", "2.5 %": "2.5%", "100%": "100%",
		"": "", "2.5": "", "-1": "", "1e3": "", "101%": "", "NaN%": "", // refused
	} {
		var l migrate.Limit
		if err := l.Set(text); l.String() != want || l.IsSet() != (want != "") || l.IsSet() != (err == nil) {
			t.Errorf("%q reads as %q (%v), want %q", text, l, err, want)
		}
	}
}

func accept(ids ...string) []policy.Acceptance {
	return lists.Map(ids, func(id string) policy.Acceptance { return policy.Acceptance{ID: id} })
}

func TestAGoTellsOfWhatAPageHasLost(t *testing.T) {
	const pdf, text = "HTTP 200\nContent-Type: application/pdf\n\n%PDF-1.7", "<h1>Oak tables</h1>Some text"
	links := sitetest.Links("/a", "/b")
	for name, c := range map[string]struct{ path, today, launch, want string }{
		"title":              {"/a", "<title>Oak tables</title>" + text, text, "title-lost"},
		"start page's title": {"/", "<title>Acme</title>" + links, links, "title-lost"},
		"download":           {"/a", pdf, "<title>Library</title>Ask us for a copy", "title-changed"},
	} {
		r := migrate.Judge(factsOf(t, sitetest.Pages{c.path: c.today}, sitetest.Pages{c.path: c.launch}), defaults())
		if r.Decision != migrate.Go || len(r.Findings) != 1 || r.Findings[0].ID != c.want || !strings.Contains(r.Headline().Text, "1 finding to read first") {
			t.Errorf("%s: %q with %+v, want %s", name, r.Headline().Text, r.Findings, c.want)
		}
	}
}

func TestAGoSaysHowOldItsReadingOfTheOldSiteIs(t *testing.T) {
	facts := factsOf(t, nil, nil)
	facts.Rehearsed = true
	for days, want := range map[int]bool{0: false, 14: true} {
		facts.Old.Site.Run.Started.Time = facts.New.Site.Run.Started.UTC().AddDate(0, 0, -days)
		r := migrate.Judge(facts, defaults())
		if detail := r.Headline().Detail; strings.Contains(detail, fmt.Sprintf("first read %d days ago", days)) != want {
			t.Errorf("after %d days: %q", days, detail)
		}
		if strings.Contains(strings.Join(r.Hints, " "), "old/") != want {
			t.Errorf("after %d days: %q", days, r.Hints)
		}
	}
}
