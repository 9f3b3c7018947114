package view_test

import (
	"testing"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/agents"
	"robotaudit/report/view"
)

func TestHeatSaysAllOrNoneOnlyWhenThatIsSure(t *testing.T) {
	for tally, want := range map[access.Tally]view.Heat{
		{Unknown: 5}:               {Level: "unknown", Text: "Unknown"},
		{Blocked: 5}:               {Level: "0", Text: "None"},
		{Allowed: 1, Blocked: 999}: {Level: "1", Text: "<1%"},
		{Allowed: 5, Unknown: 5}:   {Level: "2", Text: "50%"},
		{Allowed: 999, Blocked: 1}: {Level: "3", Text: "99%"},
		{Allowed: 5}:               {Level: "4", Text: "All"},
	} {
		sitetest.Equal(t, view.HeatOf(tally), want)
	}
}

func TestDiffSaysWhoIsBlockedAndWhy(t *testing.T) {
	before := robotsfile.Given("old", []byte("User-agent: *\nAllow: /\n"))
	after := robotsfile.Given("new", []byte("User-agent: *\nAllow: /\n\nUser-agent: bingbot\nDisallow: /shop\n"))
	sitetest.Equal(t, view.DiffOf(whatif.Compare(agents.Builtin(), before, after, nil), 0), view.DiffView{
		Headline: "The files differ: 1 change in what crawlers may fetch.",
		Engines:  "bingbot loses access to some URLs.", EnginesLose: true,
		Changes: []view.Effect{{
			Verdict: access.Blocked, URLs: "URLs such as /shop", Examples: []string{"/shop"},
			Audience: "bingbot", Before: "Allow: / (line 2)", Now: "Disallow: /shop (line 5)",
			More: []view.Detail{{Label: "because", Text: "it now reads a group that names it, in place of the * group"}},
		}},
	})
}

func TestChangesSinceTheLastAudit(t *testing.T) {
	for robots, want := range map[string]string{
		"Disallow: /a": "No rule, finding or page count has changed.",
		"Disallow:":    "robots.txt was edited: it allows 1 URL for at least one crawler.",
		"Disallow: /b": "robots.txt was edited: it blocks 1 URL and allows 1 URL for at least one crawler.",
	} {
		pages := sitetest.Pages{"/robots.txt": "User-agent: GPTBot\nDisallow: /a", "/": sitetest.Links("/a", "/b"), "/a": "A", "/b": "B"}
		folder, server := t.TempDir(), sitetest.Serve(t, pages)
		sitetest.Equal(t, view.ChangeSentences(sitetest.AuditIn(t, folder, server.URL)), nil)
		pages["/robots.txt"] = "User-agent: GPTBot\n" + robots
		sitetest.Equal(t, view.ChangeSentences(sitetest.AuditIn(t, folder, server.URL)), []string{want})
	}
}
