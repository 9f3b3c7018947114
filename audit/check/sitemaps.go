package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/fetch"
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
			Explanation: "A sitemap should list only final, working pages that want to be found. " +
				"Others waste the crawler's visits and teach it to distrust the sitemap.",
			Fix: "Fix the pages that should be found. Take the others out of the sitemap, or list their final address.",
		},
		requires: []need{needPages}, needs: []need{needSitemap, needEverySitemap, needSiteSeen, needFinish},
		run: notIndexable,
	}, {
		Info: finding.Info{
			ID: "sitemap-broken", Severity: finding.Warning,
			Title:       "A sitemap is broken",
			Explanation: "Search engines may reject the file, and then find new and changed pages late or never.",
			Fix:         "Fix the file, or stop naming it.",
		},
		needs: []need{needSitemap, needEverySitemap},
		run:   brokenSitemaps,
	}, {
		Info: finding.Info{
			ID: "orphan-page", Severity: finding.Notice,
			Title:       "Pages in the sitemap have no link leading to them",
			Explanation: "Visitors cannot reach these pages, and search engines take a page that nothing links to as unimportant.",
			Fix:         "Link to the pages that matter. Take the others out of the sitemap.",
		},
		requires: []need{needPages, needSiteSeen, needWholeCrawl}, needs: []need{needSitemap},
		run: orphans,
	}}
}

func notIndexable(s *subject) []Cause {
	type reason struct{ singular, plural string }
	noindex := reason{"has a noindex", "have a noindex"}
	var group Grouping[reason]
	for page := range s.Pages() {
		answer := page.Answer
		if answer == nil || !page.FoundIn.Has(site.InSitemap) {
			continue
		}
		switch {
		case answer.Problem != "" && answer.Problem != store.ServerError: // says nothing about the page
		case answer.Redirect != nil || answer.Status/100 == 3:
			group.Add(reason{"redirects", "redirect"}, affected(page))
		case answer.Status >= 400 && (s.NotSeenReason == "" || answer.Status == 404):
			status := fetch.StatusText(answer.Status)
			group.Add(reason{"answers " + status, "answer " + status}, affected(page))
		case page.Noindex(s.Engines):
			group.Add(noindex, affected(page))
		case answer.Canonical != nil && answer.Canonical != page:
			group.Add(reason{"names another page as canonical", "name another page as canonical"}, affected(page))
		}
	}
	return group.Causes(func(why reason, urls []AffectedURL) Cause {
		if why == noindex && s.noindexedSite() != nil {
			return Cause{reportedUnder: siteNoindexed}
		}
		return Cause{Summary: words.Count(len(urls), "sitemap URL") + " " + words.Agree(len(urls), why.singular, why.plural) + "."}
	})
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
	cause := Cause{Summary: words.Count(len(unreached), "page") + " cannot be reached by links from the start page.", URLs: unreached}
	if linksUnread {
		cause.Summary += " Links on blocked pages were not read."
	}
	return []Cause{cause}
}
