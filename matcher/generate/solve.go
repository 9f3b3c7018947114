package generate

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
)

// A rule is a line of the file or, with no line number, one to be added.
type rule struct {
	*matcher.Rule
	pattern matcher.Pattern
}

func newRule(allow bool, path string) rule {
	return parsed(&matcher.Rule{Allow: allow, Value: path, Pattern: path})
}

func parsed(r *matcher.Rule) rule { return rule{r, matcher.ParsePattern(r.Pattern)} }

// patterns includes the folder that an index.html allows.
func (r rule) patterns() []matcher.Pattern {
	patterns := []matcher.Pattern{r.pattern}
	for _, text := range r.Patterns()[1:] {
		patterns = append(patterns, matcher.ParsePattern(text))
	}
	return patterns
}

func (r rule) opposes(other rule) bool {
	return r.Allow != other.Allow && r.Pattern != "" && compare.MayOverlap(&r.pattern, &other.pattern)
}

func (r rule) outranks(other rule) bool {
	return len(r.Pattern) > len(other.Pattern) || len(r.Pattern) == len(other.Pattern) && r.Allow
}

// A ruleSet is one crawler's rules.
type ruleSet []rule

func rulesOf(selection matcher.Selection) ruleSet { return lists.Map(selection.Rules(), parsed) }

// near returns a selection of just the rules that can bear on a pattern, which
// keeps a long list of paths from compiling every rule for each.
func (rules ruleSet) near(pattern matcher.Pattern) matcher.Selection {
	group := &matcher.Group{}
	for i := range rules {
		if compare.MayOverlap(&rules[i].pattern, &pattern) {
			group.Rules = append(group.Rules, rules[i].Rule)
		}
	}
	return matcher.Selection{Groups: []*matcher.Group{group}}
}

func (rules ruleSet) find(q compare.Query) (compare.Example, bool, error) {
	return compare.Find(rules.near(q.Within), q)
}

// A solution is one crawler's rules once its requirements are met.
type solution struct {
	requirements []agentRequirement
	violations   []compare.Query // queries that must find no URL
	rules        ruleSet
	removed      []rule
	position     map[*matcher.Rule]int // of each added rule's requirement in the plan
	blocksAll    bool
}

// solve meets the requirements from the weakest up. Each changes only URLs in its
// own path, so every URL ends with the verdict of the strongest one that matches it.
func solve(selection matcher.Selection, requirements []agentRequirement) (*solution, error) {
	s := &solution{requirements: requirements, rules: rulesOf(selection), position: map[*matcher.Rule]int{}}
	for i, req := range requirements {
		if req.optional {
			continue
		}
		violation := compare.Query{Within: req.pattern, Except: s.exceptions(req, requirements[i+1:]), Allowed: !req.Allow}
		s.violations = append(s.violations, violation)
		if err := s.enforce(req, violation); err != nil {
			return nil, err
		}
	}
	s.blocksAll = compare.BlocksAll(s.rules.near(matcher.Pattern{}))
	return s, nil
}

// exceptions returns the parts of a requirement's path that may keep the opposite verdict.
func (s *solution) exceptions(req agentRequirement, stronger []agentRequirement) []matcher.Pattern {
	var except []matcher.Pattern
	for _, other := range stronger {
		if other.opposes(req.rule) {
			except = append(except, other.patterns()...)
		}
	}
	for _, r := range s.rules {
		if req.keepExceptions && r.Line > 0 && r.opposes(req.rule) && r.outranks(req.rule) && !compare.Covers(r.pattern, req.pattern) {
			except = append(except, r.patterns()...)
		}
	}
	return except
}

// enforce takes the smallest step that ends a violation: none, then removing the
// opposite rules inside the path, then adding a rule, then lengthening it.
func (s *solution) enforce(req agentRequirement, violation compare.Query) error {
	if _, found, err := s.rules.find(violation); !found {
		return err
	}
	s.removeInside(req, violation.Except)
	var added rule
	for {
		example, found, err := s.rules.find(violation)
		if !found {
			return err
		}
		if added.Rule == nil {
			added = newRule(req.Allow, req.Pattern)
		} else {
			longer, ok := lengthened(added, example.Verdict.Rule)
			if !ok {
				return fmt.Errorf("no rule for %q can outrank %q: shorten or remove that rule", req.Pattern, example.Verdict.Rule)
			}
			added, s.rules = longer, s.rules[:len(s.rules)-1]
		}
		s.rules = append(s.rules, added)
		s.position[added.Rule] = req.position
	}
}

func (s *solution) removeInside(req agentRequirement, except []matcher.Pattern) {
	s.rules = slices.DeleteFunc(s.rules, func(r rule) bool {
		if r.Line == 0 || !r.opposes(req.rule) || !compare.CanMatch(r.pattern) {
			return false
		}
		outside := slices.ContainsFunc(r.patterns(), func(p matcher.Pattern) bool { return !compare.Covers(req.pattern, p) })
		excepted := slices.ContainsFunc(except, func(p matcher.Pattern) bool { return compare.Covers(p, r.pattern) })
		if outside || excepted {
			return false
		}
		s.removed = append(s.removed, r)
		return true
	})
}

// lengthened pads a rule with stars, which match nothing new but count towards
// its rank. A rule for one exact URL has no place for them.
func lengthened(r rule, rival *matcher.Rule) (rule, bool) {
	at := len(r.Pattern)
	if r.pattern.Anchored {
		at = strings.IndexByte(r.Pattern, '*')
	}
	missing := len(rival.Pattern) - len(r.Pattern)
	if !r.Allow {
		missing++ // Allow wins a tie
	}
	if at < 0 || missing <= 0 {
		return r, false
	}
	padded := newRule(r.Allow, r.Pattern[:at]+strings.Repeat("*", missing)+r.Pattern[at:])
	padded.Value += " # the extra stars make this rule long enough to win"
	return padded, true
}

// changes returns the solution as an edit, with new rules in the plan's order.
func (s *solution) changes() edit {
	e := edit{replaced: map[int]string{}}
	for _, r := range s.removed {
		e.replaced[r.Line] = ""
	}
	added := slices.DeleteFunc(slices.Clone(s.rules), func(r rule) bool { return r.Line > 0 })
	slices.SortFunc(added, func(a, b rule) int { return s.position[a.Rule] - s.position[b.Rule] })
	for _, r := range added {
		e.addedRules = append(e.addedRules, r.String())
	}
	return e
}
