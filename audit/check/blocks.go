package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
)

func blockChecks() []Check {
	return []Check{{
		ID: "sitemap-url-blocked", Severity: lint.Critical,
		Title: "Pages in the sitemap are blocked",
		Explanation: "The sitemap asks search engines to list these pages and robots.txt forbids reading them. " +
			"They cannot rank on their content, and drop out of results or show with no description.",
		Fix:   "Open the pages that should be found. Take the others out of the sitemap.",
		needs: []need{needRobots(), needSitemap()},
		run: func(s *subject) []Cause {
			return s.byBan(foundIn(site.InSitemap)).causes(func(b ban, urls []Mention) Cause {
				return s.opening(b, urls, words.Count(len(urls), "sitemap URL"))
			})
		},
	}, {
		ID: "listed-url-blocked", Severity: lint.Critical,
		Title:       "Pages in your URL list are blocked",
		Explanation: "Search engines may not read these pages, so the visits that they bring will fall away.",
		Fix:         "Open the pages that should go on bringing visits.",
		needs:       []need{needList().orNothing(), needRobots()},
		run:         listedButBlocked,
	}, {
		ID: "site-noindex", Severity: lint.Critical,
		Title:       "The site asks not to be indexed",
		Explanation: "A noindex on the start page or on nearly every page takes the site out of search results, whatever robots.txt allows.",
		Fix:         "Unless this is a staging site, remove the robots meta tag or X-Robots-Tag header. It is often a CMS setting left on after launch.",
		needs:       []need{needPages(), needSight()},
		run:         siteNoindex,
	}, {
		ID: "blocked-noindex", Severity: lint.Warning,
		Title: "A noindex is hidden behind a block",
		Explanation: "A crawler that may not fetch a page never sees its noindex, " +
			"so the URL can stay in search results for as long as anything links to it.",
		Fix:   "Open these pages, so that the noindex is seen and takes effect.",
		needs: []need{needPages(), needRobots(), needBlockedPages(), needSight()},
		run:   hiddenNoindex,
	}, {
		ID: "blocked-but-linked", Severity: lint.Notice,
		Title: "Blocked pages are linked from open ones",
		Explanation: "Search engines can list a linked URL that they may not read, with no title or description. " +
			"For a cart or a login that is normal.",
		Fix:   "Check that no real content is among them. To keep a page out of results, open it and give it a noindex.",
		needs: []need{needPages(), needRobots(), needSight()},
		run:   blockedButLinked,
	}}
}

func foundIn(ways site.Sources) func(*site.URL, ban) bool {
	return func(u *site.URL, _ ban) bool { return u.FoundIn.Has(ways) }
}

func listedButBlocked(s *subject) []Cause {
	notSaidAlready := func(u *site.URL, _ ban) bool { return u.FoundIn.Has(site.InList) && !u.FoundIn.Has(site.InSitemap) }
	return s.byBan(notSaidAlready).causes(func(b ban, urls []Mention) Cause {
		cause := s.opening(b, urls, words.Count(len(urls), "listed URL"))
		switch {
		case !anyURL(urls, func(u *site.URL) bool { return !isUtility(u) }):
			cause.Severity, cause.edit = lint.Notice, nil
			if anyURL(urls, matters) {
				cause.Severity = lint.Warning
			}
		case !anyURL(urls, matters):
			cause.Severity = lint.Warning
		}
		return cause
	})
}

// noindexedSite returns the pages with a noindex, if they amount to the whole site.
func (s *subject) noindexedSite() []Mention {
	var noindexed []Mention
	read := 0
	for page := range s.Pages() {
		if page.OK() && s.Owns(page) {
			if read++; page.Noindex(s.Engines) {
				noindexed = append(noindexed, mention(page))
			}
		}
	}
	if s.blind == "" && len(noindexed) > 0 && len(noindexed) >= read-read/10 {
		return noindexed
	}
	return nil
}

func siteNoindex(s *subject) []Cause {
	if pages := s.noindexedSite(); pages != nil {
		return []Cause{{Summary: fmt.Sprintf("Nearly every page that was read has a noindex (%s).", words.Count(len(pages), "page")), URLs: pages}}
	}
	if home := s.Landing(); home.OK() && home.Noindex(s.Engines) && !isLogin(home) && (home != s.Start || home.Address.Target() == "/") {
		return []Cause{{Summary: "The start page has a noindex.", URLs: []Mention{mention(home)}}}
	}
	return nil
}

func hiddenNoindex(s *subject) []Cause {
	hidden := func(u *site.URL, b ban) bool {
		return u.Noindex(s.Engines) && slices.ContainsFunc(s.Engines, func(engine site.Agent) bool {
			return u.Ruling.Rule(engine) == b.rule && u.Answer.Directives.Has(engine.Token, "noindex")
		})
	}
	return s.byBan(hidden).causes(func(b ban, urls []Mention) Cause {
		return s.opening(b, urls, words.Count(len(urls), "page")+" with a noindex")
	})
}

func blockedButLinked(s *subject) []Cause {
	if s.hasFileFinding(lint.BlocksEverything) {
		return nil // one cause is one finding
	}
	return s.byBan(foundIn(site.AsLink)).causes(func(b ban, urls []Mention) Cause {
		return b.cause(words.Count(len(urls), "linked page"))
	})
}
