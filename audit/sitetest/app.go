package sitetest

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/render"
)

// App returns a site that its script draws, and that answers every address. Each view is
// JavaScript for the paths that start with its key, and can call these:
//
//	show(title, html)   draws the page, with some text of its own if html is not given
//	list(address)       fetches an array of paths, and shows a link and a sentence for each
//	noindex()           adds the meta tag
//
// files are served as they are.
func App(views map[string]string, files Pages) http.Handler {
	script := `const show = (title, html = ("All about " + title + ". ").repeat(30)) => {
			document.title = title;
			document.body.innerHTML = '<nav><a href="/">Home</a> <a href="/about">About</a></nav><main><h1>' + title + "</h1>" + html + "</main>";
		};
		const list = (address) => {
			show("List", "Loading");
			return fetch(address).then((r) => r.json()).then((paths) =>
				show("List", paths.map((to) => '<a href="' + to + '">' + to + "</a> is a fine thing to have. ".repeat(9)).join("")));
		};
		const noindex = () => document.head.insertAdjacentHTML("beforeend", '<meta name="robots" content="noindex">');
		const path = location.pathname;
		if (path === "/about") show("About");`
	var routes strings.Builder
	for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(views))) {
		fmt.Fprintf(&routes, "\nelse if (%[1]q === '/' ? path === '/' : path.startsWith(%[1]q)) { %[2]s }", prefix, views[prefix])
	}
	script += routes.String() + `else show("Not found", "There is no such page.")`
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bundle := fmt.Sprintf("/assets/app.%08x.js", crc32.ChecksumIEEE([]byte(script)))
		switch content, isFile := files[r.RequestURI]; {
		case isFile:
			Answer(w, r, content)
		case r.URL.Path == bundle:
			Answer(w, r, script)
		default:
			Answer(w, r, `<!doctype html><title>App</title><body><script type="module" src="{origin}`+bundle+`"></script>`)
		}
	})
}

// Rendering is the option that renders as the program does by default. The pages are our own, so they need no sandbox.
func Rendering(request *audit.Request, _ *audit.JudgeOptions) {
	request.Crawl.Render = render.Options{Mode: render.Auto, NoSandbox: true}
}
