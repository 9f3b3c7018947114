package compare

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
)

// everyURL returns all paths of up to five more characters, "z" being one that no rule uses.
func everyURL() []string {
	urls := []string{"/"}
	for i := 0; len(urls[i]) <= 5; i++ {
		for _, c := range "ab/z" {
			urls = append(urls, urls[i]+string(c))
		}
	}
	return urls
}

func pick(r *rand.Rand, options ...string) string { return options[r.IntN(len(options))] }

func randomPattern(r *rand.Rand) string {
	pattern := pick(r, "/", "/", "/", "/", "/", "*", "")
	for range r.IntN(4) {
		pattern += pick(r, "a", "a", "b", "/", "*", "*")
	}
	return pattern + pick(r, "", "", "", "", "", "$", "$", "/index.html")
}

func randomLines(r *rand.Rand, count int) []string {
	var lines []string
	for range count {
		if r.IntN(6) == 0 {
			lines = append(lines, "User-agent: "+pick(r, "*", "Googlebot", "Applebot", "AdsBot-Google"))
		} else {
			lines = append(lines, pick(r, "Allow: ", "Disallow: ")+randomPattern(r))
		}
	}
	return lines
}

func fileOf(lines []string) *matcher.File { return forAll(strings.Join(lines, "|")) }

func testCrawlers() []matcher.Crawler {
	return distinctCrawlers(agents.Builtin(), []string{"*", "Googlebot", "Applebot", "AdsBot-Google"})
}

// directions returns whether any of the URLs was allowed (true) or blocked (false).
func directions(before, after *matcher.File, crawler matcher.Crawler, urls []string) map[bool]bool {
	older, newer := before.Select(crawler).Compile(), after.Select(crawler).Compile()
	found := map[bool]bool{}
	for _, url := range urls {
		if now := newer.Decide(url).Allowed(); now != older.Decide(url).Allowed() {
			found[now] = true
		}
	}
	return found
}

func TestAgreesWithBruteForce(t *testing.T) {
	r, urls := rand.New(rand.NewPCG(1, 2)), everyURL()
	outcomes := map[Outcome]int{}
	for range 2000 {
		lines := randomLines(r, r.IntN(7))
		from := r.IntN(len(lines) + 1)
		edited := slices.Replace(slices.Clone(lines), from, min(len(lines), from+r.IntN(3)), randomLines(r, r.IntN(3))...)
		before, after := fileOf(lines), fileOf(edited)
		result := Files(agents.Builtin(), before, after)
		outcomes[result.Outcome]++
		for _, crawler := range testCrawlers() {
			reported := checkExamples(t, before, after, crawler, result)
			for direction := range directions(before, after, crawler, urls) {
				if !reported[direction] {
					t.Fatalf("%q to %q: missed a change for %s in %q", lines, edited, crawler.Token, describe(result.Changes))
				}
			}
		}
	}
	if outcomes[Equivalent] < 400 || outcomes[Different] < 400 || outcomes[Undecided] > 0 {
		t.Errorf("outcomes: %v", outcomes)
	}
}

// checkExamples asks the matcher about each example for a crawler, and returns their directions.
func checkExamples(t *testing.T, before, after *matcher.File, crawler matcher.Crawler, result Result) map[bool]bool {
	t.Helper()
	token := crawler.Token
	if !crawler.IgnoresStar && !slices.Contains(Crawlers(agents.Builtin(), before, after), crawler) {
		token = matcher.Star
	}
	older, newer := before.Select(crawler).Compile(), after.Select(crawler).Compile()
	found := map[bool]bool{}
	for _, change := range result.Changes {
		if !slices.Contains(change.Agents, token) {
			continue
		}
		for _, d := range append([]Difference{change.Difference}, change.Also...) {
			if !matcher.IsTarget(d.Example) || older.Decide(d.Example) != d.Old || newer.Decide(d.Example) != d.New || d.Old.Allowed() == d.New.Allowed() {
				t.Fatalf("%q is no example for %s in %q", d.Example, crawler.Token, describe(result.Changes))
			}
			found[d.New.Allowed()] = true
		}
	}
	return found
}

func TestRedundantRulesChangeNothing(t *testing.T) {
	r, urls := rand.New(rand.NewPCG(3, 4)), everyURL()
	flagged := 0
	for range 400 {
		lines := randomLines(r, 7)
		redundant, err := RedundantRules(agents.Builtin(), fileOf(lines), func(*matcher.Rule) bool { return false })
		if err != nil {
			t.Fatal(err)
		}
		flagged += len(redundant)
		withoutAll := slices.Clone(lines)
		variants := [][]string{withoutAll}
		for _, found := range redundant {
			withoutOne := slices.Clone(lines)
			withoutOne[found.Rule.Line-2], withoutAll[found.Rule.Line-2] = "", ""
			variants = append(variants, withoutOne)
		}
		for _, variant := range variants {
			for _, crawler := range testCrawlers() {
				if len(directions(fileOf(lines), fileOf(variant), crawler, urls)) > 0 {
					t.Fatalf("%q and %q differ for %s", lines, variant, crawler.Token)
				}
			}
		}
	}
	if flagged < 400 {
		t.Errorf("only %d rules were redundant", flagged)
	}
}

func TestQuestionsAgreeWithBruteForce(t *testing.T) {
	r, urls := rand.New(rand.NewPCG(5, 6)), everyURL()
	star := matcher.Crawler{Token: matcher.Star}
	for range 2000 {
		lines, otherLines := randomLines(r, 5), randomLines(r, 3)
		selection, other := fileOf(lines).Select(star), fileOf(otherLines).Select(star)
		rules, otherRules := selection.Compile(), other.Compile()
		q := Query{matcher.ParsePattern(randomPattern(r)), []matcher.Pattern{matcher.ParsePattern(randomPattern(r))}, r.IntN(2) == 0}

		answers := func(url string) bool {
			return q.Within.Matches(url) && !matcher.MatchesAny(q.Except, url) && rules.Decide(url).Allowed() == q.Allowed
		}
		example, found, err := Find(selection, q)
		if err != nil || found && !answers(example.Example) || !found && slices.ContainsFunc(urls, answers) {
			t.Fatalf("%q, %+v: got %+v, %v, %v", lines, q, example, found, err)
		}

		expected := Expected{Allowed: q.Except, Blocked: []matcher.Pattern{q.Within}}
		surprises := func(url string) bool {
			d := Difference{url, rules.Decide(url), otherRules.Decide(url)}
			return d.Old.Allowed() != d.New.Allowed() && !expected.excuses(d)
		}
		beyond, outcome := UnexpectedChanges(selection, other, expected)
		if outcome == Different && !surprises(beyond[0].Example) || outcome != Different && slices.ContainsFunc(urls, surprises) {
			t.Fatalf("%q to %q, %+v: got %s %+v", lines, otherLines, expected, outcome, beyond)
		}

		if BlocksAll(selection) && slices.ContainsFunc(urls, func(url string) bool { return rules.Decide(url).Allowed() }) {
			t.Fatalf("%q does not block everything", lines)
		}
	}
}
