package job_test

import (
	"cmp"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/crawl"
	"robotaudit/audit/migrate"
	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/report/view"
)

const (
	login    = "team:s3cret-Pw"
	page     = "<title>A page</title>Some text"
	blockAll = "User-agent: *\nDisallow: /\n"
	noidx    = `<meta name="robots" content="noindex">`
)

func moved(to string) string { return "HTTP 301\nLocation: " + to }

func canonical(to string) string { return `<link rel="canonical" href="` + to + `">` }

// siteOf is a site whose home page links to each of its pages.
func siteOf(pages sitetest.Pages) sitetest.Pages {
	var links []string
	for _, path := range slices.Sorted(maps.Keys(pages)) {
		if filepath.Ext(path) == "" && !strings.HasPrefix(pages[path], "HTTP 3") {
			links = append(links, path)
		}
	}
	pages["/"] += sitetest.Links(links...)
	return pages
}

// locked serves a site to those who give the login.
func locked(t *testing.T, site http.Handler) *sitetest.Server {
	return sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user+":"+password != login {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		site.ServeHTTP(w, r)
	}))
}

// public serves a site that must never be sent the login.
func public(t *testing.T, site http.Handler) *sitetest.Server {
	return sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s%s was sent the login", r.Host, r.RequestURI)
		}
		site.ServeHTTP(w, r)
	}))
}

func file(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

// settingsFor are the command's defaults, with the login.
func settingsFor(t *testing.T, from, to string) job.Migration {
	s := job.Migration{From: from, Options: migrate.Options{MaxHops: migrate.DefaultMaxHops, MaxToHome: migrate.DefaultMaxToHome, FailOn: finding.Critical}}
	s.New.Catalogue = agents.Builtin()
	s.New.Address, s.New.Out, s.New.Connection.Auth = to, t.TempDir(), login
	return s
}

func attempt(t *testing.T, s job.Migration) (*migrate.Result, error) {
	result, _, err := s.Rehearse(t.Context(), job.Console{Say: func(message string) { t.Log(message) }, Progress: func(crawl.Progress) {}})
	return result, err
}

func rehearse(t *testing.T, s job.Migration) *migrate.Result {
	t.Helper()
	result, err := attempt(t, s)
	if err != nil {
		t.Fatal(err)
	}
	sitetest.NamesNoFlag(t, result.Findings, slices.Concat(result.Notes, result.Reasons, view.SuggestionSentences(result))...)
	return result
}

// expect checks the verdict, every finding, and each row as "outcome" or "outcome target".
// A row that is not named must be ok.
func expect(t *testing.T, r *migrate.Result, verdict migrate.Decision, findings string, rows map[string]string) {
	t.Helper()
	if r.Decision != verdict {
		t.Errorf("verdict %s, want %s: %q", r.Decision, verdict, r.Reasons)
	}
	var ids, causes []string
	for _, f := range r.Findings {
		ids, causes = append(ids, f.ID), append(causes, f.Causes[0].Summary)
	}
	if want := strings.Fields(findings); !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(want))) {
		t.Errorf("findings %v, want %v: %q", ids, want, causes)
	}
	unmet := maps.Clone(rows)
	for _, row := range r.Rows {
		path := row.URL.Target()
		outcome, target, _ := strings.Cut(cmp.Or(rows[path], "ok"), " ")
		if string(row.Outcome) != outcome || target != "" && target != row.Target().Target() && target != row.Target().String() {
			t.Errorf("%s is %s at %s (%s), want %s %s", path, row.Outcome, row.Target(), row.Reason, outcome, target)
		}
		delete(unmet, path)
	}
	if len(unmet) > 0 {
		t.Errorf("no row for %v", unmet)
	}
}
