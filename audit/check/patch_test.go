package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
)

// applied makes a unified diff's changes to a text.
func applied(t *testing.T, text, diff string) string {
	old := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	var lines []string
	at := 0
	for _, line := range strings.Split(strings.TrimSuffix(diff, "\n"), "\n")[2:] {
		var start int
		if _, err := fmt.Sscanf(line, "@@ -%d", &start); err == nil {
			lines, at = append(lines, old[at:start-1]...), start-1
			continue
		}
		if line[0] != '+' {
			if old[at] != line[1:] {
				t.Fatalf("line %d is %q, and the diff says:\n%s", at+1, old[at], diff)
			}
			at++
		}
		if line[0] != '-' {
			lines = append(lines, line[1:])
		}
	}
	return strings.Join(append(lines, old[at:]...), "\n")
}

// verifyPatch judges the same site under the patched file. The cause must be
// gone, and the other URLs whose verdicts changed must be those that the patch owns up to.
func verifyPatch(t *testing.T, before *audit.Result, id string, cause check.Cause, address string, s scene) {
	t.Helper()
	if cause.Patch == nil {
		return
	}
	patched := applied(t, string(before.Site.Home.Robots.Body), cause.Patch.Diff)
	after := sitetest.Audit(t, address, s.settings, func(_ *audit.Request, j *audit.JudgeOptions) { j.Robots = []byte(patched) })

	concerned := map[string]bool{}
	for _, m := range cause.URLs {
		concerned[m.URL.Address.String()] = true
	}
	_, whom, _ := strings.Cut(cause.Summary, " for ")
	for _, left := range findingOf(after, id).Causes {
		_, leftFor, _ := strings.Cut(left.Summary, " for ")
		sameURL := slices.ContainsFunc(left.URLs, func(m check.AffectedURL) bool { return concerned[m.URL.Address.String()] })
		if cause.URLs == nil && left.Summary == cause.Summary || sameURL && leftFor == whom && id != "group-leak" || sameURL && left.Summary == cause.Summary {
			t.Errorf("%s\n%sleaves: %s", cause.Summary, cause.Patch.Diff, left.Summary)
		}
	}
	allowed, blocked := changedVerdicts(before.Site, after.Site, concerned)
	if others := cause.Patch.Others; others.Allowed.URLs != allowed || others.Blocked.URLs != blocked || cause.Patch.Fixed != len(cause.URLs) {
		t.Errorf("%s\nallows %d other URLs and blocks %d, and says %+v", cause.Patch.Diff, allowed, blocked, cause.Patch)
	}
}

func changedVerdicts(before, after *site.Site, except map[string]bool) (allowed, blocked int) {
	now := slices.Collect(after.URLs())
	for i, was := range slices.Collect(before.URLs()) {
		became := func(verdict access.Verdict) bool {
			return !except[was.Address.String()] && slices.ContainsFunc(before.Reported(), func(a access.Agent) bool {
				return was.Ruling.Verdict(a) != verdict && now[i].Ruling.Verdict(a) == verdict
			})
		}
		if became(access.Allowed) {
			allowed++
		}
		if became(access.Blocked) {
			blocked++
		}
	}
	return allowed, blocked
}

