//go:build lab

package labtest

const (
	dokuRobots  = "User-agent: *\n"
	dokuArticle = "/doku.php?id=tea1"
)

// With no sitemap and no click list, only the start page is wanted. So an
// accident harms that page, or leaves hardly any of its 40 articles indexable.
var dokuwikiChanges = table{
	site: dokuwiki,
	accidents: map[string]change{
		// Pages that are newer than the delay say noindex, as after a restore from a backup.
		"site-noindex": {php: `$conf["indexdelay"] = 5 * 86400;`, sign: sign{"/", "noindex"}},
		"articles-noindex": {
			php:  `if (str_starts_with($_GET["id"] ?? "", "tea")) header("X-Robots-Tag: noindex");`,
			sign: sign{dokuArticle, "X-Robots-Tag: noindex"},
		},
		"articles-500": {nginx: "if ($arg_id ~ ^tea) { return 500; }", sign: sign{dokuArticle, "500 Internal"}},
		// A missing article answers with a 200 and a noindex.
		"articles-deleted":   {edit: "rm data/doku/pages/tea*.txt", sign: sign{dokuArticle, "does not exist yet"}},
		"articles-blocked":   dokuArticlesBlocked,
		"stylesheet-blocked": disallow(dokuRobots, "/lib/"),
	},
	harmless: map[string]change{
		"nothing":                   {},
		"disallow-edit-and-history": disallow(dokuRobots, "/*do=edit", "/*do=revisions", "/*do=diff"),
		"disallow-all-actions":      disallow(dokuRobots, "/*?do=", "/*&do="),
		"disallow-gptbot":           shutOut(dokuRobots+"Disallow:\n", "GPTBot"),
	},
}

var dokuwikiOverTime = table{
	site: dokuwiki,
	accidents: map[string]change{
		"quarter-of-articles-deleted": {edit: "rm data/doku/pages/tea{1..10}.txt", sign: sign{dokuArticle, "does not exist yet"}},
	},
	harmless: map[string]change{
		"one-article-deleted": {edit: "rm data/doku/pages/tea1.txt", sign: sign{dokuArticle, "does not exist yet"}},
	},
}

var dokuArticlesBlocked = disallow(dokuRobots, "/doku.php?*")
