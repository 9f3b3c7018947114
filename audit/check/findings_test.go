package check_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/crawl"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

// A trial is a scene and what one check makes of it.
type trial struct {
	name, want string
	scene
}

const (
	passed     = "passed"
	notChecked = "not checked"
)

func noCrawl(r *audit.Request, _ *audit.JudgeOptions)    { r.Crawl.Settings.NoCrawl = true }
func twoPages(r *audit.Request, _ *audit.JudgeOptions)   { r.Crawl.MaxPages = 2 }
func sameOrigin(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.Settings.SameOrigin = true }

func listElsewhere(r *audit.Request, _ *audit.JudgeOptions) {
	r.Crawl.Settings.SameOrigin = true
	for _, path := range []string{"/a", "/b"} {
		r.Crawl.List = append(r.Crawl.List, urllist.Entry{URL: weburl.Origin("http://other.test").At(path)})
	}
}

func numbered(prefix string, count int) (paths []string) {
	for n := range count {
		paths = append(paths, prefix+strconv.Itoa(n))
	}
	return paths
}

func siteTrials() map[string][]trial {
	const (
		shop   = all + "Disallow: /shop/\n"
		styles = `<link rel=stylesheet href=/shop/a.css><script src="/shop/b.js?v=1"></script>`
	)
	products := []string{"/", "/shop/chair", "/shop/desk"}
	canonical := func(to string) string { return `<link rel=canonical href="` + to + `">` }
	filters := links(strings.Fields("/?a /?b /?c /?d /?e /?f /?g /?h /?i /?j /?k /?l /?m /?n /?o /?p /?q /?r /?s /?t")...)
	filtered := pages{}
	for c := 'a'; c <= 't'; c++ {
		filtered["/?"+string(c)] = noindex
	}
	catalogue, catalogueClicks := pages{}, map[string]int64{}
	for _, path := range numbered("/part/", 30) {
		catalogue[path], catalogueClicks[path] = "<title>Parts</title>", 10
	}
	special, gone := pages{}, pages{}
	for _, path := range numbered("/gone/", 12) {
		gone[path] = "HTTP 404"
	}
	for _, path := range numbered("/wiki/Special:", 30) {
		special[path] = noindex
	}
	return map[string][]trial{
		"robots-unreachable": {
			{"a challenge", "critical 1", scene{robots: challenge}},
			{"refused", "warning 1", scene{robots: "HTTP 403"}},
			{"missing", passed, scene{robots: "HTTP 404"}},
			{"a third party's", passed, scene{home: `<img src={third}/a.png>`, third: pages{"/robots.txt": challenge}}},
		},
		"list-mismatch": {
			{"mostly another site's", "warning 2", scene{clicks: map[string]int64{"/": 5}, change: listElsewhere}},
			{"a few strays", passed, scene{clicks: map[string]int64{"/": 5, "/a": 5}, change: listElsewhere}},
		},
		"page-not-indexable": {
			{"a dead page with clicks", "warning 1", scene{pages: pages{"/gone": "HTTP 404"}, clicks: map[string]int64{"/": 97, "/a": 1, "/gone": 2}}},
			{"with a tenth of them", "critical 1", scene{sitemap: products, pages: pages{"/shop/desk": "HTTP 404"}, clicks: map[string]int64{"/": 90, "/shop/desk": 10}}},
			{"a tenth in all", "critical 2", scene{pages: pages{"/a": "HTTP 404", "/b": blank}, clicks: map[string]int64{"/": 86, "/a": 6, "/b": 6, "/c": 1, "/d": 1}}},
			{"texts that only share a length", passed, scene{pages: catalogue, clicks: catalogueClicks}},
			{"a blank start page", "critical 1", scene{pages: pages{"/": blank}}},
			{"a blocked start page", "critical 1", scene{robots: all + "Disallow: /$"}},
			{"all that the start page links to", "critical 12", scene{robots: all + "Disallow: /wiki.php?*", home: links(numbered("/wiki.php?id=", 12)...)}},
			{"most of them broken", "critical 12", scene{home: links(slices.Concat(numbered("/gone/", 12), numbered("/", 5))...), pages: gone}},
			{"a few of them", passed, scene{robots: shop, home: links(slices.Concat(numbered("/shop/", 12), numbered("/", 3))...)}},
			{"a dead link that nobody wants", passed, scene{pages: pages{"/about": "HTTP 404"}}},
			{"a login with clicks", passed, scene{pages: pages{"/login": noindex}, clicks: map[string]int64{"/": 5, "/login": 5}}},
		},
		"soft-404": {
			{"a page for any address", "warning 1", scene{pages: pages{"/" + crawl.MadeUpName: "Sorry"}}},
			{"after a redirect that adds a slash", "warning 1", scene{pages: pages{"/" + crawl.MadeUpName: redirect("/" + crawl.MadeUpName + "/")}}},
			{"a 404", passed, scene{}},
			{"not allowed to ask", notChecked, scene{robots: all + "Disallow: /r"}},
		},
		"asset-missing": {
			{"a stylesheet", "critical 1", scene{home: styles, pages: pages{"/shop/a.css": "HTTP 404"}}},
			{"a script", "warning 1", scene{home: styles, pages: pages{"/shop/b.js?v=1": "HTTP 404"}}},
			{"of a page that nobody wants", "notice 1", scene{sitemap: products, pages: pages{"/about": styles, "/shop/a.css": "HTTP 404"}}},
			{"there", passed, scene{home: styles}},
			{"no crawl", notChecked, scene{sitemap: products, change: noCrawl}},
		},
		"sitemap-missing": {
			{"none", "notice 1", scene{}},
			{"one at the usual address", passed, scene{sitemap: products}},
			{"a broken one", passed, scene{robots: "Sitemap: {origin}/sitemap.xml"}},
		},
		"crawl-limited": {
			{"a page limit", "warning 2", scene{home: links("/a", "/b"), change: twoPages}},
			{"a limit that is just enough", passed, scene{change: twoPages}},
		},
		"sitemap-url-blocked": {
			{"products", "critical 2", scene{robots: shop, sitemap: products}},
			{"for one engine", "critical 2", scene{robots: "User-agent: bingbot\nDisallow: /shop/", sitemap: products}},
			{"by two rules, counted once", "critical 2", scene{robots: shop + "User-agent: bingbot\nDisallow: /s*/", sitemap: products}},
			{"under a shorter block too", "critical 7", scene{
				robots: shop + "Disallow: /shop/a/", sitemap: strings.Fields("/shop/a/1 /shop/a/2 /shop/a/3 /shop/a/4 /shop/a/5 /shop/a/6 /shop/a/7"),
			}},
			{"only a cart", "warning 1", scene{robots: all + "Disallow: /cart/", sitemap: []string{"/", "/cart/"}}},
			{"for AI training only", passed, scene{robots: "User-agent: GPTBot\nDisallow: /shop/", sitemap: products}},
			{"no sitemap", notChecked, scene{robots: shop}},
			{"no rules to judge by", notChecked, scene{robots: challenge, sitemap: products}},
			{"one sitemap unread", notChecked, scene{
				robots: "Sitemap: {origin}/sitemap.xml\nSitemap: {origin}/more.xml", sitemap: products, pages: pages{"/more.xml": challenge},
			}},
		},
		"listed-url-blocked": {
			{"a tenth of the clicks", "critical 1", scene{robots: shop, clicks: map[string]int64{"/": 900, "/about": 0, "/a": 1, "/shop/chair": 101}}},
			{"a few clicks", "warning 1", scene{robots: shop, clicks: map[string]int64{"/": 900, "/a": 1, "/shop/chair": 1}}},
			{"a list without clicks", "critical 1", scene{robots: shop, clicks: map[string]int64{"/shop/chair": 0}}},
			{"pages that live at a query", "critical 1", scene{robots: all + "Disallow: /*?", clicks: map[string]int64{"/": 900, "/item?id=1": 400}}},
			{"a filter with a stray click", "warning 1", scene{robots: all + "Disallow: /*?", clicks: map[string]int64{"/": 900, "/a": 1, "/?sort=1": 1}}},
			{"a cart", "notice 1", scene{robots: all + "Disallow: /cart", clicks: map[string]int64{"/": 900, "/cart": 0}}},
			{"allowed", passed, scene{robots: shop, clicks: map[string]int64{"/shop": 5}}},
			{"reported with the sitemap", notChecked, scene{robots: shop, sitemap: products, clicks: map[string]int64{"/shop/chair": 5}}},
			{"no list", notChecked, scene{robots: shop}},
		},
		"site-noindex": {
			{"every page", "critical 2", scene{home: noindex, pages: pages{"/about": noindex}}},
			{"the start page", "critical 1", scene{home: noindex}},
			{"another page", passed, scene{pages: pages{"/about": noindex}}},
			{"many filtered views", passed, scene{home: filters, pages: filtered}},
			{"a wiki's special pages", passed, scene{home: links(slices.Collect(maps.Keys(special))...), pages: special}},
			{"no crawl", notChecked, scene{sitemap: products, change: noCrawl}},
		},
		"blocked-noindex": {
			{"hidden", "warning 1", scene{robots: shop, sitemap: products, pages: pages{"/shop/desk": noindex}, fetchBlocked: true}},
			{"on a cart", "notice 1", scene{robots: all + "Disallow: /cart", home: links("/cart"), pages: pages{"/cart": noindex}, fetchBlocked: true}},
			{"meant for the engine that may see it", passed, scene{
				robots: "User-agent: bingbot\nDisallow: /about", pages: pages{"/about": `<meta name=googlebot content=noindex>`},
			}},
			{"blocked pages unread", notChecked, scene{robots: shop, sitemap: products, pages: pages{"/shop/desk": noindex}}},
		},
		"blocked-but-linked": {
			{"linked", "notice 2", scene{robots: shop, home: links("/shop/a", "/shop/b", "/shop/a#top")}},
			{"not linked", passed, scene{robots: shop, sitemap: products}},
			{"a blocked site", notChecked, scene{robots: all + "Disallow: /", fetchBlocked: true}},
		},
		"asset-blocked": {
			{"styles and scripts", "critical 2", scene{robots: shop, home: styles}},
			{"by a wildcard", "critical 1", scene{robots: all + "Disallow: /*?", home: styles}},
			{"an image", "warning 1", scene{robots: shop, home: `<img src=/shop/a.png>`}},
			{"a third party's stylesheet", "warning 1", scene{home: `<link rel=stylesheet href={third}/a.css>`, third: pages{"/robots.txt": all + "Disallow: /"}}},
			{"a tracker", "notice 1", scene{home: `<script src={third}/t.js></script>`, third: pages{"/robots.txt": all + "Disallow: /"}}},
			{"a host's checkout script", "notice 1", scene{robots: all + "Disallow: /checkouts/", home: `<script src=/checkouts/preloads.js></script>`}},
			{"only for a noindex page", "notice 2", scene{robots: shop, pages: pages{"/about": noindex + styles}}},
			{"for a noindex page first", "critical 2", scene{robots: shop, home: links("/b"), pages: pages{"/about": noindex + styles, "/b": styles}}},
			{"only for a blocked page", passed, scene{robots: shop, home: links("/shop/"), pages: pages{"/shop/": styles}, fetchBlocked: true}},
			{"let through", passed, scene{robots: shop + "Allow: /shop/*.css\nAllow: /shop/*.js", home: styles}},
			{"host not contacted", notChecked, scene{home: `<script src={third}/t.js></script>`, third: pages{}, change: sameOrigin}},
			{"crawl cut short", notChecked, scene{robots: shop, home: links("/a", "/b"), pages: pages{"/b": styles}, change: twoPages}},
		},
		"canonical-blocked": {
			{"canonical", "critical 1", scene{robots: shop, pages: pages{"/about": canonical("/shop/about")}}},
			{"hreflang", "warning 1", scene{robots: shop, home: `<link rel=alternate hreflang=de href=/shop/de>`}},
			{"a login", "notice 1", scene{robots: all + "Disallow: /login$", home: links("/login?next=1"), pages: pages{"/login?next=1": canonical("/login")}}},
			{"to a crawlable page", passed, scene{robots: shop, pages: pages{"/about": canonical("/")}}},
		},
		"redirect-blocked": {
			{"to a blocked page", "warning 1", scene{robots: shop, pages: pages{"/about": redirect("/shop/new")}}},
			{"with clicks two hops away", "critical 1", scene{
				robots: shop, pages: pages{"/about": redirect("/shop/new"), "/old": redirect("/about")}, clicks: map[string]int64{"/old": 40},
			}},
			{"to a login", "notice 1", scene{robots: all + "Disallow: /login", pages: pages{"/about": redirect("/login")}}},
			{"to a crawlable page", passed, scene{robots: shop, pages: pages{"/about": redirect("/shop")}}},
		},
		"redirect-loop": {
			{"entered from outside", "warning 3", scene{home: links("/ok"), pages: pages{"/about": redirect("/b"), "/b": redirect("/c"), "/c": redirect("/b")}}},
			{"a chain", passed, scene{pages: pages{"/about": redirect("/b"), "/b": redirect("/c")}}},
		},
		"sitemap-url-not-indexable": {
			{"a tenth are dead", "critical 2", scene{sitemap: numbered("/", 15), pages: pages{"/1": "HTTP 404", "/2": "HTTP 404"}}},
			{"half look deliberate", "warning 2", scene{sitemap: products, pages: pages{"/shop/chair": noindex, "/shop/desk": noindex}}},
			{"each way", "warning 4", scene{
				sitemap: append(numbered("/", 10), "/", "/a", "/b", "/c", "/d"), pages: pages{"/a": "HTTP 404", "/b": redirect("/"), "/c": noindex, "/d": canonical("/")},
			}},
			{"its own canonical", passed, scene{sitemap: []string{"/", "/a"}, pages: pages{"/a": canonical("/a"), "/about": noindex}}},
			{"a site-wide noindex", notChecked, scene{sitemap: []string{"/", "/about"}, home: noindex, pages: pages{"/about": noindex}}},
			{"no crawl", notChecked, scene{sitemap: products, change: noCrawl}},
		},
		"sitemap-broken": {
			{"named and missing", "warning 1", scene{robots: "Sitemap: {origin}/sitemap.xml"}},
			{"blocked", "warning 1", scene{robots: all + "Disallow: /*.xml\nSitemap: {origin}/sitemap.xml", sitemap: products}},
			{"sound", passed, scene{robots: "Sitemap: {origin}/sitemap.xml", sitemap: products}},
			{"never named", notChecked, scene{}},
		},
		"orphan-page": {
			{"unlinked, or linked only by an orphan", "notice 2", scene{sitemap: products, pages: pages{"/shop/chair": links("/shop/desk")}}},
			{"linked", passed, scene{sitemap: products, pages: pages{"/about": links("/shop/chair", "/shop/desk")}}},
			{"behind an unread page", passed, scene{robots: shop, sitemap: products, home: links("/shop/"), pages: pages{"/shop/": links(products...)}}},
			{"crawl cut short", notChecked, scene{sitemap: products, change: twoPages}},
		},
		"prefix-overreach": {
			{"a longer word", "warning 2", scene{robots: all + "Disallow: /admin", home: links("/admin", "/admin/x", "/administrator", "/admin-guide")}},
			{"a plural", "warning 1", scene{robots: all + "Disallow: /product", home: links("/products/chair")}},
			{"what it names", passed, scene{robots: all + "Disallow: /admin\nDisallow: /wp-", home: links("/admin/x", "/admin?a", "/admin.php", "/wp-json")}},
			{"a sibling", passed, scene{robots: all + "Disallow: /search\nDisallow: /checkout", home: links("/search-results", "/checkout-success")}},
		},
		"case-mismatch": {
			{"in two spellings", "warning 2", scene{robots: all + "Disallow: /Photos/", home: links("/photos/a", "/PHOTOS/b", "/Photos/c")}},
			{"an extension", "warning 1", scene{robots: all + "Disallow: /*.pdf$\nUser-agent: bingbot\nDisallow: /*.pdf$", home: links("/a.PDF")}},
			{"both written", passed, scene{robots: all + "Disallow: /Photos/\nDisallow: /photos/", home: links("/photos/a")}},
			{"allowed on purpose", passed, scene{robots: all + "Disallow: /Photos/\nAllow: /photos/", home: links("/photos/a")}},
			{"only a redirect", passed, scene{robots: shop, home: links("/Shop/"), pages: pages{"/Shop/": redirect("/shop/")}}},
		},
		"group-leak": {
			{"a group that adds a block", "warning 2", scene{robots: shop + "Allow: /shop/open\nUser-agent: GPTBot\nDisallow: /blog/", home: links("/shop/a", "/shop/b", "/shop/open")}},
			{"an image crawler", "notice 1", scene{robots: shop + "User-agent: Googlebot-Image\nAllow: /", home: links("/shop/a")}},
			{"a control token whose crawler is blocked", passed, scene{robots: shop + "User-agent: Google-Extended\nDisallow: /blog/", home: links("/shop/a")}},
			{"repeated", passed, scene{robots: shop + "User-agent: GPTBot\nDisallow: /shop/", home: links("/shop/a")}},
			{"allowed by name", passed, scene{robots: shop + "User-agent: GPTBot\nAllow: /shop/", home: links("/shop/a")}},
			{"a list of the welcome", passed, scene{robots: all + "Disallow: /\nUser-agent: Googlebot\nUser-agent: robotaudit\nAllow: /"}},
		},
		"policy-violated": {
			{"allowed for training", "critical 2", scene{robots: "User-agent: GPTBot\nDisallow: /", policy: []policy.Statement{expect(access.Blocked, "ai-training")}}},
			{"blocked for search", "critical 1", scene{robots: shop, home: links("/shop/a"), policy: []policy.Statement{expect(access.Allowed, "search", "/$", "/shop/")}}},
			{"a path with no page", "critical 1", scene{policy: []policy.Statement{expect(access.Blocked, "MyBot", "/private/")}}},
			{"a later statement wins", passed, scene{
				robots: "User-agent: GPTBot\nDisallow: /\nAllow: /about",
				policy: []policy.Statement{expect(access.Blocked, "GPTBot"), expect(access.Allowed, "GPTBot", "/about")},
			}},
			{"even a broader one", "critical 1", scene{
				robots: "User-agent: GPTBot\nDisallow: /\nAllow: /about",
				policy: []policy.Statement{expect(access.Allowed, "GPTBot", "/about"), expect(access.Blocked, "GPTBot")},
			}},
			{"only for its own agents", "critical 1", scene{
				robots: "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\nAllow: /about",
				policy: []policy.Statement{expect(access.Blocked, "GPTBot,CCBot"), expect(access.Allowed, "GPTBot", "/about")},
			}},
			{"no rules to judge by", notChecked, scene{robots: challenge, policy: []policy.Statement{expect(access.Allowed, "search")}}},
			{"no policy", notChecked, scene{}},
		},
	}
}

