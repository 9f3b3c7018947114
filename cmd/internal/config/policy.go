package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/access"
	"robotaudit/audit/policy"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// policy joins the policies and accepted findings of some settings, in order.
func (r *reader) policy(layers ...Settings) policy.Policy {
	joined := policy.Policy{Now: time.Now()}
	for _, layer := range layers {
		var statements []policy.Statement
		for _, statement := range layer.Policy {
			statements = append(statements, r.statement(statement))
		}
		// Until they are expanded, some statements lack paths that they will have.
		if r.env != nil || !slices.ContainsFunc(layer.Policy, hasReference) {
			r.refuseOverruled(layer.Policy, statements)
		}
		joined.Statements = append(joined.Statements, statements...)
		for _, acceptance := range layer.Accept {
			joined.Accept = append(joined.Accept, r.acceptance(acceptance))
		}
	}
	joined.WidenStars(r.Catalogue)
	return joined
}

func hasReference(s Statement) bool {
	return slices.ContainsFunc(slices.Concat(s.Agents, s.Paths, List{s.Expect}), func(v Value) bool { return Refers(v.Text) })
}

func (r *reader) statement(s Statement) policy.Statement {
	line := slices.Concat(s.Agents, s.Paths, List{s.Expect})[0].Line
	if s.Agents.hasBlank() || s.Expect.Text == "" {
		r.fail(line, `each policy statement needs "agents" and "expect", as in {agents: [ai-training], expect: blocked}`)
	}
	if s.Paths != nil && s.Paths.hasBlank() {
		r.fail(line, `a path is empty: give one such as /blog/, or leave "paths" out for the whole site`)
	}
	statement := policy.Statement{Agents: r.agents(s.Agents)}
	read(r, &statement.Expect, s.Expect, func(text string) (access.Verdict, error) {
		if strings.EqualFold(text, access.Blocked.String()) {
			return access.Blocked, nil
		}
		return access.Allowed, settings.Unless(strings.EqualFold(text, access.Allowed.String()), "allowed or blocked")
	})
	if s.Paths == nil {
		statement.Paths = []string{"/"}
	}
	for _, v := range s.Paths {
		read(r, &statement.Paths, v, func(path string) ([]string, error) {
			return append(statement.Paths, path), settings.Unless(policy.IsPath(path), "a path as in robots.txt, such as /blog/ or /*.pdf$")
		})
	}
	return statement
}

// agents expands a list of crawlers. A name that is nearly a known one is
// refused: it would be judged as a crawler that does not exist, and pass.
func (r *reader) agents(list List) (chosen []agents.Agent) {
	for _, v := range list {
		text := r.text(v)
		if text == "" {
			continue
		}
		if slices.Contains(strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return c == ',' || c == ' ' }), "all") {
			text += "," + matcher.Star // not only those in the catalogue
		}
		named, err := r.Catalogue.Choose(text)
		r.refuse(v, err, true)
		for _, agent := range named {
			if meant, near := r.Catalogue.Nearest(agent.Token); near {
				r.fail(v.Line, "%.80q names no known crawler: did you mean %s?", v.Text, meant.Token)
			}
		}
		chosen = lists.AppendNew(chosen, named...)
	}
	return chosen
}

// refuseOverruled catches an exception that was put before its rule. The later
// statement holds, so it would never be checked.
func (r *reader) refuseOverruled(written []Statement, statements []policy.Statement) {
	for i, earlier := range statements {
		for j, later := range statements[i+1:] {
			if later.Overrules(earlier) {
				r.fail(written[i].Expect.Line, "the statement on line %d says the opposite of this one, and the later holds: put the general one first",
					written[i+1+j].Expect.Line)
			}
		}
	}
}

func (r *reader) acceptance(a Acceptance) policy.Acceptance {
	if a.ID.Text == "" {
		r.fail(cmp.Or(a.Note.Line, a.Until.Line), `each entry under "accept" needs the "id" of a finding`)
	}
	acceptance := policy.Acceptance{Note: r.text(a.Note)}
	read(r, &acceptance.ID, a.ID, settings.FindingID)
	if a.URLs != nil && a.URLs.hasBlank() { // or it would accept every URL
		r.fail(a.ID.Line, `"urls" under "accept" needs patterns, such as /blog/: give some, or remove the key to accept the whole finding`)
	}
	for _, typed := range a.URLs {
		var pattern string
		read(r, &pattern, typed, policy.ParseURLPattern)
		acceptance.URLs = append(acceptance.URLs, pattern)
	}
	read(r, &acceptance.Until, a.Until, parseDay)
	return acceptance
}

// parseDay does not take 01/06/2027, which is January to some and June to others.
func parseDay(text string) (time.Time, error) {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2.1.2006", "2 Jan 2006", "2 January 2006"} {
		if day, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return day, nil
		}
	}
	return time.Time{}, errors.New("give a date as year-month-day, such as 2027-06-01")
}
