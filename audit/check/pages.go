package check

import (
	"fmt"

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
			Explanation: "Search engines may not read these pages, so the visits that they bring will fall away.",
			Fix:         "Allow the pages that should go on bringing visits.",
		},
		requires: []need{needList}, needs: []need{needRobots},
		run: listedButBlocked,
	}, {
		Info: finding.Info{
			ID: siteNoindexed, Severity: finding.Critical,
			Title:       "The site asks not to be indexed",
			Explanation: "A noindex on the start page or on nearly every page takes the site out of search results, whatever robots.txt allows.",
			Fix:         "Unless this is a staging site, remove the robots meta tag or X-Robots-Tag header. It is often a CMS setting left on after launch.",
		},
		requires: []need{needPages}, needs: []need{needSiteSeen},
		run: siteNoindex,
	}, {
		Info: finding.Info{
			ID: "blocked-noindex", Severity: finding.Warning,
			Title: "A noindex is hidden behind a block",
			Explanation: "A crawler that may not fetch a page never sees its noindex, " +
				"so the URL can stay in search results for as long as anything links to it.",
			Fix: "Allow these pages, so that the noindex is seen and takes effect.",
		},
		requires: []need{needPages}, needs: []need{needRobots, needBlockedPages, needSiteSeen, needFinish},
		run: hiddenNoindex,
	}, {
		Info: finding.Info{
			ID: "blocked-but-linked", Severity: finding.Notice,
			Title: "Blocked pages are linked from crawlable ones",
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
		if allURLs(urls, func(u *site.URL) bool { return u.IsPersonal() && u.Clicks == 0 }) {
			cause.Severity, cause.repair = finding.Warning, nil
			cause.Fix = "A cart, login or account page is rightly blocked. Take it out of the sitemap."
		} else if allURLs(urls, func(u *site.URL) bool { return u.LooksPrivate() && u.Clicks == 0 }) {
			cause.repair = nil // allowing them could do more harm than the fault
			cause.Fix = "These look like account, search or print pages. If so, keep them blocked and take them out of the sitemap."
		}
		return cause
	})
}

func listedButBlocked(s *subject) []Cause {
	var clicks int64
	for page := range s.Pages() {
		clicks += page.Clicks
	}
	notInSitemap := func(u *site.URL, _ block) bool { return u.FoundIn.Has(site.InList) && !u.FoundIn.Has(site.InSitemap) }
	causes := s.byBlock(notInSitemap).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), "listed URL"))
		cause.Severity = harmOfBlocking(urls, clicks)
		return cause
	})
	if s.AnyPage(func(u *site.URL) bool {
		return u.FoundIn.Has(site.InList) && u.FoundIn.Has(site.InSitemap) && s.blocked(u)
	}) {
		causes = append(causes, Cause{reportedUnder: sitemapURLBlocked})
	}
	return causes
}

// harmOfBlocking weighs listed URLs against all the site's clicks. Ones that look
// like a search or a filter are still its real pages if they bring a good share.
func harmOfBlocking(urls []AffectedURL, all int64) finding.Severity {
	const goodShare = 20 // one part in
	var clicks int64
	for _, a := range urls {
		clicks += a.Clicks()
	}
	switch {
	case anyURL(urls, func(u *site.URL) bool { return u.Clicks > 0 && !u.IsUtility() }),
		clicks > 0 && clicks >= all/goodShare && !allURLs(urls, (*site.URL).IsPersonal):
		return finding.Critical
	case clicks > 0, !allURLs(urls, (*site.URL).IsUtility):
		return finding.Warning
	}
	return finding.Notice
}

// noindexedSite returns the pages with a noindex, if they amount to the whole site.
func (s *subject) noindexedSite() []AffectedURL {
	var noindexed []AffectedURL
	read, landing := 0, s.Landing()
	for page := range s.Pages() {
		if !page.OK() || !s.Owns(page) {
			continue
		}
		if !page.Noindex(s.Engines) {
			read++
		} else if page == landing || page.IsWanted() || !page.IsUtility() { // a shop's filtered views may outnumber its pages
			read, noindexed = read+1, append(noindexed, affected(page))
		}
	}
	if s.NotSeenReason == "" && len(noindexed) > 1 && len(noindexed) >= read-read/10 {
		return noindexed
	}
	return nil
}

func siteNoindex(s *subject) []Cause {
	if pages := s.noindexedSite(); pages != nil {
		return []Cause{{Summary: fmt.Sprintf("All or nearly all of the pages read have a noindex (%s).", words.Count(len(pages), "page")), URLs: pages}}
	}
	if home := s.Landing(); home.OK() && home.Noindex(s.Engines) && !home.IsLogin() && (home != s.Start || home.Address.Target() == "/") {
		return []Cause{{Summary: "The start page has a noindex.", URLs: []AffectedURL{affected(home)}}}
	}
	return nil
}

func hiddenNoindex(s *subject) []Cause {
	hidden := func(u *site.URL, b block) bool { return u.Noindex(s.Engines) && u.Noindex(s.enginesOf(b)) }
	return s.byBlock(hidden).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), "page")+" with a noindex")
		if allURLs(urls, func(u *site.URL) bool { return u.IsUtility() && u.Clicks == 0 }) {
			cause.downgrade("Carts, logins and filters often have both. Allow them only if they show in search results.")
		}
		return cause
	})
}

func blockedButLinked(s *subject) []Cause {
	if s.hasFileFinding(lint.BlocksEverything) {
		return []Cause{{reportedUnder: lint.BlocksEverything}}
	}
	linked := func(u *site.URL, _ block) bool { return u.FoundIn.Has(site.AsLink) }
	return s.byBlock(linked).Causes(func(b block, urls []AffectedURL) Cause {
		return s.blocking(b, words.Count(len(urls), "linked page"))
	})
}
