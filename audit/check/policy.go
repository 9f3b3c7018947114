package check

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

func policyChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: PolicyViolated, Severity: finding.Critical,
			Title:       "The site does not do what its policy says",
			Pass:        "the site does what its policy says",
			Explanation: "The configuration states who should and should not crawl these pages, and robots.txt says otherwise.",
			Fix:         "Change robots.txt, or the policy if that is out of date.",
			Hint:        "`robotaudit generate --config` writes a file that satisfies the policy.",
		},
		requires: []need{needPolicy}, needs: []need{needRobots},
		run: policyViolations,
	}}
}

// A compiledStatement is a statement made ready to test.
type compiledStatement struct {
	policy.Statement
	patterns []matcher.Pattern
	reach    []matcher.Pattern // the patterns, with the folder that allowing an index.html also allows
	crawlers []access.Agent
}

func (c compiledStatement) scope() string {
	if slices.Contains(c.Paths, "/") {
		return "the whole site"
	}
	return words.List(c.Paths)
}

func (s *subject) compiledStatements() []compiledStatement {
	statements := make([]compiledStatement, len(s.statements))
	for i, statement := range s.statements {
		if len(statement.Paths) == 0 {
			statement.Paths = []string{"/"}
		}
		statements[i].Statement = statement
		for _, path := range statement.Paths {
			rule := matcher.Rule{Allow: statement.Expect == access.Allowed, Pattern: matcher.Escape(path)}
			statements[i].patterns = append(statements[i].patterns, matcher.ParsePattern(rule.Pattern))
			for _, text := range rule.Patterns() {
				statements[i].reach = append(statements[i].reach, matcher.ParsePattern(text))
			}
		}
		for _, agent := range statement.Agents {
			statements[i].crawlers = append(statements[i].crawlers, s.Agent(agent.Token))
		}
	}
	return statements
}

// violatingAgents returns the crawlers for which a URL breaks the first statement, and no later one overrules it.
func violatingAgents(statements []compiledStatement, ruling *access.Ruling, target string) (tokens []string) {
	for _, agent := range statements[0].crawlers {
		if verdict := ruling.Verdict(agent); verdict == access.Unknown || verdict == statements[0].Expect {
			continue
		}
		overruled := slices.ContainsFunc(statements[1:], func(later compiledStatement) bool {
			return matcher.MatchesAny(later.reach, target) && slices.ContainsFunc(later.crawlers, func(a access.Agent) bool { return a.Token == agent.Token })
		})
		if !overruled {
			tokens = append(tokens, agent.Token)
		}
	}
	return tokens
}

func policyViolations(s *subject) (causes []Cause) {
	for statements := s.compiledStatements(); len(statements) > 0; statements = statements[1:] {
		found, tokens := s.violations(statements)
		if tokens == nil {
			continue
		}
		broken := statements[0]
		causes = append(causes, describe(found.URLs, func(urls []AffectedURL) Cause {
			cause := found
			cause.URLs = urls
			cause.Summary = fmt.Sprintf("The policy expects %s to be %s, and %s %s for %s.", broken.scope(), broken.Expect,
				words.Count(cause.Count(), "URL")+words.Agree(cause.Count(), " is", " are"), access.Allowed+access.Blocked-broken.Expect, words.List(tokens))
			return cause
		}))
	}
	return causes
}

// violations finds where the first statement is broken, and for whom. A path that
// no page was found under is tried as it is written.
func (s *subject) violations(statements []compiledStatement) (cause Cause, tokens []string) {
	breaks := func(ruling *access.Ruling, target string) bool {
		found := violatingAgents(statements, ruling, target)
		for _, token := range found {
			tokens = lists.AppendNew(tokens, token)
			if rule := ruling.Rule(s.Agent(token)); cause.Origin == nil && rule != nil {
				cause.Origin, cause.Lines = ruling.Origin, []int{rule.Line}
			}
		}
		return found != nil
	}
	for page := range s.Pages() {
		if target := page.Address.Target(); s.Owns(page) && matcher.MatchesAny(statements[0].patterns, target) && breaks(page.Ruling, target) {
			cause.URLs = append(cause.URLs, affected(page))
		}
	}
	for _, pattern := range statements[0].patterns {
		target := exampleOf(pattern)
		hasPages := s.AnyPage(func(u *site.URL) bool { return s.Owns(u) && pattern.Matches(u.Address.Target()) })
		if !hasPages && target != matcher.AlwaysAllowed && breaks(s.Home.Judge(target), target) {
			cause.Addresses = append(cause.Addresses, s.Home.Name.At(target).String())
		}
	}
	return cause, tokens
}

// exampleOf returns a path that a pattern matches.
func exampleOf(pattern matcher.Pattern) string {
	return "/" + strings.TrimPrefix(strings.Join(append([]string{pattern.Prefix}, pattern.Pieces...), "x"), "/")
}
