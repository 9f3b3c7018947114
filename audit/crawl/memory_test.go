package crawl_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/sitetest"
)

// A cachingSite answers 304 for a page whose body is as it was, whatever its headers.
type cachingSite struct {
	sitetest.Pages
	validator, condition string // header names
	server               string
	bare304              bool // a 304 repeats no header

	mu         sync.Mutex
	downloaded []string
}

func (s *cachingSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content, found := s.Pages[r.RequestURI]
	if !found || r.RequestURI == "/robots.txt" {
		s.Pages.ServeHTTP(w, r)
		return
	}
	head, body, _ := strings.Cut(strings.TrimPrefix(content, "HTTP 200"), "\n\n")
	version := fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body)))
	w.Header().Set(s.validator, version)
	w.Header().Set("Server", s.server)
	switch {
	case r.Header.Get(s.condition) != version:
		s.mu.Lock()
		s.downloaded = append(s.downloaded, r.RequestURI)
		s.mu.Unlock()
		sitetest.Answer(w, r, content)
	case s.bare304:
		w.WriteHeader(http.StatusNotModified)
	default:
		sitetest.Answer(w, r, "HTTP 304"+head+"\n\n")
	}
}

// everything lists all that an audit says of each URL, in its order.
func everything(result *audit.Result) (facts []string) {
	for u := range result.Site.URLs() {
		fact := fmt.Sprint(u.Address, u.Type, u.FoundIn, u.Depth, u.Inlinks)
		if u.Answer != nil {
			fact += fmt.Sprint(u.Answer.Title, *u.Answer.Traits, u.Answer.Canonical != nil)
		}
		facts = append(facts, fact)
	}
	return facts
}

func TestASecondAuditDownloadsOnlyWhatChanged(t *testing.T) {
	const plain, noindex = "HTTP 200\n\n", "HTTP 200\nX-Robots-Tag: noindex\n\n"
	for name, c := range map[string]struct {
		site    *cachingSite
		changes sitetest.Pages
		want    string
	}{
		"nothing":                {},
		"nothing, by date":       {site: &cachingSite{validator: "Last-Modified", condition: "If-Modified-Since"}},
		"a page and a new one":   {changes: sitetest.Pages{"/a": plain + sitetest.Links("/new"), "/new": plain + "new"}, want: "/a /new"},
		"a header added":         {changes: sitetest.Pages{"/c": noindex + "c"}, want: "/c"},
		"a header removed":       {changes: sitetest.Pages{"/b": plain + "b"}, want: "/b"},
		"a canonical header":     {changes: sitetest.Pages{"/c": "HTTP 200\nLink: </a>; rel=canonical\n\nc"}, want: "/c"},
		"a header not repeated":  {site: &cachingSite{validator: "ETag", condition: "If-None-Match", bare304: true}, want: "/b"},
		"Apache's hidden header": {&cachingSite{validator: "ETag", condition: "If-None-Match", bare304: true, server: "Apache/2.4"}, sitetest.Pages{"/c": noindex + "c"}, "/ /a /b /c"},
	} {
		t.Run(name, func(t *testing.T) {
			site := c.site
			if site == nil {
				site = &cachingSite{validator: "ETag", condition: "If-None-Match"}
			}
			site.Pages = sitetest.Pages{
				"/":  plain + `<title>Home</title><img src=/i.png><a href=/b rel=nofollow></a><script src=/s.js></script>` + sitetest.Links("/a"),
				"/a": plain + `<meta name=robots content=nosnippet><link rel=canonical href=/c>`,
				"/b": noindex + "b",
				"/c": plain + "c",
			}
			server, folder := sitetest.Serve(t, site), t.TempDir()
			sitetest.AuditIn(t, folder, server.URL)
			maps.Copy(site.Pages, c.changes)

			site.downloaded = nil
			second := sitetest.AuditIn(t, folder, server.URL)
			sitetest.Equal(t, strings.Join(slices.Sorted(slices.Values(site.downloaded)), " "), c.want)
			sitetest.Equal(t, everything(second), everything(sitetest.Audit(t, server.URL)))
		})
	}
}
