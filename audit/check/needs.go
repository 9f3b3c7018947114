package check

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/coverage"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/store"
)

// A need is data without which a check cannot pass.
type need struct {
	lack func(*subject) string // why the data is missing, or ""

	// With part of its data a check can still find true faults, and only may
	// not pass. Without a vital need, what it found could be false.
	required bool
}

// lacks returns why one of the needs, or of the vital ones, is not met.
func (s *subject) lacks(needs []need, requiredOnly bool) string {
	for _, need := range needs {
		if need.required || !requiredOnly {
			if reason := need.lack(s); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func when(missing func(*subject) bool, reason string) need {
	return need{lack: func(s *subject) string {
		if missing(s) {
			return reason
		}
		return ""
	}}
}

func (n need) asRequired() need {
	n.required = true
	return n
}

func needRobots() need {
	return when(func(s *subject) bool { return !s.Home.Known() || robotsfile.Forbidden(s.Home.Robots) }, "robots.txt could not be read")
}

func needAssetHosts() need {
	return when(func(s *subject) bool {
		return slices.ContainsFunc(s.Origins, func(o *access.Origin) bool {
			_, assets := o.Counts()
			return assets > 0 && !o.Known()
		})
	}, "some files are on hosts whose robots.txt was not read")
}

func needPages() need {
	return when(func(s *subject) bool { return s.Start == nil }, "pages were not crawled").asRequired()
}

func needSiteSeen() need {
	return when(func(s *subject) bool { return s.NotSeenReason != "" }, "the audit could not see the site")
}

func needFinish() need {
	return when(func(s *subject) bool { return s.StoppedEarly }, "the crawl stopped early")
}

func needWholeCrawl() need {
	return when(func(s *subject) bool {
		return len(s.Gaps) > 0 || len(s.Run.Settings.Include)+len(s.Run.Settings.Exclude) > 0
	}, "only part of the site was crawled")
}

func needSitemap() need {
	return when(func(s *subject) bool {
		return !slices.ContainsFunc(s.Sitemaps, func(m site.Sitemap) bool { return m.Listed > 0 })
	}, "no sitemap was found")
}

func needEverySitemap() need {
	return when(func(s *subject) bool {
		return s.Has(coverage.SitemapUnread) || s.Run.Ending != store.Finished
	}, "not every sitemap may have been read")
}

func needList() need {
	return when(func(s *subject) bool { return !s.AnyPage(func(u *site.URL) bool { return u.FoundIn.Has(site.InList) }) },
		"no URL list was given (--urls)")
}

func needBlockedPages() need {
	return when(func(s *subject) bool {
		return s.AnyPage(func(u *site.URL) bool { return u.Answer == nil && s.Owns(u) && s.blocked(u) })
	}, "blocked pages were not fetched (--fetch-blocked)")
}

func needOtherOrigins() need {
	return when(func(s *subject) bool {
		return !slices.ContainsFunc(s.Origins, func(o *access.Origin) bool {
			return o != s.Home && o.Own && o.Known() && o.Robots.Outcome != store.RobotsSupplied
		})
	}, "no other form of the site's address was read")
}

// blocked reports whether a URL is blocked for Googlebot or bingbot.
func (s *subject) blocked(u *site.URL) bool {
	return slices.ContainsFunc(s.Engines, func(engine access.Agent) bool { return u.Ruling.Verdict(engine) == access.Blocked })
}
