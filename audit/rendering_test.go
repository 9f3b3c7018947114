package audit_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/browsertest"
	"robotaudit/audit/exposure"
	"robotaudit/audit/render"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

func rendered(t *testing.T, pages http.Handler, options ...sitetest.Option) *audit.Result {
	t.Helper()
	browsertest.Require(t)
	return sitetest.Audit(t, sitetest.Serve(t, pages).URL, append([]sitetest.Option{sitetest.Rendering}, options...)...)
}

func withBlocked(request *audit.Request, _ *audit.JudgeOptions) {
	request.Crawl.Settings.FetchBlocked = true
}

func statesOf(result *audit.Result) map[string]string {
	states := map[string]string{}
	for page := range result.Site.Pages() {
		states[page.Address.Target()] = result.Site.Indexability(page).String()
	}
	return states
}

// severitiesOf returns the severity of each cause of a finding, by its first URL.
func severitiesOf(result *audit.Result, id string) map[string]string {
	severities := map[string]string{}
	for _, f := range result.Findings {
		for _, cause := range f.Causes {
			if f.ID == id {
				severities[cause.URLs[0].URL.Address.Target()] = cause.Severity.String()
			}
		}
	}
	return severities
}

func article(title, more string) string {
	return "<title>" + title + "</title><main><h1>" + title + "</h1>" + strings.Repeat("All about "+title+". ", 30) + "</main>" + more
}

func shopApp(robots string) http.Handler {
	return sitetest.App(map[string]string{
		"/": `list("/data/home.json")`, "/products": `fetch("/stats/hit"); list("/api/products.json")`, "/products/": `show(path)`, "/guide": `show("Guide")`,
	}, sitetest.Pages{
		"/robots.txt": robots, "/sitemap.xml": sitetest.Sitemap("/", "/about", "/products"),
		"/data/home.json": `["/products", "/guide"]`, "/api/products.json": `["/products/a", "/products/b"]`, "/stats/hit": "",
	})
}

const blocksAPI = "User-agent: *\nDisallow: /api/\nDisallow: /stats/\n"

func TestWhatScriptsDoDecidesAPagesState(t *testing.T) {
	t.Parallel()
	const kept = `<meta name="robots" content="noindex"><script>document.querySelector("meta").remove()</script>`
	result := rendered(t, sitetest.App(map[string]string{
		"/": `list("/links.json")`, "/sale": `show("Sale"); noindex()`, "/old": `location.replace("/about")`, "/blank": ``,
		"/routed": `history.replaceState(null, "", "/about"); show("About")`, "/tidied": `history.replaceState(null, "", "/tidied/?tab=1"); show("Tidied")`,
		"/copy":   `show("Copy"); document.head.insertAdjacentHTML("beforeend", '<link rel="canonical" href="/about">')`,
		"/items/": `show("Item not found", "")`,
		"/posts":  `show("Posts", ""); fetch("/graphql", {method: "POST"}).catch(noindex)`, "/down": `list("/down.json")`,
	}, sitetest.Pages{
		"/links.json": `["/sale", "/old", "/routed", "/tidied", "/copy", "/blank", "/gone", "/items/7", "/posts", "/kept", "/down"]`,
		"/kept":       article("Kept", kept), "/robots.txt": "", "/sitemap.xml": sitetest.Sitemap("/", "/down"), "/down.json": "HTTP 500",
	}), func(request *audit.Request, _ *audit.JudgeOptions) { request.Crawl.Render.Mode = render.All })
	sitetest.Equal(t, statesOf(result), map[string]string{
		"/": "indexable", "/about": "indexable", "/tidied": "indexable", "/sale": "noindex", "/kept": "noindex", "/old": "redirected", "/routed": "redirected",
		"/copy": "canonicalized", "/blank": "empty", "/gone": "not-found", "/items/7": "not-found", "/posts": "unchecked", "/down": "empty",
	})
	for id, want := range map[string]string{"crawl-limited": "POST", "sitemap-url-not-indexable": "/down.json: it answers 500"} {
		if causes := sitetest.Causes(result, id); !strings.Contains(causes, want) {
			t.Errorf("%s says %q, and nothing of %q", id, causes, want)
		}
	}
}

