package impact_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

const posts = 12

// A blog has a sitemap of its start page, an about page and some posts.
type blog struct {
	brand string
	post  func(n int) string // in place of the usual content
	more  sitetest.Pages
}

func page(title, brand string) string {
	return "<title>" + title + " | " + cmp.Or(brand, "Tea Co") + "</title><h1>" + title + "</h1><p>" + strings.Repeat("All about "+title+". ", 30)
}

func postPath(n int) string                { return fmt.Sprintf("/posts/tea-%c", 'a'+n) }
func postTitle(n int) string               { return fmt.Sprintf("Tea %c", 'A'+n) }
func redirect(to string) string            { return "HTTP 301\nLocation: " + to }
func canonical(to string) string           { return `<link rel=canonical href="` + to + `">` }
func each(content string) func(int) string { return func(int) string { return content } }

// with adds to the usual content of each post.
func with(head string) func(int) string {
	return func(n int) string { return head + page(postTitle(n), "") }
}

func (b blog) pages() sitetest.Pages {
	pages, paths := sitetest.Pages{"/about": page("About", b.brand), "/robots.txt": ""}, []string{"/", "/about"}
	for n := range posts {
		pages[postPath(n)], paths = page(postTitle(n), b.brand), append(paths, postPath(n))
		if b.post != nil {
			pages[postPath(n)] = b.post(n)
		}
	}
	pages["/"], pages["/sitemap.xml"] = page("Welcome", b.brand)+sitetest.Links("/about"), sitetest.Sitemap(paths...)
	maps.Copy(pages, b.more)
	return pages
}

// audits audits each state of a blog in turn, into one folder, and returns the last result.
func audits(t *testing.T, states ...blog) (result *audit.Result) {
	var now atomic.Pointer[sitetest.Pages]
	server, folder := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { now.Load().ServeHTTP(w, r) })), t.TempDir()
	for _, state := range states {
		now.Store(new(state.pages()))
		result = sitetest.AuditIn(t, folder, server.URL, func(r *audit.Request, _ *audit.JudgeOptions) { r.Crawl.Settings.SameOrigin = true })
	}
	return result
}

func lossesOf(result *audit.Result) string {
	return strings.Join(lists.Map(result.Impact.Losses, func(loss *impact.Loss) string {
		return fmt.Sprint(len(loss.Pages), " ", loss.Predicate(len(loss.Pages)))
	}), "; ")
}

func TestWhatBecomesOfPages(t *testing.T) {
	const sorry = "<title>Sorry</title>Not here"
	moved := func(to func(n int) int) blog {
		b := blog{more: sitetest.Pages{}, post: func(n int) string { return redirect(fmt.Sprint("/new/", to(n))) }}
		for n := range posts {
			b.more[fmt.Sprint("/new/", n)] = page(postTitle(n), "")
		}
		return b
	}
	for _, c := range []struct {
		name  string
		now   blog
		state site.Indexability // of a post
		want  string
	}{
		{"nothing", blog{}, site.Indexable, ""},
		{"a new brand", blog{brand: "The Tea Room"}, site.Indexable, ""},
		{"all rewritten", blog{post: func(n int) string { return page(fmt.Sprint("Coffee ", n), "") }}, site.Indexable, ""},
		{"moved", moved(func(n int) int { return n }), site.Redirected, ""},
		{"a canonical that leads back", blog{post: func(n int) string {
			return canonical(postPath(n^1)) + page(postTitle(n), "")
		}}, site.Canonicalized, ""},
		{"with pictures", blog{post: with("<img src=/a.png>")}, site.Indexable, ""},
		{"expiring later", blog{post: with(`<meta name=robots content="unavailable_after: 2999-01-01">`)}, site.Indexable, ""},
		{"left to scripts", blog{post: each("<script>draw()</script><div id=app></div>")}, site.Unchecked, ""},
		{"blocked", blog{more: sitetest.Pages{"/robots.txt": "User-agent: bingbot\nDisallow: /posts/"}}, site.Blocked, "12 are blocked by robots.txt"},
		{"gone", blog{post: each("HTTP 410")}, site.NotFound, "12 answer 410 Gone"},
		{"refused", blog{post: each("HTTP 403")}, site.NotFound, "12 are refused to robotaudit (403 Forbidden)"},
		{"soft 404s", blog{post: each(sorry), more: sitetest.Pages{"/" + crawl.MadeUpName: sorry}}, site.NotFound, "12 show what the site shows for a made-up address"},
		{"in a loop", blog{post: func(n int) string { return redirect(postPath(n)) }}, site.Failing, "12 redirect in a loop"},
		{"blank", blog{post: each("<title>Tea</title><style>p {}</style> <noscript>Hello</noscript>")}, site.Empty, "12 are blank"},
		{"expired", blog{post: with(`<meta name=googlebot content="unavailable_after: Wed, 21 Oct 2020 07:28:00 GMT">`)}, site.Noindex, "12 have an unavailable_after date that has passed"},
		{"sent home", blog{post: each(redirect("/"))}, site.Redirected, "12 redirect to the home page"},
		{"sent home with a query", blog{post: each(redirect("/?utm=old")), more: sitetest.Pages{"/?utm=old": page("Welcome", "")}}, site.Redirected, "12 redirect to the home page"},
		{"sent to one page", blog{post: each(redirect("/about"))}, site.Redirected, "12 redirect to /about"},
		{"sent to a login", blog{post: each(redirect("/login")), more: sitetest.Pages{"/login": "Log in"}}, site.Redirected, "12 redirect to a login"},
		{"sent nowhere", blog{post: each(redirect("/gone"))}, site.Redirected, "12 redirect to pages that answer 404 Not Found"},
		{"named as copies of the home page", blog{post: with(canonical("/"))}, site.Canonicalized, "12 name the home page as canonical"},
		{"of staging", blog{post: with(canonical("https://staging.test/"))}, site.Canonicalized, "12 have their canonical on staging.test"},
		{"cut down to an error", blog{post: func(n int) string { return "<title>" + postTitle(n) + " | Tea Co</title>Fatal error" }}, site.Indexable, "12 have lost nearly all their text"},
		{"all alike", blog{post: each(page("Coming soon", ""))}, site.Indexable, `12 show one and the same page, "Coming soon | Tea Co"`},
		{"mixed up", moved(func(n int) int { return n ^ 1 }), site.Redirected, "12 redirect to the wrong pages"},
		{"without their stylesheet", blog{post: with(`<link rel=stylesheet href=/a.css>`)}, site.Indexable, "12 need a stylesheet or script that is blocked or missing"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := audits(t, blog{}, c.now)
			sitetest.Equal(t, lossesOf(result), c.want)
			sitetest.Equal(t, sitetest.ByTarget(result, result.Site.Indexability)[postPath(0)], c.state)
			sitetest.Equal(t, result.Worst() == finding.Critical, c.want != "")
		})
	}
}

