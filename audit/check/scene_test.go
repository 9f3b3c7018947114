package check_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/crawl"
	"robotaudit/audit/policy"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/urllist"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
)

type pages = sitetest.Pages

const all = "User-agent: *\n"

// A scene is a small site and how it is audited. Every address that it has no
// content for is a page, except a made-up one. Its home links to /about.
type scene struct {
	robots  string
	home    string // more of the home page
	pages   pages
	sitemap []string
	clicks  map[string]int64 // a URL list
	policy  []policy.Statement
	third   pages // another party's site, at {third}
	log     []requests

	fetchBlocked bool
	change       func(*audit.Request, *audit.JudgeOptions)
}

func links(paths ...string) string { return sitetest.Links(paths...) }

func redirect(to string) string { return "HTTP 301\nLocation: " + to }

const (
	noindex   = `<meta name=robots content=noindex>`
	blank     = "HTTP 200\n\n"
	challenge = "HTTP 403\ncf-mitigated: challenge\n\n"
)

func (s scene) serve(t *testing.T) string {
	content := pages{"/robots.txt": s.robots, "/": s.home + links("/about"), "/sitemap.xml": "HTTP 404", "/" + crawl.MadeUpName: "HTTP 404"}
	if s.sitemap != nil {
		content["/sitemap.xml"] = sitetest.Sitemap(s.sitemap...)
	}
	maps.Copy(content, s.pages)
	third := ""
	if s.third != nil { // by name, so that it is not related to a site at 127.0.0.1
		third = strings.Replace(sitetest.Serve(t, s.third).URL, "127.0.0.1", "localhost", 1)
	}
	return sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := strings.ReplaceAll(content[r.RequestURI], "{third}", third)
		if kind := path.Ext(r.URL.Path); kind != ".txt" && kind != ".xml" && !strings.HasPrefix(answer, "HTTP ") {
			answer += "<p>This is the page at " + r.URL.Path
		}
		sitetest.Answer(w, r, answer)
	})).URL
}

func (s scene) audit(t *testing.T) *audit.Result {
	t.Helper()
	return sitetest.Audit(t, s.serve(t), s.settings)
}

func (s scene) settings(r *audit.Request, j *audit.JudgeOptions) {
	r.Crawl.Settings.FetchBlocked, j.Policy.Statements = s.fetchBlocked, s.policy
	for _, path := range slices.Sorted(maps.Keys(s.clicks)) {
		r.Crawl.List = append(r.Crawl.List, urllist.Entry{URL: r.Source.Server.At(path), Clicks: s.clicks[path]})
	}
	if s.change != nil {
		s.change(r, j)
	}
}

func expect(verdict access.Verdict, list string, paths ...string) policy.Statement {
	chosen, err := agents.Builtin().Choose(list)
	if err != nil {
		panic(err)
	}
	return policy.Statement{Agents: chosen, Paths: paths, Expect: verdict}
}

func findingOf(r *audit.Result, id string) check.Finding {
	if i := slices.IndexFunc(r.Findings, func(f check.Finding) bool { return f.ID == id }); i >= 0 {
		return r.Findings[i]
	}
	return check.Finding{}
}

// outcomeOf returns such as "critical 2", "passed" or "not checked".
func outcomeOf(r *audit.Result, id string) string {
	switch f := findingOf(r, id); {
	case f.ID != "":
		return fmt.Sprint(f.Severity, " ", f.Count)
	case slices.ContainsFunc(r.Passed, func(c finding.Info) bool { return c.ID == id }):
		return "passed"
	case slices.ContainsFunc(r.Accepted, func(f check.Finding) bool { return f.ID == id }):
		return "accepted"
	}
	return "not checked"
}

func findingsText(r *audit.Result) string {
	var text strings.Builder
	for _, f := range r.Findings {
		for _, cause := range f.Causes {
			fmt.Fprintf(&text, "\n  %s %s: %s", cause.Severity, f.ID, cause.Summary)
		}
	}
	return text.String()
}

func expectOutcome(t *testing.T, r *audit.Result, id, want string) {
	t.Helper()
	if got := outcomeOf(r, id); got != want {
		t.Errorf("%s: got %s, want %s%s", id, got, want, findingsText(r))
	}
}
