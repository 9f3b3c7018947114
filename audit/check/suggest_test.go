package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"robotaudit/audit"
	"robotaudit/audit/check"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/lists"
)

// verifySuggestion audits the site again under its suggested file. That must remove the causes that it
// claims, add no finding, suggest nothing more, and keep carts blocked and wanted pages crawlable.
func verifySuggestion(t *testing.T, before *audit.Result, address string, s scene) {
	t.Helper()
	if before.Suggested == nil {
		return
	}
	after := sitetest.Audit(t, address, s.settings, func(r *audit.Request, j *audit.JudgeOptions) {
		r.Crawl.Robots, j.Robots = before.Suggested, before.Suggested
	})
	fail := func(format string, values ...any) {
		t.Helper()
		t.Errorf("%s\n%s\nsuggested:\n%s\nbefore:%s\nafter:%s", fmt.Sprintf(format, values...), s.robots, before.Suggested, findingsText(before), findingsText(after))
	}
	if after.Suggested != nil {
		fail("it suggests more:\n%s", after.Suggested)
	}
	for _, f := range after.Findings {
		earlier := findingOf(before, f.ID)
		if f.Severity > earlier.Severity && f.ID != "blocked-but-linked" {
			fail("it adds %s", f.ID)
		}
		for _, cause := range f.Causes {
			if slices.ContainsFunc(earlier.Causes, func(claimed check.Cause) bool { return claimed.Patch != nil && isSameCause(claimed, cause) }) {
				fail("it leaves %s", cause.Summary)
			}
		}
	}
	was := sitetest.ByTarget(before, before.Site.Blocks)
	for u := range after.Site.Pages() {
		if blocked := after.Site.Blocks(u); blocked != was[u.Address.Target()] && (blocked && after.Impact.Wants(u) || !blocked && u.IsPersonal()) {
			fail("it changes %s", u.Address.Target())
		}
	}
}

func isSameCause(a, b check.Cause) bool {
	targets := func(c check.Cause) []string {
		return lists.Map(c.URLs, func(u check.AffectedURL) string { return u.URL.Address.Target() })
	}
	return a.Summary == b.Summary && slices.Equal(targets(a), targets(b))
}