func TestVariantsOfOnePageArrive(t *testing.T) {
	shirt, paths := blog{more: sitetest.Pages{"/shirt": page("Shirt", "")}}, []string{"/"}
	for n := range 3 * posts {
		path := [...]string{"/shirt-colour-%d", "/shirt?size=%d", "/page/%d/"}[n%3]
		path = fmt.Sprintf(path, n)
		shirt.more[path], paths = [...]string{redirect("/shirt"), canonical("/shirt") + "Shirt", redirect("/")}[n%3], append(paths, path)
	}
	shirt.more["/sitemap.xml"] = sitetest.Sitemap(paths...)
	sitetest.Equal(t, lossesOf(audits(t, shirt)), "")
}

func TestALossStaysCriticalUntilItIsFixed(t *testing.T) {
	halfHidden := blog{post: func(n int) string { return with([...]string{"", "<meta name=robots content=noindex>"}[n%2])(n) }}
	sitetest.Equal(t, audits(t, halfHidden).Worst(), finding.Warning) // it looks deliberate
	sitetest.Equal(t, audits(t, blog{}, halfHidden).Worst(), finding.Critical)
	sitetest.Equal(t, audits(t, blog{}, halfHidden, halfHidden, halfHidden).Worst(), finding.Critical)
	sitetest.Equal(t, audits(t, blog{}, halfHidden, blog{}).Impact.Lost, impact.Count{})
}

func TestBlockingWhatWasMeantToBeBlockedLosesNothing(t *testing.T) {
	with := func(rules string) blog {
		return blog{more: sitetest.Pages{
			"/robots.txt": "User-agent: *\n" + rules, "/about": page("About", "") + sitetest.Links("/files/a", "/about?sort=1"), "/files/a": "A", "/about?sort=1": "B",
		}}
	}
	sitetest.Equal(t, lossesOf(audits(t, with("Disallow: /Files/"), with("Disallow: /files/\nDisallow: /*?sort="))), "")
	sitetest.Equal(t, lossesOf(audits(t, with(""), with("Disallow: /files/"))), "1 is blocked by robots.txt")
}

func TestPagesThatVanishAreAskedFor(t *testing.T) {
	unlisted := func(keep int, post func(int) string) blog {
		paths := []string{"/", "/about"}
		for n := range keep {
			paths = append(paths, postPath(n))
		}
		return blog{post: post, more: sitetest.Pages{"/sitemap.xml": sitetest.Sitemap(paths...)}}
	}
	sitetest.Equal(t, lossesOf(audits(t, blog{}, unlisted(0, each("HTTP 404")))), "12 answer 404 Not Found")
	sitetest.Equal(t, lossesOf(audits(t, blog{}, unlisted(0, nil))), "")
	sitetest.Equal(t, audits(t, blog{}, unlisted(posts-1, nil)).Counts.Pages, posts+1) // one retires in silence
}

func TestAVeryLongRedirectLoopIsALoss(t *testing.T) {
	const length = 40
	ring, paths := blog{more: sitetest.Pages{}}, []string{"/"}
	for n := range length {
		path := fmt.Sprint("/ring/", n)
		ring.more[path], paths = redirect(fmt.Sprint("/ring/", (n+1)%length)), append(paths, path)
	}
	ring.more["/sitemap.xml"] = sitetest.Sitemap(paths...)
	result := audits(t, ring)
	sitetest.Equal(t, result.Impact.Lost.Pages, length)
	sitetest.Equal(t, result.Worst(), finding.Critical)
}
