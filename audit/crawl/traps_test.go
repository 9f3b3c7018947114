package crawl_test

import (
	"fmt"
	"hash/fnv"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/store"
)

// A linker makes up a site: it returns what the page at a request links to.
type linker func(r *http.Request) []string

// serve serves a linker's pages, with no robots.txt or sitemap.
func (l linker) serve(t *testing.T) *sitetest.Server {
	return sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" || r.URL.Path == "/sitemap.xml" {
			http.NotFound(w, r)
			return
		}
		sitetest.Answer(w, r, sitetest.Links(l(r)...))
	}))
}

// behind puts a trap's entrance on the home page, beside a real page that is five clicks deep.
func behind(entrance string, trap linker) linker {
	onward := map[string][]string{
		"/": {entrance, "/about"}, "/about": {"/about/firm"}, "/about/firm": {"/about/past"},
		"/about/past": {"/about/founding"}, "/about/founding": {"/about/history"}, "/about/history": {"/"},
	}
	return func(r *http.Request) []string {
		if links, found := onward[r.RequestURI]; found {
			return links
		}
		return append(trap(r), "/")
	}
}

// numbered formats each number from first to last.
func numbered(format string, first, last int) (texts []string) {
	for n := first; n <= last; n++ {
		texts = append(texts, fmt.Sprintf(format, n))
	}
	return texts
}

// numberIn returns the first number in a request's path and query.
func numberIn(r *http.Request) int {
	numbers := strings.FieldsFunc(r.RequestURI+" 0", func(c rune) bool { return c < '0' || c > '9' })
	n, _ := strconv.Atoi(numbers[0])
	return n
}

func scramble(n int) string {
	hash := fnv.New64a()
	fmt.Fprint(hash, n, "salt")
	return fmt.Sprintf("%016x", hash.Sum64())
}

// calendar links to the dates before and after the one in its address.
func calendar(layout string, years, months, days int) linker {
	return func(r *http.Request) []string {
		date, _ := time.Parse(layout, r.RequestURI)
		return []string{date.AddDate(years, months, days).Format(layout), date.AddDate(-years, -months, -days).Format(layout)}
	}
}

// monthsWithDays is a calendar whose days have addresses of another form.
func monthsWithDays(r *http.Request) []string {
	month, err := time.Parse("/cal/2006/01/", r.RequestURI)
	if err != nil {
		return nil
	}
	return append(calendar("/cal/2006/01/", 0, 1, 0)(r), numbered(month.Format("/day?date=2006-01-")+"%02d", 1, 28)...)
}

func yearsWithMonths(r *http.Request) []string {
	year := numberIn(r)
	return append(numbered("/cal/%d/", year-1, year+1), numbered(fmt.Sprintf("/cal/%d/", year)+"%02d/", 1, 12)...)
}

// facets switches each of 16 filters on or off. They are written after prefix, sorted or in the order chosen.
func facets(prefix, filter, separator string, sorted bool) linker {
	return func(r *http.Request) (links []string) {
		all := numbered(filter, 11, 26)
		on := slices.DeleteFunc(slices.Clone(all), func(f string) bool { return !strings.Contains(r.RequestURI, f) })
		slices.SortFunc(on, func(a, b string) int { return strings.Index(r.RequestURI, a) - strings.Index(r.RequestURI, b) })
		for _, f := range all {
			next := slices.DeleteFunc(slices.Clone(on), func(other string) bool { return other == f })
			if len(next) == len(on) {
				next = append(next, f)
			}
			if sorted {
				slices.Sort(next)
			}
			links = append(links, prefix+strings.Join(next, separator))
		}
		return links
	}
}

// menus has filters that are all in every address, each with one of nine values.
func menus(r *http.Request) (links []string) {
	for name := range r.URL.Query() {
		for _, value := range numbered("%d", 1, 9) {
			query := r.URL.Query()
			query.Set(name, value)
			links = append(links, "/shop?"+query.Encode())
		}
	}
	slices.Sort(links)
	return links
}

// sessions gives ten pages a new id in each response, or with perLink, in each link.
func sessions(format string, id func(int) string, perLink bool) linker {
	var issued atomic.Int64
	return func(*http.Request) (links []string) {
		n := issued.Add(1)
		for name := range strings.FieldsSeq("tea coffee cocoa milk juice water cider ale wine soda") {
			if perLink {
				n = issued.Add(1)
			}
			links = append(links, strings.NewReplacer("{page}", name, "{id}", id(int(n))).Replace(format))
		}
		return links
	}
}

func always(links ...string) linker {
	return func(*http.Request) []string { return slices.Clone(links) }
}

