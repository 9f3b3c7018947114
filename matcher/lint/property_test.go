package lint

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/internal/realfiles"
)

// checkRedundantRules removes every rule said to have no effect, and returns how many there were.
func checkRedundantRules(t *testing.T, name string, file *matcher.File, findings []Problem) int {
	t.Helper()
	texts := make([]string, len(file.Lines))
	for i, line := range file.Lines {
		texts[i] = line.Text
	}
	removed := 0
	for _, f := range findings {
		if f.ID != RuleHasNoEffect {
			continue
		}
		if f.Line == 0 {
			t.Errorf("%s: %s", name, f.Message)
		}
		for _, number := range f.Lines {
			texts[number-1] = ""
			removed++
		}
	}
	if result := compare.Files(agents.Builtin(), file, matcher.Parse([]byte(strings.Join(texts, "\n")))); result.Outcome != compare.Equivalent {
		t.Errorf("%s is %s without its redundant rules: %+v", name, result.Outcome, result.Changes)
	}
	return removed
}

func TestRulesWithNoEffectCanGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	removed := 0
	for range 1000 {
		text := all
		for range 8 {
			rule := pick("Allow: ", "Disallow: ") + pick("/", "/", "/", "*", "") + pick("a", "b", "*", "") + pick("a", "/", "*", "$", " b", "/index.html", "")
			text += pick(rule, rule, rule, rule, "User-agent: "+pick("*", "Googlebot", "A1", "A2", ""), pick("Crawl-delay: 1", "", "?")) + "|"
		}
		removed += checkRedundantRules(t, text, parse(text), File(agents.Builtin(), parse(text)))
	}
	if removed < 300 {
		t.Errorf("only %d rules had no effect", removed)
	}
}

// Run with -v for the times.
func TestRealFiles(t *testing.T) {
	var times []time.Duration
	for name, data := range realfiles.All(t) {
		start := time.Now()
		file := matcher.Parse(data)
		findings := File(agents.Builtin(), file)
		times = append(times, time.Since(start))
		checkRedundantRules(t, name, file, findings)
	}
	slices.Sort(times)
	t.Logf("median %v, worst %v", times[len(times)/2], times[len(times)-1])
}

func FuzzFile(f *testing.F) {
	for _, example := range examples() {
		if len(example[0]) < 1000 {
			f.Add(example[0])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := parse(text)
		for _, problem := range File(agents.Builtin(), file) {
			if problem.Line > len(file.Lines) || strings.ContainsAny(problem.Message+problem.Fix, "\n\r\x1b") {
				t.Errorf("unfit to print: %+v", problem)
			}
		}
	})
}
