// Package compare answers questions about every possible URL at once: whether
// two robots.txt files differ, which rules have no effect, what is left allowed.
//
// The answers are exact. Suppose that a URL is decided by one rule here and by
// an opposite rule there. Put a "*" in place of each stretch of it that both
// rules match with a star. The result is still a URL, and both rules still
// match it. No new rule does, since only a star can match a "*". So the same
// two rules decide it, and it is enough to ask the matcher about the most
// general URLs that each pair of opposite rules share.
package compare

import (
	"cmp"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// An Outcome says whether two files give every URL the same verdict.
type Outcome string

// The outcomes of a comparison.
const (
	Equivalent Outcome = "equivalent"
	Different  Outcome = "different"
	Undecided  Outcome = "undecided" // the work limit came before any difference
)

// A Result is what an edit does.
type Result struct {
	Outcome Outcome  // about verdicts only: equivalent files may have Notes
	Changes []Change // those that block come first
	Partial bool     // the work limit was reached, so changes may be missing
	Notes   []Note
}

// A Difference is a URL whose verdict changes.
type Difference struct {
	Example  string // a path and query
	Old, New matcher.Match
}

// A Change is the effect of one edit, in one direction.
type Change struct {
	Agents []string // [matcher.Star] stands for the crawlers that obey it in both files
	Difference

	// Regrouped is set when the agents gained or lost a group of their own.
	// That one edit may set many rules aside: Also holds the rest.
	Regrouped bool
	Also      []Difference
}

// Files compares two files for every URL and every crawler.
func Files(known agents.Catalogue, before, after *matcher.File) Result {
	result := For(before, after, Crawlers(known, before, after))
	if result.Outcome != Equivalent {
		return result
	}
	if accidental := For(before, after, accidentalNames(known, before, after)); accidental.Outcome != Equivalent {
		accidental.Notes = result.Notes
		return accidental
	}
	return result
}

// For compares two files for every URL and the given crawlers.
func For(before, after *matcher.File, crawlers []matcher.Crawler) Result {
	s := newSearch()
	changes := changeList{index: map[changeKey]int{}}
	for _, audience := range audiences(before, after, crawlers) {
		changes.add(audience, s.differences(audience.before, audience.after, Expected{}))
	}
	return Result{
		Outcome: s.outcome(len(changes.list) > 0),
		Changes: changes.sorted(),
		Partial: s.exhausted(),
		Notes:   notes(before, after, crawlers),
	}
}

// Expected holds the patterns of the URLs that an edit was meant to change.
type Expected struct{ Allowed, Blocked []matcher.Pattern }

func (e Expected) excuses(d Difference) bool {
	if d.New.Allowed() {
		return matcher.MatchesAny(e.Allowed, d.Example)
	}
	return matcher.MatchesAny(e.Blocked, d.Example)
}

// UnexpectedChanges returns what changed for one crawler, other than what was expected.
func UnexpectedChanges(before, after matcher.Selection, expected Expected) ([]Difference, Outcome) {
	s := newSearch()
	found := s.differences(before, after, expected)
	return found, s.outcome(len(found) > 0)
}

// differences returns one URL for each added or removed rule that changes a
// verdict. No other rule need be tried: of two opposite deciding rules, the
// stronger would decide in both files if both had it.
func (s *search) differences(before, after matcher.Selection, expected Expected) []Difference {
	if s.exhausted() || sameRules(before, after) {
		return nil
	}
	older, newer := s.compile(before), s.compile(after)
	var found []Difference
	seen := map[[2]matcher.Match]bool{}
	try := func(with, without *compiledRules) {
		for _, candidate := range with.missingFrom(without) {
			for url := range s.effects(candidate, with, without) {
				d := Difference{Example: url, Old: older.rules.Decide(url), New: newer.rules.Decide(url)}
				if expected.excuses(d) {
					continue
				}
				if pair := [2]matcher.Match{d.Old, d.New}; !seen[pair] {
					seen[pair] = true
					d.Example = s.readable(url, slices.Concat(expected.Allowed, expected.Blocked), older, newer)
					found = append(found, d)
				}
				break
			}
		}
	}
	try(newer, older)
	try(older, newer)
	return found
}

func sameRules(a, b matcher.Selection) bool {
	return slices.EqualFunc(a.Rules(), b.Rules(), func(x, y *matcher.Rule) bool { return keyOf(x) == keyOf(y) })
}

// A changeList joins the differences that one edit makes for several audiences.
type changeList struct {
	list  []Change
	index map[changeKey]int
}

type changeKey struct {
	Difference
	regrouped bool
}

func (l *changeList) add(a audience, differences []Difference) {
	if !a.regrouped {
		for _, d := range differences {
			l.join(Change{Agents: a.tokens, Difference: d})
		}
		return
	}
	for _, allowed := range []bool{false, true} {
		oneWay := slices.DeleteFunc(slices.Clone(differences), func(d Difference) bool { return d.New.Allowed() != allowed })
		slices.SortStableFunc(oneWay, func(a, b Difference) int { return len(a.Example) - len(b.Example) })
		if len(oneWay) > 0 {
			l.join(Change{Agents: a.tokens, Difference: oneWay[0], Regrouped: true, Also: oneWay[1:]})
		}
	}
}

func (l *changeList) join(change Change) {
	key := changeKey{change.Difference, change.Regrouped}
	if i, ok := l.index[key]; ok && slices.Equal(l.list[i].Also, change.Also) {
		l.list[i].Agents = append(l.list[i].Agents, change.Agents...)
		return
	}
	l.index[key] = len(l.list)
	change.Agents = slices.Clone(change.Agents)
	l.list = append(l.list, change)
}

func (l *changeList) sorted() []Change {
	slices.SortStableFunc(l.list, func(a, b Change) int {
		return cmp.Or(lists.CompareBools(a.New.Allowed(), b.New.Allowed()), a.New.Line()-b.New.Line(), a.Old.Line()-b.Old.Line())
	})
	return l.list
}
