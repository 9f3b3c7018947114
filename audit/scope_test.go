package audit_test

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

func TestSpellings(t *testing.T) {
	content := pages{"/robots.txt": "User-agent: *\nDisallow: /team/\n", "/x": "", "/team": ""}
	server := sitetest.Serve(t, content)
	unicode, ascii := named(server.URL, "BÜCHER.example"), named(server.URL, "xn--bcher-kva.example")
	content["/"] = sitetest.Links(unicode+"/x#top", ascii+"/x", "/team", "/team/")
	result := sitetest.Audit(t, unicode, resolving("xn--bcher-kva.example"))
	sitetest.Equal(t, rows(result), map[string]string{"/": "200 allowed", "/x": "200 allowed", "/team": "200 allowed", "/team/": "- blocked"})
	if result.Counts.Pages != 4 || len(result.Site.Origins) != 1 {
		t.Errorf("%d pages on %d origins, want 4 on 1", result.Counts.Pages, len(result.Site.Origins))
	}
}

func TestTheStartRedirectsToWWW(t *testing.T) {
	twenty := numbered("/p%d", 20)
	www := httptest.NewTLSServer(filled(pages{"/robots.txt": "User-agent: *\nDisallow: /p7\n", "/": sitetest.Links(twenty...)}, "", twenty...))
	defer www.Close()
	home := named(www.URL, "www.example.com") // the test certificate's name
	bare := sitetest.Serve(t, pages{"/": redirect(301, home+"/")})
	result := sitetest.Audit(t, named(bare.URL, "example.com"), resolving("example.com", "www.example.com"), with(func(request *audit.Request) {
		request.Fetch.RootCAs = x509.NewCertPool()
		request.Fetch.RootCAs.AddCert(www.Certificate())
	}))
	if pages, _ := result.Site.Home.Counts(); pages != 21 || string(result.Site.Scope.Home) != home || !result.Complete {
		t.Errorf("%d pages on %s, and complete is %t", pages, result.Site.Scope.Home, result.Complete)
	}
	sitetest.Equal(t, rows(result)["/p7"], "- blocked")
}

func TestAnUnrelatedHostDoesNotWidenTheScope(t *testing.T) {
	other := sitetest.Serve(t, pages{"/": sitetest.Links("/a")})
	server := sitetest.Serve(t, pages{"/": redirect(301, named(other.URL, "other.test"))})
	result := sitetest.Audit(t, named(server.URL, "site.test"), resolving("site.test", "other.test"))
	says(t, result, "crawl-limited", "other.test")
	sitetest.Equal(t, other.Asked(), []string{"/robots.txt"})
	sitetest.Equal(t, result.Failed, true)
}

func TestManyURLsRedirectToOne(t *testing.T) {
	result := auditPages(t, filled(pages{
		"/": sitetest.Links("/a", "/b", "/c", "/x"), "/login": "", "/x": redirect(302, "/y"), "/y": redirect(302, "/x"),
	}, redirect(302, "/login"), "/a", "/b", "/c"))
	sitetest.Equal(t, sitetest.ByTarget(result, func(u *site.URL) string {
		if u.Answer.Redirect == nil {
			return fmt.Sprint(u.Answer.Status)
		}
		return fmt.Sprint(u.Answer.Status, u.Answer.Redirect.Address.Target())
	}), map[string]string{"/": "200", "/a": "302/login", "/b": "302/login", "/c": "302/login", "/login": "200", "/x": "302/y", "/y": "302/x"})
	sitetest.Equal(t, sitetest.Causes(result, "redirect-loop"), "The redirects run /x → /y → /x.")
	sitetest.Equal(t, result.Complete, true)
}

func TestRateLimitedIsNotBroken(t *testing.T) {
	rest := numbered("/p%d", 10)
	content := filled(pages{"/": sitetest.Links("/p") + sitetest.Links(rest...), "/p": "HTTP 429\nRetry-After: 86400"}, "", rest...)
	result := auditPages(t, content, with(func(request *audit.Request) { request.Fetch.Concurrency = 1 }))
	says(t, result, "crawl-limited", "10 URLs were left unvisited: "+result.Site.Home.Name.Host()+" kept asking for fewer requests (rate limited)")
	sitetest.Equal(t, rows(result)["/p"], "429 allowed")
	sitetest.Equal(t, result.Failed, true)
}

func TestManyURLsOnManyHosts(t *testing.T) {
	t.Parallel()
	const hostCount, each = 200, 20
	var quick sync.WaitGroup
	var slowAtOnce atomic.Int32
	quick.Add((hostCount - 1) * each)
	server := sitetest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.HasPrefix(r.URL.Path, "/p"):
		case !strings.HasPrefix(r.Host, "h0."):
			quick.Done()
		default: // the slow host answers only when all the others have
			if slowAtOnce.Add(1) > fetch.DefaultConcurrency {
				t.Error("the slow host has too many requests at once")
			}
			quick.Wait()
			slowAtOnce.Add(-1)
		}
	}))
	hosts := numbered("h%d.test", hostCount)
	result := sitetest.Audit(t, server.URL, resolving(hosts...), with(func(request *audit.Request) {
		for _, host := range hosts {
			for _, address := range numbered(named(server.URL, host)+"/p%d", each) {
				request.Crawl.List = append(request.Crawl.List, urllist.Entry{URL: weburl.Restore(address)})
			}
		}
	}))
	sitetest.Equal(t, result.Counts.Fetched, 1+hostCount*each)
}

