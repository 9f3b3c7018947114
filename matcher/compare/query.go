package compare

import (
	"errors"
	"iter"
	"math"

	"robotaudit/matcher"
)

// ErrUndecided means that a question was given up at the work limit.
var ErrUndecided = errors.New("the file is too intricate to check for every URL and crawler")

// An Example is a URL that shows a verdict.
type Example struct {
	Example string // a path and query
	Verdict matcher.Match
}

// BlocksAll reports whether the rules block every URL but /robots.txt.
func BlocksAll(selection matcher.Selection) bool {
	for range AllowedExamples(selection) {
		return false
	}
	return true
}

// AllowedExamples yields what the rules allow: first a URL that no rule blocks,
// if there is one, then a URL for each Allow rule that decides any.
func AllowedExamples(selection matcher.Selection) iter.Seq[Example] {
	return examples(selection, true)
}

// BlockedExamples yields a URL for each Disallow rule that decides any.
func BlockedExamples(selection matcher.Selection) iter.Seq[Example] {
	return examples(selection, false)
}

func examples(selection matcher.Selection, allowed bool) iter.Seq[Example] {
	return func(yield func(Example) bool) {
		s := &search{left: math.MaxInt} // no pairs are tried, so the work is small
		set := s.compile(selection)
		show := func(url string) bool { return yield(Example{s.readable(url, nil, set), set.rules.Decide(url)}) }
		if allowed && weakestLength(set.rules.Decide("/*")) == 0 && !show("/*") {
			return
		}
		shown := map[*matcher.Rule]bool{}
		for _, candidate := range set.giving(allowed) {
			for url := range s.urlsOf(candidate.Pattern) {
				if rule := candidate.Rule; !shown[rule] && set.rules.Decide(url).Rule == rule {
					shown[rule] = true
					if !show(url) {
						return
					}
				}
			}
		}
	}
}

// A Query asks for a URL that matches Within and none of Except, and that is
// allowed or not.
type Query struct {
	Within  matcher.Pattern
	Except  []matcher.Pattern
	Allowed bool
}

// Find returns a URL that answers the query, and whether there is one.
// Its only error is [ErrUndecided].
func Find(selection matcher.Selection, q Query) (Example, bool, error) {
	s := newSearch()
	set := s.compile(selection)
	for url := range s.worthTrying(q.Within, set.giving(q.Allowed)) {
		s.spend(len(q.Except))
		verdict := s.decide(set, url)
		if verdict.Allowed() == q.Allowed && url != matcher.AlwaysAllowed && !matcher.MatchesAny(q.Except, url) {
			return Example{s.readable(url, q.Except, set), verdict}, true, nil
		}
	}
	if s.exhausted() {
		return Example{}, false, ErrUndecided
	}
	return Example{}, false, nil
}

// worthTrying yields a pattern's general URLs, and those that it shares with each rival.
func (s *search) worthTrying(p matcher.Pattern, rivals []matcher.Candidate) iter.Seq[string] {
	return func(yield func(string) bool) {
		for general := range s.urlsOf(p) {
			if !yield(general) {
				return
			}
			for url := range s.contested(general, rivals, 0, math.MaxInt) {
				if !yield(url) {
					return
				}
			}
		}
	}
}
