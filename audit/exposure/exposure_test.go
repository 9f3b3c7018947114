package exposure_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/exposure"
	"robotaudit/audit/sitetest"
	"robotaudit/matcher/agents"
)

type option = func(*audit.Request, *audit.Judging)

// magazine has seven pages, in four sections.
func magazine(robots string, changes sitetest.Pages) sitetest.Pages {
	pages := sitetest.Pages{
		"/robots.txt": robots,
		"/":           sitetest.Links("/about", "/blog/a", "/blog/b", "/blog/c", "/press/kit", "/cart/view"),
		"/about":      "", "/blog/a": "", "/blog/b": "", "/blog/c": "", "/press/kit": "", "/cart/view": "",
	}
	maps.Copy(pages, changes)
	return pages
}

func exposureOf(t *testing.T, pages sitetest.Pages, options ...option) exposure.Exposure {
	t.Helper()
	return sitetest.Audit(t, sitetest.Serve(t, pages).URL, options...).Exposure
}

func judging(t *testing.T, list string) option {
	chosen, err := agents.Builtin().Choose(list)
	if err != nil {
		t.Fatal(err)
	}
	return func(_ *audit.Request, j *audit.Judging) { j.Agents = chosen }
}

func expectLines(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func TestSentences(t *testing.T) {
	for _, c := range []struct {
		name, agents, robots string
		want                 []string
	}{
		{"training closed on a section", "GPTBot,OAI-SearchBot", "User-agent: GPTBot\nDisallow: /blog/",
			[]string{"OpenAI may not train on /blog/, and can still cite it in ChatGPT search."}},
		{"an open site", "core", "", []string{
			"Google, Apple, Meta and Amazon may train on every page found and cite it in their AI answers.",
			"DuckDuckGo and Microsoft may cite every page found in their AI answers.",
			"OpenAI and Anthropic may train on every page found, cite it in their AI answers and fetch it for a user.",
			"Perplexity may cite every page found in its AI answers and fetch it for a user.",
			"ByteDance and Common Crawl may train on every page found.",
		}},
		{"a cart that is closed to all is told once", "GPTBot,CCBot", "User-agent: *\nDisallow: /cart/", []string{
			"Search engines and AI crawlers alike are asked to stay out of /cart/.",
			"OpenAI and Common Crawl may train on the rest of the site.",
		}},
		{"one leak is told once too", "GPTBot,CCBot,Bytespider,ClaudeBot", "User-agent: *\nDisallow: /cart/\nUser-agent: CCBot\nDisallow: /blog/", []string{
			"Search engines and AI crawlers alike are asked to stay out of /cart/. Some or all of that is open to CCBot.",
			"OpenAI, ByteDance and Anthropic may train on the rest of the site.",
			"Common Crawl may not train on /blog/.",
		}},
		{"a closed site", "GPTBot,OAI-SearchBot,ChatGPT-User", "User-agent: *\nDisallow: /",
			[]string{"OpenAI may not train on the site or crawl it for ChatGPT search, and is asked not to fetch it for a user."}},
		{"the smaller part is named", "GPTBot,OAI-SearchBot", "User-agent: GPTBot\nDisallow: /\nAllow: /press/",
			[]string{"OpenAI may train on only /press/ and cite every page found in ChatGPT search."}},
		{"parts of sections", "GPTBot,OAI-SearchBot", "User-agent: GPTBot\nDisallow: /blog/a\nDisallow: /about",
			[]string{"OpenAI may not train on part of /blog/ and 1 top-level page, and can still cite them in ChatGPT search."}},
		{"search closed and training open", "GPTBot,OAI-SearchBot", "User-agent: OAI-SearchBot\nDisallow: /blog/",
			[]string{"OpenAI may train on every page found, and may not crawl /blog/ for ChatGPT search."}},
		{"each use closed elsewhere", "ClaudeBot,Claude-SearchBot,Claude-User", "User-agent: ClaudeBot\nDisallow: /blog/\nUser-agent: Claude-User\nDisallow: /press/",
			[]string{"Anthropic may not train on /blog/, and can still cite it in Claude's search, and is asked not to fetch /press/ for a user."}},
		{"no pronoun for one of two", "GPTBot,OAI-SearchBot,ChatGPT-User", "User-agent: GPTBot\nDisallow: /blog/\nUser-agent: OAI-SearchBot\nUser-agent: ChatGPT-User\nDisallow: /press/",
			[]string{"OpenAI may not train on /blog/ or crawl /press/ for ChatGPT search, and is asked not to fetch /press/ for a user."}},
		{"a control token leaves search alone", "Google-Extended", "User-agent: Google-Extended\nDisallow: /",
			[]string{"Google may not train on the site, and can still cite it in AI Overviews."}},
		{"a control token needs its crawler", "Applebot-Extended", "User-agent: Googlebot\nDisallow: /blog/",
			[]string{"Apple may not train on /blog/ or crawl it for Apple's AI answers."}},
		{"one open crawler lets an operator in", "Bytespider,TikTokSpider", "User-agent: Bytespider\nDisallow: /",
			[]string{"ByteDance may train on every page found."}},
		{"an unreadable file", "core", "HTTP 403\ncf-mitigated: challenge\n\n",
			[]string{"robots.txt could not be read, so it is not known what any AI operator may do."}},
		{"no AI agent judged", "search", "", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			expectLines(t, exposureOf(t, magazine(c.robots, nil), judging(t, c.agents)).Sentences, c.want)
		})
	}
}

