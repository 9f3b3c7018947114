package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/visits"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// The checks that the monitor reports by itself, from each new line of a log.
const (
	CrawlerRefused = "crawler-refused"
	CrawlerAbsent  = "crawler-absent"
)

func visitChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: CrawlerRefused, Severity: finding.Critical,
			Title: "The server refuses crawlers that robots.txt allows",
			Pass:  "the server answers the crawlers that robots.txt allows",
			Explanation: "The access log shows a refusal such as 403 or 429, a dropped connection or a server error for many of their latest requests, " +
				"or that a search crawler gets no page at all, but only answers such as 404, 202 or a redirect. A search engine that is refused crawls less, " +
				"and then drops the pages. For crawlers that bring no visitors this is a notice, as it may be meant.",
			Fix: "Exempt the crawler's verified addresses in the firewall, bot protection or rate limit, or fix what fails. If it is unwanted, say so in robots.txt.",
		},
		requires: []need{needLog}, needs: []need{needWholeLog, needFreshLog}, run: refusedCrawlers,
	}, {
		Info: finding.Info{
			ID: CrawlerAbsent, Severity: finding.Critical,
			Title:       "A search engine has stopped coming",
			Pass:        "search engines still come",
			Explanation: "It came regularly, and the access log's last days have no request from it, or none for a page. Something before the server may be turning it away.",
			Fix:         "Look at the crawl statistics in Search Console or Bing Webmaster Tools, and at what changed that day in the firewall, DNS or certificate.",
		},
		requires: []need{needLog, needWholeLog}, needs: []need{needLongLog, needFreshLog}, run: absentEngines,
	}, {
		Info: finding.Info{
			ID: "robots-disobeyed", Severity: finding.Warning,
			Title: "Crawlers asked for URLs that robots.txt blocked",
			Pass:  "crawlers obey robots.txt",
			Explanation: "The rule was in force at the time, and had been for longer than the operator takes to see a change. " +
				"Impostors are left out, and so are fetchers that act for a user.",
			Fix: "robots.txt is only a request. To enforce it, refuse the crawler at the server or CDN, and tell its operator.",
		},
		requires: []need{needLog}, needs: []need{needPastRobots, needWholeLog}, run: disobeyingCrawlers,
	}, {
		Info: finding.Info{
			ID: "page-not-crawled", Severity: finding.Notice,
			Title:       "Googlebot has not fetched pages that matter",
			Pass:        "Googlebot fetches the pages that matter",
			Explanation: "They can be indexed, and were there for at least 14 days of the access log. Google has no recent copy of them, and may have none.",
			Fix:         "Link to them from pages that Googlebot fetches often, and list them in a sitemap with a true lastmod.",
		},
		requires: []need{needLog, needWholeLog, needLongLog, needPages}, run: unfetchedPages,
	}, {
		Info: finding.Info{
			ID: "crawl-wasted", Severity: finding.Notice,
			Title:       "Search engines spend much of their crawl on pages that cannot be indexed",
			Pass:        "search engines spend their crawl on pages that can be indexed",
			Explanation: "Over a quarter of their page requests in the access log's last 30 days went there. On a large site, new and changed pages then wait longer.",
			Fix:         "Point links and sitemaps at final addresses, and block endless variants in robots.txt.",
		},
		requires: []need{needLog, needPages, needSiteSeen}, run: wastedCrawl,
	}}
}

// AboutLogs reports whether the finding comes from access logs.
func (f Finding) AboutLogs() bool {
	return slices.ContainsFunc(visitChecks(), func(other Check) bool { return other.ID == f.ID })
}

func (s *subject) logLacks(n need) bool {
	switch {
	case s.visits == nil:
		return true
	case n == needWholeLog:
		return !s.visits.ShowsAbsence()
	case n == needFreshLog:
		return s.visits.IsOutOfDate()
	case n == needLongLog:
		return !s.visits.ShowsUnfetched()
	}
	return n == needPastRobots && s.visits.HasUnjudged()
}

// asOfLog keeps an old log from speaking for today.
func (s *subject) asOfLog(cause Cause) Cause {
	if s.visits.IsOutOfDate() {
		cause.Severity = min(cause.Severity, finding.Warning)
		cause.Summary += " The log ends on " + s.visits.Last().Label() + ", so that may have changed."
	}
	return cause
}

func refusedCrawlers(s *subject) []Cause {
	return lists.Map(s.visits.Refusals(), func(r visits.Refusal) Cause {
		return s.asOfLog(Cause{Severity: r.Severity(), Summary: r.Sentence(), Addresses: r.URLs})
	})
}

func absentEngines(s *subject) (causes []Cause) {
	for _, a := range s.visits.Absences() {
		if a.IsUnusual || a.IsTotal() {
			causes = append(causes, s.asOfLog(Cause{Severity: a.Severity(), Summary: a.Sentence(), Addresses: []string{s.Home.Name.Root().String()}}))
		}
	}
	return causes
}

func disobeyingCrawlers(s *subject) (causes []Cause) {
	for _, v := range s.visits.Violations {
		if v.Crawler.ActsForUser || v.Crawler.Agent.IsExempt() || !s.visits.IsRecent(v.Last) {
			continue
		}
		cause := Cause{Summary: v.Sentence(), Addresses: v.Addresses()}
		if v.Verified == 0 {
			cause.Severity = finding.Notice
		}
		if v.Standing != nil {
			cause.Origin, cause.Lines = s.Home, []int{v.Standing.Line}
		}
		causes = append(causes, cause)
	}
	return causes
}

func unfetchedPages(s *subject) []Cause {
	pages, _ := s.visits.Unfetched(s.Wants)
	if pages == nil {
		return nil
	}
	return []Cause{describe(lists.Map(pages, affected), func(urls []AffectedURL) Cause {
		return Cause{Summary: fmt.Sprintf("%s had no request from Googlebot in the log's %s.", words.Count(len(urls), "page"), words.Count(len(s.visits.Days), "day"))}
	})}
}

func wastedCrawl(s *subject) []Cause {
	const many, quarter = 100, 4
	waste := s.visits.Waste()
	if waste.Hits < many || quarter*waste.Hits <= waste.Of {
		return nil
	}
	return lists.Map(waste.Kinds, func(kind visits.WasteKind) Cause {
		listed := lists.ExcerptOf(kind.URLs, visits.MaxListed)
		return Cause{
			Summary:   fmt.Sprintf("%s (%s) went to pages that %s.", words.Count(kind.Hits, "request"), words.Percent(kind.Hits, waste.Of), kind.Predicate()),
			Addresses: lists.Map(listed.Shown, func(u *visits.URL) string { return s.Home.Name.At(u.Target).String() }), Unlisted: listed.More,
		}
	})
}
