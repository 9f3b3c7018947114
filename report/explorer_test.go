package report_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"robotaudit/audit"
	"robotaudit/audit/browser"
	"robotaudit/audit/browsertest"
	"robotaudit/audit/sitetest"
)

func TestExplorerInABrowser(t *testing.T) {
	path, _ := htmlOf(t, shop())
	address, err := browser.FileURL(path)
	if err != nil {
		t.Fatal(err)
	}
	tab := browsertest.Open(t, address)
	expect := func(step, want string) {
		t.Helper()
		if got := strings.Join(tab.Texts("#urls tbody td.url"), " "); got != want {
			t.Errorf("%s: the rows are %q, want %q", step, got, want)
		}
	}
	search := func(text string) {
		tab.Do(chromedp.SendKeys(chromedp.CSS("[name=search]"), kb.End+strings.Repeat(kb.Backspace, 20)+text))
	}

	expect("at first", "/ /cart/saved /about /blog/oak /blog/caf%C3%A9 /cart /p?size=10,20")
	search("OILING")
	expect("searching titles", "/blog/oak")
	search("café")
	expect("searching an escaped URL", "/blog/caf%C3%A9")
	search("onerror")
	expect("searching hostile text", "/about")
	search("")

	// From here on, by keyboard alone.
	tab.Do(chromedp.SendKeys(chromedp.CSS("[name=verdict]"), "blocked"))
	expect("blocked for any crawler", "/cart/saved /blog/oak /blog/caf%C3%A9 /cart")
	tab.Do(chromedp.SendKeys(chromedp.CSS("[name=agent]"), "GPTBot"))
	expect("blocked for GPTBot", "/blog/oak /blog/caf%C3%A9")
	tab.Do(chromedp.SendKeys(chromedp.CSS("#urls th button"), kb.Enter))
	expect("sorted", "/blog/caf%C3%A9 /blog/oak")

	tab.Do(chromedp.SendKeys(chromedp.CSS("#urls button.blocked"), kb.Enter))
	const why = "GPTBot: blocked by “Disallow: /blog/” (Line 6, in the group that names it)."
	if got := tab.Texts("#urls .why"); len(got) != 1 || !strings.Contains(got[0], why) {
		t.Errorf("the explanation is %q, want %q", got, why)
	}
	tab.FitsPhone()
	tab.ShowsEveryCell("table:not(.map)")
	tab.IsAccessible()
}

func TestThePictureLeadsToURLsAndBothFollowTheChosenCrawler(t *testing.T) {
	pages := shop()
	pages["/blog/oak"], pages["/blog/caf%C3%A9"] = `<title>Oiling a table</title><meta name="robots" content="noindex">`, "Coffee"
	path, text := htmlOf(t, pages)
	address, err := browser.FileURL(path)
	if err != nil {
		t.Fatal(err)
	}
	tab := browsertest.Open(t, address)
	expect := func(selector, want string) {
		t.Helper()
		sitetest.Equal(t, strings.Join(strings.Fields(strings.ToLower(strings.Join(tab.Texts(selector), " "))), " "), want)
	}
	const legend, rows = "[data-measure]:not([hidden]) .legend:not([hidden])", "#urls tbody tr"
	expect(legend, "can be indexed 1 blocked 1")
	tab.Choose("[name=measure]", "all pages")
	expect(legend, "can be indexed 2 blocked 2 failing, missing or blank 2 noindex 1")
	expect(`[data-measure]:not([hidden]) a:not([hidden])[data-part="2"] p`, "/blog/ 2 pages 50% noindex")
	tab.Do(chromedp.Click(chromedp.CSS(`[data-measure]:not([hidden]) a:not([hidden])[data-part="2"] .fill-hidden`)))
	expect("#urls td.url", "/blog/oak")
	tab.Choose("[name=view]", "GPTBot")
	expect(legend, "allowed 5 blocked 2")

	tab.Do(chromedp.SendKeys(chromedp.CSS(`[data-measure]:not([hidden]) a:not([hidden])[data-part="2"]`), kb.Enter))
	expect("#urls thead", "url status indexability gptbot")
	expect(rows, "/blog/oak 200 noindex blocked /blog/caf%c3%a9 200 indexable blocked")
	tab.Choose("[name=agent]", "ClaudeBot")
	tab.Choose("[name=state]", "noindex")
	expect("#urls", "url status indexability claudebot /blog/oak 200 noindex allowed")

	tab.Choose("[name=state]", "Any")
	origin := regexp.MustCompile(`http://127.0.0.1:\d+`).FindString(text)
	for typed, want := range map[string]string{
		origin + "/blog/café#top": "/blog/caf%c3%a9", "CAFE\u0301": "/blog/caf%c3%a9", "table oak": "/blog/oak",
		strings.Replace(origin, "http:", "https:", 1) + "/blog/oak/": "/blog/oak",
	} {
		tab.Choose("[name=search]", typed)
		expect("#urls td.url", want)
	}
}

func TestAReportLinksItsFilesAndKeepsFlagsToOneNote(t *testing.T) {
	path, text := htmlOf(t, shop(), func(request *audit.Request, _ *audit.JudgeOptions) { request.Crawl.MaxPages = 2 })
	before, rest, _ := strings.Cut(text, `id="hints"`)
	hints, after, _ := strings.Cut(rest, "</details>")
	_, before, _ = strings.Cut(before, "<body>")
	sitetest.NamesNoFlag(t, nil, before, after)
	if !strings.Contains(hints, "Raise --max-pages") {
		t.Errorf("the note is %q", hints)
	}
	if unlinked := regexp.MustCompile(`[^>]<code>[\w.-]+\.(csv|json|txt)</code>`).FindAllString(text, -1); unlinked != nil {
		t.Errorf("not linked: %q", unlinked)
	}
	for _, link := range regexp.MustCompile(`href="([^"]+)" download`).FindAllStringSubmatch(text, -1) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
			t.Error(err)
		}
	}
}