func TestEveryOperatorOfTheCatalogueIsDescribed(t *testing.T) {
	got := exposureOf(t, magazine("User-agent: *\nDisallow: /\n\nUser-agent: robotaudit\nUser-agent: Googlebot\nAllow: /", nil), judging(t, "all"))
	text := strings.Join(append(got.Sentences, got.Caveats...), "\n")
	for _, want := range []string{"Google may not train on the site, and can still cite it in AI Overviews", "not known to obey"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	if strings.ContainsAny(text, "()") {
		t.Errorf("a catalogue remark stands for an operator:\n%s", text)
	}
}

func TestCaveats(t *testing.T) {
	const past = "A block is a request about future crawls. It takes back nothing that was collected before."
	for _, c := range []struct {
		name, agents, robots string
		want                 []string
	}{
		{"no block", "core", "", nil},
		{"only a cart", "core", "User-agent: *\nDisallow: /cart/", nil},
		{"one of several trainers", "GPTBot,ClaudeBot,CCBot", "User-agent: GPTBot\nDisallow: /", []string{
			"Blocking one training crawler leaves the others in: pages that are closed to some are open to ClaudeBot and CCBot.", past,
		}},
		{"control tokens", "Google-Extended,Applebot-Extended", "User-agent: Google-Extended\nUser-agent: Applebot-Extended\nDisallow: /", []string{
			"Blocking Google-Extended covers Gemini's training and grounding. It leaves Google Search and AI Overviews alone: those follow Googlebot.",
			"Blocking Applebot-Extended covers only Apple's training. Siri, Spotlight and Apple's AI answers follow Applebot.", past,
		}},
		{"a token without its crawler", "Google-Extended", "User-agent: Googlebot\nDisallow: /blog/",
			[]string{"Google-Extended fetches no pages, so being allowed opens nothing that is closed to Googlebot."}},
		{"those that may not obey", "ChatGPT-User,Claude-User,Bytespider", "User-agent: *\nDisallow: /", []string{
			"ChatGPT-User may fetch a page regardless of robots.txt, as when a user asks for it.",
			"Bytespider is widely reported to ignore robots.txt.", past,
		}},
		{"AI search", "PerplexityBot", "User-agent: PerplexityBot\nDisallow: /", []string{
			"AI Overviews and Copilot have no crawler of their own, and pages that are closed to AI search are still open to Googlebot and bingbot.",
		}},
		{"a signal that a group hides", "OAI-SearchBot,PerplexityBot", "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\nUser-agent: PerplexityBot\nAllow: /",
			[]string{"The Content-Signal line in the * group does not reach PerplexityBot, which has a group of its own."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			expectLines(t, exposureOf(t, magazine(c.robots, nil), judging(t, c.agents)).Caveats, c.want)
		})
	}
}

func TestContradictions(t *testing.T) {
	const closed = "\nUser-agent: GPTBot\nDisallow: /\n"
	for _, c := range []struct {
		name, robots string
		pages        sitetest.Pages
		want         []string
	}{
		{"a wish that the rules back", "User-agent: *\nContent-Signal: search=yes, ai-train=no\nDisallow: /cart/" + closed, nil, nil},
		{"a wish that the rules do not back", "User-agent: __usage_ai-training\nDisallow: /blog/\nDisallow: /about\nUser-agent: GPTBot\nDisallow: /about", nil, []string{
			"__usage_ai-training says no to AI training on 3 pages that robots.txt leaves open to GPTBot. Only those that read the signal will heed it.",
		}},
		{"an invitation to a blocked crawler", "User-agent: *\nContent-Signal: ai-input=yes\nAllow: /\nUser-agent: OAI-SearchBot\nDisallow: /blog/", nil,
			[]string{"Content-Signal says yes to AI answers on 3 pages that robots.txt closes to OAI-SearchBot."}},
		{"an invitation that stops at the cart", "User-agent: *\nContent-Signal: search=yes\nDisallow: /cart/\nUser-agent: GPTBot\nAllow: /", nil, nil},
		{"two signals", "User-agent: *\nContent-Usage: train-ai=y\nAllow: /", sitetest.Pages{"/about": `<meta name=robots content=noai>`},
			[]string{"On 1 page, Content-Usage says yes to AI training, but noai says no."}},
		{"two signals about different pages", "User-agent: *\nContent-Usage: /blog/ train-ai=y\nAllow: /", sitetest.Pages{"/about": `<meta name=robots content=noai>`}, nil},
		{"a guide that is closed", "User-agent: OAI-SearchBot\nDisallow: /", sitetest.Pages{"/llms.txt": "# Magazine"},
			[]string{"llms.txt is written for AI assistants, and robots.txt closes it to OAI-SearchBot."}},
		{"a guide beside a training block", closed, sitetest.Pages{"/llms.txt": "# Magazine"}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			expectLines(t, exposureOf(t, magazine(c.robots, c.pages), judging(t, "GPTBot,OAI-SearchBot")).Contradictions, c.want)
		})
	}
}
