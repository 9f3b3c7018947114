package matcher

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"
)

// plainFile writes a file that stays out of every class of difference below.
// Its rules are either all literal or all "/s/*...", with no dot and one star,
// so that their lengths rank alike as patterns and as regular expressions, and
// no rule can match further along a path. A rule's length settles its kind, so
// Allow and Disallow never tie.
func plainFile(random *rand.Rand) string {
	start, end := pick(random, "/", "/s/*"), pick(random, "\n", "\r\n", " # note\n")
	var robots strings.Builder
	for range 1 + random.IntN(4) {
		robots.WriteString(phrase(random, 2, "User-agent: *"+end, "User-agent: alpha"+end, "user-agent: BETA"+end))
		for range 1 + random.IntN(6) {
			path := start + phrase(random, 4, "a", "b", "/", "=", "%2F")
			robots.WriteString([]string{"Disallow: ", "Allow: "}[len(path)%2] + path + end)
		}
		robots.WriteString(pick(random, "", "\n", "Sitemap: https://example.com/s.xml\n"))
	}
	return robots.String()
}

func TestTemotoAgreesOnPlainFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(9309, 2))
	blocked := 0
	for range 2000 {
		robots := plainFile(random)
		theirs, err := robotstxt.FromString(robots)
		if err != nil {
			t.Fatalf("%v in\n%s", err, robots)
		}
		for _, token := range []string{"alpha", "beta", "gamma"} {
			ours := compileFor(Crawler{Token: token}, robots)
			for range 20 {
				target := pick(random, "/", "/s/") + phrase(random, 6, "a", "b", "/", "=", "%2F")
				allowed := ours.Decide(target).Allowed()
				if allowed != theirs.TestAgent(target, token) {
					t.Fatalf("%s for %s: we alone say that allowed is %v in\n%s", target, token, allowed, robots)
				}
				if !allowed {
					blocked++
				}
			}
		}
	}
	if blocked < 5000 {
		t.Errorf("only %d targets were blocked: too few to tell", blocked)
	}
}

// In each class we give Google's answer and temoto/robotstxt the opposite.
func TestTemotoDiffersFromGoogle(t *testing.T) {
	for class, c := range map[string]struct {
		robots, target string
		allowed        bool
	}{
		"dollar rule not anchored":     {forAll + "Disallow: /\nAllow: /$", "/shop/", false},
		"wildcard rule not anchored":   {forAll + "Disallow: /old/*.zip", "/new/old/a.zip", true},
		"Crawl-delay ends a group":     {"User-agent: examplebot\nCrawl-delay: 2\nUser-agent: otherbot\nDisallow: /", "/shop", false},
		"token not extracted":          {"User-agent: examplebot/3.0\nDisallow: /", "/shop", false},
		"rules not escaped":            {forAll + "Disallow: /menü", "/men%C3%BC", false},
		"space before the colon":       {forAll + "Disallow : /shop", "/shop", false},
		"comment with no space":        {forAll + "Disallow: /shop#old", "/shop", false},
		"misspelt key":                 {forAll + "Disalow: /shop", "/shop", false},
		"leading slash added":          {forAll + "Disallow: shop", "/shop", true},
		"bare star ignored":            {forAll + "Disallow: *", "/shop", false},
		"first rule wins a tie":        {forAll + "Disallow: /shop\nAllow: /shop", "/shop", true},
		"priority by regexp length":    {forAll + "Allow: /shop/\nDisallow: /*.js", "/shop/a.js", true},
		"last group has no rules":      {forAll + "Disallow: /\nUser-agent: examplebot", "/shop", true},
		"no index.html rule":           {forAll + "Disallow: /\nAllow: /shop/index.html", "/shop/", true},
		"agent matched by prefix":      {"User-agent: example\nDisallow: /", "/shop", true},
		"dollar inside a pattern":      {forAll + "Disallow: /us$price", "/us$price", false},
		"no exemption for /robots.txt": {forAll + "Disallow: /", "/robots.txt", true},
	} {
		theirs, err := robotstxt.FromString(c.robots)
		if err != nil {
			t.Fatalf("%s: %v", class, err)
		}
		if compileFor(exampleBot, c.robots).Decide(c.target).Allowed() != c.allowed {
			t.Errorf("%s: allowed should be %v", class, c.allowed)
		}
		if theirs.TestAgent(c.target, exampleBot.Token) == c.allowed {
			t.Errorf("%s: temoto no longer differs", class)
		}
	}
}

func TestTemotoRejectsFilesThatGoogleReads(t *testing.T) {
	const cart = forAll + "Disallow: /cart\n"
	for _, robots := range []string{"Disallow: /early\n" + cart, "Crawl-delay: 2\n" + cart, cart + "Crawl-delay: 2s\n"} {
		if _, err := robotstxt.FromString(robots); err == nil {
			t.Errorf("temoto now reads %q", robots)
		}
		checkExamples(t, []example{{"we read it", robots, "/cart", "/early"}})
	}
}
