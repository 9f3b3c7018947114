package job_test

import (
	"strings"
	"testing"

	"robotaudit/audit/browsertest"
	"robotaudit/audit/migrate"
	"robotaudit/audit/render"
	"robotaudit/audit/sitetest"
)

func TestAMoveToAnAppIsJudgedAsRendered(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	served := func(title string) string {
		return "<title>" + title + "</title><h1>" + title + "</h1>" + strings.Repeat("All about "+title+". ", 30) + sitetest.Links("/about", "/guide", "/shop")
	}
	for name, c := range map[string]struct {
		guide, robots string
		verdict       migrate.Decision
		findings      string
		rows          map[string]string
	}{
		"faultless":      {guide: `show("Guide")`, verdict: migrate.Go},
		"noindex":        {guide: `show("Guide"); noindex()`, verdict: migrate.NoGo, findings: "noindex", rows: map[string]string{"/guide": "noindex"}},
		"no such route":  {guide: `show("Not found", "There is no such page.")`, verdict: migrate.NoGo, findings: "missing", rows: map[string]string{"/guide": "missing"}},
		"API is blocked": {guide: `show("Guide")`, robots: "Disallow: /api/", verdict: migrate.NoGo, findings: "missing asset-blocked", rows: map[string]string{"/shop": "missing"}},
	} {
		t.Run(name, func(t *testing.T) {
			old := public(t, sitetest.Pages{"/": served("Home"), "/about": served("About"), "/guide": served("Guide"), "/shop": served("List")})
			staging := locked(t, sitetest.App(
				map[string]string{"/": `show("Home", '<a href="/guide">Guide</a> <a href="/shop">Shop</a>' + "Welcome to our site. ".repeat(20))`, "/guide": c.guide, "/shop": `list("/api/shop.json")`},
				sitetest.Pages{"/robots.txt": blockAll, "/sitemap.xml": "HTTP 404", "/api/shop.json": `["/about", "/guide"]`}))
			s := settingsFor(t, old.URL, staging.URL)
			s.New.Robots, s.New.Render = file(t, "User-agent: *\n"+c.robots), render.Options{Mode: render.Auto, NoSandbox: true}
			expect(t, rehearse(t, s), c.verdict, "soft-404 staging-host "+c.findings, c.rows)
		})
	}
}
