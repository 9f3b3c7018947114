package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A miss is a rule that would block a crawlable page if letter case did not count.
type miss struct {
	origin *access.Origin
	lines  [2]int // by engine; 0 for one that has no such rule
}

func caseMismatches(s *subject) []Cause {
	folded, hasCapitals := map[*access.Origin]*matcher.AgentRules{}, map[*access.Origin]bool{}
	for _, origin := range s.Origins {
		if origin.Own {
			folded[origin] = matcher.Parse(bytes.ToLower(origin.Robots.Body)).AgentRules(access.Crawlers(s.Engines))
			hasCapitals[origin] = slices.ContainsFunc(origin.File.Lines, func(line matcher.Line) bool {
				return line.IsRule() && line.Value != strings.ToLower(line.Value)
			})
		}
	}
	var group Grouping[miss]
	var verdicts []matcher.Match
	for page := range s.Pages() {
		found := miss{origin: page.Ruling.Origin}
		agentRules := folded[found.origin]
		if agentRules == nil || s.Blocks(page) || page.Answer != nil && !page.OK() { // a redirect or a 404 exposes nothing
			continue
		}
		lower := matcher.Escape(strings.ToLower(page.Address.Target()))
		if lower == page.Address.Target() && !hasCapitals[found.origin] {
			continue
		}
		verdicts = agentRules.Decide(verdicts[:0], lower)
		for i, ruleSet := range agentRules.RuleSetOf {
			if verdict := verdicts[ruleSet]; !verdict.Allowed() && verdict.Line() <= len(found.origin.File.Lines) {
				found.lines[i] = verdict.Line()
			}
		}
		if found.lines != [2]int{} {
			group.Add(found, affected(page))
		}
	}
	return group.Causes(s.missCause)
}

func (s *subject) missCause(m miss, urls []AffectedURL) Cause {
	cause := Cause{Origin: m.origin}
	var engines []access.Agent
	for i, line := range m.lines {
		if line > 0 {
			engines, cause.Lines = append(engines, s.Engines[i]), lists.AppendNew(cause.Lines, line)
		}
	}
	valueAt := func(line int) string { return m.origin.File.Lines[line-1].Value }
	cause.Summary = fmt.Sprintf("%s does not block %s, which %s only in letter case.", quote("Disallow: "+valueAt(cause.Lines[0])),
		words.Count(len(urls), "page"), words.Agree(len(urls), "differs", "differ"))
	if anyURL(urls, s.Wants) { // blocking them on a guess would cost their visits
		cause.Fix = "Some of these are in the sitemap or bring visits, so the rule may be meant only for its own spelling. If so, leave it."
		return cause
	}
	var edits []edit
	for _, line := range cause.Lines {
		edits = append(edits, adding(line, respellings(valueAt(line), urls)))
	}
	cause.repair = &repair{stage: blockStage, choices: []choice{{edits: edits}}, works: giving(access.Blocked, engines, urls)}
	return cause
}

// respellings returns a rule in the first few ways that the URLs spell it.
func respellings(value string, urls []AffectedURL) (lines []string) {
	const most = 6
	for _, a := range urls {
		target := a.URL.Address.Target()
		pieces := strings.Split(value, "*")
		for i, piece := range pieces {
			text, _ := strings.CutSuffix(piece, "$")
			if at := strings.Index(strings.ToLower(target), strings.ToLower(text)); at >= 0 && at+len(text) <= len(target) {
				pieces[i], target = target[at:at+len(text)]+piece[len(text):], target[at+len(text):]
			}
		}
		lines = lists.AppendNew(lines, "Disallow: "+strings.Join(pieces, "*"))
		if len(lines) == most {
			break
		}
	}
	return lines
}
