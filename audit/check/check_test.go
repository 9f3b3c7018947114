package check_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/finding"
)

func TestAHealthySiteHasNothingToPutRight(t *testing.T) {
	const frame = `<link rel=stylesheet href="/static/site.css?ver=4"><script src=/static/site.js></script><img src=/media/logo.png>
		<script src={third}/tracker.js></script><img src={third}/pixel.gif><script src=/cdn-cgi/scripts/email-decode.js></script>
		<a href=/cart>Cart</a><a href=/login>Log in</a><a href=/account>Account</a><a href="/search?q=oak">Search</a><a href=/wp-login.php>Staff</a>`
	shop := scene{
		robots: `User-agent: *
Content-Signal: search=yes, ai-train=no
Disallow: /cart
Disallow: /checkout
Disallow: /login
Disallow: /search
Disallow: /cdn-cgi/
Disallow: /*?sort=
Disallow: /wp-admin/
Allow: /wp-admin/admin-ajax.php

User-agent: GPTBot
User-agent: ClaudeBot
User-agent: CCBot
User-agent: Google-Extended
Disallow: /

Sitemap: {origin}/sitemap.xml
`,
		home:    frame + links("/shop/", "/old-shop", "/search-results", "/checkout"),
		sitemap: []string{"/", "/about", "/shop/", "/shop/chair"},
		pages: pages{
			"/shop/":            frame + links("/shop/chair", "/shop/?sort=price"),
			"/shop/?sort=price": frame + noindex + `<link rel=canonical href=/shop/>`,
			"/shop/chair":       frame + `<link rel=canonical href=/shop/chair>`,
			"/old-shop":         redirect("/shop/"),
			"/account":          redirect("/login?next=/account"),
			"/cart":             frame + noindex,
			"/login":            frame + noindex + `<input type=password>`,
			"/wp-login.php":     noindex + `<link rel=stylesheet href=/wp-admin/css/login.css><input type=password>`,
		},
		third:  pages{"/robots.txt": all + "Disallow: /"},
		clicks: map[string]int64{"/": 900, "/shop/chair": 300, "/old-shop": 4},
	}
	for _, shop.fetchBlocked = range []bool{false, true} {
		result := shop.audit(t)
		if headline := result.Headline(); result.Worst() > finding.Notice || headline.Severity != 0 || !result.Complete {
			t.Errorf("%s%s", headline.Text, findingsText(result))
		}
	}
}

func TestOneRuleForEachEngineIsOneCause(t *testing.T) {
	result := scene{robots: "User-agent: Googlebot\nDisallow: /shop/\n\nUser-agent: bingbot\nDisallow: /shop/", sitemap: []string{"/shop/a", "/shop/b"}}.audit(t)
	causes := findingOf(result, "sitemap-url-blocked").Causes
	const want = `"Disallow: /shop/" blocks 2 sitemap URLs for Googlebot and bingbot.`
	if len(causes) != 1 || causes[0].Summary != want || !slices.Equal(causes[0].Lines, []int{2, 5}) {
		t.Errorf("got %+v", causes)
	}
}

func TestClicksAtStake(t *testing.T) {
	result := scene{
		robots:  all + "Disallow: /a/\nDisallow: /b/\nUser-agent: bingbot\nDisallow: /b",
		sitemap: []string{"/", "/a/1", "/a/2", "/a/3", "/b/1", "/b/2"},
		pages:   pages{"/old": redirect("/a/new"), "/older": redirect("/old"), "/copy": `<link rel=canonical href=/a/new>`},
		clicks:  map[string]int64{"/": 9000, "/a/1": 5, "/b/1": 20, "/b/2": 300, "/old": 40, "/older": 2, "/copy": 7},
	}.audit(t)
	for id, want := range map[string]int64{"sitemap-url-blocked": 325, "redirect-blocked": 42, "canonical-blocked": 7} {
		if got := findingOf(result, id).Clicks; got != want {
			t.Errorf("%s: got %d clicks, want %d", id, got, want)
		}
	}
	if first := findingOf(result, "sitemap-url-blocked").Causes[0]; first.Clicks != 320 || first.URLs[0].URL.Address.Path() != "/b/2" {
		t.Errorf("the cause and the URL with most clicks should come first:%s", findingsText(result))
	}
}

