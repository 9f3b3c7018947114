package matcher

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func letters(random *rand.Rand, alphabet string, count int) string {
	text := make([]byte, count)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// A nearMiss is a kind of file whose every rule nearly matches a long URL.
type nearMiss struct {
	name         string
	rule, target func() string
}

func nearMisses(random *rand.Rand) []nearMiss {
	pieces := func(count, length int) func() string {
		return func() (rule string) {
			for range count {
				rule += "*" + letters(random, "ab", length)
			}
			return rule
		}
	}
	mixed := func() string { return letters(random, "ab", 2000) }
	return []nearMiss{
		{"one-piece", pieces(1, 24), mixed},
		{"long-piece", pieces(1, 70), mixed},
		{"three-pieces", pieces(3, 14), mixed},
		{"many-pieces", pieces(12, 10), mixed},
		{"letters", func() string { return pieces(20, 1)() + "*c" }, mixed},
		{"repeats", func() string { return "*" + strings.Repeat("a", 1+random.IntN(20)) + pieces(1, 12)()[1:] + "bbbb" },
			func() string { return "aaabbbaba" + strings.Repeat("a", 2000) }},
	}
}

func (n nearMiss) selection() Selection {
	robots := []byte(forAll)
	for len(robots) < 500<<10 {
		robots = append(robots, "Disallow: /"+n.rule()+"\n"...)
	}
	return Parse(robots).Select(exampleBot)
}

func TestLongURLsAndVeryManyWildcards(t *testing.T) {
	for _, kind := range nearMisses(rand.New(rand.NewPCG(2, 26))) {
		rules := kind.selection().Compile()
		for range 5 {
			target := "/" + kind.target()
			if got, want := rules.Decide(target), (Match{Rule: oneByOne(rules, target)}); got != want {
				t.Errorf("%s: line %d decides, want %d", kind.name, got.Line(), want.Line())
			}
		}
	}
}

// oneByOne tries every rule that could decide, in turn.
func oneByOne(rules *Rules, target string) *Rule {
	for i := range rules.ranked {
		if rules.ranked[i].Matches(target) {
			return rules.ranked[i].Rule
		}
	}
	return nil
}

func BenchmarkNearMisses(b *testing.B) {
	for _, kind := range nearMisses(rand.New(rand.NewPCG(2, 26))) {
		rules := kind.selection().Compile()
		rules.pieces()
		b.Run(kind.name+"/indexed", func(b *testing.B) {
			for b.Loop() {
				rules.Decide("/" + kind.target())
			}
		})
		b.Run(kind.name+"/one-by-one", func(b *testing.B) {
			for b.Loop() {
				oneByOne(rules, "/"+kind.target())
			}
		})
	}
}
