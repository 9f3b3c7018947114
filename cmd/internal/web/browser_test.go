package web

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"robotaudit/audit/browsertest"
	"robotaudit/audit/sitetest"
)

// A user works the pages by keyboard alone.
type user struct {
	*browsertest.Tab
	t *testing.T
}

func visit(t *testing.T, path string) user {
	s := start(t, Access{})
	u := user{browsertest.Open(t, s.url), t}
	u.Do(chromedp.Navigate(s.url + path))
	return u
}

func (u user) types(selector, keys string) {
	u.t.Helper()
	u.Do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// follows presses something that leads to another page.
func (u user) follows(selector string) {
	u.t.Helper()
	_, err := chromedp.RunResponse(u, chromedp.SendKeys(chromedp.CSS(selector), kb.Enter))
	must(u.t, err)
}

// sees waits until the page is at rest with some text in it.
func (u user) sees(selector, want string) {
	u.t.Helper()
	eventually(u.t, selector+" to say "+want, func() bool {
		return len(u.Texts("[aria-busy=true]")) == 0 && strings.Contains(oneLine(u.Texts(selector)), want)
	})
}

func (u user) appends(text string) {
	u.t.Helper()
	u.Do(chromedp.Focus(chromedp.CSS("#robots")), chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(chromedp.ModifierCtrl)), chromedp.KeyEvent(text))
}

func (u user) downloads(want string) {
	u.t.Helper()
	dir := u.t.TempDir()
	_, err := chromedp.CallBrowser(u, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	must(u.t, err)
	u.types("#download", kb.Enter)
	var got []byte
	eventually(u.t, "the download", func() bool {
		got, _ = os.ReadFile(filepath.Join(dir, "robots.txt")) // until it is there
		return len(got) > 0
	})
	if string(got) != want {
		u.t.Errorf("downloaded %q, want %q", got, want)
	}
}

func TestGenerateDownloadAndTest(t *testing.T) {
	u := visit(t, "/")
	u.types("[name=Closed]", kb.ArrowDown)
	u.sees("#warnings", "blocks-everything")
	u.types("#closed", kb.ArrowUp)
	u.types("[value=ai-search]", " ")
	u.sees("#warnings", "blocks-ai-search")
	u.types("[value=ai-search]", " ")
	u.types("#Disallow", "cart/")
	u.sees("#warnings", `written as "/cart/"`)
	u.types("#Sitemaps", "x")
	u.sees("#Sitemaps-fault", "not a full address")
	u.types("#Sitemaps", kb.Backspace)
	u.types(".family summary", kb.Enter)
	u.types("[value=GPTBot]", " ")
	u.types("#groups summary", kb.Enter)
	u.types("#add-group", kb.Enter)
	u.Do(chromedp.KeyEvent("bingbot\t\t/slow/"))
	u.sees("#file", "/slow/")
	u.downloads("User-agent: *\nDisallow: /cart/\n\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: bingbot\nDisallow: /cart/\nDisallow: /slow/\n")
	u.types("#copy", kb.Enter)
	u.sees("#copied", "Copied.")
	u.FitsPhone()

	u.follows("#try")
	u.types("#url", "/slow/page")
	u.sees(".case.blocked .crawlers", "bingbot GPTBot")
	u.sees("tr.blocks", "Disallow: /slow/")
	u.FitsPhone()
}

func TestReadEditAndTestAgain(t *testing.T) {
	site := sitetest.Serve(t, shop())
	u := visit(t, "/test")
	u.types("#tokens", "Googlebot")
	u.types("#url", site.URL+"/blog/oak"+kb.Enter)
	u.sees(".case", "Allowed Googlebot")
	u.sees("#ignored", "Noindex: /old")
	u.downloads(shopRules)

	u.appends("Disallow: /blog/")
	u.sees(".case.blocked", `"Disallow: /blog/" (line 5)`)
	u.sees("#difference", "Newly blocked URLs such as /blog/")
	u.downloads(shopRules + "Disallow: /blog/")
	if asked := site.Asked(); len(asked) != 1 {
		t.Errorf("the site was asked for %v", asked)
	}
	u.FitsPhone()
}

func TestASlowAnswerLosesNothingThatWasTyped(t *testing.T) {
	asked, answer := make(chan bool), make(chan bool)
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- true
		<-answer
		shop().ServeHTTP(w, r)
	}))
	u := visit(t, "/test")
	u.types("#url", site.URL+"/a"+kb.Enter)
	<-asked
	u.types("#url", "b")
	u.appends("User-agent: *" + kb.Enter + "Disallow: /ab")
	close(answer)
	u.sees("#verdicts", site.URL+"/ab Judged by the file in the box")
	u.sees(".case.blocked", "Disallow: /ab")
}

func TestAuditSearchAndWhatIf(t *testing.T) {
	site := sitetest.Serve(t, shop())
	u := visit(t, "/audits")
	u.types("#site", site.URL)
	u.FitsPhone()
	u.follows("#start")
	u.sees("#totals", "4 pages")
	u.FitsPhone()
	requests := len(site.Asked())

	u.follows("#search")
	u.types("#q", "onerror")
	u.sees("#shown", "1 to 1 of 1 URL")
	u.FitsPhone()

	u.follows(".trail a + a")
	u.follows("#what-if")
	u.appends("Disallow: /blog/")
	u.sees("#impact", "Of 4 real URLs, counting any crawler, the edit newly blocks 2 URLs and newly allows none.")
	u.sees("#real", site.URL+"/blog/oak")
	u.FitsPhone()
	if len(site.Asked()) != requests {
		t.Errorf("the site was asked again: %v", site.Asked())
	}

	u.follows(".trail a + a")
	u.follows("#report")
	u.types("[name=search]", "oiling")
	if rows := oneLine(u.Texts("#urls td.url")); rows != "/blog/oak" {
		t.Errorf("the report's own search finds %q", rows)
	}
}