func TestTrapsEnd(t *testing.T) {
	const modest = 1000
	for _, trap := range []struct {
		name, entrance string
		site           linker
		kind           store.LimitKind
		pattern        string
		most           int // requests
	}{
		{"case 26: years", "/cal?y=2027", calendar("/cal?y=2006", 1, 0, 0), store.TrapSequence, "/cal?y=*", modest},
		{"months", "/cal?m=1&y=2027", calendar("/cal?m=1&y=2006", 0, 1, 0), store.TrapSequence, "/cal?m=*", modest},
		{"days", "/cal/2027-01-02", calendar("/cal/2006-01-02", 0, 0, 1), store.TrapSequence, "/cal/*", modest},
		{"days without dashes", "/cal/20270102", calendar("/cal/20060102", 0, 0, 1), store.TrapSequence, "/cal/*", modest},
		{"years with months", "/cal/2027/", yearsWithMonths, store.TrapSequence, "/cal/*", modest},
		{"months with days", "/cal/2027/01/", monthsWithDays, store.TrapSequence, "/day?date=*", 1500},
		{"empty pages", "/list?page=1", func(r *http.Request) []string { return numbered("?page=%d", numberIn(r), numberIn(r)+3) },
			store.TrapSequence, "/list?page=*", modest},

		{"case 26: filters", "/shop?", facets("/shop?", "f%d=on", "&", true), store.TrapFilters, "/shop?*", modest},
		{"filters in the order chosen", "/shop?", facets("/shop?", "f=%d", "&", false), store.TrapFilters, "/shop?*", modest},
		{"filters in one value", "/shop?f=", facets("/shop?f=", "%d", ",", true), store.TrapFilters, "/shop?*", modest},
		{"filters named like items", "/shop?", facets("/shop?", "f%d_id=on", "&", true), store.TrapFilters, "/shop?*", modest},
		{"filters as menus", "/shop?a=1&b=1&c=1&d=1&e=1", menus, store.TrapFilters, "/shop?*", modest},
		{"filters as folders", "/shop/", facets("/shop/", "f%d", "/", true), store.TrapRepeat, "/shop/*/*/*", modest},
		{"folders in the order chosen", "/shop/", facets("/shop/", "f%d", "/", false), store.TrapRepeat, "/shop/*/*/*", modest},
		{"filters as pairs of folders", "/shop/", facets("/shop/", "f%d/yes", "/", true), store.TrapRepeat, "/shop/*/*/*", modest},
		{"filters in one folder", "/shop/", facets("/shop/", "f%d", ",", true), store.TrapRepeat, "/shop/*,*,*", modest},

		{"PHPSESSID", "/bar", sessions("/{page}?PHPSESSID={id}", scramble, false), store.TrapSession, "/tea?PHPSESSID=*", 25},
		{"jsessionid", "/bar", sessions("/{page};jsessionid={id}?a=b", scramble, false), store.TrapSession, "/tea;jsessionid=*?a=b", 25},
		{"short session id", "/bar", sessions("/{page}?sid={id}", strconv.Itoa, false), store.TrapSession, "/tea?sid=*", 25},
		{"unknown name", "/bar", sessions("/{page}?a=b&zx={id}", scramble, false), store.TrapSession, "/tea?a=b&zx=*", 65},
		{"new id in each link", "/bar", sessions("/{page}?zx={id}", scramble, true), store.TrapSession, "/tea?zx=*", 65},
		{"id as a folder", "/bar", sessions("/(S({id}))/{page}", scramble, false), store.TrapSession, "/*/tea", 65},
		{"id on one page", "/bar", sessions("/bar?zx={id}", scramble, false), store.TrapSequence, "/bar?zx=*", modest},

		{"one relative link", "/docs/", always("more/"), store.TrapRepeat, "/docs/*/*/*/*", 50},
		{"many relative links", "/docs/", always(numbered("part%d/", 1, 15)...), store.TrapRepeat, "/docs/*/*/*", modest},
		{"relative links to files", "/docs/", always(numbered("part%[1]d/page%[1]d.html", 1, 15)...), store.TrapRepeat, "/docs/*/*/*", modest},
		{"long relative links", "/docs/", always(numbered("blog/tags/t%d/", 1, 8)...), store.TrapRepeat, "/docs/*/*/*", modest},
		{"return addresses", "/in", func(r *http.Request) []string {
			back := strings.NewReplacer("%", "%25", "?", "%3F").Replace(r.RequestURI)
			return []string{"/in?next=" + back, "/up?next=" + back}
		}, store.TrapRepeat, "/in?*", 1100},
	} {
		t.Run(trap.name, func(t *testing.T) {
			t.Parallel()
			server := behind(trap.entrance, trap.site).serve(t)
			result := sitetest.Audit(t, server.URL, stopAfter(5*modest))
			if asked := server.Asked(); len(asked) > trap.most || !slices.Contains(asked, "/about/history") {
				t.Errorf("%d requests, ending with %s; want at most %d, /about/history among them", len(asked), asked[len(asked)-1], trap.most)
			}
			limits := result.Site.Limits
			if !slices.ContainsFunc(limits, func(l store.Limit) bool { return l.Kind == trap.kind && l.Pattern == trap.pattern }) {
				t.Fatalf("limits are %v, want %s at %s", limits[:min(len(limits), 4)], trap.kind, trap.pattern)
			}
			said := sitetest.Causes(result, "crawl-limited")
			if result.Complete || !strings.Contains(said, strings.TrimSuffix(limits[0].Pattern, "*")) || strings.Contains(said, "?* ") || !strings.Contains(said, "left unvisited") {
				t.Errorf("complete is %t, and the report says %q", result.Complete, said)
			}
		})
	}
}

