package generate

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/matcher/agents"
)

// Files are written on one line here, with "|" between their lines.
func expand(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n")) }

func list(values ...string) []string { return values }

func ids(result Result) string {
	var all []string
	for _, warning := range result.Warnings {
		all = append(all, warning.ID)
	}
	return strings.Join(all, " ")
}

const all = "User-agent: *|"

type example struct {
	name, from     string
	plan           Plan
	want, warnings string
}

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		result, err := e.plan.Edit(agents.Builtin(), expand(e.from))
		if got := strings.ReplaceAll(result.Text, "\n", "|"); err != nil || got != e.want || ids(result) != e.warnings {
			t.Errorf("%s: %v\n got %q %q\nwant %q %q", e.name, err, got, ids(result), e.want, e.warnings)
		}
		if again, err := e.plan.Edit(agents.Builtin(), []byte(result.Text)); err != nil || again.Text != result.Text {
			t.Errorf("%s: a second edit gave %q, %v", e.name, again.Text, err)
		}
	}
}

func TestNewFiles(t *testing.T) {
	checkExamples(t, []example{
		{name: "allow all", plan: Plan{Disallow: list(" "), Block: list(""), Groups: []Group{{}}}, want: all + "Disallow:|"},
		{name: "block all", plan: Plan{Closed: true, Block: list("GPTBot")}, want: all + "Disallow: /|", warnings: "blocks-everything star-ignored"},
		{name: "several on a line", plan: Plan{Disallow: list("/a/, /b/ *.pdf"), Sitemaps: list("https://a.test/a.xml https://a.test/b.xml")},
			want: all + "Disallow: /a/|Disallow: /b/|Disallow: *.pdf||Sitemap: https://a.test/a.xml|Sitemap: https://a.test/b.xml|", warnings: "path-is-list"},
		{name: "a split never blocks the site", plan: Plan{Disallow: list("/a /")}, want: all + "Disallow: /a%20/|", warnings: "path-corrected"},
		{name: "one crawler is exempt", plan: Plan{Disallow: list("/a/"), Groups: []Group{{Agent: "bingbot", Allow: list("/"), Disallow: list("/b/")}}},
			want: all + "Disallow: /a/||User-agent: bingbot|Disallow: /b/|", warnings: "group-drops-rules"},
		{name: "exempt from one path", plan: Plan{Disallow: list("/a/"), Groups: []Group{{Agent: "bingbot", Allow: list("/a/")}}},
			want: all + "Disallow: /a/||User-agent: bingbot|Disallow:|", warnings: "group-drops-rules"},
		{name: "exempt from nothing", plan: Plan{Groups: []Group{{Agent: "bingbot", Allow: list("/")}}}, want: all + "Disallow:|", warnings: "rule-has-no-effect"},
		{
			name: "a shop",
			plan: Plan{
				Disallow: list("/checkout/", "https://example.com/cart?x=é"), Allow: list("/checkout/help"), Block: list("gptbot,CCBot"),
				Groups: []Group{{Agent: "bingbot", Disallow: list("/b")}}, Sitemaps: list("https://example.com/a b.xml#top"),
			},
			want: all + "Disallow: /checkout/|Disallow: /cart?x=%C3%A9|Allow: /checkout/help||User-agent: GPTBot|User-agent: CCBot|Disallow: /||" +
				"User-agent: bingbot|Disallow: /checkout/|Disallow: /cart?x=%C3%A9|Allow: /checkout/help|Disallow: /b||Sitemap: https://example.com/a%20b.xml|",
		},
		{
			name: "a delay never joins groups", plan: Plan{CrawlDelay: 1500 * time.Millisecond, Block: list("GPTBot"), Groups: []Group{{Agent: "A", CrawlDelay: time.Minute}}},
			want:     all + "Disallow:|Crawl-delay: 1.5||User-agent: GPTBot|Disallow: /||User-agent: A|Disallow:|Crawl-delay: 60|",
			warnings: "unsupported-field agent-unknown",
		},
		{
			name: "signals", plan: Plan{Signals: Signals{Search: Yes, Training: No, ContentUsage: true, Licence: "https://example.com/l.xml"}},
			want: "License: https://example.com/l.xml||" + all + "Disallow:|Content-Signal: search=yes, ai-train=no|Content-Usage: search=y, train-ai=n||" +
				"User-agent: __usage_ai-training|Disallow: /|",
		},
		{
			name: "consent to training", plan: Plan{Signals: Signals{Training: Yes}},
			want: all + "Disallow:|Content-Signal: ai-train=yes||User-agent: __usage_ai-training|Allow: /|",
		},
		{
			name: "badly written paths", plan: Plan{Disallow: list("admin/", "/my files/", "www.example.com/b#top")},
			want: all + "Disallow: /admin/|Disallow: /my%20files/|Disallow: /b|", warnings: "path-corrected path-corrected path-corrected",
		},
		{
			name: "costly blocks", plan: Plan{Block: list("PerplexityBot", "ChatGPT-User")},
			want: all + "Disallow:||User-agent: PerplexityBot|User-agent: ChatGPT-User|Disallow: /|", warnings: "blocks-ai-search blocks-user-fetchers",
		},
		{
			name: "a fallback follows", plan: Plan{Groups: []Group{{Agent: "Googlebot", Disallow: list("/a")}}},
			want: all + "Disallow:||User-agent: Googlebot|Disallow: /a|", warnings: "fallback-follows",
		},
		{
			name: "a follower that is named does not", plan: Plan{Block: list("Yandex"), Policy: []Statement{{Agents: list("YandexBot", "YandexImages"), Allowed: true}}},
			want: all + "Disallow:||User-agent: Yandex|Disallow: /||User-agent: YandexBot|User-agent: YandexImages|Disallow:|",
		},
		{
			name: "an exception too short to win", plan: Plan{Disallow: list("/private/"), Allow: list("/*.css")},
			want: all + "Disallow: /private/|", warnings: "rule-outranked rule-has-no-effect",
		},
		{
			name: "a policy",
			plan: Plan{Policy: []Statement{{Agents: list("*"), Paths: list("/admin/")}, {Agents: list("search"), Paths: list("/$"), Allowed: true}, {Agents: list("GPTBot")}}},
			want: all + "Disallow: /admin/||User-agent: GPTBot|Disallow: /|",
		},
	})
}

