package compare

import (
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
)

// A RedundantRule is a rule whose removal changes no verdict for any crawler.
type RedundantRule struct {
	Rule    *matcher.Rule
	Instead matcher.Match // what its URLs in general get without it
}

// RedundantRules returns, in the file's order, the rules that can be removed one at a
// time or all together. So of two rules that make each other redundant it names
// only the later, and it leaves each group a rule, without which the group
// would run into the next. Rules for which keep is true are left alone.
//
// With [ErrUndecided], the rules returned are redundant and others may be too.
func RedundantRules(known agents.Catalogue, file *matcher.File, keep func(*matcher.Rule) bool) ([]RedundantRule, error) {
	s := newSearch()
	ruleSets := s.ruleSetsByGroup(known, file)
	var redundant []RedundantRule
	removed := map[*matcher.Rule]bool{}
	for _, group := range slices.Backward(file.Groups) {
		left := len(group.Rules)
		for _, rule := range slices.Backward(group.Rules) {
			if left == 1 || ruleSets[group] == nil || keep(rule) {
				continue
			}
			if s.matters(rule, ruleSets[group], nil) || s.matters(rule, ruleSets[group], removed) {
				continue
			}
			removed[rule] = true
			left--
			redundant = append(redundant, RedundantRule{Rule: rule})
		}
	}
	for i, found := range redundant {
		rest := ruleSets[found.Rule.Group][0].rules.Without(func(r *matcher.Rule) bool { return removed[r] })
		for url := range s.urlsOf(matcher.ParsePattern(found.Rule.Pattern)) {
			redundant[i].Instead = rest.Decide(url)
			break
		}
	}
	slices.Reverse(redundant)
	if s.exhausted() {
		return redundant, ErrUndecided
	}
	return redundant, nil
}

// ruleSetsByGroup returns every set of rules that each group is part of.
func (s *search) ruleSetsByGroup(known agents.Catalogue, file *matcher.File) map[*matcher.Group][]*compiledRules {
	ruleSets := map[*matcher.Group][]*compiledRules{}
	seen := map[string]bool{}
	for _, crawler := range slices.Concat(Crawlers(known, file), accidentalNames(known, file), []matcher.Crawler{agents.UsageCrawler()}) {
		selection := file.Select(crawler)
		if key := GroupsKey(selection); !seen[key] {
			seen[key] = true
			compiled := s.compile(selection)
			for _, group := range selection.Groups {
				ruleSets[group] = append(ruleSets[group], compiled)
			}
		}
	}
	return ruleSets
}

// matters reports whether, with some rules removed already, removing one more
// changes a verdict or might.
func (s *search) matters(rule *matcher.Rule, ruleSets []*compiledRules, removed map[*matcher.Rule]bool) bool {
	if rule.Pattern == "" {
		return false
	}
	for _, all := range ruleSets {
		if s.exhausted() {
			break
		}
		with := all.without(func(r *matcher.Rule) bool { return removed[r] })
		without := all.without(func(r *matcher.Rule) bool { return removed[r] || r == rule })
		for _, text := range rule.Patterns() {
			candidate := matcher.Candidate{Pattern: matcher.ParsePattern(text), Length: len(text), Rule: rule}
			for range s.effects(candidate, with, without) {
				return true
			}
		}
	}
	return s.exhausted()
}
