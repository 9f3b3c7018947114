package matcher

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// scan returns the line that decides target by trying every rule in turn. It
// shares no code with the compiled matcher, which it is the measure of.
func scan(selection Selection, target string) int {
	line, longest, allow := 0, -1, false
	for _, group := range selection.Groups {
		for _, rule := range group.Rules {
			patterns := []string{rule.Pattern}
			if folder := strings.LastIndex(rule.Pattern, "/") + 1; rule.Allow && folder > 0 && strings.HasPrefix(rule.Pattern[folder:], "index.htm") {
				patterns = append(patterns, rule.Pattern[:folder]+"$")
			}
			for _, pattern := range patterns {
				if (len(pattern) > longest || len(pattern) == longest && rule.Allow && !allow) && matchesByTable(pattern, target) {
					line, longest, allow = rule.Line, len(pattern), rule.Allow
				}
			}
		}
	}
	return line
}

// matchesByTable follows every place in target that the pattern so far can reach.
func matchesByTable(pattern, target string) bool {
	reached := make([]bool, len(target)+1)
	reached[0] = true
	for i, c := range []byte(pattern) {
		if c == '$' && i == len(pattern)-1 {
			return reached[len(target)]
		}
		next, alive := make([]bool, len(reached)), false
		for at := range next {
			if c == '*' {
				next[at] = alive || reached[at]
			} else {
				next[at] = at > 0 && reached[at-1] && target[at-1] == c
			}
			alive = alive || next[at]
		}
		reached = next
		if !alive {
			return false
		}
	}
	return true
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// phrase joins from one to most of the pieces.
func phrase(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range 1 + random.IntN(most) {
		text.WriteString(pick(random, pieces...))
	}
	return text.String()
}

func TestOnlyATouchedTargetChangesItsVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(9309, 2))
	crawlers := []Crawler{exampleBot, {Token: "Other"}}
	line := func() string {
		rule := pick(random, "Allow: /", "Disallow: /") + phrase(random, 3, "a", "b", "/", "*", "$", "index.html")
		return pick(random, rule, rule, rule, rule, "User-agent: *", "User-agent: Other") + "\n"
	}
	changed, untouched := 0, 0
	for range 2000 {
		start, end := forAll+line()+line()+line(), line()+line()+line()
		before, after := Parse([]byte(start+line()+end)).AgentRules(crawlers), Parse([]byte(start+line()+end)).AgentRules(crawlers)
		touched := before.Touched(after)
		for range 20 {
			target, i := "/"+phrase(random, 4, "a", "b", "/"), random.IntN(len(crawlers))
			changes := before.RuleSets[before.RuleSetOf[i]].Decide(target).Allowed() != after.RuleSets[after.RuleSetOf[i]].Decide(target).Allowed()
			switch {
			case changes && !touched(target):
				t.Fatalf("%s changes for %s after\n%s", target, crawlers[i].Token, start)
			case changes:
				changed++
			case !touched(target):
				untouched++
			}
		}
	}
	if min(changed, untouched) < 2000 {
		t.Errorf("%d targets changed and %d were untouched: too few to tell", changed, untouched)
	}
}

func TestCompiledRulesAgreeWithAPlainScan(t *testing.T) {
	random := rand.New(rand.NewPCG(9309, 1))
	var byPrefixTree, byGramIndex int
	for range 600 {
		var robots strings.Builder
		robots.WriteString(forAll)
		for range random.IntN(60) {
			robots.WriteString(pick(random, "Allow: ", "Disallow: ", "Disallow: ", forAll+"Disallow: ") + pick(random, "/", "/", "/*", "/*", "*", "") +
				phrase(random, 4, "", "a", "b", "/", "*", "$", "aba", "?q=", "é", "/index.html") + pick(random, "\n", "\n", "$\n"))
		}
		selection := Parse([]byte(robots.String())).Select(exampleBot)
		rules := selection.Compile()
		for range 40 {
			target := "/" + phrase(random, 6, "", "a", "b", "/", "*", "$", "aba", "?q=", "%C3%A9", "/index.html")
			got, want, matching := rules.Decide(target), scan(selection, target), rules.Matching(target)
			if got.Line() != want || (want == 0) != (matching == nil) || want != 0 && matching[0].Rule != got.Rule {
				t.Fatalf("%s: line %d decides and %v match, but a plain scan gives line %d in\n%s", target, got.Line(), matching, want, &robots)
			}
			byPieces := search{rules: rules, target: target, best: rank(len(rules.ranked))}
			rules.pieces().search(&byPieces)
			if found := int(byPieces.best) < len(rules.ranked); found != (want != 0) || found && rules.ranked[byPieces.best].Rule != got.Rule {
				t.Fatalf("%s: the piece index gives rank %d, but line %d decides in\n%s", target, byPieces.best, want, &robots)
			}
			withoutGrams := *rules
			withoutGrams.grams = nil
			if withoutGrams.Decide(target) != got {
				byGramIndex++
			} else if want != 0 {
				byPrefixTree++
			}
		}
	}
	if min(byPrefixTree, byGramIndex) < 2000 {
		t.Errorf("the prefix tree decided %d targets and the gram index %d: too few to tell", byPrefixTree, byGramIndex)
	}
}
