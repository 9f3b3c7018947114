package access

import (
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// A Ruling is every crawler's verdict on a URL. URLs that the same rules decide
// share one, so a million URLs have only a few, and totals are sums over those.
type Ruling struct {
	Origin        *Origin
	Pages, Assets int
	matches       []matcher.Match
}

// Verdict returns a crawler's verdict.
func (r *Ruling) Verdict(agent Agent) Verdict {
	if !r.Origin.Known() {
		return Unknown
	}
	return VerdictOf(matcher.Match{Rule: r.Rule(agent)})
}

// Access is a crawler's verdict, except that a control token has no access where the crawler that fetches for it is blocked.
func (r *Ruling) Access(agent Agent) Verdict {
	return max(r.Verdict(agent), r.Verdict(Agent{index: agent.fetcher}))
}

// BlocksAny reports whether at least one of the crawlers is blocked.
func (r *Ruling) BlocksAny(crawlers []Agent) bool {
	return slices.ContainsFunc(crawlers, func(agent Agent) bool { return r.Verdict(agent) == Blocked })
}

// Rule returns the rule that decides for a crawler, or nil if none matches.
func (r *Ruling) Rule(agent Agent) *matcher.Rule {
	return r.matches[r.Origin.agentRules.RuleSetOf[agent.index]].Rule
}

// A Decision is a rule and the crawlers for which it decides a URL.
type Decision struct {
	Rule   *matcher.Rule
	Agents []string
}

// Decisions returns the rules that decide for the given crawlers, in their order.
func (r *Ruling) Decisions(crawlers []Agent) []Decision {
	var decisions lists.Groups[*matcher.Rule, Decision]
	for _, agent := range crawlers {
		if rule := r.Rule(agent); rule != nil {
			decision := decisions.At(rule, Decision{Rule: rule})
			decision.Agents = append(decision.Agents, agent.Token)
		}
	}
	return decisions.Values
}

// Blocks returns the decisions that block.
func (r *Ruling) Blocks(crawlers []Agent) []Decision {
	return slices.DeleteFunc(r.Decisions(crawlers), func(d Decision) bool { return !d.Rule.Blocks() })
}

// PerRuling returns a function that calls compute once for each ruling.
func PerRuling[T any](compute func(*Ruling) T) func(*Ruling) T {
	computed := map[*Ruling]T{}
	return func(ruling *Ruling) T {
		value, ok := computed[ruling]
		if !ok {
			value = compute(ruling)
			computed[ruling] = value
		}
		return value
	}
}
