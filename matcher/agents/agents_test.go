package agents

import (
	"encoding/csv"
	"net/url"
	"slices"
	"strings"
	"testing"

	"robotaudit/matcher"
)

func TestCatalogueAgents(t *testing.T) {
	for _, agent := range Builtin() {
		found, _ := Builtin().Lookup(strings.ToUpper(agent.Token))
		fallback, hasFallback := Builtin().Lookup(agent.Fallback)
		successor, hasSuccessor := Builtin().Lookup(agent.Successor)
		source, err := url.Parse(agent.Source)
		for fault, present := range map[string]bool{
			"is listed twice":                      found != agent,
			"has the name of a family":             len(Builtin().family(strings.ToLower(agent.Token))) > 0,
			"has unknown evidence":                 !slices.Contains([]string{"operator-doc", "secondary", "unverified"}, agent.Evidence),
			"has spaces round a cell":              slices.ContainsFunc(agent.Row(), func(cell string) bool { return cell != strings.TrimSpace(cell) }),
			"has an unknown purpose":               agent.Purpose.Label() == Purpose("").Label(),
			"lacks an operator or an effect":       agent.Operator == "" || agent.Effect == "",
			"lacks a source":                       err != nil || source.Host == "",
			"falls back to no other known agent":   agent.Fallback != "" && (!hasFallback || fallback == agent),
			"has a fallback with one of its own":   fallback.Fallback != "",
			"has no current successor":             agent.Successor != "" && (!hasSuccessor || successor.Successor != ""),
			"is retired, yet judged by default":    agent.Successor != "" && agent.Core,
			"sends no requests, yet has a header":  agent.Kind == ControlToken && agent.UserAgent != "",
			"is not bound by a group of its token": verdict(agent, "User-agent: "+agent.Token+"\nDisallow: /").Allowed(),
		} {
			if present {
				t.Errorf("%s %s", agent.Token, fault)
			}
		}
	}
}

func verdict(agent Agent, robots string) matcher.Match {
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
		agent, known := Builtin().Lookup(c.token)
		if bound := !verdict(agent, "User-agent: "+c.group+"\nDisallow: /").Allowed(); !known || bound != c.bound {
			t.Errorf("%s binding %s is %v, want %v", c.group, c.token, bound, c.bound)
		}
	}
}

func TestLookup(t *testing.T) {
	if agent, known := Builtin().Lookup("gptbot"); !known || agent.Token != "GPTBot" || agent.Operator != "OpenAI" || agent.Purpose != AITraining {
		t.Errorf("gptbot is %+v, %v", agent, known)
	}
	want := Agent{Crawler: matcher.Crawler{Token: "examplebot"}, Obeys: ObeysNotKnown}
	if agent, known := Builtin().Lookup("examplebot"); known || agent != want {
		t.Errorf("examplebot is %+v, %v", agent, known)
	}
	if got := Crawlers(Builtin().SearchEngines()); !slices.Equal(got, []matcher.Crawler{{Token: "Googlebot"}, {Token: "bingbot", Fallback: "msnbot"}}) {
		t.Errorf("the search engines are %+v", got)
	}
}

func TestAllReturnsACopy(t *testing.T) {
	Builtin()[0].Token = "changed"
	if _, known := Builtin().Lookup("changed"); known {
		t.Error("a caller can change the catalogue")
	}
}

func TestTheCatalogueReadsBackAsWritten(t *testing.T) {
	var text strings.Builder
	rows := [][]string{Header()}
	for _, agent := range Builtin() {
		rows = append(rows, agent.Row())
	}
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil || text.String() != builtin {
		t.Errorf("the rows differ from agents.csv (%v)", err)
	}
}
