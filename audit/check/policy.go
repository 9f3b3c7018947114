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
		causes = slices.Concat(causes, s.pageViolations(statements), s.pathViolations(statements))
	}
	return causes
}

// pageViolations finds the pages that break the first statement.
func (s *subject) pageViolations(statements []compiledStatement) []Cause {
	var urls []AffectedURL
	for page := range s.Pages() {
		target := page.Address.Target()
		if s.Owns(page) && matcher.MatchesAny(statements[0].patterns, target) && violatingAgents(statements, page.Ruling, target) != nil {
			urls = append(urls, affected(page))
		}
	}
	if urls == nil {
		return nil
	}
	return []Cause{describe(urls, func(urls []AffectedURL) Cause {
		found := violation{statements: statements}
		for _, a := range urls {
			found.try(s, a.URL.Ruling, a.URL.Address.Target())
		}
		return found.cause(words.Count(len(urls), "URL") + words.Agree(len(urls), " is", " are"))
	})}
}

// pathViolations tries each path of the first statement that no page was found under, as it is written.
func (s *subject) pathViolations(statements []compiledStatement) (causes []Cause) {
	for _, pattern := range statements[0].patterns {
		target := exampleOf(pattern)
		if target == matcher.AlwaysAllowed || s.AnyPage(func(u *site.URL) bool { return s.Owns(u) && pattern.Matches(u.Address.Target()) }) {
			continue
		}
		found := violation{statements: statements}
		if found.try(s, s.Home.Judge(target), target); found.tokens != nil {
			cause := found.cause("a page at " + target + " would be")
			cause.Addresses = []string{s.Home.Name.At(target).String()}
			causes = append(causes, cause)
		}
	}
	return causes
}

// A violation gathers the crawlers for which the first statement is broken, and the first rule that breaks it.
type violation struct {
	statements []compiledStatement
	tokens     []string
	origin     *access.Origin
	lines      []int
}

func (v *violation) try(s *subject, ruling *access.Ruling, target string) {
	for _, token := range violatingAgents(v.statements, ruling, target) {
		v.tokens = lists.AppendNew(v.tokens, token)
		if rule := ruling.Rule(s.Agent(token)); v.origin == nil && rule != nil {
			v.origin, v.lines = ruling.Origin, []int{rule.Line}
		}
	}
}

// cause takes the subject and verb of its sentence, such as "2 URLs are".
func (v *violation) cause(what string) Cause {
	broken := v.statements[0]
	return Cause{Origin: v.origin, Lines: v.lines, Summary: fmt.Sprintf("The policy expects %s to be %s, and %s %s for %s.",
		broken.scope(), broken.Expect, what, access.Allowed+access.Blocked-broken.Expect, words.List(v.tokens))}
}

// exampleOf returns a path that a pattern matches.
func exampleOf(pattern matcher.Pattern) string {
	return "/" + strings.TrimPrefix(strings.Join(append([]string{pattern.Prefix}, pattern.Pieces...), "x"), "/")
}
