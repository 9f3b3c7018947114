package crawl_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
)

// As Django's conditional-GET middleware does, the site keeps X-Robots-Tag out of its 304s.
func TestASecondAuditSeesANewHeader(t *testing.T) {
	var noindex atomic.Bool
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"same"`)
		if r.Header.Get("If-None-Match") == `"same"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		if noindex.Load() {
			w.Header().Set("X-Robots-Tag", "noindex")
		}
		sitetest.Pages{"/": sitetest.Links("/a"), "/a": sitetest.Links("/")}.ServeHTTP(w, r)
	}))
	copiedFromABrowser := func(request *audit.Request, _ *audit.JudgeOptions) {
		request.Fetch.Header = http.Header{"If-None-Match": {`"same"`}}
	}
	folder := t.TempDir()
	sitetest.Equal(t, sitetest.Causes(sitetest.AuditIn(t, folder, server.URL), "site-noindex"), "")
	noindex.Store(true)
	sitetest.Equal(t, sitetest.Causes(sitetest.AuditIn(t, folder, server.URL, copiedFromABrowser), "site-noindex"),
		"All or nearly all of the pages read have a noindex (2 pages).")
}

func TestOnlyAFreshAuditAsksCachesForANewCopy(t *testing.T) {
	for fresh, want := range map[bool]string{false: "", true: "no-cache"} {
		server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sitetest.Equal(t, r.Header.Get("Cache-Control"), want)
			sitetest.Pages{"/": sitetest.Links("/a"), "/a": ""}.ServeHTTP(w, r)
		}))
		sitetest.Audit(t, server.URL, func(request *audit.Request, _ *audit.JudgeOptions) { request.Fetch.NoCache = fresh })
	}
}

// Each page would be lost, changed or asked for wrongly under one of colly's defaults.
func TestCollysDefaultsDoNotApply(t *testing.T) {
	t.Setenv("COLLY_MAX_BODY_SIZE", "10")
	t.Setenv("COLLY_ALLOWED_DOMAINS", "other.example")
	const html = "Content-Type: text/html"
	pages := sitetest.Pages{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/": "HTTP 200\nSet-Cookie: seen=1\n\n" +
			sitetest.Links("/a%2Fb|c", "/100%", "/large", "/page.xml.gz", "/203", "/latin", "/meta", "/back", "/hidden", "/odd"),
		"/a%2Fb|c":     "<title>pipe</title>",
		"/large":       strings.Repeat(" ", 11<<20) + "<title>large</title>",
		"/page.xml.gz": "HTTP 200\n" + html + "\n\n<title>plain</title>",
		"/203":         "HTTP 203\n\n<title>203</title>",
		"/latin":       "HTTP 200\n" + html + "; charset=iso-8859-1\n\n<title>caf\xe9</title>",
		"/meta":        "HTTP 200\n" + html + "\n\n<meta charset=koi8-r><title>\xc4\xc1</title>",
		"/back":        "HTTP 301\nLocation: /",
		"/hidden":      "HTTP 302\nLocation: /private",
		"/odd":         "HTTP 301\nLocation: /100%",
	}
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sitetest.Equal(t, r.Header.Get("Cookie"), "")
		pages.ServeHTTP(w, r)
	}))
	got := sitetest.ByTarget(sitetest.Audit(t, server.URL), func(u *site.URL) string {
		switch {
		case u.Answer == nil:
			return "not fetched"
		case u.Answer.Redirect != nil:
			return "to " + u.Answer.Redirect.Address.Target()
		}
		return fmt.Sprint(u.Answer.Status, " ", u.Answer.Title)
	})
	sitetest.Equal(t, got, map[string]string{
		"/": "200 ", "/a%2Fb|c": "200 pipe", "/large": "200 large", "/page.xml.gz": "200 plain", "/203": "203 203",
		"/latin": "200 café", "/meta": "200 да", "/back": "to /", "/hidden": "to /private", "/private": "not fetched", "/odd": "to /100%",
		"/100%": "400 ", // net/http's server refuses it, so it was sent as written
	})
}
