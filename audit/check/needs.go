package check

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/coverage"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/store"
)

// A need is data without which a check cannot pass. Its value is the reason given when the data is missing.
type need string

const (
	needRobots       need = "robots.txt could not be read"
	needAssetHosts   need = "some files are on hosts whose robots.txt was not read"
	needOtherOrigins need = "no other form of the site's address was read"
	needPages        need = "pages were not crawled"
	needBlockedPages need = "blocked pages were not fetched"
	needSiteSeen     need = "the audit could not see the site"
	needFinish       need = "the crawl stopped early"
	needWholeCrawl   need = "only part of the site was crawled"
	needSitemap      need = "no sitemap was found"
	needEverySitemap need = "not every sitemap may have been read"
	needList         need = "no URL list was given"
	needWantedPages  need = "some pages that matter were not read"
	needPagesDrawn   need = "some pages are nearly blank, and may have links"
	needSpotChecks   need = "the run did not ask for stylesheets and scripts"
	needMadeUp       need = "no made-up address was answered"
	needPolicy       need = "no policy was stated"
	needLog          need = "no access log was imported"
	needWholeLog     need = "the log is from behind a CDN or a proxy, which hides requests"
	needLongLog      need = "the log has too few days with Googlebot in it"
	needPastRobots   need = "the robots.txt of some hits' time is not known"
	needFreshLog     need = "the access log ended over a week before the audit"
)

// Hint says how to give a check the data that it lacked, if there is a flag for that.
func (s Skipped) Hint() string {
	return map[need]string{
		needBlockedPages: "If you manage the site, add --fetch-blocked to look at blocked pages too.",
		needLog:          "Import the server's access logs with robotaudit logs, to see which crawlers really came.",
		needList:         "Give a Search Console export with --urls, to weigh findings by clicks.",
	}[need(s.Reason)]
}

// unmet returns the reason of the first need that is not met, or "".
func (s *subject) unmet(needs ...need) string {
	if i := slices.IndexFunc(needs, s.lacks); i >= 0 {
		return string(needs[i])
	}
	return ""
}

func (s *subject) lacks(n need) bool {
	switch n {
	case needRobots:
		return !s.Home.Known() || robotsfile.Forbidden(s.Home.Robots)
	case needAssetHosts:
		return slices.ContainsFunc(s.Origins, func(o *access.Origin) bool {
			_, assets := o.Counts()
			return assets > 0 && !o.Known()
		})
	case needOtherOrigins:
		return !slices.ContainsFunc(s.Origins, s.isOtherForm)
	case needPages:
		return s.Start == nil
	case needBlockedPages:
		return s.AnyPage(func(u *site.URL) bool { return u.Answer == nil && s.Owns(u) && s.Blocks(u) })
	case needSiteSeen:
		return s.WhyLittleWasRead() != ""
	case needFinish:
		return s.StoppedEarly
	case needWholeCrawl:
		return len(s.Gaps) > 0 || s.Run.Settings.Filtered()
	case needSitemap:
		return !slices.ContainsFunc(s.Sitemaps, func(m site.Sitemap) bool { return m.Listed > 0 })
	case needEverySitemap:
		return s.Has(coverage.SitemapUnread) || s.Run.Ending != store.Finished
	case needList:
		return !s.AnyPage(func(u *site.URL) bool { return u.FoundIn.Has(site.InList) })
	case needWantedPages:
		return s.AnyPage(func(u *site.URL) bool { return u.IfAllowed == site.Unchecked && s.Owns(u) && s.Wants(u) })
	case needPagesDrawn:
		return s.AnyPage((*site.URL).IsUndrawn)
	case needSpotChecks:
		return s.MadeUp == nil
	case needMadeUp:
		return s.MadeUp == nil || s.MadeUp.Status == 0
	case needPolicy:
		return len(s.statements) == 0
	case needLog, needWholeLog, needLongLog, needFreshLog, needPastRobots:
		return s.logLacks(n)
	}
	panic("unknown need: " + n)
}

// isOtherForm reports whether an origin is another form of the site's address, and its own robots.txt was read.
func (s *subject) isOtherForm(o *access.Origin) bool {
	return o != s.Home && o.Own && o.Known() && o.Robots.Outcome != store.RobotsSupplied
}
