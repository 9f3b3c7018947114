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

// patterns includes the folder that an index.html opens.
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

// A solution is one crawler's rules once its tasks are done.
type solution struct {
	tasks    []agentRequirement
	breaches []compare.Query // what no URL may answer any more
	rules    ruleSet
	removed  []rule
	position map[*matcher.Rule]int // of each added rule's demand in the plan
	closed   bool
}

// solve does the tasks from the weakest up. Each changes only URLs in its own
// path, so every URL ends with the verdict of the strongest task that matches it.
func solve(selection matcher.Selection, tasks []agentRequirement) (*solution, error) {
	s := &solution{tasks: tasks, rules: rulesOf(selection), position: map[*matcher.Rule]int{}}
	for i, t := range tasks {
		if t.optional {
			continue
		}
		breach := compare.Query{Within: t.pattern, Except: s.exceptions(t, tasks[i+1:]), Allowed: !t.Allow}
		s.breaches = append(s.breaches, breach)
		if err := s.enforce(t, breach); err != nil {
			return nil, err
		}
	}
	s.closed = compare.BlocksAll(s.rules.near(matcher.Pattern{}))
	return s, nil
}

// exceptions returns the parts of a task's path that may keep the opposite verdict.
func (s *solution) exceptions(t agentRequirement, stronger []agentRequirement) []matcher.Pattern {
	var except []matcher.Pattern
	for _, other := range stronger {
		if other.opposes(t.rule) {
			except = append(except, other.patterns()...)
		}
	}
	for _, r := range s.rules {
		if t.keepExceptions && r.Line > 0 && r.opposes(t.rule) && r.outranks(t.rule) && !compare.Covers(r.pattern, t.pattern) {
			except = append(except, r.patterns()...)
		}
	}
	return except
}

// enforce takes the mildest step that ends a breach: none, then removing the
// opposite rules inside the path, then adding a rule, then lengthening it.
func (s *solution) enforce(t agentRequirement, breach compare.Query) error {
	if _, found, err := s.rules.find(breach); !found {
		return err
	}
	s.removeInside(t, breach.Except)
	var added rule
	for {
		witness, found, err := s.rules.find(breach)
		if !found {
			return err
		}
		if added.Rule == nil {
			added = newRule(t.Allow, t.Pattern)
		} else {
			longer, ok := lengthened(added, witness.Verdict.Rule)
			if !ok {
				return fmt.Errorf("no rule for %q can outrank %q: shorten or remove that rule", t.Pattern, witness.Verdict.Rule)
			}
			added, s.rules = longer, s.rules[:len(s.rules)-1]
		}
		s.rules = append(s.rules, added)
		s.position[added.Rule] = t.position
	}
}

func (s *solution) removeInside(t agentRequirement, except []matcher.Pattern) {
	s.rules = slices.DeleteFunc(s.rules, func(r rule) bool {
		if r.Line == 0 || !r.opposes(t.rule) || !compare.CanMatch(r.pattern) {
			return false
		}
		outside := slices.ContainsFunc(r.patterns(), func(p matcher.Pattern) bool { return !compare.Covers(t.pattern, p) })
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
