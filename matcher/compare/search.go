package compare

import (
	"iter"
	"slices"

	"robotaudit/matcher"
)

// Two patterns with many stars can share astronomically many general URLs, so
// work is counted, in units of a few nanoseconds, and stops at a limit that no
// real file comes near.
const (
	workLimit   = 400_000_000
	stepCost    = 4
	pairCost    = 60
	decideCost  = 40
	compileCost = 200 // for each rule
)

// A search counts the work done to answer one question.
type search struct{ left int }

func newSearch() *search { return &search{left: workLimit} }

// spend reports whether the work is within the limit.
func (s *search) spend(work int) bool {
	s.left -= work
	return !s.exhausted()
}

func (s *search) exhausted() bool { return s.left < 0 }

func (s *search) outcome(differs bool) Outcome {
	switch {
	case differs:
		return Different
	case s.exhausted():
		return Undecided
	}
	return Equivalent
}

// compiledRules are one crawler's rules, ready to be searched.
type compiledRules struct {
	rules             *matcher.Rules
	disallows, allows []matcher.Candidate // strongest first
	wildcards         int                 // what a verdict may cost depends on these
}

// compile prepares a selection. Once the work limit is reached it gives no rules.
func (s *search) compile(selection matcher.Selection) *compiledRules {
	if s.exhausted() {
		selection = matcher.Selection{}
	}
	compiled := &compiledRules{rules: selection.Compile()}
	for _, candidate := range compiled.rules.Ranked() {
		s.spend(compileCost)
		compiled.wildcards += len(candidate.Pieces)
		switch {
		case candidate.Length == 0: // an empty rule decides as no rule would
		case candidate.Rule.Allow:
			compiled.allows = append(compiled.allows, candidate)
		default:
			compiled.disallows = append(compiled.disallows, candidate)
		}
	}
	return compiled
}

func (set *compiledRules) without(absent func(*matcher.Rule) bool) *compiledRules {
	fewer := *set
	fewer.rules = set.rules.Without(absent)
	return &fewer
}

// giving returns the candidates that give a verdict.
func (set *compiledRules) giving(allowed bool) []matcher.Candidate {
	if allowed {
		return set.allows
	}
	return set.disallows
}

func (set *compiledRules) candidates() []matcher.Candidate {
	return slices.Concat(set.disallows, set.allows)
}

type ruleKey struct {
	allow   bool
	pattern string
}

func keyOf(rule *matcher.Rule) ruleKey { return ruleKey{rule.Allow, rule.Pattern} }

// missingFrom returns the candidates of the rules that other lacks.
func (set *compiledRules) missingFrom(other *compiledRules) []matcher.Candidate {
	has := map[ruleKey]bool{}
	for _, candidate := range other.candidates() {
		has[keyOf(candidate.Rule)] = true
	}
	return slices.DeleteFunc(set.candidates(), func(c matcher.Candidate) bool { return has[keyOf(c.Rule)] })
}

func (s *search) decide(set *compiledRules, url string) matcher.Match {
	s.spend(decideCost + len(url) + set.wildcards*(1+len(url)/64)/2)
	return set.rules.Decide(url)
}

// effects yields URLs that c's rule decides in with, and that get the
// opposite verdict in without. If a weaker rule, or no rule, gives any URL
// of c that opposite verdict, it yields at least one.
func (s *search) effects(c matcher.Candidate, with, without *compiledRules) iter.Seq[string] {
	return func(yield func(string) bool) {
		for general := range s.urlsOf(c.Pattern) {
			if s.exhausted() || s.decide(with, general).Rule != c.Rule {
				continue // what wins the general URL wins all of its instances
			}
			verdict := s.decide(without, general)
			if verdict.Allowed() != c.Rule.Allow && !yield(general) {
				return
			}
			for url := range s.contested(general, without.giving(!c.Rule.Allow), weakestLength(verdict), c.Length) {
				if s.decide(with, url).Rule == c.Rule && s.decide(without, url).Allowed() != c.Rule.Allow && !yield(url) {
					return
				}
			}
		}
	}
}

// weakestLength returns how long a rival must be to have a chance against the deciding rule.
func weakestLength(v matcher.Match) int {
	if v.Rule == nil {
		return 0
	}
	patterns := v.Rule.Patterns()
	return len(patterns[len(patterns)-1])
}

// contested yields the most general instances of a general URL that match one
// of the rivals, taking only rivals with lengths from shortest to longest.
func (s *search) contested(general string, rivals []matcher.Candidate, shortest, longest int) iter.Seq[string] {
	return func(yield func(string) bool) {
		own := matcher.ParsePattern(general + "$")
		for i := range rivals {
			rival := &rivals[i]
			if !s.spend(1) || rival.Length < shortest {
				return
			}
			if rival.Length > longest || !MayOverlap(&own, &rival.Pattern) {
				continue
			}
			for g := range s.shared(own, rival.Pattern) {
				for url := range s.realURLs(g) {
					if !yield(url) {
						return
					}
				}
			}
		}
	}
}
