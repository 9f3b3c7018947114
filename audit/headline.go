package audit

import (
	"fmt"

	"robotaudit/matcher/finding"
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
	switch {
	case r.NotSeenReason != "":
		return Headline{finding.Critical, "This audit could not see the site, so it is not an all-clear.", r.NotSeenReason}
	case critical > 0:
		return Headline{finding.Critical, words.Count(critical, "critical problem") + words.Agree(critical, " needs", " need") + " fixing now.", r.crawlableText()}
	case !r.Complete:
		return Headline{finding.Warning, "Nothing critical so far, but only part of the site was seen.", r.crawlableText()}
	case warnings > 0:
		return Headline{finding.Warning, "Nothing critical, and " + words.Count(warnings, "thing") + " to fix.", r.crawlableText()}
	case len(r.Accepted) > 0:
		return Headline{0, "No new problems found.", r.crawlableText()}
	case r.Site.Start == nil:
		return Headline{0, "No problems found in robots.txt or the listed URLs.", r.crawlableText() + " Pages were not fetched."}
	}
	return Headline{0, "No problems found.", r.crawlableText()}
}

// crawlableText says how much of the site the search engines may crawl.
func (r *Result) crawlableText() string {
	google, bing := r.Site.Tally(r.Site.Engines[0]), r.Site.Tally(r.Site.Engines[1])
	found := words.Count(r.Counts.Pages, "page") + " found"
	switch {
	case google != bing:
		return fmt.Sprintf("Google may crawl %s of the %s, and Bing %s.", words.Number(google.Allowed), found, words.Number(bing.Allowed))
	case google.Allowed == 0 && google.Unknown == 0:
		return fmt.Sprintf("Google and Bing may crawl none of the %s.", found)
	case google.Unknown > 0:
		return fmt.Sprintf("Google and Bing may crawl %s of the %s; the rules for %s could not be read.",
			words.Number(google.Allowed), found, words.Number(google.Unknown))
	case google.Allowed == r.Counts.Pages:
		return fmt.Sprintf("Google and Bing may crawl %s %s.", words.Agree(google.Allowed, "the", "all"), found)
	}
	return fmt.Sprintf("Google and Bing may crawl %s of the %s.", words.Number(google.Allowed), found)
}
