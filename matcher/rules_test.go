package matcher

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Tests named RFC9309 hold for any crawler that follows the standard. Those
// named Google hold for Google's reference matcher, where the standard is
// silent or says otherwise.

const forAll = "User-agent: *\n"

var exampleBot = Crawler{Token: "examplebot"}

func compileFor(crawler Crawler, robots string) *Rules {
	return Parse([]byte(robots)).Select(crawler).Compile()
}

// An example is a file and what it means for examplebot. Targets are separated
// by spaces, and one may be followed by " @" and the line that decides it.
type example struct{ name, robots, blocked, allowed string }

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			rules := compileFor(exampleBot, e.robots)
			for allowed, targets := range map[bool]string{false: e.blocked, true: e.allowed} {
				var verdict Match
				for word := range strings.FieldsSeq(targets) {
					if word[0] != '@' {
						verdict = rules.Decide(word)
						if verdict.Allowed() != allowed {
							t.Errorf("%s: allowed is %v, by line %d", word, !allowed, verdict.Line())
						}
					} else if word != fmt.Sprint("@", verdict.Line()) {
						t.Errorf("in %q, line %d decides instead of %s", targets, verdict.Line(), word)
					}
				}
			}
		})
	}
}

// RFC 9309, sections 2.2.2 and 2.2.3.
func TestRFC9309Matching(t *testing.T) {
	checkExamples(t, []example{
		{"no rules", "", "", "/ @0 /a @0"},
		{"a rule is a prefix", forAll + "Disallow: /admin", "/admin @2 /administrator /admin/a /admin?a", "/admi @0 /a/admin /"},
		{"a folder needs its slash", forAll + "Disallow: /team/", "/team/ /team/a", "/team /teams/"},
		{"case counts", forAll + "Disallow: /Photos/", "/Photos/a", "/photos/a"},
		{"the query counts as written", forAll + "Disallow: /list?sort=", "/list?sort=up&page=2", "/list?page=2&sort=up /list"},
		{"parameters count", forAll + "Disallow: /a;v=", "/a;v=1", "/a"},
		{"a star is any run", forAll + "Disallow: /a*b*c", "/abc /a/1/b/2/c/3 /acbc", "/acb /ab /x/abc"},
		{"stars in a row", forAll + "Disallow: /a***b", "/ab /a1b", "/a"},
		{"a star first", forAll + "Disallow: *.gif", "/a.gif /b/a.gif?x", "/gif"},
		{"a dollar ends the URL", forAll + "Disallow: /*.pdf$", "/a.pdf /a.pdf.pdf /b?f=a.pdf", "/a.pdf?x /a.pdfx"},
		{"only the home page", forAll + "Disallow: /\nAllow: /$", "/a @2 /?a /a/", "/ @3"},
		{"pieces do not overlap", forAll + "Disallow: /ab*ba$", "/abba /ab-ba", "/aba"},
		{"other marks are plain", forAll + "Disallow: /a.b+(c)?", "/a.b+(c)?d", "/axb+(c)?d /a.bbc"},
		{"non-ASCII is escaped", forAll + "Disallow: /café", "/caf%C3%A9", "/cafe /caf%E9"},
		{"an escaped slash is no slash", forAll + "Disallow: /*%2F", "/x%2Fy", "/x/y"},
		{"robots.txt is always allowed", forAll + "Disallow: /", "/robots.txt?a /robots.txt/ /a/robots.txt /Robots.txt", "/robots.txt @0"},
	})
}

// RFC 9309, section 2.2.2.
func TestRFC9309Priority(t *testing.T) {
	checkExamples(t, []example{
		{"longest wins", forAll + "Disallow: /shop/\nAllow: /shop/help\nDisallow: /faq\nAllow: /faq", "/shop/x @2", "/shop/help @3 /faq @5 /Shop/x @0"},
		{"in any order", forAll + "Allow: /faq\nDisallow: /faq\nAllow: /shop/help\nDisallow: /shop/", "/shop/x @5", "/shop/help @4 /faq @2 /Shop/x @0"},
		{"a block inside an exception", forAll + "Disallow: /a\nAllow: /a/b\nDisallow: /a/b/c", "/a/b/c @4", "/a/b @3"},
		{"Allow wins a tie of different rules", forAll + "Disallow: /a*\nAllow: /*b", "/ac", "/ab @3"},
	})
}

