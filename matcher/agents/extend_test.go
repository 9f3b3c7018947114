package agents

import (
	"slices"
	"strings"
	"testing"
)

func TestExtend(t *testing.T) {
	known, err := Builtin().extendFromCSV(`Purpose,TOKEN,Fallback,Core,Reverse DNS,Owner
AI training,NewBot,gptbot,WAHR,"*.Crawl.example.com, example.net",Ann
,gptbot,,FAUX,,
,Bare,,,,
,Bare-Image,bare,,,
`)
	if err != nil {
		t.Fatal(err)
	}
	added := newAgent("NewBot")
	added.Purpose, added.Fallback, added.Core, added.ReverseDNS = AITraining, "GPTBot", true, ".crawl.example.com .example.net"
	corrected, _ := Builtin().Lookup("GPTBot")
	corrected.Core = false
	variant := newAgent("Bare-Image")
	variant.Fallback = "Bare"
	for _, want := range []Agent{added, corrected, newAgent("Bare"), variant} {
		if got, _ := known.Lookup(want.Token); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if again, err := Builtin().extendFromCSV(builtin); err != nil || !slices.Equal(again, Builtin()) {
		t.Errorf("the catalogue's own rows change it (%v)", err)
	}
}

func TestABadRowIsNamedByItsLine(t *testing.T) {
	for table, want := range map[string]string{
		"token,purpos":                            `line 1: "purpos" is not a column: did you mean purpose?`,
		"token,Core,core":                         "line 1: two columns are headed core",
		"token,note\n,x":                          "line 2: it has no token",
		"token\nBot\nbot":                         "line 3: bot is on line 2 too",
		"token\n*":                                `line 2: "*" is not a crawler's name`,
		"token\nAI":                               `line 2: "AI" stands for several crawlers`,
		"token\nBot/1.0":                          `line 2: "Bot/1.0" is not a robots.txt token`,
		"token,purpose\nBot,spying":               `line 2: purpose "spying" must be one of search, ai-training,`,
		"token,core\nBot,maybe":                   `line 2: core "maybe" must be true or false`,
		"token,ranges\nBot,192.0.2.0/24":          "must be the URLs of lists",
		"token,reverse_dns\nBot,.com":             "must be the endings of host names",
		"token,robots_delay_days\nBot,-1":         "must be a whole number",
		"token,user_agent\nBot,\x1b[2J":           "line 2: user_agent has a control character",
		"token,fallback\nBot,Nobody":              `line 2: it refers to "Nobody", which has no row`,
		"token,fallback\nBot,bot":                 "line 2: it refers in a circle, through Bot",
		"token,fallback\nC,A\nA,B\nB,A":           "line 2: it refers in a circle, through A and B",
		"token,successor\nClaudeBot,anthropic-ai": "line 2: it refers in a circle",
		"token,fetched_by\nBot,Googlebot":         "line 2: fetched_by is only for",
		"token,kind\ngooglebot,control-token":     "line 2: findings depend on what Googlebot is",
	} {
		if _, err := Builtin().extendFromCSV(table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", table, err, want)
		}
	}
}

func TestUncheckedNames(t *testing.T) {
	known := Builtin().WithNames([]string{"gptbot", "Spider", "spider", "LCC", "Googlebot-Mobile", "MistralAI-User/1.0", "ChatGPT Agent", ""})
	added := known[len(Builtin()):]
	if got := Tokens(added); !slices.Equal(got, []string{"Spider", "LCC", "Googlebot-Mobile", "ChatGPT Agent"}) || !slices.Equal(known[:len(Builtin())], Builtin()) {
		t.Errorf("added %q", got)
	}
	for header, want := range map[string]string{
		"Mozilla/5.0 (compatible; Spider/2.0)": "Spider", "LCC": "LCC", "Googlebot-Mobile/2.1": "Googlebot",
		"Acme Spider/2.0": "", "Mozilla/4.0 (MSIE 8.0; SLCC2)": "", "Acme (+http://example.com/spider)": "",
	} {
		if agent, _ := known.Recognizer().Recognize(header); agent.Token != want {
			t.Errorf("%q is %q, want %q", header, agent.Token, want)
		}
	}
}
