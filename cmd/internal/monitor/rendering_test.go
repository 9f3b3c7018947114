package monitor

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/browsertest"
	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
)

// newAppWorld has a site that its script draws, and returns a way to deploy other code for its product pages.
func newAppWorld(t *testing.T) (w *world, deploy func(products string)) {
	w = newWorld(t, "render: auto", "no_browser_sandbox: true")
	browsertest.Require(t)
	deploy = func(products string) {
		w.change(func() {
			w.pages = sitetest.Pages{
				"/robots.txt": usual, "/sitemap.xml": sitetest.Sitemap("/", "/about", "/products/a", "/products/b"),
				"/home.json": `["/products/a", "/products/b"]`, "/api/a": "1", "/api/b": "2",
			}
			w.views = map[string]string{"/": `list("/home.json")`, "/products/": products}
		})
	}
	deploy(productView)
	w.expect(0)
	return w, deploy
}

const productView = `show(path, "Loading"); fetch(path.replace("products", "api")).then((r) => r.json()).then(() => show(path));`

func TestADeployOfAnAppIsRenderedAtOnce(t *testing.T) {
	w, deploy := newAppWorld(t)
	w.expect(time.Minute)
	deploy(productView + "/* harmless */")
	w.expect(time.Minute)
	deploy(productView + "noindex()")
	w.expect(time.Minute, "alert newly-noindex")
	w.expect(time.Minute)
	deploy(productView + "noindex() /* still */")
	w.expect(time.Minute)
	deploy(productView)
	w.expect(time.Minute, "recovery newly-noindex")
}

func TestPagesThatGoBlankAfterAPostAreNotPassedOver(t *testing.T) {
	w, deploy := newAppWorld(t)
	deploy(`show(path, "Loading"); fetch("/graphql", {method: "POST"}).then(() => show(path))`)
	w.expect(time.Minute, "alert not-checked")
	w.expect(time.Minute)
	deploy(productView)
	w.expect(time.Minute, "recovery not-checked")
}

func TestBlockingAnAppsAPIIsToldAndSoIsItsFailing(t *testing.T) {
	w, _ := newAppWorld(t)
	expectCritical := func(outcome Outcome) {
		t.Helper()
		if !slices.ContainsFunc(outcome.Messages, func(m notify.Message) bool { return m.Event == notify.Alert && m.Items[0].Severity == finding.Critical }) {
			t.Errorf("no critical alert among %v", newsOf(outcome.Messages))
		}
	}
	w.robots(usual + "Disallow: /api/\n")
	expectCritical(w.after(time.Minute))
	w.expect(time.Minute)
	w.robots(usual)
	if news := newsOf(w.after(time.Minute).Messages); len(news) == 0 || slices.ContainsFunc(news, func(item string) bool { return !strings.HasPrefix(item, "recovery") }) {
		t.Errorf("after the fix: %v", news)
	}
	w.serve("/api/a", "HTTP 500")
	w.serve("/api/b", "HTTP 500")
	expectCritical(w.after(time.Minute))
	w.serve("/api/a", "1")
	w.serve("/api/b", "2")
	w.expect(time.Minute, "recovery pages-lost")
}

func TestTurningRenderingOffLosesNoPage(t *testing.T) {
	w, _ := newAppWorld(t)
	text, err := os.ReadFile(w.config)
	w.must(err)
	w.must(os.WriteFile(w.config, bytes.Replace(text, []byte("render: auto"), []byte("render: off"), 1), 0o600))
	w.after(24 * time.Hour)
	w.expect(time.Hour, "alert crawl-failing")
}