func TestGoogleMatching(t *testing.T) {
	checkExamples(t, []example{
		{"a dollar inside is plain", forAll + "Disallow: /a$b", "/a$b /a$bc", "/a /ab"},
		{"a rule with no slash never matches", forAll + "Disallow: admin\nDisallow: https://example.com/a\nDisallow: $", "", "/admin @0 /a @0 / @0"},
		{"a lone star", forAll + "Disallow: *", "/ /a", ""},
		{"escapes are upper-cased", forAll + "Disallow: /caf%c3%a9", "/caf%C3%A9", ""},
		{"any byte is escaped", forAll + "Disallow: /caf\xE9", "/caf%E9", "/caf%C3%A9"},
		{"a lone percent sign stays", forAll + "Disallow: /50%-off\nDisallow: /9%a", "/50%-off /9%a", "/50%25-off /9%A"},
		{"nothing is decoded", forAll + "Disallow: /%7Eann\nDisallow: /~bob", "/%7Eann /~bob", "/~ann /%7Ebob"},
		{"escapes are no stand-in for star and dollar", forAll + "Disallow: /a%2A\nDisallow: /b%24", "/a%2A /b%24", "/a* /b$"},
		{"a space stays raw", forAll + "Disallow: /a b", "", "/a%20b @0 /a @0"},
	})
}

func TestGooglePriority(t *testing.T) {
	checkExamples(t, []example{
		{"a star counts", forAll + "Allow: /oak\nDisallow: /oak*", "/oak @3", ""},
		{"a dollar counts", forAll + "Allow: /oak\nDisallow: /oak$", "/oak @3", "/oaks @2"},
		{"the pattern counts, not what it matches", forAll + "Allow: /docs/\nDisallow: /*.md", "/a.md", "/docs/a/long/name.md @2"},
		{"length is taken after escaping", forAll + "Allow: /*abc\nDisallow: /é", "/%C3%A9abc @3", ""},
		{"the earliest of equals is named", forAll + "Disallow: /*b\nDisallow: /a*\nDisallow: /ab", "/ab @2", ""},
		{"an empty Disallow decides and allows", forAll + "Disallow:", "", "/ @2 /a @2"},
		{"an empty rule beats nothing", forAll + "Allow:\nDisallow:\nDisallow: /a", "/a @4", "/b @2"},
		{"index.html allows its folder", forAll + "Disallow: /\nAllow: /d/index.html\nAllow: /e/index.htm", "/d /d/a /d/?a", "/d/ @3 /d/index.html @3 /e/ @4"},
		{"at the folder's length", forAll + "Disallow: /d/**\nAllow: /d/index.html", "/d/ @2", "/d/index.html"},
		{"no other name does", forAll + "Disallow: /\nAllow: /d/index.php\nAllow: /e/index.html/a\nAllow: /f/myindex.html", "/d/ /e/ /f/", ""},
		{"index.html blocks no folder", forAll + "Disallow: /d/index.html", "/d/index.html", "/d/ @0"},
	})
}

// A matcher that backtracks would not finish this.
func TestManyStarsAgainstALongURL(t *testing.T) {
	rules := compileFor(exampleBot, forAll+"Disallow: /"+strings.Repeat("*a", 1000)+"*b$")
	long := "/" + strings.Repeat("a", 8000)
	if !rules.Decide(long).Allowed() || rules.Decide(long+"b").Allowed() {
		t.Error("the last piece does not decide")
	}
}

func TestVerdictLeadsToItsRuleAndGroup(t *testing.T) {
	rule := compileFor(exampleBot, "User-agent: ExampleBot/2\ndisalow:/café # old").Decide("/caf%C3%A9").Rule
	got := []string{rule.String(), rule.Pattern, rule.Group.Agents[0].Value}
	if want := []string{"Disallow: /café", "/caf%C3%A9", "ExampleBot/2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatchingListsTheWinnerAndThenTheLosers(t *testing.T) {
	rules := compileFor(exampleBot, forAll+"Disallow: /\nDisallow: /d/$\nAllow: /d/index.html\nDisallow: /e\nAllow: /*/index.html")
	for target, want := range map[string][]int{"/d/": {4, 6, 3, 2}, "/d/index.html/": {4, 6, 2}, "/x": {2}, "/robots.txt": nil} {
		var lines []int
		for _, candidate := range rules.Matching(target) {
			lines = append(lines, candidate.Rule.Line)
		}
		if !slices.Equal(lines, want) {
			t.Errorf("%s is matched by lines %v, want %v", target, lines, want)
		}
	}
}

func TestVerdictsDoNotAllocate(t *testing.T) {
	robots := forAll + "Disallow: /cart\n"
	for i := range 50 {
		robots += fmt.Sprintf("Disallow: /*?filter%d=\n", i)
	}
	agentRules := Parse([]byte(robots)).AgentRules([]Crawler{exampleBot, {Token: "adsbot", IgnoresStar: true}})
	if agentRules.RuleSets[0].grams == nil {
		t.Fatal("the gram index is not in use")
	}
	verdicts := make([]Match, 0, len(agentRules.RuleSets))
	allocations := testing.AllocsPerRun(100, func() {
		for _, target := range []string{"/cart/1", "/shop?filter42=oak", "/about"} {
			verdicts = agentRules.Decide(verdicts[:0], target)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
