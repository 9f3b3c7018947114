package lint

import (
	"fmt"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
)

// A tie is a Disallow that an Allow of the same path undoes.
type tie struct{ block, allow *matcher.Rule }

func ties(readers []compare.Readers) []tie {
	path := func(rule *matcher.Rule) string {
		if rule.Pattern != "" && matcher.IsBlanket(rule.Pattern) {
			return "/"
		}
		return strings.TrimRight(rule.Pattern, "*")
	}
	var found []tie
	seen := map[*matcher.Rule]bool{}
	for _, r := range readers {
		allows := map[string]*matcher.Rule{}
		for _, candidate := range r.Candidates() { // strongest first, so a winning Allow is met first
			rule := candidate.Rule
			switch allow := allows[path(rule)]; {
			case candidate.Length != len(rule.Pattern): // the folder of an index.html
			case rule.Allow && allow == nil:
				allows[path(rule)] = rule
			case rule.Blocks() && allow != nil && !seen[rule] && canMatch(rule.Value):
				seen[rule] = true
				found = append(found, tie{rule, allow})
			}
		}
	}
	return found
}

func allowCancelsBlock(s *subject) []Problem {
	var c causes
	for _, t := range s.ties {
		problem := Problem{Line: t.allow.Line, Lines: []int{t.block.Line}}
		problem.Message = fmt.Sprintf("%s cancels %s on line %d", quoteRule(t.allow), quoteRule(t.block), t.block.Line)
		if !matcher.IsBlanket(t.block.Pattern) {
			problem.Message += ", so that line blocks nothing."
			c.add("path", problem)
			continue
		}
		problem.Message += ", so a site that looks blocked is crawlable."
		if s.addedByCloudflare(t.allow.Line) {
			problem.Fix = "Cloudflare adds the Allow. To block the site, turn off its managed robots.txt, or write the rule as " + quote("Disallow: /*") + ", which is longer and wins."
		}
		c.add("site", problem)
	}
	return c.problems()
}

func (s *subject) addedByCloudflare(number int) bool {
	inside := false
	for _, line := range s.Lines[:number] {
		if strings.HasPrefix(line.Text, "# BEGIN Cloudflare") || strings.HasPrefix(line.Text, "# END Cloudflare") {
			inside = strings.HasPrefix(line.Text, "# BEGIN")
		}
	}
	return inside
}

func ruleHasNoEffect(s *subject) []Problem {
	if s.format != plainText {
		return nil
	}
	tied := map[*matcher.Rule]bool{}
	for _, t := range s.ties {
		tied[t.block], tied[t.allow] = true, true
	}
	redundant, err := compare.RedundantRules(s.known, s.File, func(rule *matcher.Rule) bool {
		// "Allow: /" and an empty Disallow are customary ways to say that the rest is allowed.
		_, faulty := s.faults[rule.Line]
		return faulty || tied[rule] || s.line(rule.Line).Cut || !rule.Blocks() && matcher.IsBlanket(rule.Pattern)
	})
	var c causes
	for _, found := range redundant {
		c.add(whyRedundant(found))
	}
	if err != nil {
		c.add("undecided", Problem{Message: "Not every rule was checked for an effect: " + err.Error() + ".", Fix: "Use fewer stars in each rule."})
	}
	return c.problems()
}

func whyRedundant(redundant compare.RedundantRule) (cause string, problem Problem) {
	rule, other := redundant.Rule, redundant.Instead.Rule
	problem.Line = rule.Line
	switch {
	case other != nil && other.Allow == rule.Allow && other.Pattern == rule.Pattern:
		cause, problem.Message = "repeated", fmt.Sprintf("%s repeats line %d.", quoteRule(rule), other.Line)
	case redundant.Instead.Allowed() != rule.Allow && other != nil:
		cause, problem.Message = "beaten", fmt.Sprintf("%s never applies: %s on line %d always outranks it.", quoteRule(rule), quoteRule(other), other.Line)
		problem.Fix = "The longest matching rule wins, wherever it stands. Make this one longer, or remove it."
	case rule.Allow:
		cause, problem.Message = "allowed", quoteRule(rule)+" allows nothing that would be blocked without it."
	case other != nil:
		cause, problem.Message = "covered", fmt.Sprintf("%s adds nothing to %s on line %d.", quoteRule(rule), quoteRule(other), other.Line)
	default:
		cause, problem.Message = "exempt", quoteRule(rule)+" blocks nothing: crawlers may always fetch that file."
	}
	return cause, problem
}
