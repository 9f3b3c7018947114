package audit_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
)

type adjustment = func(*audit.Request, *audit.JudgeOptions)

// furniture is a shop of five pages and a stylesheet, with the given rules for every crawler.
func furniture(rules string) sitetest.Pages {
	return sitetest.Pages{
		"/robots.txt":  "User-agent: *\n" + rules,
		"/sitemap.xml": sitetest.Sitemap("/", "/shop/chair", "/shop/desk"),
		"/":            sitetest.Links("/shop/chair", "/shop/desk", "/blog/news", "/cart") + `<link rel=stylesheet href=/blog/site.css>`,
		"/shop/chair":  "Chair", "/shop/desk": "Desk", "/blog/news": "News", "/cart": "Cart", "/blog/site.css": "p {}",
	}
}

func unadjusted(*audit.Request, *audit.JudgeOptions) {}

func TestHeadline(t *testing.T) {
	for _, c := range []struct {
		rules    string
		adjust   adjustment
		severity finding.Severity
		want     string
	}{
		{"", unadjusted, 0, "No problems found. All 3 pages that matter can be indexed."},
		{"Disallow: /cart", unadjusted, 0, "No problems found. All 3 pages that matter can be indexed."},
		{"Disalow: /cart", unadjusted, finding.Warning, "Nothing critical, and 1 thing to fix. All 3 pages that matter can be indexed."},
		{"Allow: /\nUser-agent: bingbot\nDisallow: /shop/", unadjusted, finding.Critical,
			"1 critical problem needs fixing now. 1 of the 3 pages that matter can be indexed. Of the rest, 2 are blocked by robots.txt. " +
				"Google may crawl 5 of the 5 pages found, and Bing 3."},
		{"Disallow: /", func(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.Settings.FetchBlocked = true }, finding.Critical,
			"robots.txt blocks search engines from the whole site. Google and Bing may crawl none of the 5 pages found."},
		{"Disallow: /", unadjusted, finding.Critical,
			"robots.txt blocks search engines from the whole site. Google and Bing may crawl none of the 3 pages found."},
		{"User-agent: robotaudit\nDisallow: /\nUser-agent: Googlebot\nUser-agent: bingbot\nAllow: /", unadjusted, finding.Critical,
			"This audit could not see the site, so it is not an all-clear. robots.txt blocks the start page for robotaudit, so no link was followed from it."},
		{"Disallow: /blog/", unadjusted, finding.Critical,
			"1 critical problem needs fixing now. All 3 pages that matter can be indexed, but 1 of them needs a stylesheet or script that is blocked or missing."},
		{"Disallow: /shop/desk", func(r *audit.Request, _ *audit.JudgeOptions) {
			r.Crawl.MaxPages, r.Crawl.List = 1, []urllist.Entry{{URL: r.Source.Start, Clicks: 30}, {URL: r.Source.Server.At("/shop/desk"), Clicks: 10}}
		}, finding.Critical, "1 critical problem needs fixing now, and only part of the site was seen. " +
			"1 of the 3 pages that matter can be indexed, with 75% of the clicks. Of the rest, 1 is blocked by robots.txt and 1 was not checked."},
		{"", func(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.MaxPages = 2 }, finding.Warning,
			"Nothing critical so far, but only part of the site was seen. 2 of the 3 pages that matter can be indexed. Of the rest, 1 was not checked."},
		{"", func(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.Settings.NoCrawl = true }, finding.Notice,
			"No problems found in robots.txt or the listed URLs. Google and Bing may crawl all 3 pages found. Pages were not fetched, so it is not known which can be indexed."},
		{"Disallow: /shop/", func(_ *audit.Request, j *audit.JudgeOptions) {
			j.Policy.Accept = []policy.Acceptance{{ID: "sitemap-url-blocked"}}
		}, 0,
			"No new problems found. 1 of the 3 pages that matter can be indexed. Of the rest, 2 are blocked by robots.txt."},
	} {
		got := sitetest.Audit(t, sitetest.Serve(t, furniture(c.rules)).URL, c.adjust).Headline()
		if got.Severity != c.severity || got.Text+" "+got.Detail != c.want {
			t.Errorf("%q:\n got %+v\nwant %s %s", c.rules, got, c.severity, c.want)
		}
	}
}

