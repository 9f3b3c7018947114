package browser

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// escapes are pages that try each way past request interception. PORT is that of the server which each aims at.
func escapes() map[string]string {
	const leak = "http://127.0.0.1:PORT/leak"
	speculate := func(how string) string {
		return `<script type="speculationrules">{"` + how + `": [{"urls": ["/leak"], "eagerness": "immediate"}]}</script>`
	}
	return map[string]string{
		"cross-site frame": `<iframe src="http://localhost:PORT/handed/frame"></iframe>`,
		"service worker":   `<script>navigator.serviceWorker.register("/handed/worker.js")</script>`,
		"worker's update":  `<script>navigator.serviceWorker.register("/handed/quiet.js").then((r) => setInterval(() => r.update(), 200))</script>`,
		"shared worker":    `<script>new SharedWorker("/handed/worker.js")</script>`,
		"popup":            `<script>open("` + leak + `")</script>`,
		"prefetch":         speculate("prefetch"),
		"prerender":        speculate("prerender"),
		"preconnect":       `<link rel="preconnect" href="http://127.0.0.1:PORT">`,
		"WebSocket":        `<script>new WebSocket("ws://127.0.0.1:PORT/leak")</script>`,
		"WebRTC": `<script>const c = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:PORT"}]});
			c.createDataChannel("x"); c.createOffer().then((offer) => c.setLocalDescription(offer))</script>`,
	}
}

// A trap is a server that notes what reaches it.
type trap struct {
	port                      string
	anything, theEscapeItself atomic.Bool
}

func newTrap(t *testing.T, escape string) *trap {
	tr := &trap{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/leak" || r.URL.Path == "/handed/quiet.js" {
			tr.theEscapeItself.Store(true)
		}
	}))
	server.Config.ConnState = func(net.Conn, http.ConnState) {
		tr.anything.Store(true)
		tr.theEscapeItself.CompareAndSwap(false, escape == "preconnect")
	}
	server.Start()
	t.Cleanup(server.Close)
	_, tr.port, _ = net.SplitHostPort(server.Listener.Addr().String())
	if escape != "WebRTC" {
		return tr
	}
	udp, err := net.ListenPacket("udp", "127.0.0.1:"+tr.port)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { udp.Close() })
	go func() {
		if _, _, err := udp.ReadFrom(make([]byte, 100)); err == nil {
			tr.anything.Store(true)
			tr.theEscapeItself.Store(true)
		}
	}()
	return tr
}

// tryEscapes hands each page to a browser, and returns the traps once all are sprung or some time has passed.
func tryEscapes(t *testing.T, path string, network []chromedp.ExecAllocatorOption, patience time.Duration) map[string]*trap {
	traps, files := map[string]*trap{}, map[string]string{}
	for name, html := range escapes() {
		traps[name] = newTrap(t, name)
		for file, content := range map[string]string{
			"page": html, "frame": `<script>fetch("/leak")</script>`, "worker.js": `fetch("/leak")`, "quiet.js": "",
		} {
			files[traps[name].port+"/handed/"+file] = strings.ReplaceAll(content, "PORT", traps[name].port)
		}
	}
	// Chromium's own guard of local addresses would pass the test for us.
	sealed, err := startConfined(t.Context(), path, true, append(network,
		chromedp.Flag("ip-address-space-overrides", "127.0.0.1:0=public"), chromedp.Flag("allow-loopback-in-peer-connection", true)))
	if err != nil {
		t.Fatal(err)
	}
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	defer func() { must(sealed.Close()) }()
	must(chromedp.ListenBrowser(sealed, func(event any) {
		if paused, ok := event.(*fetch.EventRequestPaused); ok {
			go handOver(sealed, paused, files)
		}
	}))
	_, err = chromedp.CallBrowser(sealed, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*/handed/*"}}})
	must(err)
	for name, trap := range traps {
		tab, closeTab := chromedp.NewContext(sealed)
		defer closeTab()
		host := map[bool]string{true: "handed.localhost:", false: "127.0.0.1:"}[name == "preconnect"] // so that the page itself opens no connection
		_, err := chromedp.Call(tab, page.Navigate, page.NavigateParams{URL: "http://" + host + trap.port + "/handed/page"})
		must(err)
	}
	isWaiting := func(tr *trap) bool { return !tr.theEscapeItself.Load() }
	for end := time.Now().Add(patience); time.Now().Before(end) && slices.ContainsFunc(slices.Collect(maps.Values(traps)), isWaiting); {
		time.Sleep(50 * time.Millisecond)
	}
	return traps
}

func handOver(ctx context.Context, paused *fetch.EventRequestPaused, files map[string]string) {
	name, kind := paused.Request.URL[strings.LastIndexByte(paused.Request.URL, ':')+1:], "text/html"
	if strings.HasSuffix(name, ".js") {
		kind = "text/javascript"
	}
	_, _ = chromedp.CallBrowser(ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{ // a failure shows as an escape that was not tried
		RequestID: paused.RequestID, ResponseCode: http.StatusOK, Body: []byte(files[name] + "\n"),
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: kind}},
	})
}

func findOrSkip(t *testing.T, names []string) string {
	path, err := find(names)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return path
}

func TestEachEscapeWorksWithoutTheSeal(t *testing.T) {
	t.Parallel()
	for name, trap := range tryEscapes(t, findOrSkip(t, fullBrowsers()), offline("MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), 30*time.Second) {
		if !trap.theEscapeItself.Load() {
			t.Errorf("%s did not get out, so it is no test of the seal", name)
		}
	}
}

func TestNoEscapeWorksWithTheSeal(t *testing.T) {
	t.Parallel()
	for _, names := range [][]string{fullBrowsers(), headlessShells()} {
		path := findOrSkip(t, names)
		for name, trap := range tryEscapes(t, path, seal(), 4*time.Second) {
			if trap.anything.Load() {
				t.Errorf("%s got out of %s", name, path)
			}
		}
	}
}

func TestScriptsNeverRunOutsideASandboxUnasked(t *testing.T) {
	// Root's browser is run as another user, who cannot reach t.TempDir.
	fake, err := os.CreateTemp("/tmp", "browser")
	if err != nil {
		t.Skip(err)
	}
	defer os.Remove(fake.Name())
	_, err = fake.WriteString("#!/bin/sh\ncase \"$*\" in *--no-sandbox*) ;; *) echo 'No usable sandbox!' >&2;; esac\nexit 1\n")
	if err := errors.Join(err, fake.Chmod(0o755), fake.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := startConfined(t.Context(), fake.Name(), false, seal()); !errors.Is(err, ErrNoSandbox) {
		t.Errorf("got %v", err)
	}
}
