package policy

import (
	"errors"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// An Acceptance sets a known finding aside.
type Acceptance struct {
	ID    string    `json:"id"`
	URLs  []string  `json:"urls,omitempty"` // patterns as in robots.txt; none means all of the finding
	Note  string    `json:"note,omitempty"`
	Until time.Time `json:"until,omitzero"` // the last day that it holds; zero for ever
}

// Accepting returns the policy with more acceptances. Any that it has already is not added again.
func (p Policy) Accepting(more []Acceptance) Policy {
	p.Accept = slices.Clone(p.Accept)
	for _, a := range more {
		isSame := func(b Acceptance) bool { return a.ID == b.ID && slices.Equal(a.URLs, b.URLs) && a.Until.Equal(b.Until) }
		if !slices.ContainsFunc(p.Accept, isSame) {
			p.Accept = append(p.Accept, a)
		}
	}
	return p
}

// AcceptancesOf returns the acceptances of a finding that still hold.
func (p Policy) AcceptancesOf(id string) []Acceptance {
	return slices.DeleteFunc(slices.Clone(p.Accept), func(a Acceptance) bool {
		return a.ID != id || !a.Until.IsZero() && !p.Now.Before(a.Until.AddDate(0, 0, 1))
	})
}

// ParseAcceptances reads ids with commas between, and any "=PATTERN" that narrows them all.
// It leaves the ids for the caller to check.
func ParseAcceptances(text string) (accepted []Acceptance, err error) {
	var urls []string
	ids, typed, narrowed := strings.Cut(text, "=")
	if narrowed {
		path, err := ParseURLPattern(typed)
		if err != nil {
			return nil, err
		}
		urls = []string{path}
	}
	for id := range strings.SplitSeq(ids, ",") {
		accepted = append(accepted, Acceptance{ID: strings.TrimSpace(id), URLs: urls})
	}
	return accepted, nil
}

// ParseURLPattern reads a pattern as robots.txt has them, or a whole address, which stands for that one page.
func ParseURLPattern(text string) (string, error) {
	text = strings.TrimSpace(text)
	if address, err := weburl.Parse(text); err == nil {
		text = address.Target() + "$"
	}
	if !IsPath(text) {
		return "", errors.New("give a pattern as in robots.txt, such as /blog/ or /*.pdf$, or a page's full address")
	}
	return text, nil
}

// Matcher returns the test of whether the acceptance covers a URL.
func (a Acceptance) Matcher() func(weburl.URL) bool {
	patterns := lists.Map(a.URLs, pattern)
	return func(address weburl.URL) bool { return matcher.MatchesAny(patterns, address.Target()) }
}
