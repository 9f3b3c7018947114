package sitetest

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"robotaudit/audit"
	"robotaudit/audit/check"
	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// Audit collects and judges a site with the default settings, as changed by each of the options.
func Audit(t testing.TB, address string, options ...Option) *audit.Result {
	t.Helper()
	return AuditIn(t, t.TempDir(), address, options...)
}

// AuditIn is [Audit] in a folder, which may hold earlier runs.
func AuditIn(t testing.TB, folder, address string, options ...Option) *audit.Result {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	source, err := audit.ParseSource(address, weburl.URL{})
	must(err)
	request := audit.Request{Source: source, Crawl: crawl.Options{Say: func(message string) { t.Log(message) }, Progress: func(crawl.Progress) {}}}
	judgeOptions := audit.JudgeOptions{Catalogue: agents.Builtin()}
	judgeOptions.Agents, err = judgeOptions.Catalogue.Choose(agents.Default)
	must(err)
	for _, option := range options {
		option(&request, &judgeOptions)
	}

	db, err := store.Open(t.Context(), filepath.Join(folder, store.FileName))
	must(err)
	defer func() { must(db.Close()) }()
	session, err := audit.Connect(t.Context(), request)
	must(err)
	defer func() { must(session.Close()) }()
	run, err := session.Collect(t.Context(), db)
	must(err)
	result, err := audit.Judge(t.Context(), db, run, judgeOptions)
	must(err)
	NamesNoFlag(t, result.Findings, append(lists.Map(result.NotChecked, func(s check.Skipped) string { return s.Reason }), result.NotSeenReason)...)
	summary, err := json.Marshal(result.Summary())
	must(err)
	must(db.SetSummary(t.Context(), run.ID, summary))
	return result
}

// An Option changes a test's audit from the defaults.
type Option = func(*audit.Request, *audit.JudgeOptions)

// Equal fails the test with the differences between two values.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// ByTarget returns one fact about each row of an audit, by path and query.
func ByTarget[T any](result *audit.Result, fact func(*site.URL) T) map[string]T {
	facts := map[string]T{}
	for u := range result.Site.URLs() {
		facts[u.Address.Target()] = fact(u)
	}
	return facts
}

// Causes returns what a finding says, a cause to a line, or "" if it was not found.
func Causes(result *audit.Result, id string) string {
	var summaries []string
	for _, finding := range result.Findings {
		if finding.ID == id {
			for _, cause := range finding.Causes {
				summaries = append(summaries, cause.Summary)
			}
		}
	}
	return strings.Join(summaries, "\n")
}
