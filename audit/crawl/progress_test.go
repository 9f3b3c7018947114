package crawl_test

import (
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/sitetest"
)

func TestProgressEndsWithNothingToGo(t *testing.T) {
	site := sitetest.Serve(t, sitetest.Pages{
		"/robots.txt":  "User-agent: *\nDisallow: /cart/\n",
		"/sitemap.xml": sitetest.Sitemap("/", "/a", "/b", "/cart/a"),
		"/":            sitetest.Links("/a", "/cart/b"),
	})
	for name, c := range map[string]struct {
		maxPages, fetched int
		noCrawl           bool
	}{"whole": {fetched: 3}, "limited": {maxPages: 2, fetched: 2}, "no crawl": {noCrawl: true}} {
		var last crawl.Progress
		sitetest.Audit(t, site.URL, func(request *audit.Request, _ *audit.JudgeOptions) {
			request.Crawl.MaxPages, request.Crawl.Settings.NoCrawl = c.maxPages, c.noCrawl
			request.Crawl.Progress = func(p crawl.Progress) {
				if last = p; p.Fetched+p.Queued > c.fetched {
					t.Errorf("%s: %+v promises more than %d pages", name, p, c.fetched)
				}
			}
		})
		if last.Fetched != c.fetched || last.Queued != 0 {
			t.Errorf("%s ends at %+v", name, last)
		}
	}
}
