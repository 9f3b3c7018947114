package web

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"robotaudit/audit/sitetest"
)

func TestAWholeJobByKeyboard(t *testing.T) {
	pages := shop()
	pages["/robots.txt"] = "User-agent: *\nDisallow: /cart/\nAllow: /cart/oak-table\n\nUser-agent: GPTBot\nDisallow: /\n"
	pages["/"] += sitetest.Links("/cart/oak-table")
	site := sitetest.Serve(t, pages)
	u := visit(t, "/")
	goesTo := func(selector string) {
		t.Helper()
		u.tabsTo(selector)
		u.follows(":focus")
	}
	goesTo("[href='/audits']")
	u.approves()
	u.tabsTo("#site")
	u.Do(chromedp.KeyEvent(site.URL))
	goesTo("#start")
	u.sees("#totals", "5 pages")
	u.approves()
	requests := len(site.Asked())

	goesTo("#search")
	u.tabsTo("#q")
	u.Do(chromedp.KeyEvent("oak table"))
	u.sees("#shown", "1 to 1 of 1 URL")
	u.sees(".verdict", "blocked Disallow: / line 6, for GPTBot allowed Allow: /cart/oak-table line 3")
	u.approves()
	u.awaits(`[...document.querySelectorAll("#rows tbody *")].every((e) => e.getBoundingClientRect().right <= innerWidth && e.scrollWidth <= e.clientWidth + 1)`)

	goesTo(".trail a + a")
	goesTo("#what-if")
	u.tabsTo("#robots")
	u.appends("User-agent: *" + kb.Enter + "Disallow: /blog/")
	const impact = "Of 5 real URLs, counting any crawler, the edit newly blocks 2 URLs and newly allows none."
	u.sees("#impact", impact)
	u.sees("#real", site.URL+"/blog/oak")
	u.approves()
	u.tabsTo("#read")
	u.Do(chromedp.KeyEvent(kb.Enter))
	u.sees("#impact", "Nothing is edited")
	u.reloads()
	u.sees("#restore", "Bring back")
	u.tabsTo("#restore")
	u.Do(chromedp.KeyEvent(kb.Enter))
	u.sees("#impact", impact)
	u.downloads(pages["/robots.txt"] + "User-agent: *\nDisallow: /blog/")
	if len(site.Asked()) != requests {
		t.Errorf("the site was asked again: %v", site.Asked())
	}

	goesTo(".trail a + a")
	goesTo("#report")
	u.types("[name=search]", "oiling")
	if rows := oneLine(u.Texts("#urls tbody tr")); !strings.Contains(rows, "/blog/oak") || strings.Contains(rows, "/cart/") {
		t.Errorf("the report's own search finds %q", rows)
	}
}

// A moodySite is the shop, except that it can hold back one page, or refuse all.
type moodySite struct {
	stalls, refuses atomic.Bool
}

func (m *moodySite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case m.refuses.Load():
		w.WriteHeader(http.StatusForbidden)
	case m.stalls.Load() && r.URL.Path == "/blog/caf\u00e9":
		<-r.Context().Done()
	case r.URL.Path == "/sitemap.xml":
		sitetest.Answer(w, r, sitetest.Sitemap("/", "/blog/oak", "/cart/saved", "/cart/other"))
	default:
		shop().ServeHTTP(w, r)
	}
}

func TestNoAuditCostsAnEarlierOne(t *testing.T) {
	var mood moodySite
	s, site, u := start(t, Access{}), sitetest.Serve(t, &mood), anywhere(t)
	list := filepath.Join(t.TempDir(), "clicks.csv")
	must(t, os.WriteFile(list, []byte("url,clicks\n/blog/oak,1200\n"), 0o600))
	u.opens(s.url + "/audits")
	u.types("summary", kb.Enter)
	u.pastes("#site", site.URL)
	u.pastes("#rate", "500")
	u.pastes("#exclude", "/private/")
	u.Do(chromedp.SetUploadFiles(chromedp.CSS("#urls"), []string{list}))
	u.follows("#start")
	u.sees("#totals", "5 pages")
	path := valueOf[string](u, "location.pathname")

	s = s.restarted()
	u.opens(s.url + path)
	u.follows("#again")
	u.finds("#rate", "500")
	u.finds("#exclude", "/private/")
	u.sees("#list-help", "clicks.csv is used again")
	mood.stalls.Store(true)
	u.follows("#start")
	u.sees(".running", "2 fetched, 1 to go")
	u.approves()
	u.types("#stop", kb.Enter)
	u.sees("#runs", "seen in part")
	u.approves()

	u.follows("#complete")
	u.sees("h1", "audit 1")
	u.follows("#report")
	if urls := u.saves("a[href='urls.csv']", "urls.csv"); !strings.Contains(urls, "noindex,") {
		t.Errorf("the complete audit's table is %s", urls)
	}

	mood.stalls.Store(false)
	u.opens(s.url + path)
	u.follows("#resume")
	u.sees("#totals", "3 fetched")
	u.awaits(`document.querySelectorAll("#runs tbody tr").length === 2 && !document.querySelector("#resume")`)
	s.get(path+"/runs/2/urls").says("[data-unit=clicks]", "1,200").lacks(".note")

	mood.refuses.Store(true)
	u.follows("#again")
	u.follows("#start")
	u.sees("#audit", "could not see the site")
	u.sees("#complete", "open that of")
	u.approves()

	mood.refuses.Store(false)
	mood.stalls.Store(true)
	u.follows("#again")
	u.follows("#start")
	s.stop()
	u.sees("#trouble", "not answering")
	u.awaits(`!document.querySelector("[data-poll]")`)
}