func TestAcceptanceHoldsThroughItsLastDay(t *testing.T) {
	const id = "sitemap-url-blocked"
	until := time.Date(2027, 6, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		accept policy.Acceptance
		now    time.Time
		want   string
	}{
		{policy.Acceptance{ID: id, Note: "campaign", Until: until}, until.Add(23 * time.Hour), "accepted"},
		{policy.Acceptance{ID: id, Until: until}, until.Add(24 * time.Hour), "critical 1"},
		{policy.Acceptance{ID: id, Note: "for good"}, until.AddDate(10, 0, 0), "accepted"},
		{policy.Acceptance{ID: "orphan-page"}, until, "critical 1"},
	} {
		result := scene{robots: all + "Disallow: /about", sitemap: []string{"/about"}, change: func(_ *audit.Request, j *audit.JudgeOptions) {
			j.Policy.Accept, j.Policy.Now = []policy.Acceptance{c.accept}, c.now
		}}.audit(t)
		expectOutcome(t, result, id, c.want)
		if c.want == "accepted" && (!reflect.DeepEqual(result.Accepted[0].Acceptance, c.accept) || result.Worst() == finding.Critical) {
			t.Errorf("got %+v%s", result.Accepted[0].Acceptance, findingsText(result))
		}
	}
}

func TestNothingAboutRulesPassesWithoutThem(t *testing.T) {
	result := scene{robots: challenge, sitemap: []string{"/", "/about"}, clicks: map[string]int64{"/about": 1}}.audit(t)
	for _, c := range result.Passed {
		if !(check.Finding{Info: c}).AboutCoverage() && c.ID != "sitemap-broken" {
			t.Errorf("%s passed", c.ID)
		}
	}
	if got := len(result.Findings) + len(result.Passed) + len(result.NotChecked); got != len(check.Checks()) {
		t.Errorf("%d of %d checks have an outcome", got, len(check.Checks()))
	}
}

func TestAcceptingSomeURLsLeavesTheRestWithTheirOwnSeverity(t *testing.T) {
	const id = "page-not-indexable"
	s := scene{
		pages:  pages{"/old/a": "HTTP 404", "/old/b": "HTTP 404", "/c": "HTTP 404"},
		clicks: map[string]int64{"/": 50, "/old/a": 20, "/old/b": 20, "/c": 2, "/d": 1, "/e": 1, "/f": 1},
	}
	expectOutcome(t, s.audit(t), id, "critical 3")
	s.change = func(_ *audit.Request, j *audit.JudgeOptions) {
		j.Policy.Accept = []policy.Acceptance{{ID: id, URLs: []string{"/old/"}}}
	}
	result := s.audit(t)
	expectOutcome(t, result, id, "warning 1")
	sitetest.Equal(t, sitetest.Causes(result, id), "1 page answers 404 Not Found.")
	sitetest.Equal(t, result.Accepted[0].Clicks, 40)
}

func TestAcceptingPartOfABrokenPolicyCountsEachURLOnce(t *testing.T) {
	accepted, err := policy.ParseAcceptances("policy-violated,orphan-page=/shop/a")
	if err != nil {
		t.Fatal(err)
	}
	result := scene{
		home:   links("/shop/a", "/shop/b"),
		policy: []policy.Statement{expect(access.Blocked, "GPTBot", "/shop/", "/private/")},
		change: func(_ *audit.Request, j *audit.JudgeOptions) { j.Policy.Accept = accepted },
	}.audit(t)
	expectOutcome(t, result, check.PolicyViolated, "critical 2")
	sitetest.Equal(t, sitetest.Causes(result, check.PolicyViolated),
		"The policy expects /shop/ and /private/ to be blocked, and 1 URL is allowed for GPTBot.\n"+
			"The policy expects /shop/ and /private/ to be blocked, and a page at /private/ would be allowed for GPTBot.")
	sitetest.Equal(t, result.Accepted[0].Causes[0].Count(), 1)
}

func TestEveryCheckSaysWhatItsPassMeans(t *testing.T) {
	for _, c := range check.Checks() {
		if c.Pass == "" {
			t.Errorf("%s does not", c.ID)
		}
	}
}