func TestSuggestionsAreTheNarrowestThatWork(t *testing.T) {
	const (
		shop = all + "Disallow: /shop/\nDisallow: /tmp/\n"
		sort = all + "Disallow: /*?\n"
	)
	seven, forty := numbered("/shop/a/", 7), numbered("/shop/", 40)
	styles := func(paths ...string) string {
		return strings.Join(lists.Map(paths, func(path string) string { return `<link rel=stylesheet href="` + path + `">` }), "")
	}
	for _, c := range []struct {
		name, want string
		scene
	}{
		{"one page", "+Allow: /shop/a$", scene{robots: shop, sitemap: []string{"/shop/a"}}},
		{"the rule's own page", "-Disallow: /shop/", scene{robots: shop, sitemap: []string{"/shop/", "/shop/a"}}},
		{"but not its cart", "+Allow: /shop/$", scene{robots: shop, sitemap: []string{"/shop/"}, home: links("/shop/cart")}},
		{"nor a crowd that nobody listed", "+Allow: /shop/$", scene{robots: shop, sitemap: []string{"/shop/"}, home: links(seven...)}},
		{"a folder", "+Allow: /shop/a/", scene{robots: shop, sitemap: seven, home: links("/shop/cart")}},
		{"many pages", "-Disallow: /shop/", scene{robots: shop, sitemap: forty}},
		{"none that opens a cart", "", scene{robots: shop, sitemap: forty, home: links("/shop/cart")}},
		{"keep the group apart", "-Disallow: /shop/|+Disallow:", scene{robots: all + "Disallow: /shop/\nUser-agent: GPTBot\nDisallow: /", sitemap: forty}},
		{"in both engines' groups", "-Disallow: /shop/|-Disallow: /shop/", scene{robots: shop + "User-agent: Googlebot\nDisallow: /shop/\nDisallow: /tmp/", sitemap: forty}},
		{"one edit for two findings", "-Disallow: /cart|+Disallow: /cart$|+Disallow: /cart/|+Disallow: /cart?", scene{robots: all + "Disallow: /cart", sitemap: []string{"/cart/", "/cartridges"}}},
		{"one program", "+Allow: /w/load.php", scene{robots: all + "Disallow: /w/", home: styles("/w/load.php?a", "/w/load.php?b") + links("/w/index.php?action=edit")}},
		{"a file in every version", "+Allow: /a.css", scene{robots: sort, home: styles("/a.css?v=2")}},
		{"a file in every build", "+Allow: /shop/app.*.css", scene{robots: shop, home: styles("/shop/app.3fa9c2d1.css")}},
		{"many files", "+Allow: /shop/a/*.css", scene{robots: shop, home: styles(lists.Map(seven, func(path string) string { return path + ".css" })...)}},
		{"copy the rules as they will be", "-Disallow: /shop/|+Disallow: /tmp/", scene{robots: shop + "User-agent: GPTBot\nDisallow: /blog/", sitemap: forty, home: links("/tmp/a")}},
		{"each spelling", "+Disallow: /*.PDF$|+Disallow: /*.Pdf$", scene{robots: all + "Disallow: /*.pdf$", home: links("/a.PDF", "/b.Pdf")}},
		{"never block a wanted page", "", scene{robots: all + "Disallow: /About", sitemap: []string{"/about"}}},
		{"nor by correcting a line", "", scene{robots: all + "Disallow: about", sitemap: []string{"/about"}}},
		{"a retired name", "+User-agent: ClaudeBot", scene{robots: "User-agent: anthropic-ai\nDisallow: /", sitemap: []string{"/"}}},
		{"none for an AI crawler that is named", "", scene{robots: "User-agent: Googlebot\nUser-agent: GPTBot\nDisallow: /shop/", sitemap: forty}},
		{"allow the site", "-Disallow: /|+Disallow:", scene{robots: all + "Disallow: /"}},
		{"but let in nobody who is shut out", "", scene{robots: all + "Disallow: /\nUser-agent: Googlebot\nAllow: /", sitemap: []string{"/a"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.fetchBlocked, c.robots = true, strings.TrimSuffix(c.robots, "\n")+"\n"
			address := c.serve(t)
			result := sitetest.Audit(t, address, c.settings)
			var changes []string
			if result.Suggested != nil {
				changes = strings.Split(udiff.Unified("a", "b", c.robots, string(result.Suggested)), "\n")[2:]
				changes = slices.DeleteFunc(changes, func(line string) bool { return strings.IndexAny(line, "+-") != 0 })
			}
			if got := strings.Join(changes, "|"); got != c.want {
				t.Errorf("got %q, want %q%s", got, c.want, findingsText(result))
			}
			verifySuggestion(t, result, address, c.scene)
		})
	}
}

func TestASuggestionKeepsTheFileAsItWasWritten(t *testing.T) {
	const before, after = "\uFEFF# Shop\r\nUser-agent: *\r\n# Until the launch\r\nDisallow: /new/\r\n", "Disallow: /tmp/ # scratch\r\n"
	result := scene{robots: before + after, sitemap: []string{"/new/a"}}.audit(t)
	sitetest.Equal(t, string(result.Suggested), before+"Allow: /new/a$\r\n"+after)
	sitetest.Equal(t, findingOf(result, "sitemap-url-blocked").Causes[0].Comment, "Until the launch")
}

func TestAFixThatIsLeftOutSaysWhy(t *testing.T) {
	result := scene{robots: all + "Disallow: /shop/", sitemap: numbered("/shop/", 40), home: links("/shop/cart")}.audit(t)
	if why := findingOf(result, "sitemap-url-blocked").Causes[0].WhyNoPatch; !strings.Contains(why, "also allow /shop/cart") {
		t.Errorf("got %q", why)
	}
}

func TestSuggestionsForRandomSitesHold(t *testing.T) {
	paths := strings.Fields("/a /a/b /a/b/c /a/B /ab /ab/c /a?x=1 /b /b/a /b/a.pdf /A/b /c/ /cart /cartoon /c/login")
	patterns := strings.Fields("/a /a/ /a/b /*b /*? /b/ /*.pdf$ /a$ /c /*/a /cart /s/ /*.css /B/ c/ /")
	contents := []string{"", "", "", "", noindex, "HTTP 404", redirect("/b/a"), `<link rel=canonical href=/a/b>`, `<link rel=stylesheet href="/s/x.css?v=1">`, `<img src=/b/i.png>`}
	suggested := 0
	const sites = 150
	for seed := range uint64(sites) {
		random := rand.New(rand.NewPCG(seed, 5))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		s := scene{home: links(paths...) + pick("", `<script src=/s/y.js></script>`), fetchBlocked: true, pages: pages{}, clicks: map[string]int64{}}
		for _, agent := range []string{"*", pick("Googlebot", "bingbot", "anthropic-ai"), pick("GPTBot", "Google-Extended")}[:1+random.IntN(3)] {
			s.robots += "User-agent: " + agent + "\n"
			for range 1 + random.IntN(4) {
				s.robots += pick("Disallow: ", "Disallow: ", "Disallow: ", "Allow: ", "Disalow: ") + pick(patterns...) + "\n"
			}
		}
		for _, path := range paths {
			s.pages[path] = pick(contents...)
			switch random.IntN(5) {
			case 0, 1:
				s.sitemap = append(s.sitemap, path)
			case 2:
				s.clicks[path] = random.Int64N(100)
			}
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			address := s.serve(t)
			result := sitetest.Audit(t, address, s.settings)
			if result.Suggested != nil {
				suggested++
			}
			verifySuggestion(t, result, address, s)
		})
	}
	if suggested < sites/2 {
		t.Errorf("only %d of %d sites got a suggestion", suggested, sites)
	}
}
