package tester

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
)

// An Explanation gives the reasons for the verdicts on one URL.
type Explanation struct {
	URL     weburl.URL
	File    *robotsfile.File
	Cases   []Case   // those that are blocked first
	Ignored []Remark // the lines that Google does not act on
}

// A Case is the crawlers that get one verdict for the same reasons.
type Case struct {
	Agents  []agents.Agent
	Verdict access.Verdict
	Basis   Basis
	Groups  []int // the User-agent lines that the crawlers match

	// Rule decides; it is nil if none matches. Crawlers with separate groups
	// that say the same thing are one case, so it may be on several Lines.
	Rule  *matcher.Rule
	Lines []int

	Others []Remark // rules that lost, and those that only look as if they should apply

	token  string // that the groups were chosen by
	merged bool
	exempt bool
}

// A Remark is a line, and why it does not decide.
type Remark struct {
	Line int
	Text string
	Why  string // a clause
}

// A Basis is why a group applies to a crawler.
type Basis string

// The bases.
const (
	Named    Basis = "named"
	Fallback Basis = "fallback"
	Star     Basis = "star"
	NoGroup  Basis = "none"
)

// Explain gives the reasons for the verdicts on the URL at an index of the list.
func (t *Test) Explain(index int) Explanation {
	ruling, address := t.byEntry[index], t.Entries[index].URL
	e := Explanation{URL: address, File: ruling.File, Ignored: ignoredLines(ruling.File.File, address.Target())}
	general := ruling.File.Select(matcher.Crawler{Token: matcher.Star}).Compile().Decide(address.Target())
	for _, agent := range t.Agents {
		c := caseOf(ruling, agent, address.Target())
		if c.Verdict == access.Allowed && !general.Allowed() {
			c.Others = append(c.Others, remarkOn(general.Rule, "would block it, but is in the * group, which does not apply"))
		}
		if i := slices.IndexFunc(e.Cases, c.sameReasons); i >= 0 {
			joined := &e.Cases[i]
			joined.Agents = append(joined.Agents, c.Agents...)
			joined.Groups, joined.Lines = union(joined.Groups, c.Groups), union(joined.Lines, c.Lines)
		} else {
			e.Cases = append(e.Cases, c)
		}
	}
	slices.SortStableFunc(e.Cases, func(a, b Case) int { return cmp.Compare(b.Verdict, a.Verdict) })
	return e
}

func (c Case) sameReasons(other Case) bool {
	return readAlike(c.Rule, other.Rule) && c.Basis == other.Basis && c.merged == other.merged &&
		(c.Basis == Named || c.token == other.token) && slices.Equal(c.Others, other.Others)
}

func caseOf(ruling *Ruling, agent access.Agent, target string) Case {
	selection, rules := ruling.Origin.Selection(agent), ruling.Origin.Rules(agent)
	c := Case{
		Agents: []agents.Agent{agent.Agent}, Verdict: ruling.Verdict(agent), Basis: basisOf(selection, agent.Token), Rule: ruling.Rule(agent),
		token: selection.Token, merged: len(selection.Groups) > 1, exempt: target == matcher.AlwaysAllowed,
	}
	for _, group := range selection.Groups {
		i := slices.IndexFunc(group.Agents, func(line matcher.Line) bool { return matcher.Names(line.Value, selection.Token) })
		c.Groups = append(c.Groups, group.Agents[i].Number)
	}
	if c.Rule != nil {
		c.Lines = []int{c.Rule.Line}
	}
	if !c.exempt {
		c.Others = append(losers(rules, target), wrongCase(rules, target)...)
	}
	return c
}

func basisOf(selection matcher.Selection, token string) Basis {
	switch selection.Token {
	case "":
		return NoGroup
	case matcher.Star:
		return Star
	case token:
		return Named
	}
	return Fallback
}

func losers(rules *matcher.Rules, target string) (remarks []Remark) {
	matching := rules.Matching(target)
	for _, loser := range matching[min(1, len(matching)):] {
		winner, why := matching[0], "matches too, is as long and comes later"
		switch {
		case loser.Length == 0:
			why = "is empty, so it means nothing"
		case loser.Length < winner.Length:
			why = fmt.Sprintf("matches too, but is shorter (%d against %d characters)", loser.Length, winner.Length)
		case loser.Rule.Allow != winner.Rule.Allow:
			why = "matches too and is as long, but Allow wins a tie"
		}
		remarks = append(remarks, remarkOn(loser.Rule, why))
	}
	return remarks
}

// wrongCase returns the strongest rule that would reverse the verdict if letter case did not count.
func wrongCase(rules *matcher.Rules, target string) []Remark {
	verdict, lower := rules.Decide(target), strings.ToLower(target)
	for _, candidate := range rules.Ranked() {
		rule := candidate.Rule
		if rule == verdict.Rule {
			break
		}
		if rule.Blocks() == verdict.Allowed() && matches(strings.ToLower(rule.Pattern), lower) {
			return []Remark{remarkOn(rule, "does not match, since capital and small letters differ")}
		}
	}
	return nil
}

func matches(pattern, target string) bool {
	parsed := matcher.ParsePattern(pattern)
	return parsed.Matches(target)
}

func remarkOn(rule *matcher.Rule, why string) Remark {
	return Remark{Line: rule.Line, Text: rule.String(), Why: why}
}

func ignoredLines(file *matcher.File, target string) (remarks []Remark) {
	for _, line := range file.Lines {
		if !line.Ignored() {
			continue
		}
		why := "has no User-agent line above it"
		switch {
		case line.Field == matcher.Malformed:
			why = `is not in the form "Field: value"`
		case line.Field == matcher.Other:
			why = "is not a field that Google reads"
		case line.Value != "" && matches(matcher.Escape(line.Value), target):
			why = "would match, but " + why
		}
		remarks = append(remarks, Remark{Line: line.Number, Text: strings.TrimSpace(line.Text), Why: why})
	}
	return remarks
}
