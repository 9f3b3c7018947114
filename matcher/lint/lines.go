package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"robotaudit/matcher"
)

// A fault is what is wrong with one line. A line has at most one: the first
// thing to fix.
type fault struct {
	id, cause string // faults with the same id and cause make one problem
	Problem
}

func (s *subject) lineFaults() map[int]fault {
	faults := map[int]fault{}
	brokenAgentAbove := false
	for _, line := range s.Lines {
		cutBySize := line.Cut && s.Overflow != "" && line.Number == len(s.Lines)
		if line.Field == matcher.Blank || cutBySize {
			continue
		}
		found := s.diagnose(line)
		if found == nil || found.id == RuleOutsideGroup && brokenAgentAbove {
			continue
		}
		switch lostAgent := line.Field != matcher.UserAgent && strings.HasPrefix(found.Corrected, matcher.UserAgent.String()); {
		case lostAgent && line.Group == nil:
			brokenAgentAbove = true
			found.Message += " The rules below it then apply to no crawler."
		case lostAgent && isAmongRules(line):
			found.Message += fmt.Sprintf(" The rules below it then join the group above, and bind the crawlers named from line %d.", line.Group.Agents[0].Number)
		}
		found.Line = line.Number
		faults[line.Number] = *found
	}
	return faults
}

func isAmongRules(line matcher.Line) bool {
	rules := line.Group.Rules
	return len(rules) > 0 && rules[0].Line < line.Number && line.Number < rules[len(rules)-1].Line
}

// faultsOf returns the check that reports one kind of fault.
func faultsOf(id string) func(*subject) []Problem {
	return func(s *subject) []Problem {
		var c causes
		for number := range len(s.Lines) + 1 {
			if found := s.faults[number]; found.id == id {
				c.add(found.cause, found.Problem)
			}
		}
		return c.problems()
	}
}

func (s *subject) diagnose(line matcher.Line) *fault {
	switch {
	case line.Field == matcher.Malformed || line.Field == matcher.Other:
		return s.unreadLine(line)
	case line.IsRule() && line.Group == nil:
		return &fault{id: RuleOutsideGroup, Problem: Problem{
			Message: quote(line.Field.String()+": "+line.Value) + " comes before any User-agent line, so no crawler obeys it.",
		}}
	}
	return cmp.Or(runTogether(line), s.valueFault(line), toleratedFault(line))
}

func (s *subject) valueFault(line matcher.Line) *fault {
	switch line.Field {
	case matcher.UserAgent:
		return s.agentFault(line)
	case matcher.Sitemap:
		return sitemapFault(line)
	}
	return pathFault(line)
}

var laterField = regexp.MustCompile(`(?i)(?:\s+|\\n|<br ?/?>)((?:disallow|allow|sitemap|crawl-delay|user-agent) ?:)|(user-agent: )`)

// runTogether finds a second field on a line, as when line breaks are lost in pasting.
func runTogether(line matcher.Line) *fault {
	if !strings.Contains(line.Value, ":") || !laterField.MatchString(" "+line.Value) {
		return nil
	}
	return &fault{MalformedLine, "run together", Problem{
		Message:   quote(line.Text) + " holds several fields, and crawlers read only one on a line.",
		Fix:       "Start a new line for each field.",
		Corrected: line.Field.String() + ":" + laterField.ReplaceAllString(" "+line.Value, "\n$1$2"),
	}}
}

// toleratedFault finds what Google's parser lets pass and others may not.
func toleratedFault(line matcher.Line) *fault {
	corrected := rewritten(line, line.Field.String(), line.Value)
	switch {
	case line.Cut && !strings.HasSuffix(strings.TrimRight(line.Text, " \t\x00"), line.Value):
		return &fault{MalformedLine, "cut", Problem{
			Message: "Crawlers read only the start of this line: it is too long, or holds a NUL byte.",
			Fix:     "Retype the line, shorter.",
		}}
	case line.NoColon:
		return &fault{MalformedLine, "forgiven colon", Problem{
			Message:   quote(line.Text) + " has no colon. Google reads it all the same; other crawlers may skip it.",
			Fix:       "Put a colon after the field's name.",
			Corrected: corrected,
		}}
	case line.Misspelt:
		return &fault{MisspeltField, strings.ToLower(line.Key), Problem{
			Message:   fmt.Sprintf("Google reads %s as %s, but other crawlers may skip the line.", quote(line.Key), line.Field),
			Corrected: corrected,
		}}
	}
	return nil
}

func sitemapFault(line matcher.Line) *fault {
	if addresses := SplitValues(line.Value); len(addresses) > 1 && IsAddress(addresses[0]) {
		return &fault{MalformedLine, "sitemaps", Problem{
			Message:   quote(line.Value) + " holds several addresses, which search engines read as one.",
			Fix:       "Give each sitemap a line of its own.",
			Corrected: eachOnItsLine(line.Field, addresses),
		}}
	}
	switch clean := withoutStrays(line.Value); {
	case line.Value == "", IsAddress(line.Value) && clean == line.Value:
		return nil
	case IsAddress(clean):
		return strayFault(line, clean)
	}
	found := &fault{id: SitemapNotAbsolute, Problem: Problem{
		Message: quote(line.Value) + " is not a full address, so search engines may not find the sitemap.",
	}}
	if rest := strings.TrimPrefix(line.Value, "//"); hostOf(rest) != "" {
		found.Corrected = rewritten(line, line.Field.String(), "https://"+rest)
	}
	return found
}
