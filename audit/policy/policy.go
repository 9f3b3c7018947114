// Package policy is what the user expects of a site: who may crawl which paths,
// and which findings are known and accepted.
package policy

import (
	"slices"
	"strings"
	"time"

	"robotaudit/audit/access"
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
