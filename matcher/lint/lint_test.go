package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
)

// parse reads a file written on one line, with "|" between its lines.
func parse(text string) *matcher.File {
	return matcher.Parse([]byte(strings.ReplaceAll(text, "|", "\n")))
}

func summary(findings []Problem) string {
	var texts []string
	for _, f := range findings {
		text := fmt.Sprintf("%s %s %v", f.Severity, f.ID, f.Lines)
		if f.Corrected != "" {
			text += " " + strings.ReplaceAll(f.Corrected, "\n", "|")
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

const all = "User-agent: *|"

// examples gives files and all their findings. Those with none are near misses.
func examples() [][2]string {
	return [][2]string{
		{"", ""},
		{"# <html> Disallow: everything||" + all + "Disallow: # nothing", ""},

		{all + "Disallow: /", "critical blocks-everything [2] Disallow:"},
		{all + "Disallow: /* # staging", "critical blocks-everything [2] Disallow: # staging"},
		{all + "Disallow: /|Allow: /*.css$|Allow: /assets/|Allow: /sitemap.xml", "critical blocks-everything [2] Disallow:"},
		{all + "Disallow: /|Allow: /$|Allow: /blog/", "warning blocks-by-default [2]"},
		{"User-agent: OAI-SearchBot|Disallow: /|Allow: /about", "warning blocks-ai-search [2]"},
		{all + "Disallow:||User agent GPTBot|Disallow: /", "critical malformed-line [4] User-agent: GPTBot; critical blocks-everything [5]"},
		{all + "Disallow:||User-agnet GPTBot|Disallow: /", "critical malformed-line [4] User-agent: GPTBot; critical blocks-everything [5]"},
		{all + "Disallow:||# User-agent: GPTBot|Disallow: /", "critical blocks-everything [5]"},
		{all + "Disallow:||User-agnet: GPTBot|Disallow: /", "critical misspelt-field [4] User-agent: GPTBot; critical blocks-everything [5]"},
		{all + "Disallow: /a||User-agent=GPTBot|Disallow: /", "critical malformed-line [4] User-agent: GPTBot; critical blocks-everything [5]; notice rule-has-no-effect [2]"},
		{all + "Disallow:||Crawler: GPTBot|Disallow: /", "critical misspelt-field [4] User-agent: GPTBot; critical blocks-everything [5]"},
		{"User-agent: bingbot|Dsallow: /a||User-agent: GPTBot|Disallow: /", "critical misspelt-field [2] Disallow: /a; critical blocks-everything [5]; warning group-joined [2]"},
		{"Sitemap: https://a.test/a.xml https://a.test/b.xml", "warning malformed-line [1] Sitemap: https://a.test/a.xml|Sitemap: https://a.test/b.xml"},
		{"User-agent: msnbot|Disallow: /", "critical blocks-everything [2] Disallow:"},
		{all + "Disallow: /|User-agent: Googlebot|User-agent: bingbot|Allow: /", "notice blocks-ai-search [2]"},
		{"User-agent: GPTBot|User-agent: ClaudeBot|User-agent: __usage_ai-training|Disallow: /", ""},
		{"User-agent: OAI-SearchBot|Disallow: /|User-agent: PerplexityBot|Disallow: /", "warning blocks-ai-search [2 4]"},

		{"Disallow: /a|Disallow: /b|" + all + "Disallow: /c", "warning rule-outside-group [1 2]"},
		{"User_agent: *|Disallow: /a|Disallow: /b", "warning misspelt-field [1] User-agent: *"},
		{all + "Disalow: /a # why", "warning misspelt-field [2] Disallow: /a # why"},
		{all + "Disallow: /a|Alow: /a/b", "warning misspelt-field [3] Allow: /a/b"},
		{all + "Disallow /a", "warning malformed-line [2] Disallow: /a"},
		{all + "Disallow=/a", "warning malformed-line [2] Disallow: /a"},
		{"User-agent: * Disallow: /a", "warning malformed-line [1] User-agent: *|Disallow: /a"},
		{all + "Disallow: /aUser-agent: B", "warning malformed-line [2] Disallow: /a|User-agent: B"},
		{all + "Disallow: /a\x00b", "warning malformed-line [2]"},
		{"https://example.com/sitemap.xml", "warning malformed-line [1] Sitemap: https://example.com/sitemap.xml"},
		{"Our robots file|Keep out", "notice malformed-line [1 2]"},

		{all + "Crawl-delay: 5|Disallow:|User-agent: A|Crawl-delay: 9", "notice unsupported-field [2 5]"},
		{all + "Noindex: /a|Host: example.com", "warning unsupported-field [2]; notice unsupported-field [3]"},
		{"License: https://example.com/l.xml|" + all + "Content-signal: ai-train=no|Content-Usage: train-ai=n|Allow: /", ""},

		{all + "Disallow: admin/", "warning path-not-absolute [2] Disallow: /admin/"},
		{all + "Disallow: https://example.com/a?b", "warning path-not-absolute [2] Disallow: /a?b"},
		{all + "Disallow: https://example.com/", "warning path-not-absolute [2]"},
		{all + "Disallow: .pdf$|Disallow: index.php/a", "warning path-not-absolute [2] Disallow: /*.pdf$; warning path-not-absolute [3] Disallow: /index.php/a"},
		{all + "Disallow: a|Disallow: b|Disallow: c|Disallow: d", "warning path-not-absolute [2 3 4 5] Disallow: /a"},
		{all + "Disallow: *.pdf|Disallow: /café|Disallow: /می\u200cخواهم|Disallow: /wiki/Sitemap:", ""},
		{"Sitemap: /sitemap.xml", "warning sitemap-not-absolute [1]"},
		{"Sitemap: www.example.com/s.xml", "warning sitemap-not-absolute [1] Sitemap: https://www.example.com/s.xml"},

		{all + "Disallow: “/a”", "warning bad-characters [2] Disallow: /a"},
		{all + "Disallow: /my files/", "warning bad-characters [2] Disallow: /my%20files/"},
		{all + "Disallow: /a, /b", "warning bad-characters [2] Disallow: /a|Disallow: /b"},
		{all + "Disallow: / admin", "warning bad-characters [2]"},
		{all + "Disallow: /a\u200b", "warning bad-characters [2] Disallow: /a"},
		{all + "Disallow: /caf\xE9", "warning bad-characters [2]"},
		{"User-agent:\u00a0*|Disallow: /a", "warning bad-characters [1] User-agent: *"},
		{"\uFEFF\uFEFF" + all + "Disallow: /a", "warning bad-characters [1] User-agent: *"},
		{"\xFF\xFE" + strings.Join(strings.Split(all+"Disallow: /", ""), "\x00"), "critical bad-characters []"},
		{"\x1f\x8b\x08\x00|/junk|more: junk", "warning bad-characters []"},
		{"|<!DOCTYPE html>|<title>Shop: home</title>|a { color: red }|Not found", "warning html-file []"},
		{"<html><pre>|" + all + "Disallow: /|</pre>", "critical blocks-everything [3] Disallow:; warning html-file []"},
		{all + strings.Repeat("#", matcher.MaxBytes) + "|Disallow: /a", "warning file-too-large [2]"},
		{all + "Disallow: /a|" + strings.Repeat("#", matcher.MaxBytes), ""},

		{"User-agent: GPT-Bot|Disallow: /", "warning agent-misspelt [1] User-agent: GPTBot"},
		{"User-agent: GPT-Bot|User-agent: GPTBot|User-agent: Yahoo! Slurp|User-agent: MJ12bot/1.4|Disallow: /", ""},
		{"User-agent: GPTBot, CCBot|Disallow: /", "warning agent-misspelt [1] User-agent: GPTBot|User-agent: CCBot"},
		{"User-agent: Googlebot-Extended|Disallow: /", "warning agent-misspelt [1] User-agent: Google-Extended"},
		{"User-agent: Mozilla/5.0 (compatible; GPTBot/1.0)|Disallow: /", "warning agent-misspelt [1] User-agent: GPTBot"},
		{"User-agent: *bot|Disallow: /", "warning agent-misspelt [1]"},
		{"User-agent: anthropic-ai|Disallow: /", "warning agent-retired [1] User-agent: anthropic-ai|User-agent: ClaudeBot"},
		{"User-agent: anthropic-ai|User-agent: ClaudeBot|Disallow: /", ""},
		{"User-agent: anthropic-ai|Allow: /", ""},

		{all + "Disallow: /a|User-agent: Googlebot|Disallow: /b", "warning group-drops-rules [3]"},
		{all + "Disallow: /a|User-agent: msnbot|Disallow: /b", "warning group-drops-rules [3]; notice group-drops-rules [3]"},
		{all + "Disallow: /a|User-agent: GPTBot|Allow: /", "notice group-drops-rules [3]"},
		{all + "Disallow: /a|User-agent: Googlebot|Disallow: /a|Disallow: /b", ""},
		{all + "Disallow: /a|User-agent: AdsBot-Google|Disallow: /b|User-agent: Twitterbot|Disallow:", ""},
		{all + "Content-Signal: search=yes||User-agent: GPTBot|Disallow: /",
			"critical blocks-everything [5]; warning group-joined [2] Content-Signal: search=yes|Disallow:"},
		{all + "|User-agent: GPTBot|Disallow: /a", "warning group-joined [1] User-agent: *|Disallow:"},
		{"User-agent: A||# and|User-agent: B|Disallow: /", ""},

		{all + "Allow: /|" + all + "Disallow: /", "warning allow-cancels-block [2 4]"},
		{all + "Disallow: /a|Allow: /a*", "warning allow-cancels-block [2 3]"},
		{all + "Allow: /|Disallow: /a|User-agent: GPTBot|Disallow: /", ""},

		{all + "Disallow: /*.js$|Disallow: /wp-includes/", "warning blocks-assets [2 3]"},
		{all + "Disallow: /assets/|Allow: /assets/*.css|Disallow: /s|Disallow: /*.json", ""},

		{all + "Disallow: /a|Disallow: /a|Disallow: /a/b|Disallow: /a/c", "notice rule-has-no-effect [3]; notice rule-has-no-effect [4 5]"},
		{all + "Allow: /a|Disallow: /a*", "notice rule-has-no-effect [2]"},
	}
}

func TestFindings(t *testing.T) {
	fired := map[string]bool{}
	for _, example := range examples() {
		findings := File(agents.Builtin(), parse(example[0]))
		if got := summary(findings); got != example[1] {
			t.Errorf("%.100q:\n got %s\nwant %s", example[0], got, example[1])
		}
		for _, f := range findings {
			fired[f.ID] = true
			if f.Message == "" || f.Fix == "" || strings.ContainsFunc(f.Message+f.Fix, unicode.IsControl) {
				t.Errorf("%.100q: badly worded: %+v", example[0], f)
			}
		}
	}
	for _, check := range Checks() {
		if !fired[check.ID] || check.Title == "" || check.Explanation == "" || check.Fix == "" {
			t.Errorf("%s lacks an example or some of its text", check.ID)
		}
	}
}

func TestCorrectionsCureTheirFindings(t *testing.T) {
	for _, example := range examples() {
		for _, f := range File(agents.Builtin(), parse(example[0])) {
			if f.Corrected == "" {
				continue
			}
			lines := strings.Split(example[0], "|")
			lines[f.Line-1] = f.Corrected
			same := func(other Problem) bool { return other.ID == f.ID && other.Line == f.Line }
			if slices.ContainsFunc(File(agents.Builtin(), parse(strings.Join(lines, "|"))), same) {
				t.Errorf("%q does not cure %s in %q", f.Corrected, f.ID, example[0])
			}
		}
	}
}

func TestOrdinaryFilesRaiseNoWarning(t *testing.T) {
	const shopRules = "Disallow: /admin|Disallow: /cart|Disallow: /carts|Disallow: /checkout|Disallow: /collections/*sort_by*|" +
		"Disallow: /*/collections/*%2b*|Disallow: /*?*oseid=*|Disallow: /cdn/wpm/*.js|Disallow: /search|Sitemap: https://example.com/sitemap.xml|"
	for name, text := range map[string]string{
		"blog": all + "Disallow: /wp-admin/|Allow: /wp-admin/admin-ajax.php||Sitemap: https://example.com/wp-sitemap.xml",
		"shop": all + shopRules + "User-agent: adsbot-google|Disallow: /checkout|User-agent: Nutch|Disallow: /|" +
			"User-agent: AhrefsBot|Crawl-delay: 10|" + shopRules + "User-agent: MJ12bot|Crawl-delay: 10||User-agent: Pinterest|Crawl-delay: 1",
		"CDN block": all + "Content-signal: search=yes, ai-train=no|Allow: /|User-agent: Amazonbot|Disallow: /|" + all + "Disallow: /cart",
	} {
		if findings := File(agents.Builtin(), parse(text)); len(findings) > 0 && findings[0].Severity > finding.Notice {
			t.Errorf("%s: %s", name, summary(findings))
		}
	}
}

func TestMessagesGiveTheConsequence(t *testing.T) {
	for text, want := range map[string]string{
		all + "Disallow: /cart/|User-agent: bingbot|Disallow: /b":                                        `bingbot reads a named group, so it ignores the "*" group and may crawl "/cart/", which line 2 blocks for others.`,
		all + "Allow: /a|Disallow: /a*":                                                                  `"Allow: /a" never applies: "Disallow: /a*" on line 3 always outranks it.`,
		"User-agent: Googlebot Image|Disallow: /a":                                                       "Googlebot does, as only the first word counts.",
		"# BEGIN Cloudflare Managed content|" + all + "Allow: /|# END Cloudflare|" + all + "Disallow: /": "Cloudflare adds the Allow.",
	} {
		if f := File(agents.Builtin(), parse(text))[0]; !strings.Contains(f.Message+f.Fix, want) {
			t.Errorf("%q: got %+v, want %q", text, f, want)
		}
	}
}
