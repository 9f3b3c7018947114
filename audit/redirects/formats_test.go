package redirects_test

import (
	"strings"
	"testing"

	"robotaudit/audit/weburl"
)

// plans maps an address to what a file plans for it.
type plans map[string]string

func check(t *testing.T, data string, want plans) {
	t.Helper()
	m := read(t, data)
	for from, plan := range want {
		address, err := site.Root().Resolve(from)
		if err != nil {
			t.Fatal(err)
		}
		row, found := m.Find(address)
		got := strings.TrimPrefix(row.To.String(), string(site))
		_, near := m.Near(address)
		for _, trait := range []struct {
			has  bool
			word string
		}{{row.Removes, "removed"}, {row.Temporary, " temporary"}, {row.Shadowed, " shadowed"}, {near, "near"}} {
			if trait.has {
				got += trait.word
			}
		}
		if got != plan || found != (row.Removes || row.To != weburl.URL{}) {
			t.Errorf("%s: %q, want %q, in\n%s", from, got, plan, data)
		}
	}
}

// checkPlugin checks a sheet with and without its headings.
func checkPlugin(t *testing.T, headings, rows string, want plans) {
	t.Helper()
	check(t, headings+"\n"+rows, want)
	check(t, rows, want)
}

func TestRedirection(t *testing.T) {
	const headings = "source,target,regex,code,type,hits,title,status"
	checkPlugin(t, headings, `/a,/x,0,302,url,410,/title,active
/b,/m,0,301,url,0,,disabled
/c,,0,410,error,0,,active
/d,/x,0,301,pass,0,,active
/e,/unknown,0,301,url,0,,active
/f,/unknown,0,404,error,0,,active
^/blog/(.*)$,/news/$1x,1,301,url,0,,active
/blog/late,/x,0,301,url,0,,active
^/old,/new,1,301,url,0,,active
^/(?!broken,/x,1,301,url,0,,disabled
`, plans{"/a": "/x temporary", "/a/": "near", "/b": "", "/c": "removed", "/d": "", "/e": "", "/f": "removed",
		"/blog/p": "/news/px", "/blog/late": "/news/latex", "/old/p": "/new/p", "https://other.example/old": ""})
	checkPlugin(t, headings, "^/b,/m,1,302,url,4,,active\nTotal,,1,302,,4,,\n", plans{"/b": "/m temporary"})
	check(t, headings+"\n^/b,/m,1.00E+00,3.02E+02,url,4,,active\n", plans{"/b": "/m temporary"})
	checkPlugin(t, headings, "/b,/m,0,301,url,0,,disabled\n", plans{"/b": ""})
	checkPlugin(t, headings, "/b,,0,410,error,0,,active\n/c,,0,410,error,0,,active\n", plans{"/b": "removed"})
}

func TestYoast(t *testing.T) {
	checkPlugin(t, "Origin,Target,Type,Format", `"^/blog/(\d+)","news/$1",301,regex
team,people,307,plain
blog/1,/,301,plain
notes.md,gone,301,plain
old,,410,plain
`, plans{"/team/": "/people temporary", "/Team": "near", "/blog/1": "/", "/blog/2/x": "/news/2", "/notes.md": "/gone", "/old": "removed"})
}

func TestRankMath(t *testing.T) {
	checkPlugin(t, "id,source,matching,destination,type,category,status,ignore", `1,Café,exact,https://example.com/x,301,,active,case
2,promo,contains,/c,302,,active,
3,docs/,start,/s,301,,active,
4,.php,end,/e,301,,active,
5,^p/(.*),regex,/q/$1,301,,active,
6,off,exact,/x,301,,inactive,
7,old,exact,,451,,active,
`, plans{"/CAFÉ/": "/x", "/a/promos": "/c temporary", "/docs/a": "/s", "/a/docs": "", "/a.php": "/e", "/aphp": "",
		"/p/é/": "/q/%C3%A9", "/off": "", "/old": "removed"})
}

func TestShops(t *testing.T) {
	checkPlugin(t, "request_path,target_path,redirect_type", "a.html,b.html,301\nsale,offers,302\nb.html,catalog/product/view/id/1,0\n",
		plans{"/a.html": "/b.html", "/sale": "/offers temporary", "/b.html": ""})
	check(t, "Redirect from,Redirect to\n/team,/pages/team\n", plans{"/team/": "/pages/team"})
	check(t, "Redirect from,Redirect to,Owner\n/team,/pages/team,Sam\n", plans{"/team/": "near"})
}

