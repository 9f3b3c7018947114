package report_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"robotaudit/audit/browser"
	"robotaudit/audit/browsertest"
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
}
