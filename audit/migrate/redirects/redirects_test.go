package redirects_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit/migrate/redirects"
	"robotaudit/audit/weburl"
)

const site = weburl.Origin("https://example.com")

func read(t *testing.T, data string) redirects.Map {
	t.Helper()
	rows, err := redirects.Read([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return redirects.NewMap(rows, site, site)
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
		"bare":             "/a,/x\n/b,/y\n",
		"from Excel":       "\uFEFFRedirect plan;\r\n;\r\nOld URL;New URL\r\n/a;/x\r\n;\r\nBlog;\r\n/b;/y\r\nTotal;2\r\n",
		"new column first": "New URL,Old URL\n/x,/a\n/y,/b\n",
		"more columns":     "Owner,Redirect from,Clicks,Redirect to,Preview,Code\nSam,/a,5,/x,https://s.test/x,301\nKim,/b,7,/y,https://s.test/y,301\n",
		"full and mixed":   "https://example.com/a\t/x\nexample.com/b\thttps://example.com/y\n",
		"retired, repeats": "old,new\n/a,/x\n/c,410\n/d,n/a\n/e,\n/a,/x\n/f,/f\n# /g,/h\n/b,/y\n",
		"workbook":         workbook(t),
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
		"/a\n/b\n":                        "no redirects found",
		"/a,/b,/c\n/d,/e,/f\n":            "more than two columns",
		"/a,/x\n/blog/*,/news/:splat\n":   "row 2: a pattern",
		"/a,/x\n^/blog/(.*)$,/news/$1\n":  "row 2: a pattern",
		"/a,/x\nabout.html,/y\n":          `row 2: the old address "about.html"`,
		"/a,/x\n/b,news/y\n":              `row 2: the new address "news/y"`,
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
