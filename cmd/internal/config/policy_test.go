package config_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/config"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/generate"
)

func policyServer(t *testing.T) *sitetest.Server {
	paths := []string{"/a", "/a/", "/a/index.html", "/a/b.pdf", "/a/b/c", "/b.pdf", "/b?x=1", "/products/1", "/caf%C3%A9/"}
	return sitetest.Serve(t, sitetest.Pages{"/sitemap.xml": sitetest.Sitemap(append(paths, "/")...)})
}

// violations audits the server under a robots.txt, and returns how that breaks a policy.
func violations(t *testing.T, server *sitetest.Server, robots string, options policy.Policy) (summaries []string) {
	t.Helper()
	result := sitetest.Audit(t, server.URL, func(request *audit.Request, judging *audit.JudgeOptions) {
		request.Crawl.Robots, request.Crawl.Settings.NoCrawl, judging.Policy = []byte(robots), true, options
	})
	for _, found := range result.Findings {
		for _, cause := range found.Causes {
			if found.ID == "policy-violated" {
				summaries = append(summaries, cause.Summary)
			}
		}
	}
	if passed := slices.ContainsFunc(result.Passed, func(c finding.Info) bool { return c.ID == "policy-violated" }); passed != (summaries == nil) || result.Counts.Pages != 10 {
		t.Fatalf("the policy was not checked over the site's %d pages", result.Counts.Pages)
	}
	return summaries
}

func expectations(t *testing.T, text string) (policy.Policy, error) {
	c, err := load(t, "c.yaml", text)
	if err != nil {
		return policy.Policy{}, err
	}
	stated, _, err := c.Expectations(env(), config.Choice{})
	return stated, err
}

func TestAGeneratedFileSatisfiesThePolicy(t *testing.T) {
	const blockAll, allowAll = "User-agent: *\nDisallow: /\n", "User-agent: *\nDisallow:\n"
	server := policyServer(t)
	for _, c := range []struct{ name, defaults, own, from string }{
		{"search in, training out", "", `{agents: [search, ai-search], paths: ["/$", "/products/"], expect: allowed}, {agents: [ai-training], expect: blocked}`, blockAll},
		{"a site's exception to the defaults", "{agents: ai-training, expect: blocked}", "{agents: GPTBot, expect: allowed}", allowAll},
		{"a later, shorter path", "{agents: GPTBot, paths: /a/b/, expect: allowed}", "{agents: GPTBot, paths: /a, expect: blocked}", allowAll},
		{"everyone after one", "{agents: MyBot, paths: /a, expect: allowed}", `{agents: "*", expect: blocked}`, allowAll},
		{"an index page allows its folder", "", "{agents: search, expect: blocked}, {agents: search, paths: /a/index.html, expect: allowed}", allowAll},
	} {
		options, err := expectations(t, fmt.Sprintf("defaults: {policy: [%s]}\nsites: [{url: example.com, policy: [%s]}]", c.defaults, c.own))
		if err != nil {
			t.Fatal(c.name, err)
		}
		if violations(t, server, c.from, options) == nil {
			t.Errorf("%s: the file to be edited already passes", c.name)
		}
		for _, from := range []string{"", c.from} {
			file, err := generate.Plan{Policy: options.ForGenerator()}.Edit(agents.Builtin(), []byte(from))
			if broken := violations(t, server, file.Text, options); err != nil || broken != nil {
				t.Errorf("%s: %v %q\n%s", c.name, err, broken, file.Text)
			}
		}
	}
}

func TestAnyGeneratedFileSatisfiesItsPolicy(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	path := func() string {
		return pick("/", "/$", "/a", "/a/", "/a/b", "/a/index.html", "/*.pdf$", "/*?x=", "/products/", "/café/", "/robots.txt")
	}
	statement := func() string {
		return fmt.Sprintf(`{agents: "%s", paths: ["%s", "%s"], expect: %s}`,
			pick("*", "all", "search", "ai-training", "Googlebot", "Googlebot-Image", "AdsBot-Google", "Applebot", "GPTBot", "MyBot"),
			path(), path(), pick("allowed", "blocked"))
	}
	server, generated := policyServer(t), 0
	const rounds = 80
	for range rounds {
		text := fmt.Sprintf("defaults: {policy: [%s]}\nsites: [{url: example.com, policy: [%s, %s]}]", statement(), statement(), statement())
		options, err := expectations(t, text)
		if err != nil && strings.Contains(err.Error(), "says the opposite") {
			continue
		} else if err != nil {
			t.Fatal(text, err)
		}
		var from string
		for range random.IntN(3) {
			from += fmt.Sprintf("User-agent: %s\nDisallow: %s\nAllow: %s\n\n", pick("*", "Googlebot", "GPTBot", "MyBot"), path(), path())
		}
		file, err := generate.Plan{Policy: options.ForGenerator()}.Edit(agents.Builtin(), []byte(from))
		if err != nil {
			t.Log(err) // some policies cannot be put in a robots.txt, and no file is written
			continue
		}
		generated++
		if broken := violations(t, server, file.Text, options); broken != nil {
			t.Errorf("%s\nfrom\n%s\ngave\n%s\n%q", text, from, file.Text, broken)
		}
	}
	if generated < rounds/2 {
		t.Errorf("only %d of %d policies gave a file", generated, rounds)
	}
}
