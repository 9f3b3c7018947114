package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/sitetest"
	"robotaudit/report"
)

// hostile is text that would run, or break the page, if it were ever taken as markup.
const hostile = `</script><img src=x onerror=alert(1)><id>`

func shop() sitetest.Pages {
	return sitetest.Pages{
		"/robots.txt":  "User-agent: *\nDisallow: /cart\nDisallow: /" + hostile + "\n\nUser-agent: GPTBot\nDisallow: /blog/\n",
		"/sitemap.xml": sitetest.Sitemap("/", "/cart/saved"),
		"/":            sitetest.Links("/about", "/blog/oak", "/blog/caf%C3%A9", "/cart", "/p?size=10,20"),
		"/about":       "<title>" + strings.ReplaceAll(hostile, "<", "&lt;") + "</title>",
		"/blog/oak":    "<title>Oiling a table</title>",
	}
}

// htmlOf audits a site and returns the path and text of its report.
func htmlOf(t *testing.T, pages sitetest.Pages, options ...func(*audit.Request, *audit.JudgeOptions)) (path, text string) {
	t.Helper()
	dir := t.TempDir()
	if err := report.Write(t.Context(), dir, sitetest.Audit(t, sitetest.Serve(t, pages).URL, options...), report.Options{}); err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(dir, report.HTMLFile)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, string(content)
}

func TestSiteTextStaysTextInHTML(t *testing.T) {
	_, page := htmlOf(t, shop())
	if strings.Contains(page, "<img src=x") || strings.Contains(page, "<id>") {
		t.Error("the site's text is markup in the report")
	}
	if !strings.Contains(page, "Disallow: /&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;&lt;id&gt;") {
		t.Error("the rule is not shown as text")
	}
}

func TestHTMLIsReadableWithoutJavaScript(t *testing.T) {
	_, page := htmlOf(t, shop())
	markup, _, _ := strings.Cut(page, "<script")
	for _, want := range []string{"1 critical problem needs fixing now.", "Pages in the sitemap are blocked", "2 URLs blocked", "unused", "/blog/oak"} {
		if !strings.Contains(markup, want) {
			t.Errorf("the markup lacks %q", want)
		}
	}
}

func TestHTMLStaysUnderItsLimit(t *testing.T) {
	const rules, each = 2000, 10
	awkward := strings.Repeat("&'", 120) // each grows several times when it is escaped
	var robots strings.Builder
	var paths []string
	robots.WriteString("User-agent: *\n")
	for rule := range rules {
		fmt.Fprintf(&robots, "Disallow: /%d/%s\n", rule, awkward[:180])
		for page := range each {
			paths = append(paths, fmt.Sprintf("/%d/%s%d", rule, awkward, page))
		}
	}
	_, page := htmlOf(t, sitetest.Pages{"/robots.txt": robots.String(), "/sitemap.xml": sitetest.Sitemap(paths...)},
		func(request *audit.Request, _ *audit.JudgeOptions) { request.Crawl.Settings.NoCrawl = true })
	if limit := 5_000_000 - 4*report.MaxLogoBytes/3; len(page) > limit {
		t.Errorf("the report has %d bytes, want at most %d to leave room for a logo", len(page), limit)
	}
	for _, want := range []string{"from 20,000 URLs", `<a href="urls.csv" download><code>urls.csv</code></a> has them all`, "of 2,000 rules", "Not shown: 1,401 lines"} {
		if !strings.Contains(page, want) {
			t.Errorf("the report does not say %q", want)
		}
	}
}
