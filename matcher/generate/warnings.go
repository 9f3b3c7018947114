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

func (r *request) warnings(before, after *matcher.File, agentEdits []*agentEdit, fresh bool) []lint.Problem {
	all := slices.Concat(lint.File(r.known, after), r.pathWarnings, r.unknownAgents(before), r.userFetchers(after), r.ignoringStar(after),
		r.fallbackAgents(before, after, agentEdits), outranked(after, agentEdits))
	if fresh {
		all = append(all, r.needlessExceptions(agentEdits)...)
	}
	slices.SortStableFunc(all, func(a, b lint.Problem) int { return int(b.Severity - a.Severity) })
	return all
}

// unknownAgents points out names that may be typos for a family. The linter finds typos for a token.
func (r *request) unknownAgents(file *matcher.File) []lint.Problem {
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

// ignoringStar names the crawlers that a block of the whole site does not reach.
func (r *request) ignoringStar(file *matcher.File) []lint.Problem {
	missed := slices.DeleteFunc(r.known.IgnoringStar(), func(a agents.Agent) bool { return file.Select(a.Crawler).Token != "" })
	blocksSite := func(req *requirement) bool { return req.blocksEveryone() && matcher.IsBlanket(req.Pattern) }
	if len(missed) == 0 || !slices.ContainsFunc(r.requirements, blocksSite) {
		return nil
	}
	return []lint.Problem{{
		ID: "star-ignored", Severity: finding.Notice,
		Message: `Some crawlers ignore "User-agent: *", and so are not blocked: ` + lint.List(agents.Tokens(missed)) + ".",
		Fix:     "To block one, name it. Blocking AdsBot-Google stops Google Ads from checking landing pages.",
	}}
}

// fallbackAgents warns of crawlers that nobody named, whose verdicts change because
// they fall back on one that was named.
func (r *request) fallbackAgents(before, after *matcher.File, agentEdits []*agentEdit) []lint.Problem {
	var problems []lint.Problem
	for _, a := range agentEdits {
		if !slices.ContainsFunc(a.requirements, func(req agentRequirement) bool { return req.names(a.Token) }) {
			continue
		}
		var tokens []string
		for _, agent := range r.known {
			hasEdit := func(other *agentEdit) bool { return other.Token == agent.Token }
			if agent.Fallback == a.Token && after.Select(agent.Crawler).Token == a.Token && !slices.ContainsFunc(agentEdits, hasEdit) {
				tokens = append(tokens, agent.Token)
			}
		}
		if tokens == nil || compare.For(before, after, []matcher.Crawler{a.Crawler}).Outcome == compare.Equivalent {
			continue
		}
		slices.Sort(tokens)
		problems = append(problems, lint.Problem{
			ID: "fallback-follows", Severity: finding.Notice,
			Message: fmt.Sprintf("The rules for %s also bind the crawlers that fall back on its group: %s.", a.Token, lint.List(tokens)),
			Fix:     "Give any of them that should be treated otherwise a group of its own.",
		})
	}
	return problems
}

// outranked warns of paths that a longer rule keeps from taking full effect.
func outranked(file *matcher.File, agentEdits []*agentEdit) []lint.Problem {
	var problems []lint.Problem
	reported := map[*requirement]bool{}
	for _, a := range agentEdits {
		var rules ruleSet
		for i, req := range a.requirements {
			if reported[req.requirement] || !req.keepExceptions || !req.byName && a.Token != matcher.Star {
				continue
			}
			reported[req.requirement] = true
			if rules == nil {
				rules = rulesOf(file.Select(a.Crawler))
			}
			// Past the work limit this hint is dropped; the edit is already proven.
			if example, found, _ := rules.find(violationQuery(req, a.requirements[i+1:])); found && example.Verdict.Rule != nil {
				problems = append(problems, outrankedProblem(req, example))
			}
		}
	}
	return problems
}

// violationQuery asks for a URL that violates a requirement, other than by the plan's own
// exceptions and the blocks inside them.
func violationQuery(req agentRequirement, stronger []agentRequirement) compare.Query {
	q := compare.Query{Within: req.pattern, Allowed: !req.Allow}
	for _, other := range stronger {
		if other.opposes(req.rule) && (other.Allow || compare.Covers(req.pattern, other.pattern)) {
			q.Except = append(q.Except, other.patterns()...)
		}
	}
	return q
}

func outrankedProblem(req agentRequirement, example compare.Example) lint.Problem {
	state := "allowed"
	if req.Allow {
		state = "blocked"
	}
	line := example.Verdict.Line()
	return lint.Problem{
		ID: "rule-outranked", Severity: finding.Notice, Line: line, Lines: []int{line},
		Message: fmt.Sprintf("%q outranks %q, so %q stays %s.", example.Verdict.Rule, req.Rule, example.Example, state),
		Fix:     "The longest matching rule wins. If this is not meant, give a longer path, or remove that line.",
	}
}

// needlessExceptions explains why an exception that was asked for is not in a new file.
func (r *request) needlessExceptions(agentEdits []*agentEdit) []lint.Problem {
	written := map[int]bool{}
	for _, a := range agentEdits {
		for _, position := range a.position {
			written[position] = true
		}
	}
	var problems []lint.Problem
	for _, req := range r.requirements {
		// One crawler's exception may work by leaving a general block out of its group.
		lifts := func(block *requirement) bool {
			return !req.everyone && block.blocksEveryone() && (req.exempts() || block.Pattern == req.Pattern)
		}
		if req.Allow && req.keepExceptions && !written[req.position] && !slices.ContainsFunc(r.requirements, lifts) {
			problems = append(problems, lint.Problem{
				ID: lint.RuleHasNoEffect, Severity: finding.Notice,
				Message: fmt.Sprintf("%q would allow nothing that is blocked, so it is left out.", req.Rule),
				Fix:     "An exception must be longer than the path that it is an exception to.",
			})
		}
	}
	return problems
}
