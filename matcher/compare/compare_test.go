package compare

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/signal"
)

// parse reads a file written on one line, with "|" between its lines.
func parse(text string) *matcher.File {
	return matcher.Parse([]byte(strings.ReplaceAll(text, "|", "\n")))
}

func forAll(rules string) *matcher.File { return parse("User-agent: *|" + rules) }

func describe(changes []Change) string {
	var texts []string
	for _, c := range changes {
		verb := map[bool]string{true: "allows", false: "blocks"}[c.New.Allowed()]
		text := fmt.Sprintf("%s %s %s %d>%d", strings.Join(c.Agents, ","), verb, c.Example, c.Old.Line(), c.New.Line())
		for _, also := range c.Also {
			text += " and " + also.Example
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

func TestRuleEdits(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"order and comments", "Disallow: /a|Disallow: /b", "disallow: /b # old|Disallow: /a", ""},
		{"trailing star", "Disallow: /a", "Disallow: /a*$", ""},
		{"leading star", "Disallow: /*.pdf", "Disallow: *.pdf", ""},
		{"covered rule", "Disallow: /a", "Disallow: /a|Disallow: /a/b", ""},
		{"empty rules", "Disallow:", "Allow:|Allow: /", ""},
		{"escapes", "Disallow: /café", "Disallow: /caf%c3%a9", ""},
		{"rules that no URL matches", "", "Disallow: admin|Disallow: /a b|Disallow: /a/../b|Disallow: /{id}|Disallow: /?a'|Disallow: $", ""},
		{"the file itself", "", "Disallow: /robots.txt$", ""},
		{"beside the file itself", "", "Disallow: /robots.txt", "* blocks /robots.txtpage 0>2"},
		{"a new block", "Disallow: /a", "Disallow: /a|Disallow: /cart/", "* blocks /cart/ 0>3"},
		{"the whole site", "Disallow: /a|Disallow: /b", "Disallow: /", "* blocks / 0>2"},
		{"a lost slash", "Disallow: /admin/", "Disallow: /admin", "* blocks /admin 0>2"},
		{"a lost dollar", "Disallow: /*.pdf$", "Disallow: /*.pdf", "* blocks /page.pdfpage 0>2"},
		{"a dollar inside", "", "Disallow: /a$b", "* blocks /a$b 0>2"},
		{"a parameter", "", "Disallow: /*?sort=", "* blocks /page?sort=1 0>2"},
		{"both ways", "Disallow: /a", "Disallow: /b", "* blocks /b 0>2; * allows /a 2>0"},
		{"a star wins a tie", "Allow: /a|Disallow: /a", "Allow: /a|Disallow: /a*", "* blocks /a 2>3"},
		{"crossing wildcards", "Disallow: /shop/", "Disallow: /shop/|Allow: /*.css$", "* allows /shop/page.css 2>3"},
		{"index.html allows its folder", "Disallow: /|Allow: /d/i", "Disallow: /|Allow: /d/i|Allow: /d/index.html", "* allows /d/ 2>4"},
		{"a brace survives in a query", "", "Disallow: /*{", "* blocks /page?{ 0>2"},
	} {
		result := Files(agents.Builtin(), forAll(c.before), forAll(c.after))
		if got := describe(result.Changes); got != c.want || (result.Outcome == Equivalent) != (c.want == "") {
			t.Errorf("%s: got %s %q, want %q", c.name, result.Outcome, got, c.want)
		}
	}
}

func TestGroupEdits(t *testing.T) {
	const general = "User-agent: *|Disallow: /cart|Disallow: /admin|"
	for _, c := range []struct{ name, before, after, want string }{
		{"a blocked crawler", general + "Allow: /cart/help", general + "Allow: /cart/help|User-agent: gptbot|User-agent: MJ12bot/1.4|Disallow: /",
			"GPTBot,MJ12bot blocks / 0>7 and /cart/help"},
		{"a new group takes its followers along", general, general + "User-agent: Yandex|Disallow: /x",
			"Yandex,YandexBot,YandexImages blocks /x 0>5; Yandex,YandexBot,YandexImages allows /cart 2>0 and /admin"},
		{"a crawler that ignores the star", general, general + "User-agent: AdsBot-Google|Disallow: /cart", "AdsBot-Google blocks /cart 0>5"},
		{"a copy of the general group", general, general + "User-agent: Googlebot|Disallow: /admin|Disallow: /cart", ""},
		{"a lost rule joins groups", "User-agent: *|Disallow:|User-agent: A|Disallow: /", "User-agent: *|User-agent: A|Disallow: /", "* blocks / 2>3"},
		{"one line in merged groups", "User-agent: A|User-agent: B|Disallow: /a|User-agent: B|Disallow: /b",
			"User-agent: A|User-agent: B|Disallow:|User-agent: B|Disallow: /b", "A,B allows /a 3>3"},
		{"only Google's cut tells them apart", "User-agent: a1|Disallow: /x|User-agent: a2|Disallow:",
			"User-agent: a1|Disallow: /x|User-agent: a2|Allow: /x", "a allows /x 2>4"},
	} {
		if got := describe(Files(agents.Builtin(), parse(c.before), parse(c.after)).Changes); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestGivenCrawlersOnly(t *testing.T) {
	before, after := forAll("Disallow: /a"), forAll("Disallow: /a|User-agent: Googlebot|Disallow: /")
	for list, want := range map[string]string{"bingbot,GPTBot": "", "bingbot,Applebot": "Applebot blocks / 0>4"} {
		chosen, err := agents.Builtin().Choose(list)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(For(before, after, agents.Crawlers(chosen)).Changes); got != want {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

func TestNotes(t *testing.T) {
	star := []string{"*"}
	for _, c := range []struct {
		before, after string
		want          []Note
	}{
		{"Sitemap: a|Sitemap: b", "Sitemap: c|Sitemap: b|License: l", []Note{{Sitemap, nil, "a", ""}, {Sitemap, nil, "", "c"}, {signal.License, nil, "", "l"}}},
		{"Crawl-delay: 5", "crawl-delay: 5.0", nil},
		{"Crawl-delay: 5", "Crawl-delay: 0.5", []Note{{CrawlDelay, star, "5", "0.5"}}},
		{"Content-Signal: search=yes,ai-train=no", "Content-signal: AI-Train=no, search=yes", nil},
		{"Content-Signal: ai-train=no", "Content-Usage: /a train-ai=n", []Note{{signal.ContentSignal, star, "ai-train=no", ""}, {signal.ContentUsage, star, "", "/a train-ai=n"}}},
		{"Allow: /|Crawl-delay: 5", "Allow: /|Crawl-delay: 5|User-agent: A|Allow: /", []Note{{CrawlDelay, []string{"A"}, "5", ""}}},
		{"Allow: /", "Allow: /|User-agent: __usage_ai-training|Disallow: /", []Note{{agents.UsageToken, nil, "", "Disallow: /"}}},
		{"Allow: /", "Allow: /|User-agent: __usage_ai-training|Allow: /", []Note{{agents.UsageToken, nil, "", "Allow: /"}}},
	} {
		if got := Files(agents.Builtin(), forAll(c.before), forAll(c.after)); got.Outcome != Equivalent || !reflect.DeepEqual(got.Notes, c.want) {
			t.Errorf("%q to %q: got %s %v, want %v", c.before, c.after, got.Outcome, got.Notes, c.want)
		}
	}
	const slow = "Allow: /|Crawl-delay: 5"
	if got := Files(agents.Builtin(), forAll(slow), forAll(slow+"|User-agent: A|Disallow: /")).Notes; got != nil {
		t.Errorf("blocking a crawler gave the notes %v", got)
	}
}

func TestWorkLimitNeverSaysEquivalent(t *testing.T) {
	// The Allow is redundant, but only all interleavings of the two rules show it.
	block := "/" + strings.Repeat("*a", 30)
	rules := "Disallow: " + block + "|Allow: " + block + "*|"
	before, after := forAll(rules), forAll(rules+"Allow: /"+strings.Repeat("*b", 40))
	s := &search{left: 100_000}
	star := matcher.Crawler{Token: matcher.Star}
	if found := s.differences(before.Select(star), after.Select(star), Expected{}); s.outcome(len(found) > 0) != Undecided {
		t.Errorf("got %v with %d work left, want undecided", found, s.left)
	}
}

func TestBlocksAll(t *testing.T) {
	for rules, want := range map[string]bool{
		"": false, "Disallow:": false, "Disallow: /$": false, "Disallow: /*/": false,
		"Disallow: /": true, "Disallow: *": true, "Disallow: /*$": true,
		"Disallow: /|Allow: /": false, "Disallow: /*|Allow: /": true, "Disallow: /|Allow: /$": false,
		"Disallow: /|Allow: /robots.txt$": true, "Disallow: /|Allow: /a b": true,
	} {
		if got := BlocksAll(forAll(rules).Select(matcher.Crawler{Token: "A"})); got != want {
			t.Errorf("%q: BlocksAll is %v, want %v", rules, got, want)
		}
	}
}

func TestRedundantRules(t *testing.T) {
	for rules, want := range map[string][]int{
		"Disallow: /a|Disallow: /a":                              {3},
		"Disallow: /a|Disallow: /a*":                             {3},
		"Disallow: /a/b|Disallow: /a":                            {2},
		"Disallow: /a|Allow: /a/b|Disallow: /a/b/c":              nil,
		"Disallow: /a|Allow: /b":                                 {3},
		"Disallow: /*.gif|Allow: /images/":                       nil,
		"Allow: /a|Allow: /b|User-agent: A|Disallow: /":          {3},
		"Disallow: /d/$|Allow: /d/index.html":                    {2},
		"Disallow: /a|User-agent: *|Disallow: /b|Disallow: /a/b": {5},
	} {
		redundant, err := RedundantRules(agents.Builtin(), forAll(rules), func(*matcher.Rule) bool { return false })
		var got []int
		for _, found := range redundant {
			got = append(got, found.Rule.Line)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got lines %v and %v, want %v", rules, got, err, want)
		}
	}
}
