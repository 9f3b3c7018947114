package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
)

var nameInHeader = regexp.MustCompile(`compatible; ?([\w-]+)`)

func (s *subject) agentFault(line matcher.Line) *fault {
	value := line.Value
	if clean := withoutStrays(value); matcher.Token(clean) != matcher.Token(value) {
		return strayFault(line, clean)
	}
	if names := s.listedNames(value); names != nil {
		return &fault{AgentMisspelt, "list", Problem{
			Message:   fmt.Sprintf("Crawlers read only the first name on a line, so this group does not reach %s.", List(names[1:])),
			Corrected: eachOnItsLine(line.Field, names),
		}}
	}
	if compare.Name(s.known, value) == "" && len(line.Group.Agents) == 1 {
		return &fault{AgentMisspelt, "nobody", Problem{
			Message: quote(line.Text) + " names no crawler, so none obeys the rules below it.",
			Fix:     `Give a crawler's exact name, or "*" alone for all of them: there are no wildcards in names.`,
		}}
	}
	if meant, ok := s.meantAgent(value); ok && !isNamed(s.File, meant.Token) {
		return s.misspeltAgent(line, meant)
	}
	return nil
}

// listedNames returns the names in a value such as "GPTBot, CCBot", if a known
// crawler is among those that go unread.
func (s *subject) listedNames(value string) []string {
	if agents.Has(s.known, value) || strings.ContainsAny(value, "(/") {
		return nil
	}
	names := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(",;| \t", r) })
	isKnown := func(name string) bool { return agents.Has(s.known, name) }
	// "Yahoo! Slurp" is one name in two words.
	if len(names) > 1 && slices.ContainsFunc(names[1:], isKnown) && (isKnown(names[0]) || strings.ContainsAny(value, ",;|")) {
		return names
	}
	return nil
}

// meantAgent returns the crawler that a value misses by a typo, or by giving
// its whole User-Agent header.
func (s *subject) meantAgent(value string) (agents.Agent, bool) {
	if parts := nameInHeader.FindStringSubmatch(value); parts != nil {
		return s.known.Lookup(parts[1])
	}
	name, _, _ := strings.Cut(value, "/")
	if strings.EqualFold(name, "Googlebot-Extended") { // a common belief
		return s.known.Lookup("Google-Extended")
	}
	agent, ok := s.known.Nearest(name)
	return agent, ok && agent.Successor == ""
}

func (s *subject) misspeltAgent(line matcher.Line, meant agents.Agent) *fault {
	found := &fault{AgentMisspelt, meant.Token, Problem{
		Message:   fmt.Sprintf("%s is not the name that %s looks for, so it does not read this group.", quote(line.Value), meant.Token),
		Fix:       "Write the name as " + quote(meant.Token) + ".",
		Corrected: rewritten(line, line.Field.String(), meant.Token),
	}}
	if read, known := s.known.Lookup(matcher.Token(line.Value)); known {
		found.Message += fmt.Sprintf(" %s does, as only the first word counts.", read.Token)
	} else if !meant.Core {
		found.Severity = finding.Notice
	}
	return found
}

func isNamed(file *matcher.File, token string) bool {
	return file.Select(matcher.Crawler{Token: token, IgnoresStar: true}).Token != ""
}

func agentRetired(s *subject) []Problem {
	var problems []Problem
	for _, old := range s.known {
		if old.Successor == "" || !old.Purpose.IsAI() || !isNamed(s.File, old.Token) || isNamed(s.File, old.Successor) {
			continue
		}
		successor, _ := s.known.Lookup(old.Successor)
		meant := s.Select(old.Crawler)
		everyURL := []matcher.Pattern{matcher.ParsePattern("/")}
		missed, _ := compare.UnexpectedChanges(meant, s.Select(successor.Crawler), compare.Expected{Blocked: everyURL})
		if len(missed) == 0 {
			continue
		}
		line := agentLine(meant, old.Token)
		plainest := slices.MinFunc(missed, func(a, b compare.Difference) int { return len(a.Example) - len(b.Example) })
		problem := Problem{
			Line: line.Number,
			Message: fmt.Sprintf("%s is a retired name. The crawler is now %s, which the file does not name, so it may crawl %s.",
				old.Token, successor.Token, quote(plainest.Example)),
			Fix:       "Add " + quote("User-agent: "+successor.Token) + " to the group.",
			Corrected: line.Text + "\nUser-agent: " + successor.Token,
		}
		if !successor.Core || successor.Purpose != agents.AITraining {
			problem.Severity = finding.Notice
		}
		problems = append(problems, problem)
	}
	return problems
}

// agentLine returns the first line of a selection that names token.
func agentLine(selection matcher.Selection, token string) matcher.Line {
	lines := selection.Groups[0].Agents
	return lines[slices.IndexFunc(lines, func(line matcher.Line) bool { return matcher.Names(line.Value, token) })]
}
