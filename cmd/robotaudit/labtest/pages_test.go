//go:build lab

package labtest

import (
	"testing"

	"robotaudit/audit/browser"
	"robotaudit/audit/browsertest"
)

func TestPagesAreReadAsABrowserReadsThem(t *testing.T) {
	t.Setenv(browser.Variable, "")
	tab := browsertest.Start(t)
	for s, paths := range map[site][]string{
		wordpress: {"/", "/?s=kettle", "/wp-login.php"},
		mediawiki: {"/wiki/Main_Page", "/wiki/Special:RecentChanges"},
		dokuwiki:  {"/doku.php", "/doku.php?id=wiki:syntax"},
	} {
		s.with(t, change{}, func() {
			for _, path := range paths {
				tab.ReadsAlike(s.url(path), "text/html; charset=utf-8", []byte(get(t, s.url(path))))
			}
		})
	}
}