func TestOriginsPastTheLimitAreNotContacted(t *testing.T) {
	t.Parallel()
	others := sitetest.Serve(t, pages{})
	port := others.URL[strings.LastIndex(others.URL, ":"):]
	images, pins := "", map[string]netip.Addr{}
	for _, host := range numbered("h%d.test", crawl.MaxOrigins+9) {
		images += `<img src="http://` + host + port + `/i.png">`
		pins[host] = netip.MustParseAddr("127.0.0.1")
	}
	server, folder := sitetest.Serve(t, pages{"/": sitetest.Links("/a") + images, "/a": ""}), t.TempDir()
	for _, resume := range []bool{false, true} {
		result := sitetest.AuditIn(t, folder, server.URL, with(func(request *audit.Request) { request.Fetch.Resolve, request.Resume = pins, resume }))
		says(t, result, "crawl-limited", "10 URLs were left unvisited: the site names more than the limit of 1,000 origins")
		sitetest.Equal(t, len(others.Asked()), crawl.MaxOrigins-1) // the site's own is the first
	}
}

func TestALinkPastTheLimitIsNamed(t *testing.T) {
	result := auditPages(t, pages{"/": sitetest.Links("/a", "/"+strings.Repeat("a", weburl.MaxLength)), "/a": ""})
	says(t, result, "crawl-limited", "it has a link longer than the limit of 8,192 bytes")
	sitetest.Equal(t, result.Counts.Fetched, 2)
}

func TestABareHostFallsBackToHTTP(t *testing.T) {
	server := sitetest.Serve(t, pages{"/": sitetest.Links("/a"), "/a": ""})
	bare := strings.TrimPrefix(server.URL, "http://")
	source, err := audit.ParseSource(bare, weburl.URL{})
	must(t, err)
	_, err = audit.Connect(t.Context(), audit.Request{Source: source, Fetch: fetch.Options{Header: audit.WithLogin(nil, "ann", "secret")}})
	if _, down := errors.AsType[*crawl.DownError](err); !down || server.Asked() != nil {
		t.Errorf("with a password: %v, after %q", err, server.Asked())
	}
	sitetest.Equal(t, sitetest.Audit(t, bare).Site.Home.Name, weburl.Origin(server.URL))
}

func TestStagingSendsNothingToProduction(t *testing.T) {
	production := sitetest.Serve(t, pages{})
	live := named(production.URL, "live.test")
	staging := sitetest.Serve(t, pages{
		"/robots.txt": blocksX + "Sitemap: " + live + "/map.xml\n", "/map.xml": sitetest.Sitemap("/listed"),
		"/":    sitetest.Links(live+"/a", "{origin}/a", named(production.URL, "www.live.test")+"/www", "/old", "/x") + `<img src="` + live + `/i.png">`,
		"/old": redirect(301, live+"/a"), "/a": "", "/www": "", "/listed": "",
	})
	result := sitetest.Audit(t, staging.URL, auditedAs(t, live, staging.URL), resolving("live.test", "www.live.test"))
	sitetest.Equal(t, rows(result), map[string]string{
		"/": "200 allowed", "/a": "200 allowed", "/www": "200 allowed", "/listed": "200 allowed", "/old": "301 allowed", "/x": "- blocked", "/i.png": "- allowed",
	})
	for u := range result.Site.URLs() {
		if !strings.Contains(u.Address.String(), "live.test") {
			t.Errorf("%s is not under the live name", u.Address)
		}
	}
	sitetest.Equal(t, production.Asked(), nil)
}

func TestAFolder(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"index.html":       {Data: []byte(sitetest.Links("guide", "x.html", "gone") + `<script src="https://cdn.test/j.js"></script>`)},
		"guide/index.html": {}, "robots.txt": {Data: []byte(blocksX)}, "sitemap.xml": {Data: []byte("https://live.test/docs/guide/")},
	}))
	const live = "https://live.test"
	sitetest.Equal(t, rows(sitetest.Audit(t, live, auditedAs(t, live, dir))), map[string]string{
		"/": "200 allowed", "/guide": "301 allowed", "/guide/": "200 allowed", "/x.html": "- blocked", "/gone": "404 allowed",
		"/j.js": "- unknown", "/docs/guide/": "404 allowed",
	})
	mounted := sitetest.Audit(t, live, auditedAs(t, live+"/docs", dir), listedOnly(), with(func(request *audit.Request) {
		request.Crawl.Robots = []byte("User-agent: *\nDisallow: /docs/g\n")
	}))
	sitetest.Equal(t, rows(mounted), map[string]string{"/docs/guide/": "- blocked"})
}

func TestTheCrawlerAndTheVerdictsAgree(t *testing.T) {
	result := auditPages(t, pages{
		"/robots.txt": "User-agent: otherbot\nDisallow: /\n\nUser-agent: *\nDisallow: /cart\n", "/": sitetest.Links("/about", "/cart"), "/about": "", "/cart": "",
	}, judgedFor(t, "examplebot"))
	sitetest.Equal(t, rows(result), map[string]string{"/": "200 allowed", "/about": "200 allowed", "/cart": "- blocked"})
}
