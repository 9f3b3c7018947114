package audit_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
	"robotaudit/matcher/finding"
)

const blocksX = "User-agent: *\nDisallow: /x\n"

func TestMissingIsNotUnreachable(t *testing.T) {
	t.Parallel()
	answer := func(head string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { sitetest.Answer(w, r, "HTTP "+head+"\n\n"+blocksX) }
	}
	for _, c := range []struct {
		name        string
		robots      http.HandlerFunc
		x, finding  string
		unreachable bool
	}{
		{"404", answer("404"), "200 allowed", "", false},
		{"403", answer("403"), "200 allowed", "403 Forbidden", false},
		{"endless redirects", answer("302\nLocation: /robots.txt"), "200 allowed", "", false},
		{"503", answer("503"), "- unknown", "503 Service Unavailable", true},
		{"429", answer("429\nRetry-After: 86400"), "", "429 Too Many Requests", true},
		{"closed", hangUp, "- unknown", "closed the connection", true},
		{"cut short", cutShort("User-agent: *\n"), "- unknown", "closed the connection", true},
		{"a challenge", answer("403\nCf-Mitigated: challenge"), "- unknown", "bot challenge", true},
		{"an unknown coding", answer("200\nContent-Encoding: zstd"), "- unknown", "compressed", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := auditPages(t, except(pages{"/": sitetest.Links("/x"), "/x": "", "/sitemap.xml": sitetest.Sitemap("/x")}, "/robots.txt", c.robots))
			says(t, result, "robots-unreachable", c.finding)
			if x := rows(result)["/x"]; x != c.x || result.Failed != c.unreachable || result.Complete == c.unreachable || result.Blocks != nil {
				t.Errorf("/x is %q, failed is %t and complete is %t", x, result.Failed, result.Complete)
			}
			if c.unreachable && (result.Worst() != finding.Critical || result.Counts.Fetched > 0 || rows(result)["/"] != "- unknown") {
				t.Errorf("the worst finding is %v, with the rows %v", result.Worst(), rows(result))
			}
		})
	}
}

func TestAnHTMLPageAsRobotsTxt(t *testing.T) {
	const shell = "HTTP 200\nContent-Type: text/html\n\n<!doctype html>\n<title>Shop</title>\n<div id=app></div>\n"
	for robots, want := range map[string]string{shell: "200 allowed", redirect(302, "/login"): "200 allowed", shell + blocksX: "- blocked"} {
		result := auditPages(t, pages{"/robots.txt": robots, "/login": shell, "/": sitetest.Links("/x"), "/x": ""})
		said := sitetest.Causes(result, "html-file")
		if x := rows(result)["/x"]; x != want || said == "" || strings.Contains(said, "\n") || sitetest.Causes(result, "malformed-line") != "" {
			t.Errorf("%q: /x is %q, and html-file says %q", robots, x, said)
		}
	}
}

func TestRulesBelongToTheirOrigin(t *testing.T) {
	other := sitetest.Serve(t, pages{"/robots.txt": "User-agent: *\nDisallow: /private\nDisallow: /go\nDisallow: /s.css\n"})
	result := auditPages(t, pages{
		"/":   sitetest.Links("/go", other.URL+"/elsewhere") + `<link rel=stylesheet href="` + other.URL + `/s.css">`,
		"/go": redirect(302, other.URL+"/private"),
	})
	sitetest.Equal(t, rows(result), map[string]string{"/": "200 allowed", "/go": "302 allowed", "/private": "- blocked", "/s.css": "- blocked"})
	sitetest.Equal(t, other.Asked(), []string{"/robots.txt"})
}

func TestRobotsTxtIsFollowedThroughFiveRedirects(t *testing.T) {
	site := pages{"/": sitetest.Links("/x"), "/x": "", "/r0": blocksX}
	hops := numbered("/r%d", 6)
	for n := 1; n < len(hops); n++ {
		site[hops[n]] = redirect(301, hops[n-1])
	}
	for first, want := range map[string]string{"/r4": "- blocked", "/r5": "200 allowed"} {
		site["/robots.txt"] = redirect(301, first)
		sitetest.Equal(t, rows(auditPages(t, site))["/x"], want)
	}
}

func TestSitemapLines(t *testing.T) {
	var listed string
	cdn := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { sitetest.Answer(w, r, listed) }))
	server := sitetest.Serve(t, pages{
		"/robots.txt": "Sitemap: " + cdn.URL + "/a.xml\nUser-agent: otherbot\nsitemap: /b.xml\nDisallow: /x\n",
		"/b.xml":      sitetest.Sitemap("/b"), "/": "", "/a": "", "/b": "",
	})
	listed = server.URL + "/a"
	result := sitetest.Audit(t, server.URL)
	sitetest.Equal(t, rows(result), map[string]string{"/": "200 allowed", "/a": "200 allowed", "/b": "200 allowed"})
	says(t, result, "sitemap-not-absolute", "/b.xml")
	if slices.Contains(server.Asked(), "/sitemap.xml") {
		t.Error("the usual sitemap was asked for though others were named")
	}
}

func TestACrawlDelayPastTheLimitIsNamed(t *testing.T) {
	result := auditPages(t, pages{"/robots.txt": "User-agent: *\nCrawl-delay: 3600\n", "/": sitetest.Links("/a")})
	says(t, result, "crawl-limited", "Crawl-delay over the limit")
	if result.Counts.Fetched != 0 || result.NotSeenReason == "" || !result.Inconclusive {
		t.Errorf("fetched %d pages, and NotSeenReason is %q", result.Counts.Fetched, result.NotSeenReason)
	}
}
