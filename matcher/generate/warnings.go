package generate

import (
	"fmt"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

func (r *request) warnings(before, after *matcher.File, members []*agentEdit, fresh bool) []lint.Problem {
	all := slices.Concat(lint.File(r.known, after), r.repairs, r.strangers(before), r.userFetchers(after), r.followers(before, after, members), outranked(after, members))
	if fresh {
		all = append(all, r.needlessExceptions(members)...)
	}
	slices.SortStableFunc(all, func(a, b lint.Problem) int { return int(b.Severity - a.Severity) })
	return all
}

// strangers points out names that may be slips for a family. The linter finds slips for a token.
func (r *request) strangers(file *matcher.File) []lint.Problem {
	var tokens []string
	for _, agent := range r.named {
		_, near := r.known.Nearest(agent.Token)
		if known := agent.Purpose != "" || file.Select(agent.Crawler).Token == agent.Token; !known && !near {
			tokens = lists.AppendNew(tokens, agent.Token)
		}
	}
	if tokens == nil {
		return nil
	}
	return []lint.Problem{{
		ID: "agent-unknown", Severity: finding.Notice,
		Message: "The catalogue does not know " + lint.List(tokens) + ", so only a crawler of exactly that name is affected.",
		Fix:     "Check the spelling. The AI families are ai-training, ai-search and ai-user.",
	}}
}

func (r *request) userFetchers(file *matcher.File) []lint.Problem {
	var blocked, unsure []string
	for _, agent := range r.known {
		if agent.Purpose != agents.AIUser || !slices.Contains(r.named, agent) {
			continue
		}
		if selection := file.Select(agent.Crawler); selection.Token == agent.Token && compare.BlocksAll(selection) {
			blocked = append(blocked, agent.Token)
			if agent.Obeys != agents.Obeys {
				unsure = append(unsure, agent.Token)
			}
		}
	}
	if blocked == nil {
		return nil
	}
	message := "Blocking " + lint.List(blocked) + " asks AI assistants not to open a page even when a person asks for it."
	if unsure != nil {
		message += " " + lint.List(unsure) + " may fetch it regardless."
	}
	return []lint.Problem{{
		ID: "blocks-user-fetchers", Severity: finding.Warning, Message: message,
		Fix: "If the aim is only to refuse AI training, block the training crawlers alone.",
	}}
}

// followers warns of crawlers that nobody named, whose verdicts change because
// they fall back on one that was named.
func (r *request) followers(before, after *matcher.File, members []*agentEdit) []lint.Problem {
	var findings []lint.Problem
	for _, m := range members {
		if !slices.ContainsFunc(m.tasks, func(t agentRequirement) bool { return t.names(m.Token) }) {
			continue
		}
		var tokens []string
		for _, agent := range r.known {
			isMember := func(other *agentEdit) bool { return other.Token == agent.Token }
			if agent.Fallback == m.Token && after.Select(agent.Crawler).Token == m.Token && !slices.ContainsFunc(members, isMember) {
				tokens = append(tokens, agent.Token)
			}
		}
		if tokens == nil || compare.For(before, after, []matcher.Crawler{m.Crawler}).Outcome == compare.Equivalent {
			continue
		}
		slices.Sort(tokens)
		findings = append(findings, lint.Problem{
			ID: "fallback-follows", Severity: finding.Notice,
			Message: fmt.Sprintf("The rules for %s also bind the crawlers that fall back on its group: %s.", m.Token, lint.List(tokens)),
			Fix:     "Give any of them that should be treated otherwise a group of its own.",
		})
	}
	return findings
}

// outranked warns of paths that a longer rule keeps from taking full effect.
func outranked(file *matcher.File, members []*agentEdit) []lint.Problem {
	var findings []lint.Problem
	told := map[*requirement]bool{}
	for _, m := range members {
		var rules ruleSet
		for i, t := range m.tasks {
			if told[t.requirement] || !t.keepExceptions || !t.byName && m.Token != matcher.Star {
				continue
			}
			told[t.requirement] = true
			if rules == nil {
				rules = rulesOf(file.Select(m.Crawler))
			}
			// Past the work limit this hint is dropped; the proof has held already.
			if witness, found, _ := rules.find(unforeseen(t, m.tasks[i+1:])); found && witness.Verdict.Rule != nil {
				findings = append(findings, outrankedFinding(t, witness))
			}
		}
	}
	return findings
}

// unforeseen asks for a URL that escapes a task, other than by the plan's own
// exceptions and the bans inside them.
func unforeseen(t agentRequirement, stronger []agentRequirement) compare.Query {
	q := compare.Query{Within: t.pattern, Allowed: !t.Allow}
	for _, other := range stronger {
		if other.opposes(t.rule) && (other.Allow || compare.Covers(t.pattern, other.pattern)) {
			q.Except = append(q.Except, other.patterns()...)
		}
	}
	return q
}

func outrankedFinding(t agentRequirement, witness compare.Example) lint.Problem {
	state := "allowed"
	if t.Allow {
		state = "blocked"
	}
	line := witness.Verdict.Line()
	return lint.Problem{
		ID: "rule-outranked", Severity: finding.Notice, Line: line, Lines: []int{line},
		Message: fmt.Sprintf("%q outranks %q, so %q stays %s.", witness.Verdict.Rule, t.Rule, witness.Example, state),
		Fix:     "The longest matching rule wins. If this is not meant, give a longer path, or remove that line.",
	}
}

// needlessExceptions explains why an exception that was asked for is not in a new file.
func (r *request) needlessExceptions(members []*agentEdit) []lint.Problem {
	written := map[int]bool{}
	for _, m := range members {
		for _, position := range m.position {
			written[position] = true
		}
	}
	var findings []lint.Problem
	for _, d := range r.demands {
		if d.Allow && d.keepExceptions && !written[d.position] && d.Pattern != "/" {
			findings = append(findings, lint.Problem{
				ID: lint.RuleHasNoEffect, Severity: finding.Notice,
				Message: fmt.Sprintf("%q would allow nothing that is blocked, so it is left out.", d.Rule),
				Fix:     "An exception must be longer than the path that it is an exception to.",
			})
		}
	}
	return findings
}
