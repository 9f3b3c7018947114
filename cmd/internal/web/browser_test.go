package web

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"robotaudit/audit/sitetest"
)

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
	u.approves()

	u.follows("#try")
	u.types("#url", "/slow/page")
	u.sees(".case.blocked .crawlers", "bingbot GPTBot")
	u.sees("tr.blocks", "Disallow: /slow/")
	u.approves()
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
	u.approves()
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

func TestTheGeneratorDropsNothing(t *testing.T) {
	u := visit(t, "/")
	u.sees("#beyond", "AdsBot-Google")
	u.pastes("#Disallow", "/a/ /b/")
	u.pastes("#Sitemaps", "https://a.test/a.xml, https://a.test/b.xml")
	u.types("#groups summary", kb.Enter)
	u.types("[name=GroupAgent]", "bingbot\t\t\t/")
	u.types("#add-group", kb.Enter)
	u.Do(chromedp.KeyEvent("CCBot\t\t/c/"))
	const file = "User-agent: *\nDisallow: /a/\nDisallow: /b/\n\nUser-agent: bingbot\nDisallow:\n\nUser-agent: CCBot\nDisallow: /a/\nDisallow: /b/\nDisallow: /c/\n\n" +
		"Sitemap: https://a.test/a.xml\nSitemap: https://a.test/b.xml\n"
	u.leavesAndGoesBack("#try")
	u.finds(".group + .group input", "CCBot")
	u.reloads()
	u.sees("#file", "Disallow: /c/")
	u.downloads(file)

	_, err := chromedp.CallBrowser(u, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted",
	})
	must(t, err)
	u.types("#Allow", "/a/last")
	valueOf[bool](u, `Allow.value += "!", Allow.dispatchEvent(new Event("input", {bubbles: true})), document.querySelector("#copy").click(), true`)
	u.sees("#copied", "Copied.")
	u.awaits(`(navigator.clipboard.readText().then((text) => window.pasted = text), window.pasted?.includes("/a/last!"))`)

	u.types("[name=Closed]", kb.ArrowDown)
	u.sees("#warnings", "blocks-by-default")
	u.sees("#warnings", "star-ignored")
}

func TestAFamilyIsUntickedWithoutJavaScript(t *testing.T) {
	u := visit(t, "/help")
	u.approves()
	_, err := chromedp.Call(u, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	u.follows("nav a")
	toggles := func(name string) string {
		u.types("[value="+name+"]", " ")
		u.follows("noscript button")
		return oneLine(u.Texts("#file"))
	}
	toggles("ai-training")
	u.types(".family summary", kb.Enter)
	if file := toggles("GPTBot"); strings.Contains(file, "GPTBot") || !strings.Contains(file, "CCBot") {
		t.Errorf("without one crawler: %s", file)
	}
	toggles("ai-training")
	if file := toggles("ai-training"); strings.Contains(file, "CCBot") {
		t.Errorf("without the family: %s", file)
	}
}

func TestTheTesterFollowsTheLiveFileAndKeepsDrafts(t *testing.T) {
	const rules, sitemap = "User-agent: *\nDisallow: /cart/\n", "Sitemap: https://a.test/s.xml\n"
	var live atomic.Pointer[string] // nil while the site hangs
	live.Store(new(rules + sitemap))
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content := live.Load(); content != nil {
			sitetest.Answer(w, r, *content)
		} else {
			<-r.Context().Done()
		}
	}))
	u := visit(t, "/test")
	u.types("#url", site.URL+kb.Enter)
	u.sees("#source", "/robots.txt at ")
	u.pastes("#robots", rules)
	u.sees("#summary .warning", "Sitemap removed")
	live.Store(new(rules))
	u.types("#test", kb.Enter)
	u.sees("#source", "Read from")

	u.appends("Disallow: /draft")
	u.sees("#compare", "Read the live file again")
	u.leavesAndGoesBack("nav a[href='/help']")
	u.finds("#robots", "/draft")
	u.reloads()
	u.sees("#difference", "/draft")
	u.sees("#difference", "AdsBot-Google")
	u.types("#read", kb.Enter)
	u.sees("#source", "Read from")
	u.reloads()
	u.types("#restore", kb.Enter)
	u.finds("#robots", "/draft")

	live.Store(nil)
	u.types("#compare", kb.Enter)
	u.types("#cancel", kb.Enter)
	u.sees("#difference", "/draft")

	u.pastes("#robots", "User-agent: *\nDisallow: /\nAllow: /about")
	u.sees("#findings .warning", "but for exceptions")
	u.pastes("#robots", rules+"\nUser-agnet: GPTBot\nDisallow: /")
	u.sees("#findings .soft + .note.critical", "User-agnet")
	if advice := oneLine(u.Texts("#findings")); strings.Contains(strings.ToLower(advice), "remove the rule") {
		t.Errorf("a typo is answered with %s", advice)
	}
	u.approves()

	live.Store(new("HTTP 401\n\n"))
	u.pastes("#robots", "")
	u.types("#test", kb.Enter)
	u.sees("#findings", "It was refused")
	u.approves()

	live.Store(new(rules + strings.Repeat("#"+strings.Repeat(" ", 1<<16)+"\n", 33)))
	u.types("#test", kb.Enter)
	u.sees("#verdicts", "this copy lacks its end")
	u.awaits(`!document.querySelector("#download")`)
}
