package render_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"robotaudit/audit/browsertest"
	"robotaudit/audit/fetch"
	"robotaudit/audit/render"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A rig is a renderer for one site.
type rig struct {
	*render.Renderer
	t      *testing.T
	server *sitetest.Server
}

func newRig(t *testing.T, site http.Handler, options fetch.Options) rig {
	t.Parallel()
	browsertest.Require(t)
	server := sitetest.Serve(t, site)
	options.Site = weburl.Origin(server.URL)
	renderer, err := render.Start(t.Context(), fetch.New(t.Context(), options), render.Options{NoSandbox: true},
		func(address weburl.URL) bool { return address.Path() == "/graphql" })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := renderer.Close(); err != nil {
			t.Error(err)
		}
	})
	return rig{renderer, t, server}
}

func (r rig) render(path string) *render.Result {
	return r.Render(r.t.Context(), render.Job{
		Address: weburl.Restore(r.server.URL + path), WantsScreenshot: func() bool { return false },
		Permit: func(context.Context, weburl.URL) error { return nil },
	})
}

// script is a page whose code can call add with a link's address.
func script(code string) string {
	return `<!doctype html><body><div style="height: 6000px"></div><p id="low">text</p>
		<script>const add = (to) => document.body.insertAdjacentHTML("beforeend", "<a href=" + to + ">link</a>");` + code + `</script>`
}

var link = regexp.MustCompile(`<a href="(/[^"]+)"`)

func linksIn(result *render.Result) string {
	links := lists.Map(link.FindAllStringSubmatch(string(result.DOM), -1), func(match []string) string { return match[1] })
	slices.Sort(links)
	return strings.Join(links, " ")
}

func TestTimersAndLazyContentGiveTheSameLinksOnABusyMachine(t *testing.T) {
	r := newRig(t, sitetest.Pages{
		"/": script(`setTimeout(() => add("/timer"), 3000); setTimeout(() => add("/too-late"), 60000); requestIdleCallback(() => add("/idle"));
			setInterval(() => fetch("/more.json"), 300);
			new IntersectionObserver(([seen]) => seen.isIntersecting && fetch("/more.json").then((r) => r.json()).then((to) =>
				requestAnimationFrame(() => setTimeout(() => add(to), 200)))).observe(low);
			new Worker("/worker.js").onmessage = (message) => add(message.data);
			low.attachShadow({mode: "closed"}).innerHTML = "<a href=/shadow>link</a>"`),
		"/more.json": `"/lazy"`, "/worker.js": `fetch("/more.json").then(() => postMessage("/worker"))`,
	}, fetch.Options{})
	var done atomic.Bool
	defer done.Store(true)
	go func() {
		for !done.Load() { //nolint:revive // it keeps a core busy
		}
	}()
	var runs sync.WaitGroup
	for range 10 {
		runs.Go(func() { sitetest.Equal(t, linksIn(r.render("/")), "/idle /lazy /shadow /timer /worker") })
	}
	runs.Wait()
}

func TestASlowAnswerIsNotTakenForAHang(t *testing.T) {
	page := sitetest.Pages{"/": script(`fetch("/slow").then(() => add("/ok"))`)}
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/slow" {
			time.Sleep(7 * time.Second) // longer than the time that a page is first granted
			return
		}
		page.ServeHTTP(w, request)
	}), fetch.Options{})
	var runs sync.WaitGroup
	for range 2 * r.Tabs() {
		runs.Go(func() {
			result := r.render("/")
			sitetest.Equal(t, []string{linksIn(result), result.Worst().Detail}, []string{"/ok", ""})
		})
	}
	runs.Wait()
}

func TestAPageFindsNothingThatTheLastOneLeft(t *testing.T) {
	r := newRig(t, sitetest.Pages{"/": "HTTP 200\nSet-Cookie: served=1\n\n" + script(`
		add("/found:" + (localStorage.x ?? "") + (sessionStorage.x ?? "") + window.name + document.cookie.replace("served=1", ""));
		const leave = () => { localStorage.x = sessionStorage.x = window.name = "x"; document.cookie = "x=x" };
		leave(); addEventListener("pagehide", () => { leave(); fetch("/bye", {method: "POST", keepalive: true}) })`),
	}, fetch.Options{Concurrency: 1})
	for range 3 {
		result := r.render("/")
		sitetest.Equal(t, []string{linksIn(result), result.Worst().Detail}, []string{"/found:", ""})
	}
}