func TestABlockedCallIsWeighedByWhatThePageLoses(t *testing.T) {
	t.Parallel()
	unmeasured := rendered(t, shopApp("User-agent: *\nDisallow: /api/\n"))
	sitetest.Equal(t, sitetest.Causes(unmeasured, "asset-blocked"),
		`"Disallow: /api/" blocks 1 API call for Googlebot and bingbot. Without it, /products is nearly blank for Googlebot.`)

	measured := rendered(t, shopApp(blocksAPI), withBlocked)
	sitetest.Equal(t, severitiesOf(measured, "asset-blocked"), map[string]string{"/api/products.json": "critical", "/stats/hit": "notice"})
	sitetest.Equal(t, string(measured.Suggested), "User-agent: *\nDisallow: /api/\nAllow: /api/products.json\nDisallow: /stats/\n")
	if comparison := measured.Findings[0].Causes[0].Cost.Comparisons[0]; !comparison.HasScreenshots() || comparison.LostLinks != 2 {
		t.Errorf("%d links lost, and screenshots: %t", comparison.LostLinks, comparison.HasScreenshots())
	}
	for _, result := range []*audit.Result{unmeasured, measured} {
		if _, found := statesOf(result)["/products/a"]; found || result.Impact.Lost.Pages != 1 {
			t.Errorf("%d pages lost, of %v", result.Impact.Lost.Pages, statesOf(result))
		}
	}
}

func TestRenderingClearsAScriptButNeverAStylesheet(t *testing.T) {
	t.Parallel()
	const loads = `<link rel="stylesheet" href="/css/load"><script src="/js/menu.js"></script><script>fetch("/api/cart"); fetch("/reviews/all")</script>`
	pages := sitetest.Pages{
		"/robots.txt": "User-agent: *\nDisallow: /css/\nDisallow: /js/\nDisallow: /api/\nDisallow: /reviews/\n", "/sitemap.xml": sitetest.Sitemap("/", "/a"),
		"/": article("Home", loads+sitetest.Links("/a")), "/a": article("A", loads), "/css/load": "HTTP 200\nContent-Type: text/css\n\np {}", "/js/menu.js": "",
	}
	sitetest.Equal(t, severitiesOf(rendered(t, pages), "asset-blocked"),
		map[string]string{"/css/load": "critical", "/js/menu.js": "critical", "/api/cart": "notice", "/reviews/all": "warning"})
	sitetest.Equal(t, severitiesOf(rendered(t, pages, withBlocked), "asset-blocked"),
		map[string]string{"/css/load": "critical", "/js/menu.js": "notice", "/api/cart": "notice", "/reviews/all": "notice"})
}

func TestOnlyTemplatesWhoseScriptsMatterAreRenderedInFull(t *testing.T) {
	t.Parallel()
	pages := sitetest.Pages{
		"/banner.js": `document.body.insertAdjacentHTML("beforeend", '<div id="cookie-banner">' + "We use cookies. ".repeat(90) + '<a href="/">Fine</a></div>')`,
		"/hide.js":   `document.head.insertAdjacentHTML("beforeend", '<meta name="robots" content="noindex">')`,
	}
	var paths []string
	for i := range 12 {
		post, job := fmt.Sprint("/blog/", i), fmt.Sprint("/jobs/", i)
		pages[post], pages[job], paths = article(post, `<script src="/banner.js"></script>`), article(job, `<script src="/hide.js"></script>`), append(paths, post, job)
	}
	pages["/"] = sitetest.Links(paths...)
	result := rendered(t, pages)
	counts := lists.Map(result.Exposure.Scripts.Templates, func(t exposure.Template) string { return fmt.Sprint(t.Pattern, " ", t.Rendered, " ", t.Text) })
	sitetest.Equal(t, slices.Sorted(slices.Values(counts)), []string{"/blog/* 3 0", "/jobs/* 12 0"})
	sitetest.Equal(t, result.Indexability[site.Noindex].Pages, 12)
}

func TestAnotherRobotsTxtLeavesUncheckedWhatItWouldRenderDifferently(t *testing.T) {
	t.Parallel()
	judgedUnder := func(robots string) sitetest.Option {
		return func(_ *audit.Request, options *audit.JudgeOptions) { options.Robots = []byte(robots) }
	}
	for name, c := range map[string]struct {
		live, draft, want string
		options           []sitetest.Option
	}{
		"newly blocked":         {live: "", draft: blocksAPI, want: "unchecked"},
		"newly allowed":         {live: blocksAPI, draft: "", want: "unchecked"},
		"rendered that way too": {live: blocksAPI, draft: "", want: "indexable", options: []sitetest.Option{withBlocked}},
		"no file is touched":    {live: "", draft: "User-agent: *\nDisallow: /guide\n", want: "indexable"},
	} {
		states := statesOf(rendered(t, shopApp(c.live), append(c.options, judgedUnder(c.draft))...))
		if states["/products"] != c.want || states["/about"] != "indexable" {
			t.Errorf("%s: %v", name, states)
		}
	}
}

