package coverage

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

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
			patterns, gap.Addresses = append(patterns, s.patternsOf(limit)...), append(gap.Addresses, limit.Example)
			gap.Unlisted += limit.Count - 1
		}
		why, fix, hint := explainLimit(limits[0].Kind, words.List(patterns))
		count := len(limits) + gap.Unlisted
		gap.Summary = fmt.Sprintf("%s %s left unvisited: %s.", words.Count(count, "URL"), words.Agree(count, "was", "were"), why)
		gap.Fix, gap.Hint = fix, hint
		gaps = append(gaps, gap)
	}
	return gaps
}

func explainLimit(kind store.LimitKind, pattern string) (why, fix, hint string) {
	const trapFix = "If these are real pages, list them in a sitemap. " +
		"If not, search engines waste their visits here too: fix the links, or block those URLs in robots.txt."
	const trapHint = "If those are real pages, raise --pattern-limit."
	switch kind {
	case store.TrapSequence:
		return "links under " + pattern + " count on without end, as a calendar's do (pattern limit)", trapFix, trapHint
	case store.TrapFilters:
		return "filters combine into ever more URLs at " + pattern + " (pattern limit)", trapFix, trapHint
	case store.TrapSession:
		return "session ids give one page ever more URLs, as in " + pattern + " (pattern limit)", trapFix, trapHint
	case store.TrapRepeat:
		return "parts of the address repeat or combine without end, as in " + pattern + " (pattern limit)", trapFix, trapHint
	case store.LimitPages:
		return "the page limit was reached", "", "Raise --max-pages, and add --resume to go on from here."
	case store.LimitUnlisted:
		return "the limit of " + words.Count(crawl.MaxUnlistedPages, "page") + " that no sitemap lists was reached",
			"", "Set --max-pages to what the site needs, and add --resume to go on from here."
	case store.LimitURLs:
		return "the limit of " + words.Count(crawl.MaxURLs, "URL") + " was reached", "", "Audit the site in parts, with --include."
	case store.LimitOrigins:
		return "the site names more than the limit of " + words.Count(crawl.MaxOrigins, "origin"), "", "Audit the other sites separately."
	case store.LimitSitemaps:
		return fmt.Sprintf("sitemaps go past the limit of %s, or of %d levels", words.Count(crawl.MaxSitemaps, "file"), crawl.MaxSitemapDepth),
			"List every sitemap in one index.", ""
	case store.LimitRedirects:
		return "redirects go on past the limit of " + words.Count(crawl.MaxRedirects, "hop"), "Redirect straight to the final page.", ""
	case store.LimitCrawlDelay:
		return pattern + " sets a Crawl-delay over the limit of " + words.Duration(crawl.MaxCrawlDelay), "", "Choose a pace with --rate."
	case store.LimitRate:
		return pattern + " kept asking for fewer requests (rate limited)", "", rateHint
	case store.LimitHostDown:
		return pattern + " stopped answering", "", "Once it is back, run the same command with --resume."
	}
	return string(kind), "", ""
}

// patternsOf names the parameters that multiply a page's URLs. All its queries may be the whole site, as in a wiki.
func (s subject) patternsOf(limit store.Limit) (patterns []string) {
	const most = 3
	path, inQuery := strings.CutSuffix(limit.Pattern, "?*")
	if !inQuery {
		return []string{limit.Pattern}
	}
	var unvisited [][]string
	needed := map[string]bool{}
	for page := range s.Pages() {
		switch {
		case page.Address.Path() != path:
		case page.FoundIn.Has(site.InSitemap) || page.Clicks > 0:
			for _, key := range viewKeys(page) {
				needed[key] = true
			}
		case page.Answer == nil && !s.Blocks(page):
			unvisited = append(unvisited, viewKeys(page))
		}
	}
	for len(patterns) < most {
		key := commonest(slices.DeleteFunc(slices.Concat(unvisited...), func(key string) bool { return needed[key] }))
		if key == "" {
			break
		}
		patterns = append(patterns, path+"?*"+key+"=")
		unvisited = slices.DeleteFunc(unvisited, func(keys []string) bool { return slices.Contains(keys, key) })
	}
	if patterns == nil {
		return []string{words.Clip(weburl.Restore(limit.Example).Target(), 100) + " and its like"}
	}
	return patterns
}

// viewKeys returns the keys of a query that do not choose the page.
func viewKeys(page *site.URL) (keys []string) {
	for parameter := range strings.SplitSeq(page.Address.Query(), "&") {
		if key, _, hasValue := strings.Cut(parameter, "="); hasValue && !site.IsItemParameter(parameter) {
			keys = lists.AppendNew(keys, key)
		}
	}
	return keys
}

func commonest(keys []string) (best string) {
	counts := map[string]int{}
	for _, key := range keys {
		counts[key]++
		if counts[key] > counts[best] {
			best = key
		}
	}
	return best
}
