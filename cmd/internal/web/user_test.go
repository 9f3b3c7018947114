package web

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"robotaudit/audit/browsertest"
)

// A user works the pages by keyboard alone.
type user struct {
	*browsertest.Tab
	t *testing.T
}

func visit(t *testing.T, path string) user {
	t.Parallel()
	s := start(t, Access{})
	u := user{browsertest.Open(t, s.url), t}
	u.opens(s.url + path)
	return u
}

// anywhere is for a user who meets several servers, or errors that the browser logs.
func anywhere(t *testing.T) user {
	t.Parallel()
	return user{browsertest.Start(t), t}
}

func (u user) opens(address string) {
	u.t.Helper()
	u.Do(chromedp.Navigate(address))
}

func valueOf[T any](u user, script string) T {
	u.t.Helper()
	value, err := chromedp.Run(u, chromedp.Evaluate[T](script))
	must(u.t, err)
	return value
}

// pastes replaces a field's text.
func (u user) pastes(selector, text string) {
	u.t.Helper()
	valueOf[bool](u, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("input", {bubbles: true}))`, selector, text))
}

// finds waits until a field holds some text.
func (u user) finds(selector, want string) {
	u.t.Helper()
	u.awaits(fmt.Sprintf(`document.querySelector(%q)?.value.includes(%q)`, selector, want))
}

// awaits waits until the page is at rest and a condition holds.
func (u user) awaits(condition string) {
	u.t.Helper()
	eventually(u.t, condition, func() bool {
		holds, err := chromedp.Run(u, chromedp.Evaluate[bool](
			`document.readyState === "complete" && !document.querySelector("[aria-busy=true]") && Boolean(`+condition+`)`))
		return err == nil && holds // it fails between two pages
	})
}

// leavesAndGoesBack holds a lock, so that the browser cannot keep the page alive meanwhile.
func (u user) leavesAndGoesBack(selector string) {
	u.t.Helper()
	valueOf[bool](u, `navigator.locks.request("page", () => new Promise(() => {})), true`)
	u.follows(selector)
	u.awaits("true")
	from := valueOf[string](u, `(history.back(), location.href)`)
	u.awaits(fmt.Sprintf(`location.href !== %q`, from))
}

func (u user) reloads() {
	u.t.Helper()
	u.Do(chromedp.Reload())
}

// tabsTo presses Tab until something has the focus.
func (u user) tabsTo(selector string) {
	u.t.Helper()
	for presses := 0; !valueOf[bool](u, fmt.Sprintf(`document.activeElement.matches(%q)`, selector)); presses++ {
		if presses == 100 {
			u.t.Fatalf("Tab does not reach %s", selector)
		}
		u.Do(chromedp.KeyEvent(kb.Tab))
	}
}

var forProgrammers = regexp.MustCompile(`\s--[a-z]|ROBOTAUDIT_|x509|tls:|net/http|dial tcp|zip:|\bEOF\b`)

// approves checks what every page owes its reader.
func (u user) approves() {
	u.t.Helper()
	u.awaits("true")
	if found := forProgrammers.FindString(valueOf[string](u, `document.body.textContent`)); found != "" {
		u.t.Errorf("the page has %q in it: %s", found, u.Texts("main"))
	}
	u.IsAccessible()
	u.FitsPhone()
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
	if got := u.saves("#download", "robots.txt"); got != want {
		u.t.Errorf("downloaded %q, want %q", got, want)
	}
}

func (u user) saves(selector, name string) string {
	u.t.Helper()
	dir := u.t.TempDir()
	_, err := chromedp.CallBrowser(u, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	must(u.t, err)
	u.types(selector, kb.Enter)
	var got []byte
	eventually(u.t, "the download", func() bool {
		got, _ = os.ReadFile(filepath.Join(dir, name)) // until it is there
		return len(got) > 0
	})
	return string(got)
}
