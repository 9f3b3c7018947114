package job_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/migrate"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/lists"
)

// A move is a generated site and its relaunch, with new paths and a new brand.
type move struct {
	titles     []string
	from, to   []string
	old, fresh sitetest.Pages
}

func article(title, brand, head string) string {
	return "<title>" + title + brand + "</title>" + head + "<link rel=stylesheet href=/s.css><h1>" + title + "</h1>" + strings.Repeat("<p>On "+title+".", 30)
}

// newMove gives one page in a hundred the title of the one before it.
func newMove(random *rand.Rand, pages int) move {
	vocabulary := strings.Fields("oak elm ash yew red blue tall small round square table chair shelf lamp desk stool bench rug vase clock")
	m := move{old: sitetest.Pages{"/s.css": "p{}"}, fresh: sitetest.Pages{"/s.css": "p{}"}}
	for n := 0; len(m.titles) < pages; n++ {
		title := strings.Join(lists.Map(random.Perm(len(vocabulary))[:3], func(i int) string { return vocabulary[i] }), " ")
		if slices.Contains(m.titles, title) {
			continue
		}
		section := []string{"indoor", "outdoor"}[len(m.titles)%2]
		if len(m.titles)%100 == 99 {
			title = m.titles[len(m.titles)-1]
		}
		slug := strings.ReplaceAll(title, " ", "-")
		from := []string{fmt.Sprintf("/%s/item-%d.html", section, n), fmt.Sprintf("/%s/view?id=%d", section, n), "/" + section + "/" + slug}[random.IntN(3)]
		to := []string{fmt.Sprintf("/shop/%s/%d/", section, 5000-n), "/shop/" + section + "/" + slug + "/"}[random.IntN(2)]
		m.titles, m.from, m.to = append(m.titles, title), append(m.from, from), append(m.to, to)
		m.old[from], m.fresh[to] = article(title, " | Acme", ""), article(title, " – The Wood Room", "")
	}
	m.old["/"], m.fresh["/"] = "<title>Acme</title>"+sitetest.Links(m.from...), "<title>The Wood Room</title>"+sitetest.Links(m.to...)
	return m
}

func (m move) rehearse(t *testing.T, targets []string) *migrate.Result {
	s := settingsFor(t, sitetest.Serve(t, m.old).URL, sitetest.Serve(t, m.fresh).URL)
	var rows strings.Builder
	for i, to := range targets {
		rows.WriteString(m.from[i] + "," + to + "\n")
	}
	if targets != nil {
		s.Maps = []string{file(t, rows.String())}
	}
	return rehearse(t, s)
}

// breakages each spoil page i of a move, or its target in the map. j is another page.
func breakages(m move, targets []string, i, j int) map[string]func() {
	withHead := func(head string) func() {
		return func() { m.fresh[m.to[i]] = article(m.titles[i], " – The Wood Room", head) }
	}
	answering := func(answer string) func() { return func() { m.fresh[m.to[i]] = answer } }
	return map[string]func(){
		"gone":                 answering("HTTP 404"),
		"failing":              answering("HTTP 500"),
		"blank":                answering(""),
		"only an error line":   answering("<title>" + m.titles[i] + "</title>Database error"),
		"not found with a 200": answering(article("Page not found", "", "")),
		"looping":              answering(moved(m.to[i])),
		"behind a login":       func() { m.fresh[m.to[i]], m.fresh["/login"] = moved("/login"), article("Sign in", "", "") },
		"sent off the site":    answering(moved("http://localhost:1/")),
		"blocked":              func() { m.fresh["/robots.txt"] = "User-agent: bingbot\nDisallow: " + m.to[i] + "$" },
		"noindex":              withHead(`<meta name=googlebot content=none>`),
		"expired":              withHead(`<meta name=robots content="unavailable_after: 2020-01-01">`),
		"canonical to another": withHead(canonical(m.to[j])),
		"canonical to home":    withHead(canonical("/")),
		"canonical to nothing": withHead(canonical("/nothing")),
		"stylesheet missing":   withHead(`<link rel=stylesheet href=/own.css>`),
		"script missing":       withHead(`<script src=/own.js></script>`),
		"mapped to another":    func() { targets[i] = m.to[j] },
		"mapped to home":       func() { targets[i] = "/?from=old" },
		"not mapped":           func() { targets[i] = "" },
		"content swapped":      func() { m.fresh[m.to[i]], m.fresh[m.to[j]] = m.fresh[m.to[j]], m.fresh[m.to[i]] },
	}
}

func TestAMoveIsAGoUnlessAnyOnePageIsBroken(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		for name := range breakages(newMove(rand.New(rand.NewPCG(0, 0)), 2), nil, 0, 1) {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(name)))))
				m := newMove(random, 3+random.IntN(40))
				if r := m.rehearse(t, m.to); r.Decision != migrate.Go || r.Findings != nil || r.Unserved != len(m.to) {
					t.Fatalf("with a right map: %s %q", r.Headline().Text, r.Reasons)
				}
				targets, pair := slices.Clone(m.to), random.Perm(len(m.to))
				breakages(m, targets, pair[0], pair[1])[name]()
				if r := m.rehearse(t, targets); r.Decision == migrate.Go {
					t.Errorf("%s is broken, and it is a go", m.from[pair[0]])
				}
			})
		}
	}
}

func TestTheSuggestedMapHasNearlyEveryPageAndNoWrongRow(t *testing.T) {
	t.Parallel()
	const pages, dropped = 1000, 20
	m := newMove(rand.New(rand.NewPCG(1, 2)), pages+dropped)
	right := map[string]string{}
	for i, from := range m.from {
		if i < pages {
			right[from] = m.to[i]
		} else {
			delete(m.fresh, m.to[i])
		}
	}
	r := m.rehearse(t, nil)
	for _, row := range r.Sure {
		if got := row.Successor().Address.Target(); got != right[row.URL.Target()] {
			t.Errorf("%s is sent to %s (%s), want %q", row.URL.Target(), got, row.Successor().Evidence, right[row.URL.Target()])
		}
	}
	if t.Logf("%d sure, %d doubtful", len(r.Sure), len(r.Doubtful)); len(r.Sure) < pages*99/100 {
		t.Errorf("%d of %d pages are matched", len(r.Sure), pages)
	}
}
