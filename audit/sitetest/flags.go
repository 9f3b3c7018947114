package sitetest

import (
	"regexp"
	"testing"

	"robotaudit/audit/check"
)

var flag = regexp.MustCompile(`(^|[ (])--[a-z]{3}[\w-]*|ROBOTAUDIT_\w+`)

// NamesNoFlag fails the test if anything that a client reads of some findings, or any of some other texts, names a flag. Only hints may.
func NamesNoFlag(t testing.TB, findings []check.Finding, texts ...string) {
	t.Helper()
	for _, f := range findings {
		texts = append(texts, f.Title, f.Explanation, f.Fix)
		for _, cause := range f.Causes {
			texts = append(texts, cause.Summary, cause.Fix, cause.WhyNoPatch)
		}
	}
	for _, text := range texts {
		if flag.MatchString(text) {
			t.Errorf("a report would name a flag: %q", text)
		}
	}
}
