package generate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/internal/realfiles"
	"robotaudit/matcher/lint"
)

type dice struct{ *rand.Rand }

func (d dice) pick(options ...string) string { return options[d.IntN(len(options))] }

func (d dice) path() string {
	return "/" + d.pick("", "a", "a", "b", "*a", "*b") + d.pick("", "", "a", "b", "/") + d.pick("", "", "", "a", "*b$")
}

func (d dice) paths() []string { return []string{d.path(), d.path()}[:d.IntN(3)] }

func (d dice) agent() string { return d.pick("Googlebot", "Applebot", "GPTBot", "AdsBot-Google") }

func (d dice) file() string {
	text := ""
	for range d.IntN(10) {
		rule := d.pick("Allow: ", "Disallow: ", "Disallow: ") + d.path()
		text += d.pick(rule, rule, rule+" # note", "User-agent: *", "User-agent: "+d.agent(), d.pick("", "# note", "Disallow:", rule+"\nContent-Signal: search=no", rule+"\nCrawl-delay: 7")) + "\n"
	}
	return text
}

func everyURL() []string {
	urls := []string{"/"}
	for i := 0; len(urls[i]) <= 4; i++ {
		for _, c := range "ab/z" {
			urls = append(urls, urls[i]+string(c))
		}
	}
	return urls
}

func rulesFor(text, token string) *matcher.Rules {
	agent, _ := agents.Builtin().Lookup(token)
	return matcher.Parse([]byte(text)).Select(agent.Crawler).Compile()
}

// group writes paths as one group, which is the plain meaning of a plan.
func group(disallow, allow []string) string {
	text := "User-agent: *\n"
	for _, path := range disallow {
		text += "Disallow: " + path + "\n"
	}
	for _, path := range allow {
		text += "Allow: " + path + "\n"
	}
	return text
}

// mustEdit returns false for a plan that contradicts itself.
func mustEdit(t *testing.T, plan Plan, from string) (Result, bool) {
	t.Helper()
	result, err := plan.Edit(agents.Builtin(), []byte(from))
	if err != nil && strings.Contains(err.Error(), "both allowed and blocked") {
		return result, false
	}
	if err != nil {
		t.Fatalf("%+v on %.300q: %v", plan, from, err)
	}
	if again, err := plan.Edit(agents.Builtin(), []byte(result.Text)); err != nil || again.Text != result.Text {
		t.Fatalf("%+v on %.300q gave %.300q, and then %.300q, %v", plan, from, result.Text, again.Text, err)
	}
	return result, true
}

func TestNewFileDoesWhatWasAsked(t *testing.T) {
	d, urls := dice{rand.New(rand.NewPCG(1, 2))}, everyURL()
	for range 500 {
		own := Group{Agent: "bingbot", Allow: d.paths(), CrawlDelay: time.Duration(d.IntN(2)) * time.Second}
		plan := Plan{Disallow: d.paths(), Allow: d.paths(), Block: list("GPTBot"), Groups: []Group{own}, Signals: Signals{AIInput: Preference(d.pick("", "no"))}}
		result, ok := mustEdit(t, plan, "")
		if !ok {
			continue
		}
		ownBlocks := plan.Disallow
		if slices.ContainsFunc(own.Allow, matcher.IsBlanket) {
			ownBlocks = nil
		}
		for token, meaning := range map[string]string{
			"Googlebot": group(plan.Disallow, plan.Allow),
			"bingbot":   group(ownBlocks, slices.Concat(plan.Allow, own.Allow)),
			"GPTBot":    group(list("/"), nil),
		} {
			got, want := rulesFor(result.Text, token), rulesFor(meaning, token)
			if i := slices.IndexFunc(urls, func(url string) bool { return got.Decide(url).Allowed() != want.Decide(url).Allowed() }); i >= 0 {
				t.Fatalf("%+v gave %q, which is wrong for %s on %s", plan, result.Text, token, urls[i])
			}
		}
		for _, warning := range result.Warnings {
			chosen := strings.HasPrefix(warning.ID, "blocks-") && slices.Contains(plan.Disallow, "/") || warning.ID == lint.GroupDropsRules && len(own.Allow) > 0
			if warning.Severity > finding.Notice && !chosen {
				t.Fatalf("%+v gave %q and %+v", plan, result.Text, warning)
			}
		}
	}
}

func TestEditChangesOnlyWhatWasAsked(t *testing.T) {
	d, urls := dice{rand.New(rand.NewPCG(3, 4))}, everyURL()
	for range 1000 {
		from, s := d.file(), Statement{Agents: list(d.agent()), Paths: list(d.path()), Allowed: d.IntN(2) == 0}
		result, _ := mustEdit(t, Plan{Policy: []Statement{s}}, from)
		if strings.Count(result.Text, "# note") != strings.Count(from, "# note") {
			t.Fatalf("%q lost a comment: %q", from, result.Text)
		}
		path := matcher.ParsePattern(s.Paths[0])
		for _, token := range list("Googlebot", "Applebot", "GPTBot", "AdsBot-Google", "Other") {
			before, after := rulesFor(from, token), rulesFor(result.Text, token)
			follows := token == "Applebot" && s.Agents[0] == "Googlebot" && !strings.Contains(from, token)
			for _, url := range urls {
				want := before.Decide(url).Allowed()
				if (token == s.Agents[0] || follows) && path.Matches(url) {
					want = s.Allowed
				}
				if after.Decide(url).Allowed() != want {
					t.Fatalf("%+v on %q gave %q, which is wrong for %s on %s", s, from, result.Text, token, url)
				}
			}
		}
	}
}

func TestMixedEditsAreProvenAndRepeatable(t *testing.T) {
	d, done := dice{rand.New(rand.NewPCG(5, 6))}, 0
	for range 1000 {
		plan := Plan{
			Closed: d.IntN(8) == 0, Disallow: d.paths(), Allow: d.paths(), Block: list(d.pick("", "", d.agent())),
			Groups:     []Group{{Agent: d.agent(), Disallow: d.paths(), Allow: d.paths()}},
			CrawlDelay: time.Duration(d.IntN(2)) * time.Second, Signals: Signals{Training: Preference(d.pick("", "yes", "no"))},
		}
		if _, ok := mustEdit(t, plan, d.file()); ok {
			done++
		}
	}
	if done < 500 {
		t.Errorf("only %d plans made sense", done)
	}
}

func TestRealFiles(t *testing.T) {
	plan := Plan{
		Disallow: list("/drafts/"), Allow: list("/drafts/public/"), Block: list("ai-training"),
		Groups: []Group{{Agent: "bingbot", Disallow: list("/slow/"), CrawlDelay: time.Second}},
	}
	for name, data := range realfiles.All(t) {
		if (&request{known: agents.Builtin()}).checkEditable(matcher.Parse(data)) == nil {
			t.Run(name, func(t *testing.T) { mustEdit(t, plan, string(data)) })
		}
	}
}
