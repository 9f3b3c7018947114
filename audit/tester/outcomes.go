package tester

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// An Outcome is the crawlers for which rules that read alike decide a URL.
type Outcome struct {
	Verdict access.Verdict
	Agents  []string      // search engines first
	Rule    *matcher.Rule // nil if none matches
	Lines   []int         // several when separate groups say the same
}

// Outcomes sorts the crawlers by what decides for them, the blocked first.
func (t *Test) Outcomes(ruling *access.Ruling) []Outcome {
	var outcomes []Outcome
	for _, agent := range slices.SortedStableFunc(slices.Values(t.Agents), func(a, b access.Agent) int { return a.Purpose.Compare(b.Purpose) }) {
		rule := ruling.Rule(agent)
		i := slices.IndexFunc(outcomes, func(o Outcome) bool { return readAlike(o.Rule, rule) })
		if i < 0 {
			i, outcomes = len(outcomes), append(outcomes, Outcome{Verdict: ruling.Verdict(agent), Rule: rule})
		}
		outcomes[i].Agents = append(outcomes[i].Agents, agent.Token)
		if rule != nil {
			outcomes[i].Lines = union(outcomes[i].Lines, []int{rule.Line})
		}
	}
	slices.SortStableFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(b.Verdict, a.Verdict) })
	return outcomes
}

func readAlike(a, b *matcher.Rule) bool {
	return a == b || a != nil && b != nil && a.Allow == b.Allow && a.Pattern == b.Pattern
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Tally counts each URL once: as blocked if it is blocked for any of the crawlers.
func (t *Test) Tally() (tally access.Tally) {
	for _, ruling := range t.Rulings {
		tally.Add(t.Outcomes(ruling.Ruling)[0].Verdict, ruling.URLs)
	}
	return tally
}

// A Block is an outcome that blocks, and how much it blocks.
type Block struct {
	Outcome
	File   *robotsfile.File
	URLs   int
	Clicks int64
}

// Blocks returns what blocks the URLs: first that with the most clicks, then the most URLs.
func (t *Test) Blocks() []Block {
	var groups lists.Groups[string, Block]
	for _, ruling := range t.Rulings {
		for _, outcome := range t.Outcomes(ruling.Ruling) {
			if outcome.Verdict != access.Blocked {
				break
			}
			block := groups.At(fmt.Sprint(ruling.File.Name, outcome.Lines, outcome.Agents), Block{Outcome: outcome, File: ruling.File})
			block.URLs += ruling.URLs
			block.Clicks += ruling.Clicks
		}
	}
	blocks := groups.Values
	slices.SortStableFunc(blocks, func(a, b Block) int { return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), b.URLs-a.URLs) })
	return blocks
}