// stopAfter keeps a failing test from running to the limit on unlisted pages.
func stopAfter(pages int) sitetest.Option {
	return func(request *audit.Request, _ *audit.JudgeOptions) { request.Crawl.MaxPages = pages }
}

// catalogue lists 1,200 items, 20 to a page. Each item links to the next, and to the other pages about itself.
func catalogue(list string, id func(int) string, views ...string) linker {
	const items, perPage = 1200, 20
	links := map[string][]string{"/": {fmt.Sprintf(list, 0)}}
	for n := range items {
		page, item := fmt.Sprintf(list, n/perPage), fmt.Sprintf(views[0], id(n))
		links[page] = append(links[page], item, fmt.Sprintf(list, min(n+1, items-1)/perPage))
		for _, view := range views {
			links[item] = append(links[item], fmt.Sprintf(view, id(n)), fmt.Sprintf(view, id((n+1)%items)))
		}
	}
	return func(r *http.Request) []string { return links[r.RequestURI] }
}

// manual has 150 pages in each of four languages and three versions. The first of each has no folder.
func manual(r *http.Request) (links []string) {
	languages, versions := []string{"", "/de", "/fr", "/pt-BR"}, []string{"", "/v2", "/3.1"}
	cut := func(path string, folders []string) (folder, rest string) {
		for _, folder := range folders[1:] {
			if rest, ok := strings.CutPrefix(path, folder); ok {
				return folder, rest
			}
		}
		return "", path
	}
	language, rest := cut(r.URL.Path, languages)
	version, page := cut(rest, versions)
	for _, other := range languages {
		links = append(links, other+version+page)
	}
	for _, other := range versions {
		links = append(links, language+other+page)
	}
	if page == "/" {
		links = append(links, numbered("topic%d", 1, 149)...)
	}
	return links
}

// archive has ten years of months, which link to their neighbours, with a post on each of ten days.
func archive(r *http.Request) []string {
	if month, err := time.Parse("/2006/01/", r.RequestURI); err == nil {
		days := numbered("%02d/", 1, 10)
		if before := month.AddDate(0, -1, 0); before.Year() > 2016 {
			return append(days, before.Format("/2006/01/"), "01/news")
		}
		return days
	}
	if _, err := time.Parse("/2006/01/02/", r.RequestURI); err == nil {
		return []string{"news"}
	}
	return []string{"/2026/12/"}
}

