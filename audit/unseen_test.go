package audit_test

import (
	"net/http"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/finding"
)

const (
	passwordBox = `<form><input name=user><input type=PASSWORD></form>`
	appShell    = `<div id=app></div><script src=/app.js></script>`
)

const ageGate = `<title>Are you 18?</title><h1>Are you 18?</h1><a href=/terms-of-use>Terms</a>`

// gated gives one answer at any address but those of the terms and of some pages.
func gated(answer string, open pages) http.Handler {
	open["/robots.txt"], open["/terms-of-use"] = "", "<title>Terms</title>Be of age."
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, isOpen := open[r.RequestURI]; isOpen {
			open.ServeHTTP(w, r)
		} else {
			sitetest.Answer(w, r, answer)
		}
	})
}

func TestAGateMayLeaveItsLegalPagesOpenInAnyLanguage(t *testing.T) {
	for _, path := range []string{"/aviso-legal/", "/politica-de-privacidad/", "/fr/politique-de-confidentialite", "/contact.html"} {
		site := pages{"/": ageGate + sitetest.Links(path), path: "Small print"}
		if result := auditPages(t, gated(redirect(302, "/?next=here"), site)); !result.IsGated {
			t.Errorf("with %s it is no gate", path)
		}
	}
}

func TestASmallSiteWithACatchAllIsNoGate(t *testing.T) {
	for name, site := range map[string]pages{
		"it has another page": {"/": sitetest.Links("/about"), "/about": "About us"},
		"it lists its page":   {"/": sitetest.Links("/terms-of-use"), "/sitemap.xml": sitetest.Sitemap("/")},
	} {
		if result := auditPages(t, gated(redirect(302, "/"), site)); result.Inconclusive {
			t.Errorf("%s: %s", name, result.NotSeenReason)
		}
	}
}

func TestAuditsThatCannotSeeTheSiteSaySoFirst(t *testing.T) {
	ten := numbered("/p%d", 10)
	toTen := func(content string) pages { return filled(pages{"/": sitetest.Links(ten...)}, content, ten...) }
	for _, c := range []struct {
		name   string
		site   http.Handler
		says   string
		failed bool
	}{
		{"a challenge", pages{"/": "HTTP 403\nCf-Mitigated: challenge"}, "bot challenge (Cloudflare)", true},
		{"a challenge with status 200", pages{"/": "<title>Just a moment...</title>" + sitetest.Links("/a")}, "bot challenge", true},
		{"a challenge after the first page", toTen("HTTP 405\nX-Amzn-Waf-Action: captcha"), "instead of most pages", true},
		{"basic authentication", pages{"/": "HTTP 401", "/robots.txt": "HTTP 401"}, "401 Unauthorized", true},
		{"a redirect to a login", pages{"/": redirect(302, "/users/sign_in?to=/"), "/users/sign_in?to=/": passwordBox}, "behind a login", true},
		{"a login form as the start page", pages{"/": passwordBox + sitetest.Links("/terms", "/register"), "/terms": "", "/register": passwordBox}, "behind a login", true},
		{
			"a login form at every address",
			filled(pages{"/sitemap.xml": sitetest.Sitemap(ten...)}, "<title>Sign in</title>"+passwordBox, append(ten, "/")...), "behind a login", true,
		},
		{"a login after the first page", toTen(redirect(302, "/login")), "Most pages are behind a login", true},
		{"no start page", pages{}, "404 Not Found", true},
		{"a start page that hangs up", except(pages{}, "/", hangUp), "closed the connection", true},
		{"a loop", pages{"/": redirect(302, "/a"), "/a": redirect(302, "/")}, "in a loop", true},
		{"no links", pages{"/": "<h1>Coming soon</h1>" + sitetest.Links("/", "#top")}, "leads nowhere", false},
		{"an age gate that leaves the terms open", gated(redirect(302, "/age"), pages{"/age": ageGate}), "an age gate", false},
		{"a holding page at every listed address", gated(ageGate, pages{"/sitemap.xml": sitetest.Sitemap(ten...)}), "a holding page", false},
		{"a blocked start page", pages{"/robots.txt": "User-agent: robotaudit\nDisallow: /\n"}, "blocks the start page", false},
		{"JavaScript only", pages{"/": appShell}, "after JavaScript runs", false},
		{"JavaScript only, with a sitemap", filled(pages{"/sitemap.xml": sitetest.Sitemap(ten...)}, appShell, append(ten, "/")...), "after JavaScript runs", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := auditPages(t, c.site)
			if headline := result.Headline(); headline.Severity != finding.Critical || !strings.Contains(headline.Detail, c.says) {
				t.Errorf("the headline is %v, want %q", headline, c.says)
			}
			if result.Complete || !result.Inconclusive || result.Failed != c.failed || !result.Findings[0].AboutCoverage() {
				t.Errorf("the coverage is %+v, and %s comes first", result.Coverage, result.Findings[0].ID)
			}
		})
	}
}

