package monitor

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/agents"
	"robotaudit/report"
)

const usual = "User-agent: *\nDisallow: /admin/\nDisallow: /cart\n\nSitemap: {origin}/sitemap.xml\n"

// A world is a site that changes, a webhook, a configuration and a clock.
type world struct {
	t          *testing.T
	server     *sitetest.Server
	config     string
	start, now time.Time
	noCrawl    bool
	remembered []byte

	mu       sync.Mutex
	pages    sitetest.Pages
	views    map[string]string // if not nil, the site is an app, and pages are its files
	onAsk    func(path string)
	hookDown bool
	received []string // by the webhook: when, and the subject
}

func shop() sitetest.Pages {
	paths := []string{"/", "/about", "/blog/a", "/blog/b"}
	for i := range 8 {
		paths = append(paths, fmt.Sprintf("/products/%d", i))
	}
	pages := sitetest.Pages{"/robots.txt": usual, "/sitemap.xml": sitetest.Sitemap(paths...)}
	for _, path := range paths {
		pages[path] = sitetest.Links(append(paths, "/cart", "/admin/", "/search?q=a")...)
	}
	return pages
}

// newWorld takes the site's settings, as lines of YAML.
func newWorld(t *testing.T, settings ...string) *world {
	t.Parallel()
	w := newWorldServer(t, usual)
	w.start = time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	w.now, w.config = w.start, filepath.Join(t.TempDir(), "sites.yaml")
	hook := httptest.NewServer(http.HandlerFunc(w.receive))
	t.Cleanup(hook.Close)
	w.write(fmt.Sprintf("notify: [{type: webhook, url: %q}]\ndefaults: {render: off}\nsites:\n- url: %s\n  name: shop\n", hook.URL+"/s3cret", w.server.URL))
	w.configure(settings...)
	return w
}

// newWorldServer returns a world that has only its site.
func newWorldServer(t *testing.T, robots string) *world {
	w := &world{t: t, pages: shop()}
	w.robots(robots)
	w.server = sitetest.NewServer(w)
	t.Cleanup(w.server.Close)
	return w
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	pages, views, onAsk := maps.Clone(w.pages), w.views, w.onAsk
	w.mu.Unlock()
	if onAsk != nil {
		onAsk(r.URL.Path)
	}
	if views != nil {
		sitetest.App(views, pages).ServeHTTP(out, r)
		return
	}
	pages.ServeHTTP(out, r)
}

func (w *world) write(text string) {
	file, err := os.OpenFile(w.config, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	w.must(err)
	_, err = file.WriteString(text)
	w.must(err)
	w.must(file.Close())
}

func (w *world) configure(settings ...string) {
	for _, line := range settings {
		w.write("  " + line + "\n")
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) receive(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var body struct{ Subject, Text string }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil || w.hookDown {
		out.WriteHeader(http.StatusBadGateway)
		return
	}
	w.t.Log("\n" + body.Text)
	hours := int(w.now.Sub(w.start).Hours())
	w.received = append(w.received, fmt.Sprintf("day %d %02d:00 %s", hours/24, hours%24, strings.Replace(body.Subject, " for shop", "", 1)))
}

func (w *world) change(edit func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
}

func (w *world) serve(path, content string) { w.change(func() { w.pages[path] = content }) }

func (w *world) robots(content string) { w.serve("/robots.txt", content) }

// load reads the configuration afresh, as each run of the program does.
func (w *world) load() (Monitor, config.Entry) {
	file, err := config.Load(w.config, agents.Builtin(), "")
	w.must(err)
	sites, err := file.Expand(os.Getenv)
	w.must(err)
	settings, err := file.ExpandMonitor(os.Getenv)
	w.must(err)
	sites.Place(sites.Out, report.Brand{})
	return Monitor{
		Now: func() time.Time { return w.now }, Channels: settings.Channels, Config: "sites.yaml",
		Names: []string{sites.Entries[0].Name}, NoCrawl: w.noCrawl, Remembered: w.remembered,
	}, sites.Entries[0]
}

// after lets time pass, and checks the site.
func (w *world) after(d time.Duration) Outcome {
	w.t.Helper()
	w.change(func() { w.now = w.now.Add(d) })
	monitor, site := w.load()
	outcome := monitor.Check(w.t.Context(), site)
	if outcome.Failure != "" {
		w.t.Fatal(outcome.Failure)
	}
	return outcome
}

// expect checks the site after a while, and wants these pieces of news, as "event kind".
func (w *world) expect(d time.Duration, want ...string) Outcome {
	w.t.Helper()
	outcome := w.after(d)
	if diff := cmp.Diff(want, newsOf(outcome.Messages)); diff != "" {
		w.t.Errorf("after %s (-want +got):\n%s", w.now.Sub(w.start), diff)
	}
	return outcome
}

func newsOf(messages []notify.Message) (news []string) {
	for _, message := range messages {
		for _, item := range message.Items {
			news = append(news, string(message.Event)+" "+string(item.Kind))
		}
	}
	return news
}

func (w *world) accept() {
	monitor, site := w.load()
	_, err := monitor.Accept(w.t.Context(), site)
	w.must(err)
}

// requests returns how many the site gets during some work.
func (w *world) requests(work func()) int {
	before := len(w.server.Asked())
	work()
	return len(w.server.Asked()) - before
}
