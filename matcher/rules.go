package matcher

import (
	"cmp"
	"slices"
	"sync"
)

// AlwaysAllowed is the one target that no rule applies to (RFC 9309, section 2.2.2).
const AlwaysAllowed = "/robots.txt"

// A Match is the answer for one crawler and one URL.
type Match struct {
	// Rule decided, and leads to its line and group. It is nil when no rule
	// matched, which allows the URL.
	Rule *Rule
}

// Allowed reports whether the crawler may fetch the URL.
func (m Match) Allowed() bool { return m.Rule == nil || !m.Rule.Blocks() }

// Line returns the number of the deciding line, or 0 when no rule matched.
func (m Match) Line() int {
	if m.Rule == nil {
		return 0
	}
	return m.Rule.Line
}

// A Candidate is one pattern of a rule, competing to decide a URL.
type Candidate struct {
	Pattern
	Length int // of the pattern, "*" and "$" included: the longest wins
	Rule   *Rule
}

// A rank is an index into Rules.ranked; the lowest that matches decides.
type rank = int32

// Rules are the compiled rules of one [Selection].
type Rules struct {
	ranked   []Candidate
	prefixes prefixTree
	grams    *gramIndex         // nil when the wildcard rules are too few to need it
	pieces   func() *pieceIndex // built when a search first needs it
	absent   func(*Rule) bool   // nil but for [Rules.Without]
}

// Compile indexes the selected groups' rules for matching.
func (s Selection) Compile() *Rules {
	rules := &Rules{ranked: s.Candidates()}
	var indexed []bool
	rules.grams, indexed = newGramIndex(rules.ranked)
	for i, candidate := range rules.ranked {
		if !indexed[i] {
			rules.prefixes.add(candidate.Pattern, rank(i))
		}
	}
	rules.pieces = sync.OnceValue(func() *pieceIndex { return newPieceIndex(rules.ranked) })
	return rules
}

// Without returns the compiled rules as if those that absent picks had never
// been written. It shares r's index, so it costs next to nothing.
func (r *Rules) Without(absent func(*Rule) bool) *Rules {
	fewer := *r
	fewer.absent = absent
	return &fewer
}

// Ranked returns what [Selection.Candidates] would, without the work. The caller must not change it.
func (r *Rules) Ranked() []Candidate { return r.ranked }

// Rules returns the selected groups' rules in the file's order.
func (s Selection) Rules() []*Rule {
	var rules []*Rule
	for _, group := range s.Groups {
		rules = append(rules, group.Rules...)
	}
	return rules
}

// Candidates returns the selected rules' patterns, strongest first: the
// longest, then Allow before Disallow, then the earliest line.
func (s Selection) Candidates() []Candidate {
	var candidates []Candidate
	for _, group := range s.Groups {
		for _, rule := range group.Rules {
			for _, text := range rule.Patterns() {
				candidates = append(candidates, Candidate{Pattern: ParsePattern(text), Length: len(text), Rule: rule})
			}
		}
	}
	strength := func(c Candidate) int {
		if c.Rule.Allow {
			return 2*c.Length + 1
		}
		return 2 * c.Length
	}
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(strength(b)-strength(a), a.Rule.Line-b.Rule.Line)
	})
	return candidates
}

// Decide judges a URL's path and query, which must be in the form of [Escape].
// It does not allocate, unless very many wildcard rules nearly match.
func (r *Rules) Decide(target string) Match {
	if target == AlwaysAllowed {
		return Match{}
	}
	return r.match(target)
}

// match is exactly Google's matcher, which has no exception for /robots.txt.
func (r *Rules) match(target string) Match {
	s := search{rules: r, target: target, best: rank(len(r.ranked))}
	r.prefixes.search(&s)
	if r.grams != nil {
		r.grams.search(&s)
	}
	if s.isTooSlow() {
		r.pieces().search(&s)
	}
	if int(s.best) == len(r.ranked) {
		return Match{}
	}
	return Match{Rule: r.ranked[s.best].Rule}
}

// Matching returns every rule that matches target: first the one that decides,
// then those that lost to it, strongest first.
func (r *Rules) Matching(target string) []Candidate {
	if target == AlwaysAllowed {
		return nil
	}
	var matching []Candidate
	seen := map[*Rule]bool{}
	for _, candidate := range r.ranked {
		if !seen[candidate.Rule] && candidate.Matches(target) && r.has(candidate.Rule) {
			seen[candidate.Rule] = true
			matching = append(matching, candidate)
		}
	}
	return matching
}

func (r *Rules) has(rule *Rule) bool { return r.absent == nil || !r.absent(rule) }