func TestTheHeadlineOfAStartPageWithNoLinksAgreesWithTheAnswer(t *testing.T) {
	const notSeen, onePage = "This audit could not see the site", "The start page links to no other"
	brochure := "<h1>Oak Joinery</h1>" + strings.Repeat("<p>We make tables and chairs to order.", 40)
	for _, c := range []struct {
		name     string
		site     pages
		severity finding.Severity
		says     string
	}{
		{"a holding page", pages{"/": "<h1>Back soon</h1>"}, finding.Critical, notSeen},
		{"an age gate", pages{"/": "<h1>Are you over 18?</h1>" + strings.Repeat("<p>Our terms of use apply.", 80)}, finding.Critical, notSeen},
		{"a listed page behind a redirect", pages{"/": redirect(301, "/en/"), "/en/": brochure, "/sitemap.xml": sitetest.Sitemap("/en/")}, 0, onePage},
		{"a page with scripts that were not run", pages{"/": brochure + appShell}, finding.Critical, notSeen},
		{"a short page in a sitemap", pages{"/": "<h1>Oak Joinery</h1>", "/sitemap.xml": sitetest.Sitemap("/")}, 0, onePage},
		{"listed pages that can be read", pages{"/": appShell, "/sitemap.xml": sitetest.Sitemap("/a"), "/a": brochure}, finding.Critical, "only part of the site was seen"},
	} {
		result := auditPages(t, c.site)
		headline := result.Headline()
		if headline.Severity != c.severity || !strings.Contains(headline.Text+headline.Detail, c.says) || result.Inconclusive != (c.says == notSeen) {
			t.Errorf("%s: the headline is %v, and inconclusive is %t", c.name, headline, result.Inconclusive)
		}
	}
}

func TestAFilterDoesNotHideAnUnseenSite(t *testing.T) {
	result := auditPages(t, pages{"/": appShell}, with(func(request *audit.Request) { request.Crawl.Settings.Exclude = []string{"/cart"} }))
	if result.NotSeenReason == "" || result.Complete {
		t.Errorf("NotSeenReason is %q, and complete is %t", result.NotSeenReason, result.Complete)
	}
}

func TestSitesThatOnlyLookUnreadable(t *testing.T) {
	withBox := func(paths ...string) pages {
		return filled(pages{}, "<title>Shop</title>"+passwordBox+sitetest.Links(paths...), append(paths, "/")...)
	}
	accounts := numbered("/account/%d", 10)
	for name, site := range map[string]pages{
		"a login box in the header": withBox(numbered("/p%d", 10)...),
		"the same on a tiny site":   withBox("/about", "/contact"),
		"an account area":           filled(pages{"/": sitetest.Links(accounts...), "/login": passwordBox}, redirect(302, "/login"), accounts...),
		"an article on challenges":  {"/": "<title>Just a moment... and other walls</title>_cf_chl_opt" + sitetest.Links("/a"), "/a": ""},
		"scripts and links":         {"/": appShell + "<noscript>" + sitetest.Links("/a"), "/a": ""},
		"a choice of languages":     {"/": "<link rel=alternate hreflang=de href=/de>" + appShell, "/de": sitetest.Links("/de/a"), "/de/a": ""},
		"a meta refresh":            {"/": `<meta http-equiv=refresh content="0;url=/en">`, "/en": sitetest.Links("/a"), "/a": ""},
	} {
		if result := auditPages(t, site); !result.Complete {
			t.Errorf("%s: %s", name, sitetest.Causes(result, "crawl-limited"))
		}
	}
}
