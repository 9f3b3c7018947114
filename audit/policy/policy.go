// Package policy is what the user expects of a site: who may crawl which paths,
// and which findings are known and accepted.
package policy

import (
	"errors"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/access"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/generate"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

// A Policy is one site's expectations.
type Policy struct {
	Statements []Statement
	Accept     []Acceptance
	Now        time.Time // by which acceptances run out
}

// Conceal passes each path and note through a function that hides keys.
func (p Policy) Conceal(conceal func(string) string) {
	for _, statement := range p.Statements {
		copy(statement.Paths, lists.Map(statement.Paths, conceal))
	}
	for i, acceptance := range p.Accept {
		copy(acceptance.URLs, lists.Map(acceptance.URLs, conceal))
		p.Accept[i].Note = conceal(acceptance.Note)
	}
}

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

// ParseAcceptances reads "ID=PATTERN", or ids with commas between. It leaves the ids for the caller to check.
func ParseAcceptances(text string) (accepted []Acceptance, err error) {
	ids, typed, narrowed := strings.Cut(text, "=")
	for id := range strings.SplitSeq(ids, ",") {
		accepted = append(accepted, Acceptance{ID: strings.TrimSpace(id)})
	}
	if narrowed {
		var path string
		path, err = ParseURLPattern(typed)
		accepted[len(accepted)-1].URLs = []string{path}
	}
	return accepted, err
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

// WidenStars makes "*" stand for every crawler that can read the * group: those
// of the catalogue, and any other that the policy names.
func (p Policy) WidenStars(known agents.Catalogue) {
	everyone := known.Current()
	for _, statement := range p.Statements {
		everyone = lists.AppendNew(everyone, statement.Agents...)
	}
	everyone = slices.DeleteFunc(everyone, func(a agents.Agent) bool { return a.IgnoresStar })
	for i, statement := range p.Statements {
		if agents.Has(statement.Agents, matcher.Star) {
			p.Statements[i].Agents = lists.AppendNew(statement.Agents, everyone...)
		}
	}
}

// ForGenerator returns the statements in the form that makes a file satisfy them.
func (p Policy) ForGenerator() (statements []generate.Statement) {
	for _, s := range p.Statements {
		statements = append(statements, generate.Statement{
			Agents: agents.Tokens(s.Agents), Paths: s.Paths, Allowed: s.Expect == access.Allowed, Overrules: true,
		})
	}
	return statements
}

// A Statement says what should be true of some paths for some crawlers.
// Where two cover one URL for one crawler, the later holds.
type Statement struct {
	Agents []agents.Agent
	Paths  []string // written as in robots.txt; none means the whole site
	Expect access.Verdict
}

// Overrules reports whether the statement undoes one of an earlier one's paths for all its crawlers.
func (s Statement) Overrules(earlier Statement) bool {
	spared := func(a agents.Agent) bool {
		return !agents.Has(s.Agents, a.Token) && (a.IgnoresStar || !agents.Has(s.Agents, matcher.Star))
	}
	if s.Expect == earlier.Expect || slices.ContainsFunc(earlier.Agents, spared) {
		return false
	}
	return slices.ContainsFunc(earlier.Paths, func(inner string) bool {
		return slices.ContainsFunc(s.Paths, func(outer string) bool { return compare.Covers(pattern(outer), pattern(inner)) })
	})
}

// IsPath reports whether text works as a rule as it stands, so that the audit and
// the generator cannot read it differently.
func IsPath(text string) bool {
	return lint.RepairPath(text) == text && !strings.Contains(text, "#") && compare.CanMatch(pattern(text))
}

func pattern(path string) matcher.Pattern { return matcher.ParsePattern(matcher.Escape(path)) }
