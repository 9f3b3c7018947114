package sitetest

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Serve starts a server for the length of a test.
func Serve(t testing.TB, site http.Handler) *Server {
	server := NewServer(site)
	t.Cleanup(server.Close)
	return server
}

// Audit collects and judges a site with the default settings, as changed by each of the options.
func Audit(t testing.TB, address string, options ...func(*audit.Request, *audit.JudgeOptions)) *audit.Result {
	t.Helper()
	return AuditIn(t, t.TempDir(), address, options...)
}

// AuditIn is [Audit] in a folder, which may hold earlier runs.
func AuditIn(t testing.TB, folder, address string, options ...func(*audit.Request, *audit.JudgeOptions)) *audit.Result {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	target, err := audit.ParseSource(address, weburl.URL{})
	must(err)
	request := audit.Request{Source: target, Crawl: crawl.Options{Say: func(message string) { t.Log(message) }, Progress: func(crawl.Progress) {}}}
	judging := audit.JudgeOptions{Catalogue: agents.Builtin()}
	judging.Agents, err = judging.Catalogue.Choose(agents.Default)
	must(err)
	for _, option := range options {
		option(&request, &judging)
	}

	db, err := store.Open(t.Context(), filepath.Join(folder, store.FileName))
	must(err)
	defer func() { must(db.Close()) }()
	visit, err := audit.Connect(t.Context(), request)
	must(err)
	defer func() { must(visit.Close()) }()
	run, err := visit.Collect(t.Context(), db)
	must(err)
	result, err := audit.Judge(t.Context(), db, run, judging)
	must(err)
	summary, err := json.Marshal(result.Summary())
	must(err)
	must(db.SetSummary(t.Context(), run.ID, summary))
	return result
}
