package sitetest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"robotaudit/audit"
	"robotaudit/audit/site"
)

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
