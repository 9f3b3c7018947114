package main

import (
	_ "embed"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

//go:embed render/app.js
var appScript string

//go:embed render/playwright.cjs
var playwrightLoop []byte

// An app is a site that React draws from one API call a page.
type app struct {
	*httptest.Server
	drawn atomic.Int64
}

func (b *bench) serveApp(pages int) *app {
	modules, a, routes := b.path("node_modules"), &app{}, http.NewServeMux()
	bundle := string(must(os.ReadFile(modules+"/react/umd/react.production.min.js"))) +
		string(must(os.ReadFile(modules+"/react-dom/umd/react-dom.production.min.js"))) + appScript
	routes.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		w.Header().Set("Cache-Control", "max-age=3600")
		fmt.Fprint(w, bundle)
	})
	routes.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		a.drawn.Add(1)
		n, _ := strconv.Atoi(filepath.Base(r.URL.Path)) // 0 for the start page
		fmt.Fprintf(w, `{"id": %d, "pages": %d}`, n, pages)
	})
	shell := func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>`)
	}
	routes.HandleFunc("/{$}", shell)
	routes.HandleFunc("/item/", shell)
	a.Server = httptest.NewServer(routes)
	return a
}

func (b *bench) render() {
	install := exec.Command("npm", "install", "--silent", "--prefix", b.dir, "playwright-core", "react@18", "react-dom@18")
	if output, err := install.CombinedOutput(); err != nil {
		log.Printf("skipped: it needs npm, and Chromium: %v %s", err, output)
		return
	}
	b.renderAgainstPlaywright()
	b.renderMemory()
	for _, pages := range []int{500, 100_000} {
		site := b.serve(pages, "-page-kb", "14")
		off := median(func() cost { return b.crawl(site, 32) })
		auto := median(func() cost { return b.crawl(site, 32, "--render", "auto") })
		b.atMost(fmt.Sprintf("What --render auto adds to %d pages of benchsite", pages), auto.seconds-off.seconds, " s", 5, 5, against(auto, off))
	}
}

func (b *bench) renderAll(a *app, pages int) cost {
	out := b.emptyFolder("ours")
	took := b.time(0, "robotaudit", "audit", a.URL, "--render", "all", "--out", out, "--quiet")
	if indexable := strings.Count(string(must(os.ReadFile(filepath.Join(out, "urls.csv")))), ",indexable,"); indexable != pages {
		b.fail("%d of the app's %d pages were found indexable", indexable, pages)
	}
	return took
}

func (b *bench) renderAgainstPlaywright() {
	const pages = 200
	a := b.serveApp(pages)
	defer a.Close()
	check(os.WriteFile(b.path("playwright.cjs"), playwrightLoop, 0o666))
	check(os.Symlink(must(exec.LookPath("node")), b.path("node")))
	browser := must(exec.LookPath("chromium"))
	theirs := b.time(0, "node", b.path("playwright.cjs"), browser, a.URL, strconv.Itoa(pages))
	check(os.Setenv("ROBOTAUDIT_BROWSER", browser))
	same := b.renderAll(a, pages)
	check(os.Unsetenv("ROBOTAUDIT_BROWSER"))
	ours := b.renderAll(a, pages)
	times := func(c cost) string { return fmt.Sprintf("%.1f s against %.1f s", c.seconds, theirs.seconds) }
	b.atLeast("Rendering 200 pages, against playwright-core in the same Chromium", theirs.seconds/same.seconds, "x", 4, 8, times(same))
	b.atLeast("  with the browser that robotaudit prefers", theirs.seconds/ours.seconds, "x", 4, 8, times(ours))
}

// renderMemory compares the peak over pages 200 to 500, in which each tab is replaced once, with that over the last 300.
func (b *bench) renderMemory() {
	const pages, first, span = 2000, 200, 300
	a := b.serveApp(pages)
	defer a.Close()
	var early, late, peak float64
	done := make(chan cost)
	go func() { done <- b.renderAll(a, pages) }()
	for tick := time.Tick(time.Second); ; {
		select {
		case <-done:
			b.atMost("Rendering 2,000 pages: memory, browser included", peak, " MB", 1000, 1000, "")
			b.atMost("  at the end, against from page 200", late/early, "x", 1.25, 1.1, fmt.Sprintf("%.0f MB against %.0f MB", late, early))
			return
		case <-tick:
		}
		now := megabytesBelow("self")
		peak = max(peak, now)
		if drawn := a.drawn.Load(); drawn >= first && drawn < first+span {
			early = max(early, now)
		} else if drawn >= pages-span {
			late = max(late, now)
		}
	}
}

// megabytesBelow adds up the proportional set sizes of a process's descendants, on Linux. One that has just ended counts as none.
func megabytesBelow(pid string) (total float64) {
	for _, thread := range must(filepath.Glob("/proc/" + pid + "/task/*/children")) {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			sizes, _ := os.ReadFile("/proc/" + child + "/smaps_rollup")
			if _, size, found := strings.Cut(string(sizes), "\nPss:"); found {
				total += must(strconv.ParseFloat(strings.Fields(size)[0], 64)) / 1024
			}
			total += megabytesBelow(child)
		}
	}
	return total
}
