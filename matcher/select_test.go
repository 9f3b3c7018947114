package matcher

import (
	"slices"
	"testing"
	"time"
)

// RFC 9309, section 2.2.1.
func TestRFC9309Groups(t *testing.T) {
	const named, general = "User-agent: examplebot\nUser-agent: otherbot\nDisallow: /a\n\n", forAll + "Disallow: /b\n\n"
	checkExamples(t, []example{
		{"a named group replaces the star", named + general, "/a @3", "/b @0"},
		{"in any order", general + named, "/a @6", "/b @0"},
		{"the star is for the rest", "User-agent: otherbot\nDisallow: /a\n" + general, "/b", "/a"},
		{"no group, no rules", "User-agent: otherbot\nDisallow: /", "", "/ @0"},
		{"names match whole and groups merge", "User-agent: example\nDisallow: /a\nUser-agent: ExampleBot\nDisallow: /b\n" +
			"User-agent: examplebot-news\nDisallow: /c\nUser-agent: examplebot\nDisallow: /d", "/b @4 /d @8", "/a /c"},
		{"merged rules compete", forAll + "Allow: /\n" + forAll + "Disallow: /\nDisallow: /a", "/a @5", "/b @2"},
		{"a group with no rules allows all", general + "User-agent: examplebot", "", "/b @0"},
		{"a blank line ends no group", "User-agent: examplebot\n\nUser-agent: otherbot\n\nDisallow: /a\n\nDisallow: /b", "/a /b", ""},
		{"an empty rule ends the run of agents", "User-agent: examplebot\nDisallow:\nUser-agent: otherbot\nDisallow: /", "", "/a"},
		{"other records end nothing", "User-agent: examplebot\nSitemap: /s\nCrawl-delay: 5\nHost: a\nUser-agent: otherbot\nDisallow: /a", "/a", ""},
	})
}

type naming struct {
	value, token string
	want         bool
}

func checkNaming(t *testing.T, cases []naming) {
	t.Helper()
	for _, c := range cases {
		selection := Parse([]byte("User-agent: " + c.value)).Select(Crawler{Token: c.token, IgnoresStar: true})
		if selected := selection.Groups != nil; selected != c.want || Names(c.value, c.token) != c.want {
			t.Errorf("%q naming %q: want %v", c.value, c.token, c.want)
		}
	}
}

func TestGoogleCutsAgentNames(t *testing.T) {
	checkNaming(t, []naming{
		{"examplebot/2.1", "ExampleBot", true},
		{"examplebot*", "examplebot", true},
		{"examplebot2", "examplebot", true},
		{"examplebot, otherbot", "examplebot", true},
		{"examplebot, otherbot", "otherbot", false},
		{"example_bot-news", "example_bot", false},
		{"Mozilla/5.0 (compatible; examplebot)", "examplebot", false},
		{"* examplebot", Star, true},
		{"*examplebot", Star, false},
		{"*examplebot", "examplebot", false},
		{"", Star, false},
	})
}

// Google would cut these at the digit, dot or space; their owners do not.
func TestOddTokensMatchWhole(t *testing.T) {
	checkNaming(t, []naming{
		{"mj12BOT", "MJ12bot", true},
		{"MJ12bot/v1.4", "MJ12bot", true},
		{"MJ", "MJ12bot", false},
		{"MJ13bot", "MJ12bot", false},
		{"Ai2Bot-Dolma", "AI2Bot", false},
		{"AI2Bot", "Ai2Bot-Dolma", false},
		{"360Spider", "360Spider", true},
		{"80legs", "360Spider", false},
		{"archive.org_bot", "archive.org_bot", true},
		{"Sogou web spider", "Sogou web spider", true},
		{"Sogou inst spider", "Sogou web spider", false},
	})
}