func TestPatchesMakeTheSmallestChange(t *testing.T) {
	const shop = all + "Disallow: /shop/\nDisallow: /tmp/\n"
	many := strings.Fields("/shop/a/1 /shop/a/2 /shop/a/3 /shop/a/4 /shop/a/5 /shop/a/6 /shop/a/7")
	for _, c := range []struct {
		name, id, want string
		allowed        int
		scene
	}{
		{"remove", "sitemap-url-blocked", "-Disallow: /shop/", 0, scene{robots: shop, sitemap: []string{"/shop/a"}}},
		{"except", "sitemap-url-blocked", "+Allow: /shop/a$", 0, scene{robots: shop, sitemap: []string{"/shop/a"}, home: links("/shop/cart")}},
		{"own up to the rest", "sitemap-url-blocked", "-Disallow: /shop/", 1, scene{robots: shop, sitemap: many, home: links("/shop/cart")}},
		{"outrank a shorter block", "sitemap-url-blocked", "-Disallow: /shop/a/|+Allow: /shop/a/", 0, scene{robots: shop + "Disallow: /shop/a/", sitemap: many}},
		{"keep the group apart", "sitemap-url-blocked", "-Disallow: /shop/|+Disallow:", 0, scene{robots: all + "Disallow: /shop/\nUser-agent: GPTBot\nDisallow: /", sitemap: many}},
		{"in both engines' groups", "sitemap-url-blocked", "-Disallow: /shop/|-Disallow: /shop/", 0, scene{robots: shop + "User-agent: Googlebot\nDisallow: /shop/\nDisallow: /tmp/", sitemap: many}},
		{"narrow", "prefix-overreach", "-Disallow: /ab|+Disallow: /ab$|+Disallow: /ab/|+Disallow: /ab?", 0, scene{robots: all + "Disallow: /ab", home: links("/ab", "/ab/c")}},
		{"by kind of file", "asset-blocked", "+Allow: /shop/*.css", 0, scene{robots: shop, home: `<link rel=stylesheet href="/shop/a.css?v=2">`}},
		{"a versioned file", "asset-blocked", "+Allow: /a.css*", 0, scene{robots: all + "Disallow: /*?", home: `<link rel=stylesheet href="/a.css?v=2">`}},
		{"repeat a block with its exception", "group-leak", "+Disallow: /shop/|+Allow: /shop/open", 0, scene{
			robots: shop + "Allow: /shop/open\nUser-agent: GPTBot\nDisallow: /blog/", home: links("/shop/a", "/shop/open"),
		}},
		{"each spelling", "case-mismatch", "+Disallow: /*.PDF$|+Disallow: /*.Pdf$", 0, scene{robots: all + "Disallow: /*.pdf$", home: links("/a.PDF", "/b.Pdf")}},
		{"never block a wanted page", "case-mismatch", "", 0, scene{robots: all + "Disallow: /About", sitemap: []string{"/about"}}},
		{"allow the site", "blocks-everything", "-Disallow: /|+Disallow:", 2, scene{robots: all + "Disallow: /", fetchBlocked: true}},
		{"none that would not work", "blocks-everything", "", 0, scene{robots: all + "Disallow: /\nDisallow: /*"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			address := c.serve(t)
			result := sitetest.Audit(t, address, c.settings)
			causes := findingOf(result, c.id).Causes
			if len(causes) != 1 {
				t.Fatalf("want one cause of %s:%s", c.id, findingsText(result))
			}
			var changes []string
			allowed := 0
			if patch := causes[0].Patch; patch != nil {
				changes = slices.DeleteFunc(strings.Split(patch.Diff, "\n")[2:], func(line string) bool { return strings.IndexAny(line, "+-") != 0 })
				allowed = patch.Others.Allowed.URLs
			}
			if got := strings.Join(changes, "|"); got != c.want || allowed != c.allowed {
				t.Errorf("got %q allowing %d others, want %q allowing %d", got, allowed, c.want, c.allowed)
			}
			verifyPatch(t, result, c.id, causes[0], address, c.scene)
		})
	}
}

func TestPatchesOfRandomFilesAreTrue(t *testing.T) {
	paths := strings.Fields("/a /a/b /a/b/c /a/B /ab /ab/c /a?x=1 /b /b/a /b/a.pdf /A/b /c/")
	patterns := strings.Fields("/a /a/ /a/b /*b /*? /b/ /*.pdf$ /a$ /c /*/a")
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 5))
			s := scene{home: links(paths...), fetchBlocked: true}
			for _, agent := range []string{"*", "Googlebot", "GPTBot"}[:1+random.IntN(3)] {
				s.robots += "User-agent: " + agent + "\n"
				for range 1 + random.IntN(4) {
					s.robots += []string{"Disallow: ", "Disallow: ", "Allow: "}[random.IntN(3)] + patterns[random.IntN(len(patterns))] + "\n"
				}
			}
			s.sitemap = slices.DeleteFunc(slices.Clone(paths), func(string) bool { return random.IntN(2) == 0 })
			address := s.serve(t)
			result := sitetest.Audit(t, address, s.settings)
			for _, finding := range result.Findings {
				for _, cause := range finding.Causes {
					verifyPatch(t, result, finding.ID, cause, address, s)
				}
			}
			if blocked := findingOf(result, "sitemap-url-blocked"); blocked.ID != "" && blocked.Causes[0].Patch == nil {
				t.Errorf("no patch for %s in:\n%s", blocked.Causes[0].Summary, s.robots)
			}
		})
	}
}
