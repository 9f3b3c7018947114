package audit

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/audit/check"
	"robotaudit/audit/coverage"
	"robotaudit/audit/impact"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A Headline is the plain verdict that a report opens with.
type Headline struct {
	Severity finding.Severity // 0 only for an all-clear
	Text     string
	Detail   string
}

// Headline sums the result up. Only a run that saw the whole site can be all clear.
func (r *Result) Headline() Headline {
	critical, warnings := r.CountOf(finding.Critical), r.CountOf(finding.Warning)
	problems := words.Count(critical, "critical problem") + words.Agree(critical, " needs", " need") + " fixing now"
	switch {
	case r.NotSeenReason != "":
		return Headline{finding.Critical, "This audit could not see the site, so it is not an all-clear.", r.NotSeenReason}
	case r.blocksEverything():
		return Headline{finding.Critical, "robots.txt blocks " + r.blockedEngines() + " from the whole site.", r.crawlableText()}
	case critical > 0 && (r.StoppedEarly || r.Has(coverage.LinksNotSeen)):
		return Headline{finding.Critical, problems + ", and only part of the site was seen.", r.detail()}
	case critical > 0:
		return Headline{finding.Critical, problems + ".", r.detail()}
	case !r.Complete:
		return Headline{finding.Warning, "Nothing critical so far, but only part of the site was seen.", r.detail()}
	case warnings > 0:
		return Headline{finding.Warning, "Nothing critical, and " + words.Count(warnings, "thing") + " to fix.", r.detail()}
	case r.Site.Start == nil && len(r.Accepted) == 0:
		return Headline{finding.Notice, "No problems found in robots.txt or the listed URLs.", r.detail()}
	case len(r.Accepted) > 0:
		return Headline{0, "No new problems found.", r.detail()}
	}
	return Headline{0, "No problems found.", r.detail()}
}

func (r *Result) blocksEverything() bool {
	return slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.ID == lint.BlocksEverything && f.Causes[0].Origin == r.Site.Home })
}

// blockedEngines names the one search engine that may crawl less of the site, if they differ.
func (r *Result) blockedEngines() string {
	google, bing := r.Site.Tally(r.Site.Engines[0]), r.Site.Tally(r.Site.Engines[1])
	return [...]string{"Google", "search engines", "Bing"}[1+cmp.Compare(google.Allowed, bing.Allowed)]
}

// detail tells the search engines apart where they fare differently, as a page that either may not crawl counts as blocked.
func (r *Result) detail() string {
	switch {
	case r.Site.Start == nil:
		return r.crawlableText() + " Pages were not fetched, so it is not known which can be indexed."
	case r.IsOnePage:
		return r.indexableText() + " The start page links to no other, and no other is listed."
	case r.Site.Tally(r.Site.Engines[0]) != r.Site.Tally(r.Site.Engines[1]):
		return r.indexableText() + " " + r.crawlableText()
	}
	return r.indexableText()
}

// indexableText answers what a client asks: how much can be indexed, and what stops the rest.
func (r *Result) indexableText() string {
	const mostObstacles = 2
	o := r.Outlook(mostObstacles)
	pages := words.Count(o.All.Pages, "page") + " found"
	if r.Impact.Informed {
		pages = words.Count(o.All.Pages, "page") + words.Agree(o.All.Pages, " that matters", " that matter")
	}
	rest := words.Series(lists.Map(o.Obstacles, func(s Share) string { return words.Number(s.Pages) + " " + s.Predicate }))
	text := words.Number(o.Indexable.Pages) + " of the " + pages + " can be indexed"
	switch {
	case o.Indexable.Pages == 0 && r.Impact.Unchecked.Pages == 0:
		return "None of the " + pages + " can be indexed: " + rest + "."
	case o.Indexable.Pages == 0:
		return "Of the " + pages + ", " + rest + "."
	case o.Indexable.Pages == o.All.Pages:
		text = words.Agree(o.All.Pages, "The ", "All ") + pages + " can be indexed"
	case o.All.Clicks > 0:
		text += ", with " + words.Percent(int(o.Indexable.Clicks), int(o.All.Clicks)) + " of the clicks"
	}
	if r.Impact.Informed && r.Impact.Indirect > 0 {
		text += ", " + words.Number(r.Impact.Indirect) + " of them only by way of a redirect or a canonical"
	}
	if o.Impaired > 0 {
		which := words.Number(o.Impaired) + " of them "
		if o.Impaired == o.Indexable.Pages {
			which = words.Agree(o.Impaired, "it ", "they ")
		}
		text += ", but " + which + impact.Cause{Reason: impact.Impaired}.Predicate(o.Impaired)
	}
	if rest != "" {
		text += ". Of the rest, " + rest
	}
	return text + "."
}

// crawlableText says how much of the site the search engines may crawl.
func (r *Result) crawlableText() string {
	google, bing := r.Site.Tally(r.Site.Engines[0]), r.Site.Tally(r.Site.Engines[1])
	found := words.Count(r.Counts.Pages, "page") + " found"
	switch {
	case google != bing:
		return fmt.Sprintf("Google may crawl %s of the %s, and Bing %s.", words.Number(google.Allowed), found, words.Number(bing.Allowed))
	case google.Allowed == 0 && google.Unknown == 0:
		return fmt.Sprintf("Google and Bing may %s the %s.", words.Agree(r.Counts.Pages, "not crawl", "crawl none of"), found)
	case google.Unknown > 0:
		return fmt.Sprintf("Google and Bing may crawl %s of the %s; the rules for %s could not be read.",
			words.Number(google.Allowed), found, words.Number(google.Unknown))
	case google.Allowed == r.Counts.Pages:
		return fmt.Sprintf("Google and Bing may crawl %s %s.", words.Agree(google.Allowed, "the", "all"), found)
	}
	return fmt.Sprintf("Google and Bing may crawl %s of the %s.", words.Number(google.Allowed), found)
}