func TestFallbacksAndIgnoringTheStar(t *testing.T) {
	const star, parent, own = forAll + "Disallow: /\n", "User-agent: parent\nDisallow: /\n", "User-agent: child\nUser-agent: CHILD\n"
	child, ads := Crawler{Token: "child", Fallback: "parent"}, Crawler{Token: "child", Fallback: "parent", IgnoresStar: true}
	for _, c := range []struct {
		crawler       Crawler
		robots, token string
		groups        int
	}{
		{child, star + parent + own, "child", 1},
		{child, parent + star + parent, "parent", 2},
		{child, star, Star, 1},
		{ads, star, "", 0},
		{ads, star + parent, "parent", 1},
		{Crawler{Token: "parent"}, star + own, Star, 1},
	} {
		if got := Parse([]byte(c.robots)).Select(c.crawler); got.Token != c.token || len(got.Groups) != c.groups {
			t.Errorf("%+v in %q gets %d groups of %q, want %d of %q", c.crawler, c.robots, len(got.Groups), got.Token, c.groups, c.token)
		}
	}
}

func TestAgentRulesShareRuleSets(t *testing.T) {
	file := Parse([]byte("User-agent: a\nUser-agent: b\nUser-agent: c\nDisallow: /x\nUser-agent: c\nAllow: /x\n" + forAll + "Disallow: /"))
	crawlers := []Crawler{
		{Token: "a"}, {Token: "y"}, {Token: "b"}, {Token: "c"}, {Token: "z"}, {Token: "a-image", Fallback: "a"}, {Token: "ads", IgnoresStar: true},
	}
	agentRules := file.AgentRules(crawlers)
	if want := []int{0, 1, 0, 2, 1, 0, 3}; !slices.Equal(agentRules.RuleSetOf, want) || agentRules.Selections[2].Token != "b" {
		t.Fatalf("rule sets are %v, want %v; selections are %v", agentRules.RuleSetOf, want, agentRules.Selections)
	}
	var lines []int
	for _, verdict := range agentRules.Decide(nil, "/x") {
		lines = append(lines, verdict.Line())
	}
	if want := []int{4, 8, 6, 0}; !slices.Equal(lines, want) {
		t.Errorf("the rule sets' deciding lines are %v, want %v", lines, want)
	}
}

func TestCrawlDelay(t *testing.T) {
	const own, other = "User-agent: examplebot\n", "User-agent: otherbot\n"
	for robots, want := range map[string]time.Duration{
		forAll + "Crawl-delay: 5":                               5 * time.Second,
		forAll + "Disallow: /a\ncrawl-DELAY: 0.25 # gently":     250 * time.Millisecond,
		forAll + "Crawl-delay: 5s":                              5 * time.Second,
		forAll + "Crawl-delay: 1e30":                            24 * time.Hour,
		forAll + "Crawl-delay: -1\nCrawl-delay: NaN":            0,
		forAll + "Crawl-delay: soon\nCrawl-delay: 2":            2 * time.Second,
		"Crawl-delay: 5\n" + forAll:                             0,
		forAll + "Crawl-delay: 5\nAllow: /\n" + own:             0,
		own + "\n" + other + "Crawl-delay: 3":                   3 * time.Second,
		other + "Crawl-delay: 9\n" + own + "Disallow: /a":       0,
		other + "Crawl-delay: 9\n" + own + "Crawl-delay: 1":     time.Second,
		own + "Sitemap: /s\n" + other + "Crawl-delay: 4":        4 * time.Second,
		own + "Host: h\noops\n" + other + "Crawl-delay: 4":      4 * time.Second,
		own + "Allow: /\n" + other + "Crawl-delay: 9":           0,
		own + "Crawl-delay: soon\n" + other + "Crawl-delay: 9 ": 0,
	} {
		if got := Parse([]byte(robots)).CrawlDelay(exampleBot); got != want {
			t.Errorf("%q gives %v, want %v", robots, got, want)
		}
	}
}

func TestExtensionsStayInTheirGroup(t *testing.T) {
	file := Parse([]byte("Content-Signal: a\n" + forAll + "content-signal: b\nAllow: /\nContent-Signal: c\nUser-agent: other\nContent-Signal: d"))
	var values []string
	for _, line := range file.Extensions(file.Select(exampleBot), "Content-Signal") {
		values = append(values, line.Value)
	}
	if want := []string{"b", "c"}; !slices.Equal(values, want) {
		t.Errorf("got %q, want %q", values, want)
	}
}
