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
			Fix: "Open the pages that should be found. Take the others out of the sitemap.",
		},
		needs: []need{needRobots(), needSitemap(), needEverySitemap()},
		run:   blockedInSitemap,
	}, {
		Info: finding.Info{
			ID: "listed-url-blocked", Severity: finding.Critical,
			Title:       "Pages in your URL list are blocked",
			Explanation: "Search engines may not read these pages, so the visits that they bring will fall away.",
			Fix:         "Open the pages that should go on bringing visits.",
		},
		needs: []need{needList().orNothing(), needRobots()},
		run:   listedButBlocked,
	}, {
		Info: finding.Info{
			ID: siteNoindexed, Severity: finding.Critical,
			Title:       "The site asks not to be indexed",
			Explanation: "A noindex on the start page or on nearly every page takes the site out of search results, whatever robots.txt allows.",
			Fix:         "Unless this is a staging site, remove the robots meta tag or X-Robots-Tag header. It is often a CMS setting left on after launch.",
		},
		needs: []need{needPages(), needSight()},
		run:   siteNoindex,
	}, {
		Info: finding.Info{
			ID: "blocked-noindex", Severity: finding.Warning,
			Title: "A noindex is hidden behind a block",
			Explanation: "A crawler that may not fetch a page never sees its noindex, " +
				"so the URL can stay in search results for as long as anything links to it.",
			Fix: "Open these pages, so that the noindex is seen and takes effect.",
		},
		needs: []need{needPages(), needRobots(), needBlockedPages(), needSight(), needFinish()},
		run:   hiddenNoindex,
	}, {
		Info: finding.Info{
			ID: "blocked-but-linked", Severity: finding.Notice,
			Title: "Blocked pages are linked from open ones",
			Explanation: "Search engines can list a linked URL that they may not read, with no title or description. " +
				"For a cart or a login that is normal.",
			Fix: "Check that no real content is among them. To keep a page out of results, open it and give it a noindex.",
		},
		needs: []need{needPages(), needRobots(), needSight(), needFinish()},
		run:   blockedButLinked,
	}}
}

func foundIn(ways site.Sources) func(*site.URL, ban) bool {
	return func(u *site.URL, _ ban) bool { return u.FoundIn.Has(ways) }
}

func blockedInSitemap(s *subject) []Cause {
	return s.byBan(foundIn(site.InSitemap)).Causes(func(b ban, urls []Mention) Cause {
		cause := s.opening(b, urls, words.Count(len(urls), "sitemap URL"))
		if allURLs(urls, func(u *site.URL) bool { return u.IsPersonal() && u.Weight == 0 }) {
			cause.Severity, cause.repair = finding.Warning, nil
			cause.Fix = "A cart, login or account page is rightly closed. Take it out of the sitemap."
		} else if allURLs(urls, func(u *site.URL) bool { return u.LooksPrivate() && u.Weight == 0 }) {
			cause.repair = nil // opening them could do more harm than the fault
			cause.Fix = "These look like account, search or print pages. If so, keep them closed and take them out of the sitemap."
		}
		return cause
	})
}

func listedButBlocked(s *subject) []Cause {
	var clicks int64
	for page := range s.Pages() {
		clicks += page.Weight
	}
	notInSitemap := func(u *site.URL, _ ban) bool { return u.FoundIn.Has(site.InList) && !u.FoundIn.Has(site.InSitemap) }
	causes := s.byBan(notInSitemap).Causes(func(b ban, urls []Mention) Cause {
		cause := s.opening(b, urls, words.Count(len(urls), "listed URL"))
		cause.Severity = harmOfClosing(urls, clicks)
		return cause
	})
	if s.AnyPage(func(u *site.URL) bool {
		return u.FoundIn.Has(site.InList) && u.FoundIn.Has(site.InSitemap) && s.closed(u)
	}) {
		causes = append(causes, Cause{toldBy: sitemapURLBlocked})
	}
	return causes
}

// harmOfClosing weighs listed URLs against all the site's clicks. Ones that look
// like a search or a filter are still its real pages if they bring a good share.
func harmOfClosing(urls []Mention, all int64) finding.Severity {
	const goodShare = 20 // one part in
	var clicks int64
	for _, m := range urls {
		clicks += m.Clicks()
	}
	switch {
	case anyURL(urls, func(u *site.URL) bool { return u.Weight > 0 && !u.IsUtility() }),
		clicks > 0 && clicks >= all/goodShare && !allURLs(urls, (*site.URL).IsPersonal):
		return finding.Critical
	case clicks > 0, !allURLs(urls, (*site.URL).IsUtility):
		return finding.Warning
	}
	return finding.Notice
}

// noindexedSite returns the pages with a noindex, if they amount to the whole site.
func (s *subject) noindexedSite() []Mention {
	var noindexed []Mention
	read, landing := 0, s.Landing()
	for page := range s.Pages() {
		if !page.OK() || !s.Owns(page) {
			continue
		}
		if !page.Noindex(s.Engines) {
			read++
		} else if page == landing || page.IsWanted() || !page.IsUtility() { // a shop's filtered views may outnumber its pages
			read, noindexed = read+1, append(noindexed, mention(page))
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
		return []Cause{{Summary: "The start page has a noindex.", URLs: []Mention{mention(home)}}}
	}
	return nil
}

func hiddenNoindex(s *subject) []Cause {
	hidden := func(u *site.URL, b ban) bool { return u.Noindex(s.Engines) && u.Noindex(s.boundBy(b)) }
	return s.byBan(hidden).Causes(func(b ban, urls []Mention) Cause {
		cause := s.opening(b, urls, words.Count(len(urls), "page")+" with a noindex")
		if allURLs(urls, func(u *site.URL) bool { return u.IsUtility() && u.Weight == 0 }) {
			cause.lighten("Carts, logins and filters often have both. Open them only if they show in search results.")
		}
		return cause
	})
}

func blockedButLinked(s *subject) []Cause {
	if s.hasFileFinding(lint.BlocksEverything) {
		return []Cause{{toldBy: lint.BlocksEverything}}
	}
	return s.byBan(foundIn(site.AsLink)).Causes(func(b ban, urls []Mention) Cause {
		return s.closing(b, words.Count(len(urls), "linked page"))
	})
}
