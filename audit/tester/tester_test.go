package tester_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"robotaudit/audit/access"
	"robotaudit/audit/fetch"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/tester"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
)

func TestParseURL(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com/a":           "https://example.com/a",
		" HTTP://Example.com#top": "http://example.com/",
		"shop.test/a":             "https://shop.test/a",
		"Shop.Local":              "https://shop.local/",
		"localhost:8080/a":        "https://localhost:8080/a",
		"[::1]:8080":              "https://[::1]:8080/",
		"/café?a b":               "/caf%C3%A9?a%20b",
		"//shop/a":                "//shop/a",
		"/go?to=https://a.com":    "/go?to=https://a.com",
		"index.html":              "",
		"cart/help":               "",
		"ftp://example.com/":      "",
		"":                        "",
	} {
		if got, err := weburl.ParseTypedOn(weburl.NoOrigin.Root(), typed); got.Shown() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", typed, got.Shown(), err, want)
		}
	}
}

func TestEachOriginIsAskedOnceAndAllAtOnce(t *testing.T) {
	const origins = 4
	var arrived sync.WaitGroup
	arrived.Add(origins)
	var servers []*sitetest.Server
	for i := range origins {
		servers = append(servers, sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			arrived.Done()
			arrived.Wait() // none answers until all have been asked
			fmt.Fprintf(w, "User-agent: *\nDisallow: /%d\n", i)
		})))
	}
	var urls []weburl.URL
	for i := range origins * origins {
		urls = append(urls, weburl.Origin(servers[i%origins].URL).At(fmt.Sprint("/", i/origins)))
	}
	test, err := tester.Live(t.Context(), fetch.Options{}, agents.Builtin().SearchEngines(), urllist.Of(urls...))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := test.Tally(), (access.Tally{Allowed: origins*origins - origins, Blocked: origins}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, server := range servers {
		if asked := server.Asked(); !slices.Equal(asked, []string{"/robots.txt"}) {
			t.Errorf("%s was asked for %q", server.URL, asked)
		}
	}
}

// Joining crawlers into cases and outcomes must lose none, and change no verdict or line.
func TestExplanationsAgreeWithTheMatcher(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 9309))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	tokens := []string{"*", "Googlebot", "Googlebot-Image", "GPTBot", "AdsBot-Google", "MyBot"}
	crawlers, err := agents.Builtin().Choose(strings.Join(tokens, ","))
	if err != nil {
		t.Fatal(err)
	}
	for range 2000 {
		text := ""
		for range random.IntN(14) {
			text += pick("User-agent: "+pick(tokens...), pick("Allow: ", "Disallow: ")+pick("", "/", "/a", "/A", "/*b", "/a$", "/ab")) + "\n"
		}
		file, target := robotsfile.Given("robots.txt", []byte(text)), pick("/", "/a", "/ab", "/robots.txt")
		test := tester.Against(file, crawlers, urllist.Of(weburl.NoOrigin.At(target)))
		var reported []string
		check := func(token string, verdict access.Verdict, lines []int) {
			agent, _ := agents.Builtin().Lookup(token)
			want := file.Select(agent.Crawler).Compile().Decide(target)
			reported = append(reported, token)
			if verdict != access.VerdictOf(want) || slices.Contains(lines, want.Line()) != (want.Rule != nil) {
				t.Fatalf("%s on %s is %v by lines %v, but line %d decides in\n%s", token, target, verdict, lines, want.Line(), text)
			}
		}
		for _, c := range test.Explain(0).Cases {
			for _, agent := range c.Agents {
				check(agent.Token, c.Verdict, c.Lines)
			}
		}
		for _, outcome := range test.Outcomes(test.Rulings[0].Ruling) {
			for _, token := range outcome.Agents {
				check(token, outcome.Verdict, outcome.Lines)
			}
		}
		slices.Sort(reported)
		if len(reported) != 2*len(tokens) || len(slices.Compact(reported)) != len(tokens) {
			t.Fatalf("not every crawler is reported once in\n%s", text)
		}
	}
}