func TestAHostilePageCostsOnlyItself(t *testing.T) {
	pages := sitetest.Pages{
		"/fine":     script(`add("/ok")`),
		"/dialogs":  script(`alert(1); confirm(2); prompt(3); open("/fine"); onbeforeunload = () => "stay"; add("/ok")`),
		"/reloads":  script(`add("/ok"); location.reload()`),
		"/stream":   script(`new EventSource("/hang"); fetch("/hang"); add("/ok")`),
		"/endless":  script(`add("/ok"); (function ask(n) { fetch("/more?" + n).then(() => ask(n + 1)) })(0)`),
		"/restless": script(`add("/ok"); const c = new MessageChannel(); (c.port1.onmessage = () => c.port2.postMessage(0))()`),
		"/loop":     script(`for (;;);`),
		"/memory":   script(`for (const all = []; ; ) all.push(new Array(1e6).fill(1.5))`),
	}
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/hang" {
			<-request.Context().Done()
		}
		pages.ServeHTTP(w, request)
	}), fetch.Options{Timeout: 8 * time.Second})
	var runs sync.WaitGroup
	for path, want := range map[string]string{
		"/dialogs": "/ok", "/reloads": "/ok", "/restless": "/ok",
		"/stream": "/ok withheld", "/endless": "/ok withheld|not-rendered", "/loop": "not-rendered", "/memory": "not-rendered",
	} {
		runs.Go(func() {
			result := r.render(path)
			if got := strings.TrimSpace(linksIn(result) + " " + string(result.Worst().Problem)); !slices.Contains(strings.Split(want, "|"), got) {
				t.Errorf("%s gave %q (%s), want %q", path, got, result.Worst().Detail, want)
			}
			sitetest.Equal(t, linksIn(r.render("/fine")), "/ok")
		})
	}
	runs.Wait()
	if asked := len(r.server.Asked()); asked > render.MaxRequests+30 {
		t.Errorf("the site got %d requests", asked)
	}
}

func TestWhatIsSentAndToWhom(t *testing.T) {
	var mu sync.Mutex
	var got []string
	note := func(name string, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // a failure shows in the comparison
			mu.Lock()
			defer mu.Unlock()
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(name, r.Method, r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Key"), string(body))), " "))
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Access-Control-Allow-Headers", "*")
			next.ServeHTTP(w, r)
		})
	}
	other := sitetest.Serve(t, note("other", sitetest.Pages{"/data": "", "/moved": ""})).URL
	r := newRig(t, note("site", sitetest.Pages{
		"/away": "HTTP 302\nLocation: " + other + "/moved",
		"/": script(`fetch("/graphql", {method: "POST", body: "query"}); fetch("/order", {method: "POST"}); fetch("/graphql", {method: "DELETE"});
			fetch("` + other + `/data", {headers: {"X-Key": "the-page's"}}); fetch("` + other + `/order", {method: "POST", headers: {"X-Key": "k"}}); fetch("/away");
			navigator.sendBeacon("/beacon"); fetch("/g/collect"); fetch("/next", {headers: {"Next-Router-Prefetch": "1"}}); new Image().src = "/picture.png"`),
	}), fetch.Options{Header: http.Header{"Authorization": {"secret"}}})
	result := r.render("/")
	mu.Lock()
	defer mu.Unlock()
	sitetest.Equal(t, slices.Sorted(slices.Values(got)), []string{
		"other GET /data the-page's", "other GET /moved", "other OPTIONS /data", "site GET / secret", "site GET /away secret", "site POST /graphql secret query",
	})
	if result.Worst().Problem != store.Withheld || !slices.Contains(result.Requests, render.Request{URL: weburl.Restore(r.server.URL + "/picture.png"), Kind: render.Media}) {
		t.Errorf("%s, after %v", result.Worst().Problem, result.Requests)
	}
}
