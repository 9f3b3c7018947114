package check

import (
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
)

func blockChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: sitemapURLBlocked, Severity: finding.Critical,
			Title: "Pages in the sitemap are blocked",
			Pass:  "every page in the sitemap is crawlable",
			Explanation: "The sitemap asks search engines to list these pages and robots.txt forbids reading them. " +
				"They cannot rank on their content, and drop out of results or show with no description.",
			Fix: "Allow the pages that should be found. Take the others out of the sitemap.",
		},
		needs: []need{needRobots, needSitemap, needEverySitemap},
		run:   blockedInSitemap,
	}, {
		Info: finding.Info{
			ID: "listed-url-blocked", Severity: finding.Critical,
			Title:       "Pages in your URL list are blocked",
			Pass:        "every page in your URL list is crawlable",
			Explanation: "Search engines may not read these pages, so the visits that they bring will fall away.",
			Fix:         "Allow the pages that should go on bringing visits.",
		},
		requires: []need{needList}, needs: []need{needRobots},
		run: listedButBlocked,
	}, {
		Info: finding.Info{
			ID: siteNoindexed, Severity: finding.Critical,
			Title:       "The site asks not to be indexed",
			Pass:        "the site lets itself be indexed",
			Explanation: "A noindex on the start page or on nearly every page takes the site out of search results, whatever robots.txt allows.",
			Fix:         "Unless this is a staging site, remove the robots meta tag or X-Robots-Tag header. It is often a CMS setting left on after launch.",
		},
		requires: []need{needPages}, needs: []need{needSiteSeen},
		run: siteNoindex,
	}, {
		Info: finding.Info{
			ID: "blocked-noindex", Severity: finding.Warning,
			Title: "A noindex is hidden behind a block",
			Pass:  "crawlers can see every noindex",
			Explanation: "A crawler that may not fetch a page never sees its noindex, " +
				"so the URL can stay in search results for as long as anything links to it.",
			Fix: "Allow these pages, so that the noindex is seen and takes effect.",
		},
		requires: []need{needPages}, needs: []need{needRobots, needBlockedPages, needSiteSeen, needFinish},
		run: hiddenNoindex,
	}, {
		Info: finding.Info{
			ID: blockedButLinkedID, Severity: finding.Notice,
			Title: "Blocked pages are linked from crawlable ones",
			Pass:  "links lead only to crawlable pages",
			Explanation: "Search engines can list a linked URL that they may not read, with no title or description. " +
				"For a cart or a login that is normal.",
			Fix: "Check that no real content is among them. To keep a page out of results, allow it and give it a noindex.",
		},
		requires: []need{needPages}, needs: []need{needRobots, needSiteSeen, needFinish},
		run: blockedButLinked,
	}}
}

func blockedInSitemap(s *subject) []Cause {
	inSitemap := func(u *site.URL, _ block) bool { return u.FoundIn.Has(site.InSitemap) }
	return s.byBlock(inSitemap).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), "sitemap URL"))
		switch b.purpose {
		case personal:
			cause.Severity, cause.Fix = finding.Warning, "A cart, login or account page is rightly blocked. Take it out of the sitemap."
		case private:
			cause.Fix = "Account, search, sorted and print pages are rightly blocked. If that is what these are, keep them blocked and take them out of the sitemap."
		case public:
			cause.lost = urlsOf(urls)
		}
		return cause
	})
}

func listedButBlocked(s *subject) []Cause {
	notInSitemap := func(u *site.URL, _ block) bool { return u.FoundIn.Has(site.InList) && !u.FoundIn.Has(site.InSitemap) }
	causes := s.byBlock(notInSitemap).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.costs(s.wronglyBlocking(b, urls, words.Count(len(urls), "listed URL")), urlsOf(urls))
		switch {
		case b.purpose != public && !anyURL(urls, func(u *site.URL) bool { return u.Clicks > 0 }):
			cause.downgrade("These look like cart, account or search pages, which are rightly blocked.")
		case b.purpose != public:
			cause.Severity, cause.Fix = finding.Warning, "A cart, login or account page is rightly blocked, unless people need to find it by searching."
		}
		return cause
	})
	if s.AnyPage(func(u *site.URL) bool {
		return u.FoundIn.Has(site.InList) && u.FoundIn.Has(site.InSitemap) && s.Blocks(u)
	}) {
		causes = append(causes, Cause{reportedUnder: sitemapURLBlocked})
	}
	return causes
}

func blockedButLinked(s *subject) []Cause {
	if s.hasFileFinding(lint.BlocksEverything) {
		return []Cause{{reportedUnder: lint.BlocksEverything}}
	}
	reported := s.reportedBy(PageNotIndexable)
	linked := func(u *site.URL, _ block) bool { return u.FoundIn.Has(site.AsLink) && !reported[u] }
	return s.byRule(linked).Causes(func(b block, urls []AffectedURL) Cause {
		return s.blocking(b, words.Count(len(urls), "linked page"))
	})
}
