package matcher

import (
	"encoding/binary"
	"slices"
)

// AgentRules judge URLs for many crawlers. Crawlers that read the same groups
// share one rule set, so their rules are compiled once and matched once.
type AgentRules struct {
	Selections []Selection // by crawler
	RuleSetOf  []int       // by crawler: an index into RuleSets
	RuleSets   []*Rules
}

// AgentRules compiles the crawlers' rules, keeping the crawlers' order.
func (f *File) AgentRules(crawlers []Crawler) *AgentRules {
	agentRules := &AgentRules{}
	var compiled []Selection
	for _, crawler := range crawlers {
		selection := f.Select(crawler)
		set := slices.IndexFunc(compiled, func(s Selection) bool { return slices.Equal(s.Groups, selection.Groups) })
		if set < 0 {
			set = len(compiled)
			compiled = append(compiled, selection)
			agentRules.RuleSets = append(agentRules.RuleSets, selection.Compile())
		}
		agentRules.Selections = append(agentRules.Selections, selection)
		agentRules.RuleSetOf = append(agentRules.RuleSetOf, set)
	}
	return agentRules
}

// Decide appends each rule set's verdict on target to verdicts.
func (a *AgentRules) Decide(verdicts []Match, target string) []Match {
	for _, rules := range a.RuleSets {
		verdicts = append(verdicts, rules.Decide(target))
	}
	return verdicts
}

// AppendKey appends the deciding line of each verdict to key. URLs have equal
// keys just when the same rules decide them, so what follows from that can be
// worked out once for all of them.
func AppendKey(key []byte, verdicts []Match) []byte {
	for _, verdict := range verdicts {
		key = binary.AppendUvarint(key, uint64(verdict.Line()))
	}
	return key
}

// Touched returns a quick test of whether a verdict on a target may differ under another file, compiled
// for the same crawlers. It cannot, unless a rule matches that some crawler reads in only one of the two.
func (a *AgentRules) Touched(other *AgentRules) func(target string) bool {
	differing, compared := &Group{}, map[[2]int]bool{}
	for i, set := range a.RuleSetOf {
		if sets := [2]int{set, other.RuleSetOf[i]}; !compared[sets] {
			compared[sets] = true
			these, those := a.Selections[i].Rules(), other.Selections[i].Rules()
			differing.Rules = slices.Concat(differing.Rules, onlyIn(these, those), onlyIn(those, these))
		}
	}
	rules := Selection{Groups: []*Group{differing}}.Compile()
	return func(target string) bool { return rules.Decide(target).Rule != nil }
}

func onlyIn(rules, others []*Rule) []*Rule {
	type meaning struct {
		allow   bool
		pattern string
	}
	shared := map[meaning]bool{}
	for _, rule := range others {
		shared[meaning{rule.Allow, rule.Pattern}] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule *Rule) bool { return shared[meaning{rule.Allow, rule.Pattern}] })
}