func fileTrials() map[string][]trial {
	pair := func(want, faulty, sound string) []trial {
		return []trial{{"faulty", want, scene{robots: faulty}}, {"sound", passed, scene{robots: sound}}, {"unread", notChecked, scene{robots: "HTTP 403"}}}
	}
	padding := strings.Repeat("# "+strings.Repeat("x", 1000)+"\n", 520)
	const dropped, assets = all + "Disallow: /shop/\nUser-agent: Googlebot\nDisallow: /tmp/\n", all + "Disallow: /assets/"
	return map[string][]trial{
		"blocks-everything": append(pair("critical 1", all+"Disallow: /", all+"Disallow: /\nAllow: /$"),
			trial{"twice over", "critical 1", scene{robots: all + "Disallow: /\nDisallow: /*"}},
			trial{"in two groups", "critical 2", scene{robots: all + "Disallow: /\nUser-agent: bingbot\nDisallow: /"}}),
		"blocks-by-default":  pair("warning 1", all+"Disallow: /\nAllow: /$", all+"Disallow: /x\nAllow: /x/y"),
		"rule-outside-group": pair("warning 1", "Disallow: /a\n"+all+"Disallow: /b", "# rules\n"+all+"Disallow: /b"),
		"malformed-line":     pair("warning 1", all+"Disallow /a", all+"Disallow:/a # why"),
		"misspelt-field": append(pair("warning 1", all+"Disalow: /a", all+"DISALLOW: /a"),
			trial{"often", "warning 4", scene{robots: all + "Disalow: /a1\nDisalow: /a2\nDisalow: /a3\nDisalow: /a4"}}),
		"unsupported-field":    pair("warning 1", all+"Noindex: /a", all+"Content-Signal: ai-train=no\nDisallow: /x"),
		"path-not-absolute":    pair("warning 1", all+"Disallow: private/", all+"Disallow: */private/"),
		"sitemap-not-absolute": pair("warning 1", "Sitemap: /sitemap.xml", "Sitemap: {origin}/sitemap.xml"),
		"bad-characters":       pair("warning 1", all+"Disallow: “/x”", all+"Disallow: /café"),
		"html-file":            pair("warning 1", "<!doctype html><title>Home</title>", "# <html> in a comment\n"+all+"Disallow: /x"),
		"file-too-large":       pair("warning 1", all+padding+"Disallow: /x", all+"Disallow: /x\n"+padding),
		"agent-misspelt":       pair("warning 1", "User-agent: GPT-Bot\nDisallow: /", "User-agent: gptbot\nDisallow: /"),
		"agent-retired":        pair("warning 1", "User-agent: anthropic-ai\nDisallow: /", "User-agent: anthropic-ai\nUser-agent: ClaudeBot\nDisallow: /"),
		"group-drops-rules": append(pair("warning 1", dropped, dropped+"Disallow: /shop/"),
			trial{"shown on real pages", notChecked, scene{robots: dropped, home: links("/shop/a")}}),
		"group-joined": pair("warning 1", "User-agent: bingbot\nCrawl-delay: 1\n\nUser-agent: GPTBot\nDisallow: /x",
			"User-agent: CCBot\nUser-agent: GPTBot\nDisallow: /x"),
		"allow-cancels-block": pair("warning 2", all+"Allow: /\n\n"+all+"Disallow: /", all+"Allow: /\nDisallow: /x"),
		"blocks-assets": append(pair("notice 1", assets, assets+"\nAllow: /assets/*.css"),
			trial{"pages unseen", "warning 1", scene{robots: assets, sitemap: []string{"/"}, change: noCrawl}},
			trial{"shown on real pages", notChecked, scene{robots: assets, home: `<script src=/assets/a.js></script>`}}),
		"blocks-ai-search":   pair("warning 1", "User-agent: OAI-SearchBot\nDisallow: /", "User-agent: GPTBot\nDisallow: /"),
		"rule-has-no-effect": pair("notice 1", all+"Disallow: /x/\nDisallow: /x/y", all+"Disallow: /x/\nAllow: /x/y"),
	}
}

