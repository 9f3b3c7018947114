package site_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
)

func expectLines(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestURLsKnowHowTheyWereFound(t *testing.T) {
	s := sitetest.Audit(t, sitetest.Serve(t, sitetest.Pages{
		"/sitemap.xml": sitetest.Sitemap("/deep", "/orphan"),
		"/":            "HTTP 302\nLocation: /en",
		"/en":          sitetest.Links("/a", "/a#again", "/en") + `<img src=/logo.png>`,
		"/a":           sitetest.Links("/deep") + `<img src=/logo.png>`,
		"/deep":        sitetest.Links("/deeper", "/a"),
		"/deeper":      "",
		"/orphan":      sitetest.Links("/deeper"),
	}).URL).Site
	var got []string
	for u := range s.URLs() {
		via := "-"
		if u.FoundOn != nil {
			via = u.FoundOn.Address.Path()
		}
		got = append(got, fmt.Sprintf("%s %s (%s) depth %d, %d in, via %s", u.Address.Path(), u.Type, u.FoundIn, u.Depth, u.Inlinks, via))
	}
	slices.Sort(got)
	expectLines(t, got, []string{
		"/ page (start) depth 0, 0 in, via -",
		"/a page (link) depth 1, 2 in, via /en",
		"/deep page (link sitemap) depth 2, 1 in, via /a",
		"/deeper page (link) depth 3, 2 in, via /deep",
		"/en page (redirect) depth 0, 0 in, via /",
		"/logo.png asset (media) depth 1, 2 in, via /en",
		"/orphan page (sitemap) depth -1, 0 in, via -",
	})
	if landing := s.Landing().Address.Path(); landing != "/en" {
		t.Errorf("landed on %s", landing)
	}
}

func TestEachURLIsJudgedByItsOwnOrigin(t *testing.T) {
	blocked := sitetest.Serve(t, sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /"})
	guarded := sitetest.Serve(t, sitetest.Pages{"/robots.txt": "HTTP 403\ncf-mitigated: challenge\n\n"})
	home := sitetest.Serve(t, sitetest.Pages{"/": `<img src=/a.png><img src=` + blocked.URL + `/b.png><img src=` + guarded.URL + `/c.png>`})
	verdicts := func(supplied []byte) (lines []string) {
		s := sitetest.Audit(t, home.URL, func(_ *audit.Request, j *audit.JudgeOptions) { j.Robots = supplied }).Site
		for u := range s.URLs() {
			lines = append(lines, fmt.Sprint(u.Address.Path(), " ", u.Ruling.Verdict(s.Engines[0])))
		}
		return lines
	}
	expectLines(t, verdicts(nil), []string{"/ allowed", "/a.png allowed", "/b.png blocked", "/c.png unknown"})
	expectLines(t, verdicts([]byte("User-agent: *\nDisallow: /a")), []string{"/ allowed", "/a.png blocked", "/b.png blocked", "/c.png unknown"})
}

func TestSections(t *testing.T) {
	s := sitetest.Audit(t, sitetest.Serve(t, sitetest.Pages{
		"/robots.txt": "User-agent: *\nDisallow: /blog/b",
		"/":           sitetest.Links("/about/", "/blog", "/blog/", "/blog/a", "/blog/b/c", "/shop/a", "/team/a"),
	}).URL).Site
	describe := func(sections []site.Section) (lines []string) {
		for _, section := range sections {
			lines = append(lines, fmt.Sprint(section.Name, " ", section.Pages, section.Access(s.Anyone)))
		}
		return lines
	}
	expectLines(t, describe(s.Sections()), []string{"/blog/ 4 {3 1 0}", "/ 2 {2 0 0}", "/shop/ 1 {1 0 0}", "/team/ 1 {1 0 0}"})
	expectLines(t, describe(site.Fold(s.Sections(), 2)), []string{"/blog/ 4 {3 1 0}", "(other) 4 {4 0 0}"})
}