func TestEdits(t *testing.T) {
	patch := func(paths ...string) Plan {
		return Plan{Policy: []Statement{{Agents: list("Googlebot", "bingbot"), Paths: paths, Allowed: true, KeepExceptions: true, WholeGroup: true}}}
	}
	checkExamples(t, []example{
		{
			name: "bytes and endings stay", from: "\uFEFF# caf\xE9\r|user-agent:*\r|disallow:  /a # old\r|\r|Sitemap: https://example.com/s.xml",
			plan: Plan{Disallow: list("/b"), Block: list("GPTBot"), Sitemaps: list("https://example.com/s.xml")},
			want: "\uFEFF# caf\xE9\r|user-agent:*\r|disallow:  /a # old\r|Disallow: /b\r|\r|Sitemap: https://example.com/s.xml\r|\r|User-agent: GPTBot\r|Disallow: /\r|",
		},
		{name: "nothing to do", from: all + "Disallow: /a", plan: Plan{Disallow: list("/a/b")}, want: all + "Disallow: /a"},
		{
			name: "a block reaches named groups", from: all + "Disallow:|User-agent: bingbot|Disallow: /b|User-agent: GPTBot|Disallow: /|User-agent: AdsBot-Google|Allow: /|",
			plan: Plan{Disallow: list("/a/"), Allow: list("/a/x")},
			want: all + "Disallow: /a/|Allow: /a/x|User-agent: bingbot|Disallow: /b|Disallow: /a/|Allow: /a/x|User-agent: GPTBot|Disallow: /|User-agent: AdsBot-Google|Allow: /|",
		},
		{
			name: "a last group with no rule", from: all + "Content-Signal: search=yes|", plan: Plan{Block: list("GPTBot")},
			want: all + "Content-Signal: search=yes|Disallow:||User-agent: GPTBot|Disallow: /|",
		},
		{
			name: "no general group", from: "User-agent: GPTBot|Disallow: /|", plan: Plan{Disallow: list("/a")},
			want: "User-agent: GPTBot|Disallow: /||" + all + "Disallow: /a|",
		},
		{
			name: "one crawler leaves a shared group", from: "User-agent: A # ours|User-agent: B|Disallow: /a|Content-Signal: search=no|",
			plan: Plan{Groups: []Group{{Agent: "a", Disallow: list("/b")}}},
			want: "# ours|User-agent: B|Disallow: /a|Content-Signal: search=no||User-agent: A|Disallow: /a|Disallow: /b|Content-Signal: search=no|",
		},
		{
			name: "it takes its delay along", from: "User-agent: A|Crawl-delay: 0|User-agent: B|Crawl-delay: 9|", plan: Plan{Groups: []Group{{Agent: "B", Disallow: list("/b")}}},
			want: "User-agent: A|Crawl-delay: 0|Disallow:||User-agent: B|Disallow: /b|Crawl-delay: 9|", warnings: "unsupported-field",
		},
		{name: "a block ends old exceptions", from: "User-agent: GPTBot|Allow: /|Allow: /blog|", plan: Plan{Block: list("GPTBot")}, want: "User-agent: GPTBot|Disallow: /|"},
		{
			name: "a listed path spares them", from: all + "Allow: /shop/help|", plan: Plan{Disallow: list("/shop/")},
			want: all + "Allow: /shop/help|Disallow: /shop/|", warnings: "rule-outranked",
		},
		{
			name: "a signal is merged", from: all + "Content-Signal: search=yes, ai-input=yes # legal|Allow: /|", plan: Plan{Signals: Signals{AIInput: No}},
			want: all + "Content-Signal: search=yes, ai-input=no # legal|Allow: /|",
		},
		{
			name: "a patch removes a block", from: all + "Disallow: /shop/ # why|User-agent: GPTBot|Disallow: /|", plan: patch("/shop/"),
			want: all + "# why|Disallow:|User-agent: GPTBot|Disallow: /|",
		},
		{name: "a patch adds an exception", from: all + "Disallow: /shop/|", plan: patch("/shop/hat$"), want: all + "Disallow: /shop/|Allow: /shop/hat$|"},
		{
			name: "a policy outranks what crosses it", from: all + "Disallow: /*?sort=|", plan: Plan{Policy: []Statement{{Paths: list("/shop/"), Allowed: true}}},
			want: all + "Disallow: /*?sort=|Allow: /shop/** # the extra stars make this rule long enough to win|",
		},
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		from        string
		plan        Plan
		field, want string
	}{
		{"", Plan{Disallow: list("/a\nDisallow: /")}, "Disallow", "line break"},
		{"", Plan{Allow: list("/a\u2028b")}, "Allow", "line break"},
		{"", Plan{Block: list("GPTBot\nGooglebot")}, "Block", "line break"},
		{"", Plan{Block: list("A # b")}, "Block", "not a robots.txt token"},
		{"", Plan{Block: list("Googlebot2")}, "Block", `as "Googlebot"`},
		{"", Plan{Sitemaps: list("https://example.com/\rAllow: /")}, "Sitemaps", "line break"},
		{"", Plan{Sitemaps: list("/sitemap.xml")}, "Sitemaps", "full address"},
		{"", Plan{Signals: Signals{Search: "yes\nAllow: /"}}, "Signals", "yes or no"},
		{"", Plan{Disallow: list("https://example.com/#!/admin")}, "Disallow", "no path"},
		{"", Plan{Disallow: list(`""`)}, "Disallow", "no path"},
		{"", Plan{Disallow: list("/a/../b")}, "Disallow", "no URL"},
		{"", Plan{Disallow: list("Disallow: /a")}, "Disallow", "whole line"},
		{"", Plan{Disallow: slices.Repeat(list("/a"), maxPaths+1)}, "Disallow", "more than"},
		{"", Plan{Policy: []Statement{{Paths: list("")}}}, "Policy", "no path"},
		{"", Plan{Groups: []Group{{Disallow: list("/a")}}}, "Groups", "no crawler"},
		{"", Plan{CrawlDelay: -time.Second}, "CrawlDelay", "no sense"},
		{"", Plan{Disallow: list("/a"), Allow: list("/a")}, "", "both allowed and blocked"},
		{all + "Disallow: /*a*", Plan{Allow: list("/a$")}, "", "outrank"},
		{"User-agent: A|Crawl-delay: 7|" + all + "Disallow: /a", Plan{CrawlDelay: time.Second}, "", "end each group"},
		{"<html>Not found</html>", Plan{}, "", "web page"},
	} {
		_, err := c.plan.Edit(agents.Builtin(), expand(c.from))
		field := &FieldError{}
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.As(err, &field) != (c.field != "") || field.Field != c.field {
			t.Errorf("got %v in %q, want %q in %q", err, field.Field, c.want, c.field)
		}
	}
}