func TestRunsThatDifferInRenderingAreNotComparedAsAlike(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	const hides = `<script>document.head.insertAdjacentHTML("beforeend", '<meta name="robots" content="noindex">')</script>`
	server, folder := sitetest.Serve(t, sitetest.Pages{
		"/": article("Home", sitetest.Links("/a", "/drawn")), "/a": article("A", hides), "/sitemap.xml": sitetest.Sitemap("/", "/a", "/drawn"),
		"/drawn": `<title>Drawn</title><nav>The menu of the site</nav><script>document.write("Some text. ".repeat(200))</script>`,
	}), t.TempDir()
	sitetest.AuditIn(t, folder, server.URL)
	for _, options := range [][]sitetest.Option{{sitetest.Rendering}, nil} {
		result := sitetest.AuditIn(t, folder, server.URL, options...)
		if c := result.Changes; !c.IsUnlike || len(c.New)+len(c.Resolved)+len(result.Impact.Regressed) > 0 {
			t.Errorf("new %v, resolved %v, and %d pages regressed", c.New, c.Resolved, len(result.Impact.Regressed))
		}
	}
}

func TestRenderingResumes(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	server, folder := sitetest.Serve(t, shopApp("")), t.TempDir()
	whole := statesOf(sitetest.Audit(t, server.URL, sitetest.Rendering))
	sitetest.AuditIn(t, folder, server.URL, sitetest.Rendering, func(request *audit.Request, _ *audit.JudgeOptions) { request.Crawl.MaxPages = 4 })
	before := len(server.Asked())
	resumed := sitetest.AuditIn(t, folder, server.URL, sitetest.Rendering, func(request *audit.Request, _ *audit.JudgeOptions) { request.Resume = true })
	sitetest.Equal(t, statesOf(resumed), whole)
	if again := server.Asked()[before:]; len(whole) != 6 || slices.Contains(again, "/api/products.json") || resumed.Counts.Rendered != 6 {
		t.Errorf("%d of %d pages were rendered, with %v", resumed.Counts.Rendered, len(whole), again)
	}
}

func TestAPageThatWasNeverSeenWithItsContentIsNotCalledIndexable(t *testing.T) {
	t.Parallel()
	result := rendered(t, sitetest.Pages{
		"/": article("Home", sitetest.Links("/a")), "/robots.txt": "User-agent: *\nDisallow: /api/", "/sitemap.xml": sitetest.Sitemap("/", "/a"),
		"/a": `<div id="app"></div><script>fetch("/graphql", {method: "POST"}); fetch("/api/a")</script>`,
	})
	if detail := result.Headline().Detail; !strings.HasPrefix(detail, "1 of the 2 pages that matter can be indexed") {
		t.Errorf("the headline says %q", detail)
	}
}

func TestATroubleThatEveryPageOvercomesHidesNoOther(t *testing.T) {
	t.Parallel()
	for common, want := range map[string]string{`fetch("/session")`: "empty empty", `fetch("/graphql", {method: "POST"}).catch(() => {})`: "empty unchecked"} {
		paths := []string{"/", "/a", "/b", "/c", "/d", "/post/fails", "/feed/waits"}
		pages := sitetest.Pages{"/sitemap.xml": sitetest.Sitemap(paths...), "/session": "HTTP 401", "/text": "HTTP 500"}
		for _, path := range paths {
			pages[path] = article(path, sitetest.Links(paths...)) + "<script>" + common + "</script>"
		}
		pages["/post/fails"] = `<h1>A post of ours</h1><script>` + common + `; fetch("/text")</script>`
		pages["/feed/waits"] = `<h1>All our news</h1>Loading…<script>` + common + `</script>`
		states := statesOf(rendered(t, pages))
		sitetest.Equal(t, states["/post/fails"]+" "+states["/feed/waits"], want)
	}
}