func TestHTTPSAndFailures(t *testing.T) {
	site := httptest.NewUnstartedServer(shop())
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600))
	u := anywhere(t)
	tries := func(s *served, verdict, outcome string) {
		t.Helper()
		u.opens(s.url + "/test")
		u.pastes("#url", site.URL+"/cart/")
		u.types("#test", kb.Enter)
		u.sees("#verdicts", verdict)
		u.approves()
		u.opens(s.url + "/audits")
		u.pastes("#site", site.URL)
		u.follows("#start")
		u.sees("#audit", outcome)
		u.approves()
	}
	tries(startWith(t, Options{CACert: authority}), "Blocked", "4 pages")
	damaged := filepath.Join(t.TempDir(), "access.log.gz")
	must(t, os.WriteFile(damaged, []byte("\x1f\x8b\x08 cut short"), 0o600))
	u.Do(chromedp.SetUploadFiles(chromedp.CSS("#log"), []string{damaged}))
	u.follows("#logs button")
	u.sees("#reason", "damaged or cut short")
	u.approves()

	s := start(t, Access{})
	const untrusted = "its certificate is not from a trusted authority"
	tries(s, untrusted, untrusted)

	s = s.restarted()
	u.opens(s.url + "/audits")
	u.sees("#stored", "failed Cannot reach "+site.URL)
	u.approves()
	u.follows("#stored a")
	u.finds("#site", site.URL)
	u.follows("#dismiss")
	u.sees("#audits", "None yet")
}

func TestGuessesWaitWhileAUserWorks(t *testing.T) {
	s, u := start(t, Access{Hosts: []string{"audits.test"}, Password: password}), anywhere(t)
	address, err := url.Parse(s.url)
	must(t, err)
	address.User = url.UserPassword("me", password)
	u.opens(address.String())
	u.opens(s.url)

	const guesses = 200
	var refused atomic.Int32
	var guessers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer guessers.Wait()
	defer stop()
	for i := range guesses {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
		must(t, err)
		request.SetBasicAuth("me", fmt.Sprint(i))
		guessers.Go(func() {
			if response, err := http.DefaultClient.Do(request); err == nil && response.Body.Close() == nil {
				refused.Add(1)
			}
		})
	}
	eventually(t, "a refusal", func() bool { return refused.Load() > 0 })
	u.types("#Disallow", "/cart/")
	u.sees("#file", "Disallow: /cart/")
	if refused.Load() == guesses {
		t.Error("every guess was answered before the user")
	}
}

func TestADraftIsSetAsideForANewerFile(t *testing.T) {
	var robots atomic.Pointer[string]
	robots.Store(new("User-agent: *\n"))
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sitetest.Pages{"/": "Home", "/robots.txt": *robots.Load()}.ServeHTTP(w, r)
	}))
	u := visit(t, "/test")
	u.pastes("#robots", "# Mine")
	for range 2 {
		u.follows("nav a[href='/']")
		u.follows("#try")
		u.sees("#restore", "Bring back")
	}
	u.types("#restore", kb.Enter)
	u.finds("#robots", "# Mine")

	u.follows("nav a[href='/audits']")
	u.pastes("#site", site.URL)
	u.follows("#start")
	u.follows("#what-if")
	u.appends("Disallow: /draft")
	u.sees("#effects", "/draft")
	robots.Store(new("User-agent: *\nDisallow: /newer\n"))
	for _, link := range []string{".trail a + a", "#again", "#start", "#what-if"} {
		u.follows(link)
	}
	u.finds("#robots", "/newer")
	u.types("#restore", kb.Enter)
	u.finds("#robots", "/draft")
}