func TestHandMade(t *testing.T) {
	check(t, `old,new,action
/blog/*,/news/:splat
/blog/kept,/blog/kept
/y/:year/:slug,/:slug-:year
^/id/(\d+)$,/item/\1
/find?q=*,/search?s=*
https://shop.example.com/(.*),example.com/shop/$1
^https?://(www\.)?other\.example/(.*),/o/$2
/same/*,/same/*
/later/*,tbd
/*,410
/wiki/A_(b),/w
a.html,news/y
readme.md,setup.zip
/Team,partner.com
/r1,Delete
/r2,410 Gone
/r3,,remove
/r4,/x,404
/n1,do not delete
/n2,/x,200
`, plans{"/blog/a/b?x=1": "/news/a/b", "/blog": "near", "/BLOG/a": "near", "/blog/kept": "", "/y/2020/p": "/p-2020", "/id/7": "/item/7",
		"/find?q=a": "/search?s=a", "https://shop.example.com/k": "/shop/k", "http://other.example/k": "/o/k", "/same/a": "", "/later/a": "",
		"/wiki/A_(b)": "/w", "/a.html": "/news/y", "/readme.md": "/setup.zip", "/Team": "https://partner.com/", "/team/": "near",
		"/r1": "removed", "/r2": "removed", "/r3": "removed", "/r4": "removed", "/n1": "", "/n2": "", "/other": ""})
	check(t, "a.html,/n\n", plans{"/a.html": "/n"})
	check(t, "/a,news/y\n", plans{"/a": "/news/y"})
	check(t, "a.html,b.html\n/c,/d\n", plans{"/a.html": "/b.html"})
	check(t, "old,new,preview\na.html,/n,https://s.test/n\n", plans{"/a.html": "/n"})
	check(t, "/a,410\n/b,410\n", plans{"/b": "removed"})
	check(t, "/a\t/x\t301\n", plans{"/a": "/x", "/a/": "near"})
	check(t, "from,to,regex,enabled\n/a.,/x,yes,yes\n/b,/x,no,no\n", plans{"/ab": "/x", "/b": ""})
	check(t, "^/(a+)+$,/x\n", plans{"/" + strings.Repeat("a", 4000) + "b": ""})
}

func TestOwnSuggestionsReadBack(t *testing.T) {
	const first = "\uFEFFold,new,evidence,old_title,new_title,clicks\nhttps://example.com/a*,https://example.com/x,title,/etc/hosts,example.org,410\n"
	check(t, first, plans{"/a*": "/x", "/ab": ""})
	check(t, first+"https://example.com/b,https://example.com/$5,slug,\"a|b;c, d\",disabled,0\n", plans{"/a*": "/x", "/b": "/$5"})
}

func TestNetlify(t *testing.T) {
	check(t, `# moved
/a   /x
/b/  /y  302!  # for now
/store id=:id  /item/:id  301!
/store b=:b a=1  /two/:b  301!
/store  /shop  301!
/index.php p=7 /seven 301!
/news/:year/:slug  /blog/:slug  301!
/docs/*  https://docs.example/:splat  301!
/docs/late  /x  301!
/geo  /anz  302  Country=au,nz
/geo  /world  301!
/closed  /closed.html  404
/old/*  /gone.html  410!
/en/*  /en/404.html  404
http://example.com/*  https://example.com/:splat  301!
https://alias.example/*  https://example.com/:splat  301!
/api/*  /fn/:splat  200
/api/v1  /x
/*  /404.html  404
`, plans{"/a/": "/x shadowed", "/A": "near", "/b": "/y temporary", "/store?id=5": "/item/5", "/store?b=2&a=1": "/two/2", "/store": "/shop",
		"/index.php?p=7": "/seven", "/news/2020/p/": "/blog/p", "/docs": "https://docs.example/", "/docs/late": "https://docs.example/late",
		"/geo": "/world", "/closed": "removed shadowed", "/old/p": "removed", "/en/p": "", "https://alias.example/p": "/p", "/api/v1": "", "/p": ""})
	check(t, "/*\t/index.html\t200!\n", plans{"/p": ""})
	check(t, "/a/* /x/* 301!\n/b/* /x/$1 301!\n", plans{"/a/p": "/x/*", "/b/p": "/x/$1"})
	check(t, "/a/*\t/x/:splat  301\n", plans{"/a/p": "/x/p shadowed"})
	check(t, "/* /gone.html 410!\n", plans{"/p": ""})
}

func TestVercel(t *testing.T) {
	check(t, `{"redirects": [
		{"source": "/a", "destination": "/x"},
		{"source": "/b", "destination": "/y", "permanent": false},
		{"source": "/blog/:path*", "destination": "/news/:path*", "statusCode": 302},
		{"source": "/post/:id(\\d+)", "destination": "https://n.example/p?id=:id"},
		{"source": "/old/(.*)", "destination": "/new/$1"},
		{"source": "/:path((?!uk/).*)", "destination": "/uk/:path*", "has": [{"type": "cookie", "key": "uk"}]}
	]}`, plans{"/a": "/x", "/a/": "near", "/b": "/y temporary", "/blog/a/b": "/news/a/b temporary",
		"/post/7": "https://n.example/p?id=7", "/post/x": "", "/old/a": "/new/a", "/p": ""})
	check(t, `{"trailingSlash": true, "cleanUrls": true, "redirects": [
		{"source": "/a", "destination": "/x/"}, {"source": "/b/", "destination": "/x/"}, {"source": "/c.html", "destination": "/x/"}
	]}`, plans{"/a": "", "/b": "/x/", "/c.html": ""})
}
