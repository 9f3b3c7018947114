package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/policy"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// checks joins the policies and accepted findings of some settings, in order.
func (r *reader) checks(layers ...Settings) policy.Policy {
	options := policy.Policy{Now: time.Now()}
	for _, layer := range layers {
		options.Statements = append(options.Statements, r.policy(layer.Policy)...)
		for _, acceptance := range layer.Accept {
			options.Accept = append(options.Accept, r.acceptance(acceptance))
		}
	}
	options.WidenStars(r.Catalogue)
	return options
}

func (r *reader) policy(written []Statement) []policy.Statement {
	var statements []policy.Statement
	for _, statement := range written {
		statements = append(statements, r.statement(statement))
	}
	// Until they are expanded, some statements lack paths that they will have.
	if r.env != nil || !slices.ContainsFunc(written, hasReference) {
		r.refuseOverruled(written, statements)
	}
	return statements
}

func hasReference(s Statement) bool {
	return slices.ContainsFunc(slices.Concat(s.Agents, s.Paths, List{s.Expect}), func(v Value) bool { return reference.MatchString(v.Text) })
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
	set(&statement.Expect, parse(r, s.Expect, "allowed or blocked", func(text string) (access.Verdict, bool) {
		if strings.EqualFold(text, access.Blocked.String()) {
			return access.Blocked, true
		}
		return access.Allowed, strings.EqualFold(text, access.Allowed.String())
	}))
	if s.Paths == nil {
		statement.Paths = []string{"/"}
	}
	for _, v := range s.Paths {
		if path := parse(r, v, "a path as in robots.txt, such as /blog/ or /*.pdf$", func(text string) (string, bool) {
			return text, policy.IsPath(text)
		}); path != nil {
			statement.Paths = append(statement.Paths, *path)
		}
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
		if err != nil {
			r.fail(v.Line, "%s", r.secrets.conceal(err.Error()))
		}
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
	set(&acceptance.ID, parse(r, a.ID, "a finding's id as the report shows it, such as orphan-page", func(id string) (string, bool) {
		return id, check.Exists(id)
	}))
	set(&acceptance.Until, parse(r, a.Until, "a date as year-month-day, such as 2027-06-01", func(text string) (time.Time, bool) {
		// Not 01/06/2027, which is January to some and June to others.
		for _, layout := range []string{"2006-1-2", "2006/1/2", "2.1.2006", "2 Jan 2006", "2 January 2006"} {
			if day, err := time.ParseInLocation(layout, text, time.Local); err == nil {
				return day, true
			}
		}
		return time.Time{}, false
	}))
	return acceptance
}
