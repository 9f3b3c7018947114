package agents

import (
	"slices"
	"strings"
	"testing"
)

func TestChooseTokens(t *testing.T) {
	for list, want := range map[string][]string{
		"gptbot,GOOGLEBOT":               {"GPTBot", "Googlebot"},
		" GPTBot , ,examplebot,\r\n":     {"GPTBot", "examplebot"},
		"examplebot\nExampleBot\nGPTBot": {"examplebot", "GPTBot"},
		"sogou web spider,anthropic-ai":  {"Sogou web spider", "anthropic-ai"},
		"Searchme,AISearchBot,adx":       {"Searchme", "AISearchBot", "adx"},
		"*":                              {"*"},
	} {
		if got, err := Builtin().Choose(list); err != nil || !slices.Equal(Tokens(got), want) {
			t.Errorf("Builtin().Choose(%q) = %q, %v; want %q", list, Tokens(got), err, want)
		}
	}
}

func TestChooseFamilies(t *testing.T) {
	for list, c := range map[string]struct{ has, lacks []string }{
		Default:          {[]string{"Googlebot", "bingbot", "GPTBot", "ClaudeBot"}, []string{"AhrefsBot"}},
		"Search":         {[]string{"Googlebot", "bingbot"}, []string{"OAI-SearchBot", "msnbot"}},
		"ai-training":    {[]string{"GPTBot", "Google-Extended"}, []string{"ChatGPT-User", "anthropic-ai"}},
		"AI":             {[]string{"GPTBot", "OAI-SearchBot", "ChatGPT-User"}, []string{"Googlebot"}},
		"ai-user,social": {[]string{"Claude-User", "Twitterbot"}, []string{"ClaudeBot"}},
		"core,all,ai":    {[]string{"Googlebot", "AhrefsBot"}, []string{"ia_archiver"}},
	} {
		chosen, err := Builtin().Choose(list)
		tokens := Tokens(chosen)
		if err != nil || len(slices.Compact(slices.Sorted(slices.Values(tokens)))) != len(tokens) {
			t.Errorf("Builtin().Choose(%q) = %q, %v; want each agent once", list, tokens, err)
		}
		for _, token := range slices.Concat(c.has, c.lacks, []string{UsageToken}) {
			if want := slices.Contains(c.has, token); slices.Contains(tokens, token) != want {
				t.Errorf("%s being in %q should be %v", token, list, want)
			}
		}
	}
}

func TestChooseRefuses(t *testing.T) {
	for list, want := range map[string]string{
		"":                         "no crawler named",
		" , ":                      "no crawler named",
		UsageToken:                 "not a crawler",
		"Googlebot/2.1":            "not a robots.txt token",
		"GPTBot;ClaudeBot":         "not a robots.txt token",
		"Mozilla/5.0 (compatible)": "not a robots.txt token",
		"GPTBot ClaudeBot":         "put commas between them",
		"ai-traning":               "did you mean ai-training?",
		"AI_Training":              "did you mean ai-training?",
		"training":                 "did you mean ai-training?",
		"serach":                   "did you mean search?",
		"ai-users":                 "did you mean ai-user?",
		"search ai":                "put commas between them",
	} {
		if _, err := Builtin().Choose(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Builtin().Choose(%q) fails with %v, want %q", list, err, want)
		}
	}
}

func TestNearest(t *testing.T) {
	for name, want := range map[string]string{
		"GPT-Bot":        "GPTBot",
		"claude bot":     "ClaudeBot",
		"GoogleExtended": "Google-Extended",
		"Goglebot":       "Googlebot",
		"PerplexityBott": "PerplexityBot",
		"gptbot":         "", // no typo
		"CDBot":          "", // short names are all close to each other
		"examplebot":     "",
		"":               "",
	} {
		if got, found := Builtin().Nearest(name); got.Token != want || found != (want != "") {
			t.Errorf("Builtin().Nearest(%q) = %q, %v; want %q", name, got.Token, found, want)
		}
	}
}