func TestEachCheck(t *testing.T) {
	siteTrials, fileTrials, logTrials := siteTrials(), fileTrials(), logTrials()
	for _, c := range check.Checks() {
		trials := slices.Concat(siteTrials[c.ID], fileTrials[c.ID], logTrials[c.ID])
		fires := slices.ContainsFunc(trials, func(tr trial) bool { return tr.want != passed && tr.want != notChecked })
		passes := slices.ContainsFunc(trials, func(tr trial) bool { return tr.want == passed })
		if (!fires || !passes) && c.ID != "origins-disagree" { // which takes two servers
			t.Errorf("%s needs a trial where it fires and a near miss", c.ID)
		}
		for _, trial := range trials {
			t.Run(c.ID+"/"+trial.name, func(t *testing.T) {
				t.Parallel()
				address := trial.serve(t)
				result := sitetest.AuditIn(t, trial.folder(t, address), address, trial.settings)
				expectOutcome(t, result, c.ID, trial.want)
				if trial.fetchBlocked {
					verifySuggestion(t, result, address, trial.scene)
				}
			})
		}
	}
}

func TestOriginsDisagree(t *testing.T) {
	const rules = all + "Disallow: /cart/\nDisallow: /admin/"
	for _, c := range []struct{ name, robots, want string }{
		{"other rules", all + "Disallow: /cart/", "warning 1"},
		{"no file and no pages", "HTTP 404", "notice 1"},
		{"the same in other words", "# old\nuser-agent: *\ndisallow: /admin/*\ndisallow: /cart/", passed},
	} {
		t.Run(c.name, func(t *testing.T) {
			main := scene{robots: rules}.serve(t)
			old := sitetest.Serve(t, pages{"/robots.txt": c.robots, "/": redirect(main + "/")})
			expectOutcome(t, sitetest.Audit(t, old.URL), "origins-disagree", c.want)
		})
	}
	expectOutcome(t, scene{robots: rules}.audit(t), "origins-disagree", notChecked)
}
