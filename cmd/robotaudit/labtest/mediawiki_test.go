//go:build lab

package labtest

const (
	wikiSitemap = "\nSitemap: https://wiki.kettle.test/sitemap/sitemap-index-tea.xml\n"
	wikiRobots  = "User-agent: *\nAllow: /w/load.php\nDisallow: /w/\n" + wikiSitemap

	wikiArticle = "/wiki/Matcha"
	// The main page is left working, so that it is not what raises the alarm.
	wikiArticles = `location ~ "^/wiki/(?!Main_Page)[^:]+$"`
)

// With no click list, losing a tenth of the sitemap's 15 pages is critical.
var mediawikiChanges = table{
	site: mediawiki,
	accidents: map[string]change{
		"site-noindex": {php: `$wgDefaultRobotPolicy = "noindex,nofollow";`, sign: sign{wikiArticle, "noindex"}},
		// A noindex in a sitemap may be deliberate, but not on nearly every page.
		"articles-noindex": {
			php:  `$wgNamespaceRobotPolicies = [NS_MAIN => "noindex"]; $wgArticleRobotPolicies = ["Main Page" => "index"];`,
			sign: sign{wikiArticle, "noindex"},
		},
		"articles-500":       {nginx: wikiArticles + " { return 500; }", sign: sign{wikiArticle, "500 Internal"}},
		"articles-404":       {nginx: wikiArticles + " { return 404; }", sign: sign{wikiArticle, "404 Not Found"}},
		"articles-blocked":   disallow(wikiRobots, "/wiki/"),
		"stylesheet-blocked": wikiStylesheetBlocked,
		"login-to-read": {
			php:  `$wgGroupPermissions["*"]["read"] = false; $wgWhitelistRead = ["Main Page"];`,
			sign: sign{wikiArticle, "Login required"},
		},
		"canonical-to-staging": {
			php:  `$wgEnableCanonicalServerLink = true; $wgCanonicalServer = "https://staging.kettle.test";`,
			sign: sign{wikiArticle, `rel="canonical" href="https://staging.kettle.test/`},
		},
	},
	harmless: map[string]change{
		"nothing":                {},
		"disallow-special-pages": disallow(wikiRobots, "/wiki/Special:"),
		"disallow-gptbot":        shutOut(wikiRobots, "GPTBot"),
		"one-article-noindex":    {php: `$wgArticleRobotPolicies = ["Matcha" => "noindex"];`, sign: sign{wikiArticle, "noindex"}},
		"one-article-moved":      wikiArticleMoved,
	},
}

var mediawikiOverTime = table{
	site: mediawiki,
	accidents: map[string]change{
		// A first audit would take these for deliberate, but they were indexable.
		"third-of-articles-noindex": {
			php:  `$wgArticleRobotPolicies = array_fill_keys(["Matcha", "Assam", "Oolong", "Chai", "Puerh"], "noindex");`,
			sign: sign{wikiArticle, "noindex"},
		},
	},
	harmless: map[string]change{
		"rebrand": {php: `$wgSitename = "Leafpedia";`, sign: sign{wikiArticle, "Matcha - Leafpedia"}},
	},
}

var (
	// The usual advice for MediaWiki, without its exception for load.php.
	wikiStylesheetBlocked = change{robots: "User-agent: *\nDisallow: /w/\n" + wikiSitemap, sign: sign{"/robots.txt", "*\nDisallow: /w/"}}

	// The old title then answers with a 200, and names the new one as its canonical.
	wikiArticleMoved = change{
		edit: `echo "Matcha|Matcha tea" | MW_INSTALL_PATH=$LAB/www/wiki/w php www/wiki/w/maintenance/moveBatch.php`,
		sign: sign{wikiArticle, `rel="canonical" href="https://wiki.kettle.test/wiki/Matcha_tea"`},
	}
)
