package agents

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"robotaudit/matcher"
)

func TestCatalogueColumns(t *testing.T) {
	rows := strings.Split(strings.TrimSuffix(table, "\n"), "\n")
	header := strings.Split(rows[0], "\t")
	answers := []string{"yes", "no", "unknown"}
	permitted := map[string][]string{
		"kind":         {"crawler", "control-token"},
		"obeys_robots": {string(Obeys), string(MayNotObey), string(Disobeys), string(ObeysNotKnown)},
		"ignores_star": answers,
		"crawl_delay":  answers,
		"core":         {"yes", "no"},
		"evidence":     {"operator-doc", "secondary", "unverified"},
	}
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		if len(cells) != len(header) {
			t.Fatalf("%s has %d cells, want %d", cells[0], len(cells), len(header))
		}
		for i, cell := range cells {
			values := permitted[header[i]]
			oddStatus := header[i] == "status" && cell != "current" && !strings.HasPrefix(cell, "retired:")
			if cell != strings.TrimSpace(cell) || values != nil && !slices.Contains(values, cell) || oddStatus {
				t.Errorf("%s has the %s %q", cells[0], header[i], cell)
			}
		}
	}
}

func TestCatalogueAgents(t *testing.T) {
	for _, agent := range All() {
		found, _ := Lookup(strings.ToUpper(agent.Token))
		fallback, hasFallback := Lookup(agent.Fallback)
		successor, hasSuccessor := Lookup(agent.Successor)
		source, err := url.Parse(agent.Source)
		for fault, present := range map[string]bool{
			"is listed twice":                      found != agent,
			"has the name of a family":             family(strings.ToLower(agent.Token)) != nil,
			"has an unknown purpose":               agent.Purpose.Label() == Purpose("").Label(),
			"lacks an operator or an effect":       agent.Operator == "" || agent.Effect == "",
			"lacks a source":                       err != nil || source.Host == "",
			"falls back to no other known agent":   agent.Fallback != "" && (!hasFallback || fallback == agent),
			"has a fallback with one of its own":   fallback.Fallback != "",
			"has no current successor":             agent.Successor != "" && (!hasSuccessor || successor.Successor != ""),
			"is retired, yet judged by default":    agent.Successor != "" && agent.Core,
			"sends no requests, yet has a header":  agent.ControlToken && agent.UserAgent != "",
			"is not bound by a group of its token": verdict(agent, "User-agent: "+agent.Token+"\nDisallow: /").Allowed(),
		} {
			if present {
				t.Errorf("%s %s", agent.Token, fault)
			}
		}
	}
}

func verdict(agent Agent, robots string) matcher.Verdict {
	return matcher.Parse([]byte(robots)).Select(agent.Crawler).Compile().Decide("/")
}

func TestWhomAGroupBinds(t *testing.T) {
	for _, c := range []struct {
		group, token string
		bound        bool
	}{
		{"Googlebot", "Googlebot-Image", true},
		{"Googlebot", "Applebot", true},
		{"Googlebot", "Google-Extended", false},
		{"msnbot", "bingbot", true},
		{"anthropic-ai", "ClaudeBot", false},
		{"AI2Bot", "Ai2Bot-Dolma", false},
		{"*", "GPTBot", true},
		{"*", "AdsBot-Google", false},
		{"*", UsageToken, false},
	} {
		agent, known := Lookup(c.token)
		if bound := !verdict(agent, "User-agent: "+c.group+"\nDisallow: /").Allowed(); !known || bound != c.bound {
			t.Errorf("%s binding %s is %v, want %v", c.group, c.token, bound, c.bound)
		}
	}
}

func TestLookup(t *testing.T) {
	if agent, known := Lookup("gptbot"); !known || agent.Token != "GPTBot" || agent.Operator != "OpenAI" || agent.Purpose != AITraining {
		t.Errorf("gptbot is %+v, %v", agent, known)
	}
	want := Agent{Crawler: matcher.Crawler{Token: "examplebot"}, Obeys: ObeysNotKnown}
	if agent, known := Lookup("examplebot"); known || agent != want {
		t.Errorf("examplebot is %+v, %v", agent, known)
	}
	if got := Crawlers(SearchEngines()); !slices.Equal(got, []matcher.Crawler{{Token: "Googlebot"}, {Token: "bingbot", Fallback: "msnbot"}}) {
		t.Errorf("the search engines are %+v", got)
	}
}

func TestAllReturnsACopy(t *testing.T) {
	All()[0].Token = "changed"
	if _, known := Lookup("changed"); known {
		t.Error("a caller can change the catalogue")
	}
}
