//go:build lab

package labtest

import (
	"slices"
	"strings"
	"testing"
)

// TestSites checks what is said about the quirks of each kind of software.
func TestSites(t *testing.T) {
	t.Run("www/404-with-clicks-is-named", func(t *testing.T) {
		r := wordpress.audit(t, change{}, t.TempDir())
		if r.row(t, "findings.csv", wordpress.url("/discontinued-kettle/")) == nil {
			t.Error("no finding names /discontinued-kettle/")
		}
	})
	t.Run("www/indexability", func(t *testing.T) {
		r := wordpress.audit(t, change{}, t.TempDir())
		for path, want := range map[string]string{"/about/": "indexable", "/discontinued-kettle/": "not-found", "/wp-login.php": "noindex"} {
			if got := r.row(t, "urls.csv", wordpress.url(path))["indexability"]; got != want {
				t.Errorf("%s is %q, want %q", path, got, want)
			}
		}
	})
	// Most of a wiki's URLs are special pages, which say noindex on purpose.
	t.Run("wiki/not-called-noindex", func(t *testing.T) {
		r := mediawiki.audit(t, wikiStylesheetBlocked, t.TempDir())
		if slices.Contains(r.ids("critical"), "site-noindex") {
			t.Error("site-noindex is critical")
		}
	})
	t.Run("doku/every-article-blocked", func(t *testing.T) {
		checkAlarm(t, dokuwiki.audit(t, dokuArticlesBlocked, t.TempDir()), true)
	})
	// Blocking that pattern to end the trap would block every article.
	t.Run("doku/trap-is-not-the-whole-site", func(t *testing.T) {
		for _, f := range dokuwiki.audit(t, change{}, t.TempDir()).Findings {
			if causes := strings.Join(f.Causes, " "); strings.Contains(causes, "/doku.php?* ") {
				t.Errorf("%s: %s", f.ID, causes)
			}
		}
	})
}
