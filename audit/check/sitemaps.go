package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func sitemapChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: "sitemap-url-not-indexable", Severity: finding.Warning,
			Title: "The sitemap lists pages that cannot be indexed",
			Pass:  "the sitemap lists only final, working pages",
			Explanation: "A sitemap should list only final, working pages that want to be found. " +
				"Others waste the crawler's visits and teach it to distrust the sitemap.",
			Fix: "Fix the pages that should be found. Take the others out of the sitemap, or list their final address.",
		},
		requires: []need{needPages}, needs: []need{needSitemap, needEverySitemap, needSiteSeen, needFinish, needWantedPages},
		run: notIndexable,
	}, {
		Info: finding.Info{
			ID: "sitemap-broken", Severity: finding.Warning,
			Title:       "A sitemap is broken",
			Pass:        "every sitemap can be read",
			Explanation: "Search engines may reject the file or skip its faulty entries, and then find new and changed pages late or never.",
			Fix:         "Fix the file, or stop naming it.",
		},
		needs: []need{needSitemap, needEverySitemap},
		run:   brokenSitemaps,
	}, {
		Info: finding.Info{
			ID: "sitemap-missing", Severity: finding.Notice,
			Title:       "The site has no sitemap",
			Pass:        "the site has a sitemap",
			Explanation: "Search engines find its pages by links alone, so new and deep ones come late. An audit also has less to go by in telling which pages matter.",
			Fix:         "Publish a sitemap, and name it in robots.txt.",
			Hint:        "If there is one elsewhere, give it with --sitemap.",
		},
		requires: []need{needRobots, needSiteSeen, needEverySitemap},
		run:      missingSitemap,
	}, {
		Info: finding.Info{
			ID: "orphan-page", Severity: finding.Notice,
			Title:       "Pages in the sitemap have no link leading to them",
			Pass:        "links lead to every page in the sitemap",
			Explanation: "Visitors cannot reach these pages, and search engines take a page that nothing links to as unimportant.",
			Fix:         "Link to the pages that matter. Take the others out of the sitemap.",
		},
		requires: []need{needPages, needSiteSeen, needWholeCrawl, needPagesDrawn}, needs: []need{needSitemap},
		run: orphans,
	}}
}

func notIndexable(s *subject) []Cause {
	reported, noindexed, faults := s.reportedBy(PageNotIndexable), s.reportedBy(siteNoindexed), map[*site.URL]impact.Cause{}
	for _, loss := range s.faults() {
		for _, page := range loss.Pages {
			faults[page] = loss.Cause
		}
	}
	var group Grouping[impact.Cause]
	var elsewhere []Cause
	for page := range s.Pages() {
		why, isLost := faults[page]
		switch {
		case !page.FoundIn.Has(site.InSitemap), !isLost && (page.IfAllowed == site.Indexable || page.IfAllowed == site.Unchecked):
		case reported[page]:
			elsewhere = []Cause{{reportedUnder: PageNotIndexable}}
		case page.IsUndrawn() && !isLost && !s.Blocks(page):
			elsewhere = []Cause{{reportedUnder: assetBlocked}}
		case noindexed[page]:
			elsewhere = []Cause{{reportedUnder: siteNoindexed}}
		case isLost:
			group.Add(why, affected(page))
		default:
			if why = s.whyNotForSitemap(page); !s.isAuditRefused(why) {
				group.Add(why, affected(page))
			}
		}
	}
	return append(elsewhere, group.Causes(func(why impact.Cause, urls []AffectedURL) Cause {
		if why.Reason == 0 {
			return Cause{Summary: words.Count(len(urls), "sitemap URL") + " " + why.Predicate(len(urls)) + ".", Fix: "List the final address in the sitemap."}
		}
		cause := s.lossCause(why, urls, "sitemap URL")
		if cause.Severity == finding.Notice { // a cart or the like
			cause.Severity, cause.Fix = finding.Warning, "Take these out of the sitemap."
		}
		return cause
	})...)
}

// whyNotForSitemap says why a page does not belong in a sitemap, though nothing is lost by it.
func (s *subject) whyNotForSitemap(page *site.URL) impact.Cause {
	switch {
	case page.IfAllowed == site.Canonicalized:
		return impact.Cause{Via: impact.ByCanonical}
	case page.IfAllowed == site.Redirected, page.Loops():
		return impact.Cause{Via: impact.ByRedirect}
	}
	return impact.Follow(s.Site, page).Cause
}

func missingSitemap(s *subject) []Cause {
	if slices.ContainsFunc(s.Sitemaps, func(m site.Sitemap) bool { return m.NamedBy != store.NamedByGuess || m.Format != "" }) {
		return nil
	}
	return []Cause{{Summary: "robots.txt names no sitemap, and there is none at the usual address.", Addresses: []string{s.Home.Name.At("/sitemap.xml").String()}}}
}

func brokenSitemaps(s *subject) []Cause {
	// A generator's fault is in every file that it writes, and is still one cause.
	var byFault lists.Groups[string, Cause]
	add := func(sitemap site.Sitemap, fault string) {
		cause := byFault.At(fault, Cause{Summary: fault})
		cause.Addresses = append(cause.Addresses, sitemap.URL)
	}
	for _, sitemap := range s.Sitemaps {
		if sitemap.NamedBy == store.NamedByGuess && sitemap.Format == "" { // a site need not have one
			continue
		}
		switch sitemap.Problem {
		case "", store.NotContacted, store.Challenged, store.RateLimited: // our trouble, not the file's
		default:
			add(sitemap, "It cannot be read: "+sitemap.Detail+".")
		}
		for _, warning := range sitemap.Warnings {
			add(sitemap, warning)
		}
		if rule := s.ruleBlockingSitemap(weburl.Restore(sitemap.URL)); rule != "" {
			add(sitemap, fmt.Sprintf("%s blocks it, so Google does not fetch it.", rule))
		}
	}
	causes := byFault.Values
	for i, cause := range causes {
		causes[i].Summary = cause.Addresses[0] + ": " + cause.Summary
		if more := len(cause.Addresses) - 1; more > 0 {
			causes[i].Summary += " The same goes for " + words.Count(more, "other sitemap") + "."
		}
	}
	return causes
}

func (s *subject) ruleBlockingSitemap(address weburl.URL) string {
	i := slices.IndexFunc(s.Origins, func(o *access.Origin) bool { return o.Name == address.Origin() })
	if i < 0 || s.hasFileFinding(lint.BlocksEverything) {
		return ""
	}
	if decisions := s.Origins[i].Judge(address.Target()).Blocks(s.Engines[:1]); len(decisions) > 0 {
		return quoteRule(s.Origins[i], decisions[0].Rule)
	}
	return ""
}

func orphans(s *subject) []Cause {
	// Links on a blocked page were not read, and most likely lead to its blocked neighbours.
	linksUnread := s.AnyPage(func(u *site.URL) bool { return u.Answer == nil && u.Depth != site.Unreached && s.Owns(u) })
	var unreached []AffectedURL
	for page := range s.Pages() {
		works := page.OK() || page.Answer == nil && !linksUnread
		if page.Depth == site.Unreached && page.FoundIn.Has(site.InSitemap) && s.Owns(page) && works {
			unreached = append(unreached, AffectedURL{URL: page})
		}
	}
	if unreached == nil {
		return nil
	}
	return []Cause{describe(unreached, func(urls []AffectedURL) Cause {
		cause := Cause{Summary: words.Count(len(urls), "page") + " cannot be reached by links from the start page."}
		if linksUnread {
			cause.Summary += " Links on blocked pages were not read."
		}
		return cause
	})}
}