func TestLargeSitesAreNotTraps(t *testing.T) {
	for _, large := range []struct {
		name  string
		site  linker
		pages int
	}{
		{"long pagination", func(r *http.Request) []string {
			if n := numberIn(r); n < 800 && !strings.HasPrefix(r.URL.Path, "/post") {
				return []string{fmt.Sprint("/blog?sort=new&tag=all&page=", n+1), fmt.Sprint("/post/", n)}
			}
			return nil
		}, 1601},
		{"a tree of numbered pages", func(r *http.Request) []string {
			return numbered("/p/%d", 2*numberIn(r)+1, min(2*numberIn(r)+2, 4999))
		}, 5000},
		{"a tree of numbered folders", func(r *http.Request) []string {
			if strings.Count(r.URL.Path, "/") > 5 {
				return nil
			}
			return numbered("%d/", 1, 4)
		}, 1365},
		{"?id=N", catalogue("/list?page=%d", strconv.Itoa, "/item?id=%s"), 1261},
		{"one script for everything", catalogue("/index?view=list&page=%d", strconv.Itoa, "/index?view=item&id=%s"), 1261},
		{"stories numbered by sid", catalogue("/list/%d", strconv.Itoa, "/story?sid=%s"), 1261},
		{"random ids", catalogue("/list/%d", scramble, "/item?key=%s", "/reviews?key=%s"), 2461},
		{"random ids as folders", catalogue("/list/%d", scramble, "/item/%s/", "/item/%s/reviews"), 2461},
		{"random ids before repeated names", catalogue("/list/%d", func(n int) string { return fmt.Sprint(scramble(n), "/name", n%50) }, "/p/%s"), 1261},
		{"languages and versions", manual, 1800},
		{"date archives", archive, 2521},
	} {
		t.Run(large.name, func(t *testing.T) {
			t.Parallel()
			result := sitetest.Audit(t, large.site.serve(t).URL)
			if result.Counts.Fetched != large.pages || !result.Complete {
				t.Errorf("fetched %d of %d pages: %s", result.Counts.Fetched, large.pages, sitetest.Causes(result, "crawl-limited"))
			}
		})
	}
}

func TestPagesWithTitlesOfTheirOwnAreNotACount(t *testing.T) {
	const chapters = 700
	book := sitetest.Pages{"/": sitetest.Links("/book/1")}
	for n := 1; n <= chapters; n++ {
		name := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n))
		book[fmt.Sprint("/book/", n)] = "<title>On " + name + "</title>" + sitetest.Links(strconv.Itoa(min(n+1, chapters)))
	}
	if result := sitetest.Audit(t, sitetest.Serve(t, book).URL); result.Counts.Fetched != chapters+1 {
		t.Errorf("fetched %d pages, want %d", result.Counts.Fetched, chapters+1)
	}
}

func TestListedPagesAreNeverHeld(t *testing.T) {
	listed := numbered("/tea?PHPSESSID=0123456789abcdef%d", 1, 30)
	server := sitetest.Serve(t, sitetest.Pages{"/": sitetest.Links(listed[:2]...), "/sitemap.xml": sitetest.Sitemap(listed...)})
	if result := sitetest.Audit(t, server.URL); result.Counts.Fetched != 31 || !result.Complete {
		t.Errorf("fetched %d pages, want 31: %v", result.Counts.Fetched, result.Site.Limits)
	}
}

func TestEndlessRedirectsEnd(t *testing.T) {
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/hop") {
			http.Redirect(w, r, r.URL.Path+"x", http.StatusFound)
		} else {
			sitetest.Pages{"/": sitetest.Links("/hop")}.ServeHTTP(w, r)
		}
	}))
	result := sitetest.Audit(t, server.URL)
	want := "1 URL was left unvisited: redirects go on past the limit of 10 hops."
	if said := sitetest.Causes(result, "crawl-limited"); result.Counts.Fetched != 12 || said != want {
		t.Errorf("fetched %d pages, and the report says %q", result.Counts.Fetched, said)
	}
	if reason := sitetest.Audit(t, server.URL+"/hop").NotSeenReason; reason != "The start page redirects without end." {
		t.Errorf("starting there, the report says %q", reason)
	}
}

func TestResponsesThatNeverFinish(t *testing.T) {
	t.Parallel()
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sitetest.Pages{
			"/": sitetest.Links("/drip", "/flood", "/events", "/real"), "/real": "", "/found": "",
			"/drip": sitetest.Links("/found"), "/flood": "<p>", "/events": "HTTP 200\nContent-Type: text/event-stream",
		}.ServeHTTP(w, r)
		switch r.URL.Path {
		case "/flood":
			for filler := make([]byte, 1<<16); r.Context().Err() == nil; {
				_, _ = w.Write(filler) // until the crawler hangs up
			}
		case "/drip", "/events":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	result := sitetest.Audit(t, server.URL, func(request *audit.Request, _ *audit.JudgeOptions) { request.Fetch.Timeout = 2 * time.Second })
	got := sitetest.ByTarget(result, func(u *site.URL) store.Problem { return u.Answer.Problem })
	sitetest.Equal(t, got, map[string]store.Problem{
		"/": "", "/real": "", "/found": "", "/events": "", "/drip": store.CutShort, "/flood": store.TooLarge,
	})
	asked := strings.Join(server.Asked(), " ")
	if strings.Count(asked, "/drip") != 2 || strings.Count(asked, "/flood") != 1 || result.Complete {
		t.Errorf("complete is %t after %s", result.Complete, asked)
	}
}
