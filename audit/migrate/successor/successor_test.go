package successor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/impact"
	"robotaudit/audit/migrate/successor"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

// pages reads "path title/heading" items.
func pages(text string) []successor.Page {
	return lists.Map(strings.Split(text, ", "), func(item string) successor.Page {
		path, name, _ := strings.Cut(item, " ")
		title, heading, _ := strings.Cut(name, "/")
		return successor.Page{Address: weburl.NoOrigin.At(path), Name: impact.Name{Title: title, Heading: heading}}
	})
}

func TestTheFirstOldPagesSuccessor(t *testing.T) {
	for name, c := range map[string]struct{ old, next, want string }{
		"title":                    {"/1 oak table, /2 elm table", "/a elm table, /b oak table", "sure /b: same title or heading"},
		"heading for title":        {"/doku.php?id=oak oak/oak table", "/b oak table/oak table", "sure /b: same title or heading"},
		"twins in folders":         {"/in/1 lamp, /out/2 lamp", "/s/out/a lamp, /s/in/b lamp", "sure /s/in/b: same title or heading, and folder"},
		"twins with no difference": {"/1 lamp, /2 lamp", "/a lamp, /b lamp", "doubtful /a: same title or heading, but 2 old pages and 2 new pages have it"},
		"a twin that was dropped":  {"/1 lamp, /2 lamp", "/a lamp", "doubtful /a: same title or heading, but 2 old pages and 1 new page have it"},
		"signs that disagree":      {"/oak-table oak table", "/a oak table, /oak-table desk", "doubtful /a: same title or heading, but another page has its path"},
		"a slug that is reused":    {"/old/sale winter sale", "/sale our shop", "doubtful /sale: same path, but with another title"},
		"a slug alone, unread":     {"/2020/oak-table.html", "/blog/oak-table/ a table", "sure /blog/oak-table/: same path"},
		"a number, unread":         {"/old/post-17", "/blog/post-17 a table", "doubtful /blog/post-17: same path, and little else"},
		"a near namesake":          {"/1 tall oak table 120", "/a tall oak table 140", "doubtful /a: similar words"},
		"another language":         {"/de/x1 kettle x 1", "/fr/x1 kettle x 1", "doubtful /fr/x1: same title or heading, and path, but in another language's folder"},
		"a tag":                    {"/1 boiler repair", "/tag/b/ boiler repair", "doubtful /tag/b/: same title or heading, but it is a list of other pages"},
		"another title":            {"/w/shoes women shoes/shoes", "/m/shoes men shoes/shoes", "doubtful /m/shoes: same title or heading, and path, but with another title"},
		"nothing like it":          {"/1 oak table", "/a blue vase", "doubtful : "},
	} {
		old := pages(c.old)
		match := successor.NewFinder(slices.Values(old), slices.Values(pages(c.next))).Find(old[0])
		if got := fmt.Sprintf("%s %s: %s", map[bool]string{true: "sure", false: "doubtful"}[match.Sure], match.Address.Target(), match.Evidence); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// BenchmarkLargeSites retitles every other page, so that half of them take the slow way.
func BenchmarkLargeSites(b *testing.B) {
	var old, next []successor.Page
	for n := range 100_000 {
		title := fmt.Sprintf("kettle model %d of series %d", n, n%97)
		old = append(old, successor.Page{Address: weburl.NoOrigin.At(fmt.Sprint("/p/", n)), Name: impact.Name{Title: title, Heading: title}})
		title += strings.Repeat(" new", n%2)
		next = append(next, successor.Page{Address: weburl.NoOrigin.At(fmt.Sprint("/shop/x", n)), Name: impact.Name{Title: title, Heading: title}})
	}
	for b.Loop() {
		finder := successor.NewFinder(slices.Values(old), slices.Values(next))
		for _, page := range old {
			finder.Find(page)
		}
	}
}
