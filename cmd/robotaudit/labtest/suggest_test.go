//go:build lab

package labtest

import (
	"os"
	"path/filepath"
	"testing"
)

// shopRobots has a shop's usual rules, some of which reach too far.
const shopRobots = `User-agent: *
Disallow: /wp-includes/
Disallow: /wp-content/
Disallow: /cart
Disallow: /checkout/
Disallow: /my-account/
Disallow: /*?
Disallow: /wp-login.php
Disallow: /wp-admin/
Allow: /wp-admin/admin-ajax.php

Sitemap: https://www.kettle.test/wp-sitemap.xml

User-agent: Googlebot-Image
Allow: /wp-content/uploads/

User-agent: GPTBot
Disallow: /
`

// TestSuggest checks that the one suggested robots.txt allows what is needed and no more.
func TestSuggest(t *testing.T) {
	type paths map[string][]string // by crawler
	for _, test := range []struct {
		name             string
		site             site
		change           change
		allowed, blocked paths
	}{
		{
			name: "shop", site: wordpress,
			change:  change{robots: shopRobots, sign: sign{"/robots.txt", "Disallow: /cart"}},
			allowed: paths{"Googlebot": {"/cartridge-filters/", "/wp-content/themes/twentytwentyone/style.css?ver=1.7"}},
			blocked: paths{
				"Googlebot": {"/cart/", "/checkout/", "/my-account/", "/wp-admin/", "/?s=kettle", "/shop/?add-to-cart=7"},
				"GPTBot":    {"/cartridge-filters/"},
			},
		},
		{
			name: "wiki", site: mediawiki, change: wikiStylesheetBlocked,
			allowed: paths{"Googlebot": {"/w/load.php?lang=en&modules=startup"}},
			blocked: paths{"Googlebot": {"/w/index.php?title=Sencha&action=edit", "/w/index.php?title=Sencha&action=history", "/w/api.php"}},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := filepath.Join(test.site.audit(t, test.change, t.TempDir()).dir, "robots.suggested.txt")
			if _, err := os.Stat(file); err != nil {
				t.Fatal("the audit wrote no robots.suggested.txt")
			}
			t.Run("allows", func(t *testing.T) { checkVerdicts(t, file, test.allowed, 0) })
			t.Run("blocks", func(t *testing.T) { checkVerdicts(t, file, test.blocked, 1) })
		})
	}
}

// checkVerdicts asks robotaudit test, which exits with 0 for allowed and 1 for blocked.
func checkVerdicts(t *testing.T, file string, pathsByAgent map[string][]string, want int) {
	t.Helper()
	for agent, paths := range pathsByAgent {
		for _, path := range paths {
			if code, output := robotaudit(t, "test", "--robots", file, "--agents", agent, path); code != want {
				t.Errorf("%s for %s: exit %d, want %d:\n%s", path, agent, code, want, output)
			}
		}
	}
}
