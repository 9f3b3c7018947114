package redirects_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit/redirects"
	"robotaudit/audit/weburl"
)

const site = weburl.Origin("https://example.com")

func rowsOf(t testing.TB, data string) []redirects.Row {
	t.Helper()
	rows, err := redirects.Read([]byte(data))
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return rows
}

func read(t *testing.T, data string) redirects.Map {
	t.Helper()
	return redirects.NewMap(site, site, rowsOf(t, data))
}

func workbook(t *testing.T) string {
	book := excelize.NewFile()
	for tab, row := range map[string][]string{"Sheet1": {"/a", "/x"}, "Blog": {"/b", "/y"}, "Notes": {"Ask Sam about /old"}} {
		if _, err := book.NewSheet(tab); err != nil {
			t.Fatal(err)
		}
		if err := book.SetSheetRow(tab, "B3", &row); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestMapsAsPeopleMakeThem(t *testing.T) {
	for name, data := range map[string]string{
		"bare":               "/a,/x\n/b,/y\n",
		"from Excel":         "\uFEFFRedirect plan;\r\n;\r\nOld URL;New URL\r\n/a;/x\r\n;\r\nBlog;\r\n/b;/y\r\nTotal;2\r\n",
		"new column first":   "New URL,Old URL\n/x,/a\n/y,/b\n",
		"more columns":       "Owner,Redirect from,Clicks,Redirect to,Preview,Code\nSam,/a,5,/x,https://s.test/x,301\nKim,/b,7,/y,https://s.test/y,301\n",
		"full and mixed":     "https://example.com/a\t/x\nexample.com/b\thttps://example.com/y\n",
		"retired, repeats":   "old,new\n/a,/x\n/c,410\n/d,n/a\n/e,\n/a,/x\n/f,/f\n# /g,/h\n/b,/y\n",
		"no first slash":     "a,x,301\nb,y,301\n",
		"notes with slashes": "Old/Source,New/Target,Date,Section\n/a,/x,1/2/2026,Blog/News\n/b,/y,2/2/2026,Blog/News\n",
		"today's status":     "Old,Status code,New,Redirect type\n/a,200,/x,301\n/b,404,/y,301\n",
		"clicks":             "/a,/x,410\n/b,/y,12\n",
		"spaced":             "/a, /x\n/b, /y\n",
		"workbook":           workbook(t),
	} {
		m := read(t, data)
		var got []string
		for _, row := range m.Rows {
			got = append(got, row.From.String()+" "+row.To.String())
		}
		if want := "/a /x,/b /y"; strings.ReplaceAll(strings.Join(got, ","), string(site), "") != want || m.Conflicts != nil {
			t.Errorf("%s: %v with conflicts %v, want %s", name, got, m.Conflicts, want)
		}
	}
}

func TestUnclearMapsAreRefused(t *testing.T) {
	for data, want := range map[string]string{
		"/a\n/b\n":                                                 "no redirects found",
		"/a,/b,/c\n/d,/e,/f\n":                                     "more than two columns",
		"/a,/x\n/blog/*,/news/:slug\n":                             "row 2: the pattern",
		"/a,/x\n^/blog/(.*$,/news/$1\n":                            "row 2: the pattern",
		"/a,/x\n^/blog/(.*)$,/news/$2\n":                           "does not capture",
		"/a,/x\n/b,/news/$1\n":                                     "row 2: the target uses",
		"/a,/x\n^/(?!en)(.*),/en/$1\n":                             "put the rule on staging",
		"^/b/(.*),/n/$1,0,301\n":                                   "row 1: it is written as a pattern",
		"/a,/x\nabout,/y\n":                                        `row 2: the old address "about"`,
		"/a,/x\n/b,htps//example.com/y\n":                          "row 2: the new address",
		"/a,gone\n/b,../y\n":                                       "row 2: the new address",
		"/a /x\n/b /y 301 soon\n":                                  "line 2:",
		"RewriteEngine On\nRewriteRule ^a$ /x [R=301,L]\n":         "Apache",
		"# moved\nRedirect 301 /a /x\n":                            "put it on staging",
		"rewrite ^/a$ /x permanent;\n":                             "nginx",
		"location = /a { return 301 /x; }\n":                       "nginx",
		"/a /x;\n/b /y;\n":                                         "nginx",
		"[[redirects]]\nfrom = \"/a\"\n":                           "netlify.toml",
		"{\n\"redirects\": [,]}":                                   "at line 2",
		"// note\n{\"redirects\": []}":                             "not a valid vercel.json at line 1",
		`{"rewrites": []}`:                                         `no "redirects"`,
		`{"redirects": [{"source": "/a"}]}`:                        "redirect 1: it needs",
		`{"redirects": [{"source": "/a/(", "destination": "/x"}]}`: "redirect 1: the pattern",
		"":                                "no redirects found",
		"old,new\n/a,/x\n/b?c=1,2,/y\n":   "row 3: it has more cells",
		"old,new\n/a,/x\n/b,/y\n,/lone\n": "row 4: the old address",
	} {
		if _, err := redirects.Read([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func TestFind(t *testing.T) {
	m := read(t, "/a,/x,302.0\n/a?id=1,/y,301\n/list,/list?page=1,301\n")
	for address, want := range map[string]string{
		"http://www.example.com/a": "/x true", "https://example.com/a?utm=1": "/x true", "https://example.com/a?id=1": "/y false",
		"https://example.com/list?page=1": "", "https://example.com/a/": "", "https://other.example/a": "",
	} {
		got := ""
		if row, found := m.Find(weburl.Restore(address)); found {
			got = fmt.Sprint(row.To.Target(), " ", row.Temporary)
		}
		if got != want {
			t.Errorf("%s: %q, want %q", address, got, want)
		}
	}
}

func TestPathLoopsExactlyWhenAWalkNeverEnds(t *testing.T) {
	const pages = 12
	random := rand.New(rand.NewPCG(7, 7))
	for range 200 {
		next, data := map[int]int{}, "/start,/0\n"
		for from := range pages {
			if to := random.IntN(pages); to != from && random.IntN(5) > 0 {
				next[from], data = to, data+fmt.Sprintf("/%d,/%d\n", from, to)
			}
		}
		at, endless := 0, true
		for steps := 0; endless && steps <= pages; steps++ {
			at, endless = next[at], strings.Contains(data, fmt.Sprintf("\n/%d,", at))
		}
		m := read(t, data)
		if _, loops := m.Path(site.At("/start")); loops != endless {
			t.Fatalf("loops is %t for\n%s", loops, data)
		}
	}
}

func TestListsAndAccount(t *testing.T) {
	const data = "old,new,status\n/off,/x,disabled\n/a,/x\n/a,gone\n/b,tbd\n/c,/c\n/d,410\n/d,delete\n/p/*,/q/*\n"
	m := read(t, data)
	got := fmt.Sprint(len(m.Rows), len(m.Conflicts), len(m.Unmoved), len(m.Blank), len(m.Disabled), len(slices.Collect(m.Addresses())))
	if got != "1 1 1 1 1 7" || !m.Conflicts[0].Later.Removes || m.IsEmpty() {
		t.Errorf("lists of %s rows: %+v", got, m)
	}
	const want = "Read 8 rows: 2 redirects, 1 pattern, 3 removals, 1 disabled row and 1 blank target. The first sends /a to /x."
	if got := redirects.Account(rowsOf(t, data)); got != want {
		t.Error(got)
	}
	if patterns, none := read(t, "/p/*,/q\n"), (redirects.Map{}); patterns.IsEmpty() || !none.IsEmpty() {
		t.Error("only a map with no rows is empty")
	}
}

func TestAnEarlierFileWins(t *testing.T) {
	m := redirects.NewMap(site, "https://new.example",
		rowsOf(t, "/a /x\n/p/* /q/:splat\n/* /index.html 200\n"), rowsOf(t, "/a,/y\n/p/1,/y\n/b,/y\n"))
	for from, want := range map[string]string{"/a": "/x", "/p/1": "/q/1", "/b": "/y"} {
		if row, _ := m.Find(site.At(from)); row.To.String() != "https://new.example"+want || row.From != site.At(from) {
			t.Errorf("%s: %+v, want %s", from, row, want)
		}
	}
	if len(m.Conflicts) > 0 || len(m.Rows) != 2 {
		t.Errorf("%+v", m)
	}
}

func TestPath(t *testing.T) {
	for data, want := range map[string]string{
		"/a,/b\n/b,gone\n": "1 false", "/a*,/a/more*\n": "32 true", "/a /a/ 301!\n": "1 true", "/a /a/ 301\n": "1 false",
	} {
		m := read(t, data)
		if rows, loops := m.Path(site.At("/a")); fmt.Sprint(len(rows), loops) != want {
			t.Errorf("%q: %d rows, loops is %t; want %s", data, len(rows), loops, want)
		}
	}
}

func BenchmarkLiteralRows(b *testing.B) {
	var data []byte
	for i := range 500_000 {
		data = fmt.Appendf(data, "/old/page-%d.html,/new/page-%[1]d/,301\n", i)
	}
	for b.Loop() {
		redirects.NewMap(site, site, rowsOf(b, string(data)))
	}
}

func BenchmarkFindAmongPatterns(b *testing.B) {
	var data []byte
	for i := range 250 {
		data = fmt.Appendf(data, "/shop/s%d/*,/a/*\n^/shop/(.+)/p%[1]d$,/b/$1\n^/(x%[1]d|y%[1]d)/(.*),/c/$2\n(?i).*-v%[1]d\\.php$,/d\n", i)
	}
	m := redirects.NewMap(site, site, rowsOf(b, string(data)))
	for b.Loop() {
		for i := range 100_000 {
			m.Find(site.At(fmt.Sprintf("/shop/section-%d/a-product-name", i)))
		}
	}
}
