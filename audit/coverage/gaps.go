package coverage

import (
	"fmt"

	"robotaudit/audit/access"
	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func (s subject) earlyEnd() []Gap {
	gap := Gap{Kind: EndedEarly, Fix: "Run the same command with --resume to go on from here."}
	switch s.Run.Ending {
	case store.Finished:
		return nil
	case store.OutOfTime:
		gap.Summary = "The time limit (--max-time) ended the audit"
	case store.Interrupted, store.Unfinished:
		gap.Summary = "The audit was interrupted"
	}
	gap.Addresses = []string{s.Run.StartURL}
	for _, limit := range s.Limits {
		if limit.Kind == store.LimitStopped {
			gap.Summary += ", with " + words.Count(limit.Count, "URL") + " left unvisited"
			gap.Addresses, gap.Unlisted = []string{limit.Example}, limit.Count-1
		}
	}
	gap.Summary += "."
	return []Gap{gap}
}

func (s subject) failedPages() []Gap {
	var gaps lists.Groups[string, Gap] // by what went wrong
	for page := range s.Pages() {
		alreadySaid := s.NotSeenReason != "" && page == s.Landing()
		if page.Answer != nil && page.Answer.Problem != "" && page.Answer.Problem != store.NotContacted && !alreadySaid {
			gap := gaps.At(page.Answer.Detail, Gap{Kind: PagesFailed, Fix: fixFor(page.Answer.Problem)})
			gap.URLs = append(gap.URLs, page)
		}
	}
	for i, gap := range gaps.Values {
		gaps.Values[i].Summary = fmt.Sprintf("%s could not be read in full: %s.", words.Count(len(gap.URLs), "page"), gaps.Keys[i])
	}
	return gaps.Values
}

func fixFor(problem store.Problem) string {
	switch problem {
	case store.Challenged:
		return challengeFix
	case store.RateLimited:
		return rateFix
	case store.TooLarge, store.TooManyLinks:
		return "Split these pages: search engines also stop reading a page past a limit."
	case store.LinkTooLong:
		return "Shorten the long links on these pages: they were not followed."
	}
	return "Look at the server's logs for these pages. Once they answer, --resume fetches them again."
}

func (s subject) unreadSitemaps() (gaps []Gap) {
	for _, sitemap := range s.Sitemaps {
		if sitemap.Problem == "" || sitemap.Problem == store.Unusable || s.NotSeenReason != "" || !s.Home.Known() {
			continue
		}
		gaps = append(gaps, Gap{
			Kind:      SitemapUnread,
			Summary:   fmt.Sprintf("The sitemap %s could not be read in full: %s.", sitemap.URL, sitemap.Detail),
			Fix:       "The pages that only it lists are missing from this audit. Give a copy with --urls to include them.",
			Addresses: []string{sitemap.URL},
		})
	}
	return gaps
}

// unjudgedPages are the site's pages whose robots.txt was not read.
func (s subject) unjudgedPages() []Gap {
	var gaps lists.Groups[*access.Origin, Gap]
	for page := range s.Pages() {
		origin := page.Ruling.Origin
		if origin != s.Home && !origin.Known() && page.FoundIn.Has(site.InSitemap|site.InList) ||
			origin != s.Home && origin.Own && origin.Robots.Outcome == store.RobotsNotContacted {
			gap := gaps.At(origin, Gap{Kind: OriginUnread, Fix: "If that is the site's real address, audit it there or give it as --base-url."})
			gap.URLs = append(gap.URLs, page)
		}
	}
	for i, origin := range gaps.Keys {
		gaps.Values[i].Summary = fmt.Sprintf("%s on %s could not be judged. Its robots.txt was not read: %s.",
			words.Count(len(gaps.Values[i].URLs), "page"), origin.Name, origin.Robots.Detail)
	}
	return gaps.Values
}

// limitsReached has one gap for each kind of limit, naming its patterns.
func (s subject) limitsReached() (gaps []Gap) {
	var byKind lists.Groups[store.LimitKind, []store.Limit]
	for _, limit := range s.Limits {
		if limit.Kind != store.LimitStopped { // earlyEnd counts those
			limits := byKind.At(limit.Kind, nil)
			*limits = append(*limits, limit)
		}
	}
	for _, limits := range byKind.Values {
		gap := Gap{Kind: LimitReached}
		var patterns []string
		for _, limit := range limits {
			patterns, gap.Addresses = append(patterns, limit.Pattern), append(gap.Addresses, limit.Example)
			gap.Unlisted += limit.Count - 1
		}
		why, fix := explainLimit(limits[0].Kind, words.List(patterns))
		count := len(limits) + gap.Unlisted
		gap.Summary, gap.Fix = fmt.Sprintf("%s %s left unvisited: %s.", words.Count(count, "URL"), words.Agree(count, "was", "were"), why), fix
		gaps = append(gaps, gap)
	}
	return gaps
}

func explainLimit(kind store.LimitKind, pattern string) (why, fix string) {
	const trapFix = "If these are real pages, list them in a sitemap or raise --pattern-limit. " +
		"If not, search engines waste their visits here too: fix the links, or block those URLs in robots.txt."
	switch kind {
	case store.TrapSequence:
		return "links under " + pattern + " count on without end, as a calendar's do (pattern limit)", trapFix
	case store.TrapFilters:
		return "filters combine into ever more URLs at " + pattern + " (pattern limit)", trapFix
	case store.TrapSession:
		return "session ids give one page ever more URLs, as in " + pattern + " (pattern limit)", trapFix
	case store.TrapRepeat:
		return "parts of the address repeat or combine without end, as in " + pattern + " (pattern limit)", trapFix
	case store.LimitPages:
		return "the page limit (--max-pages) was reached", "Raise --max-pages, and add --resume to go on from here."
	case store.LimitUnlisted:
		return "the limit of " + words.Count(crawl.MaxUnlistedPages, "page") + " that no sitemap lists was reached",
			"Set --max-pages to what the site needs, and add --resume to go on from here."
	case store.LimitURLs:
		return "the limit of " + words.Count(crawl.MaxURLs, "URL") + " was reached", "Audit the site in parts, with --include."
	case store.LimitOrigins:
		return "the site names more than the limit of " + words.Count(crawl.MaxOrigins, "origin"), "Audit the other sites separately."
	case store.LimitSitemaps:
		return fmt.Sprintf("sitemaps go past the limit of %s, or of %d levels", words.Count(crawl.MaxSitemaps, "file"), crawl.MaxSitemapDepth),
			"List every sitemap in one index."
	case store.LimitRedirects:
		return "redirects go on past the limit of " + words.Count(crawl.MaxRedirects, "hop"), "Redirect straight to the final page."
	case store.LimitCrawlDelay:
		return pattern + " sets a Crawl-delay over the limit of " + words.Duration(crawl.MaxCrawlDelay), "Choose a pace with --rate."
	case store.LimitRate:
		return pattern + " kept asking for fewer requests (rate limited)", rateFix
	case store.LimitHostDown:
		return pattern + " stopped answering", "Once it is back, run the same command with --resume."
	}
	return string(kind), ""
}