func TestWhatCountsAsAPagesContent(t *testing.T) {
	t.Parallel()
	const load = `fetch("/api" + location.pathname).then((r) => r.json()).then(() => draw("<main>" + (location.pathname + " is fine. ").repeat(40) + "</main>"))`
	served := strings.Repeat("<p>This was served.</p>", 60)
	apology := strings.Repeat("Det gick inte att visa sidan just nu. ", 8)
	for name, c := range map[string]struct {
		served, script, robots, api string
		state, finding              string
	}{
		"a long footer is no content":   {script: load, robots: "Disallow: /api/", state: "empty", finding: "asset-blocked"},
		"nor is one message on many":    {script: load + `.catch(() => draw("` + apology + `"))`, api: "HTTP 401", state: "empty", finding: "sitemap-url-not-indexable"},
		"a script throws":               {script: `null.draw()`, state: "empty", finding: "sitemap-url-not-indexable"},
		"it is loading for ever":        {served: "Loading…", script: `new Promise(() => {})`, state: "empty", finding: "sitemap-url-not-indexable"},
		"it waits for a WebSocket":      {script: `new WebSocket("ws://" + location.host)`, state: "empty", finding: "sitemap-url-not-indexable"},
		"it only chats by one":          {script: `new WebSocket("ws://" + location.host); ` + load, state: "indexable"},
		"it reports its error":          {script: `fetch("/monitoring", {method: "POST"}).catch(() => {}); null.draw()`, state: "empty", finding: "sitemap-url-not-indexable"},
		"an error takes its place":      {served: served, script: `draw("<h2>Application error: a client-side exception has occurred.</h2>")`, state: "empty", finding: "sitemap-url-not-indexable"},
		"it does for a blocked call":    {served: served, script: load + `.catch(() => draw("<p>Please try again later.</p>"))`, robots: "Disallow: /api/", state: "empty", finding: "asset-blocked"},
		"but not a map":                 {served: served, script: `fetch("/api/likes").catch(() => {}); draw("<canvas></canvas>")`, robots: "Disallow: /api/", state: "indexable"},
		"so does a login form":          {served: served, script: `fetch("/api/me").catch(() => draw("<form><input type=password>Sign in</form>"))`, robots: "Disallow: /api/", state: "empty", finding: "asset-blocked"},
		"it waits for a session":        {script: `fetch("/api/session").then(() => ` + load + `)`, robots: "Disallow: /api/session", state: "empty", finding: "asset-blocked"},
		"a photo is content":            {served: `<img src="/oak.jpg"> Oak, 1921`, script: `fetch("/api/likes")`, robots: "Disallow: /api/", state: "indexable"},
		"so is a short sentence":        {served: `<p>We are nine.</p>`, script: `fetch("/api/likes")`, robots: "Disallow: /api/", state: "indexable"},
		"but not one that asks to wait": {served: `<p>The page is loading.</p>`, script: load, robots: "Disallow: /api/", state: "empty", finding: "asset-blocked"},
		"nor a short apology":           {script: load + `.catch(() => draw("<p>Try again.</p>"))`, robots: "Disallow: /api/", state: "empty", finding: "asset-blocked"},
		"it needs a tracker":            {script: `tracker.start(); ` + load, served: `<script src="/analytics.js"></script>`, state: "unchecked"},
	} {
		paths := []string{"/", "/p/a", "/p/b", "/p/c", "/p/d"}
		pages := sitetest.Pages{"/": article("Home", sitetest.Links(paths...)), "/robots.txt": "User-agent: *\n" + c.robots, "/sitemap.xml": sitetest.Sitemap(paths...)}
		for _, path := range paths[1:] {
			pages["/api"+path] = cmp.Or(c.api, "1")
			pages[path] = `<h1>` + path + `</h1><div id="app">` + c.served + `</div><div class="site-footer">` + strings.Repeat("Our terms. ", 90) + `</div>
				<script>const draw = (html) => { app.innerHTML = html }; ` + c.script + `</script>`
		}
		result, critical := rendered(t, pages), ""
		for _, f := range result.Findings[:result.CountOf(finding.Critical)] {
			critical += f.ID
		}
		if state := statesOf(result)["/p/b"]; state != c.state || critical != c.finding {
			t.Errorf("%s: the page is %s and the critical finding %q, want %s and %q", name, state, critical, c.state, c.finding)
		}
	}
}