func TestBlocksAreTotalledByRule(t *testing.T) {
	pages := furniture("Disallow: /cart\nDisallow: /unused\nUser-agent: GPTBot\nDisallow: /\nAllow: /shop/desk")
	result := sitetest.Audit(t, sitetest.Serve(t, pages).URL, func(_ *audit.Request, j *audit.JudgeOptions) {
		j.Agents = slices.DeleteFunc(j.Agents, func(a agents.Agent) bool { return a.Token != "Googlebot" && a.Token != "GPTBot" })
	})
	var got []string
	for _, b := range result.Blocks {
		got = append(got, fmt.Sprint(b.Rule, b.Agents, b.Pages, b.Assets, b.Sections, len(b.Examples)))
	}
	for _, rule := range slices.Concat(result.Site.Home.File.Groups[0].Rules, result.Site.Home.File.Groups[1].Rules) {
		got = append(got, fmt.Sprint(result.Decided[rule]))
	}
	got = append(got, fmt.Sprint(result.Counts, result.Agents))
	want := []string{
		"Disallow: / [GPTBot] 4 1 [{/ 2} {/shop/ 1} {/blog/ 1}] 5", "Disallow: /cart [Googlebot] 1 0 [{/ 1}] 1",
		"1", "0", "5", "1", "{5 1 4 0} [{Googlebot {4 1 0}} {GPTBot {1 4 0}}]",
	}
	if !slices.Equal(got, want) {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}

func changesText(c *audit.Changes) string {
	if c == nil {
		return "first"
	}
	var news []string
	for _, f := range c.New {
		news = append(news, "new "+f.ID)
	}
	for _, f := range c.Resolved {
		news = append(news, "resolved "+f.ID)
	}
	for _, f := range c.Resized {
		news = append(news, fmt.Sprintf("%s %d to %d", f.ID, f.Was, f.Count))
	}
	if c.Robots != nil {
		news = append(news, fmt.Sprintf("%s: %d blocked, %d allowed", c.Robots.Outcome, c.Robots.Impact.Blocked.URLs, c.Robots.Impact.Allowed.URLs))
	}
	return strings.Join(news, "; ")
}

// asStaging makes the server stand in for a live site.
func asStaging(r *audit.Request, _ *audit.JudgeOptions) {
	r.Source, _ = audit.ParseSource(string(r.Source.Server), weburl.Restore("https://live.test/")) // the test fails on a zero Source
}

func TestChangesSinceTheLastRun(t *testing.T) {
	type run struct {
		pages  sitetest.Pages
		adjust adjustment
	}
	live := func(rules string) run { return run{furniture(rules), unadjusted} }
	const shop, same = "Disallow: /shop/", ""
	challenged := furniture("")
	challenged["/robots.txt"] = "HTTP 403\ncf-mitigated: challenge\n\n"
	withImage, withStyles := furniture("Disallow: /files/"), furniture("Disallow: /files/")
	withImage["/shop/desk"], withStyles["/shop/desk"] = `<img src=/files/a.png>`, `Desk<link rel=stylesheet href=/files/a.css>`

	for _, c := range []struct {
		name string
		runs []run
		want string
	}{
		{"first", []run{live(shop)}, "first"},
		{"reworded", []run{live(shop), live("# shop\nDisallow: /shop/*")}, same},
		{"broken", []run{live(""), live(shop)}, "new sitemap-url-blocked; new blocked-but-linked; different: 2 blocked, 0 allowed"},
		{"fixed", []run{live(shop), live("")}, "resolved sitemap-url-blocked; resolved blocked-but-linked; different: 0 blocked, 2 allowed"},
		{"half fixed", []run{live(shop), live("Disallow: /shop/desk")},
			"sitemap-url-blocked 2 to 1; blocked-but-linked 2 to 1; different: 0 blocked, 1 allowed"},
		{"more severe", []run{{withImage, unadjusted}, {withStyles, unadjusted}}, "new asset-blocked" + same},
		{"only left out", []run{live(shop), {furniture(shop), func(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.Settings.Exclude = []string{"/shop/"} }}}, same},
		{"only unreadable", []run{live(shop), {challenged, unadjusted}}, "new robots-unreachable"},
		{"past a run that did not see the site", []run{live(shop), {challenged, unadjusted}, live(shop)}, same},
		{"past a staging host", []run{live(""), {furniture("Disallow: /"), asStaging}, live("")}, same},
		{"past a draft", []run{live(shop), {furniture(shop), func(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.Robots = []byte{} }}, live(shop)}, same},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var at atomic.Int32
			server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.runs[at.Load()].pages.ServeHTTP(w, r) }))
			folder, got := t.TempDir(), ""
			for i, run := range c.runs {
				at.Store(int32(i))
				got = changesText(sitetest.AuditIn(t, folder, server.URL, run.adjust).Changes)
			}
			if got != c.want {
				t.Errorf(" got %s\nwant %s", got, c.want)
			}
		})
	}
}
