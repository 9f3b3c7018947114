package audit

import (
	"fmt"
	"slices"

	"robotaudit/audit/check"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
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
		return Headline{finding.Critical, "robots.txt blocks search engines from the whole site.", r.crawlableText()}
	case critical > 0 && r.StoppedEarly:
		return Headline{finding.Critical, problems + ", and only part of the site was seen.", r.indexableText()}
	case critical > 0:
		return Headline{finding.Critical, problems + ".", r.indexableText()}
	case !r.Complete:
		return Headline{finding.Warning, "Nothing critical so far, but only part of the site was seen.", r.indexableText()}
	case warnings > 0:
		return Headline{finding.Warning, "Nothing critical, and " + words.Count(warnings, "thing") + " to fix.", r.indexableText()}
	case r.Site.Start == nil && len(r.Accepted) == 0:
		return Headline{finding.Notice, "No problems found in robots.txt or the listed URLs.", r.indexableText()}
	case len(r.Accepted) > 0:
		return Headline{0, "No new problems found.", r.indexableText()}
	}
	return Headline{0, "No problems found.", r.indexableText()}
}

func (r *Result) blocksEverything() bool {
	return slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.ID == lint.BlocksEverything && f.Causes[0].Origin == r.Site.Home })
}

// A Share is some pages, and what is true of them.
type Share struct {
	impact.Count
	Predicate string // such as "are blocked by robots.txt"
}

// Outlook says how many pages can be indexed, out of those that matter or, where little says which those are, of all.
// The obstacles are what stops the rest, the largest first.
func (r *Result) Outlook() (all, indexable impact.Count, obstacles []Share) {
	unchecked := r.Impact.Unchecked
	if r.Impact.Informed {
		all, indexable = r.Impact.Wanted, r.Impact.Arrived
		for _, loss := range r.Impact.Losses {
			if loss.Reason == impact.Impaired {
				indexable = indexable.Plus(loss.Count)
			} else if loss.Count.Pages > 0 {
				obstacles = append(obstacles, Share{loss.Count, loss.Predicate(loss.Count.Pages)})
			}
		}
	} else {
		indexable, unchecked = r.Indexability[site.Indexable], r.Indexability[site.Unchecked]
		for state, count := range r.Indexability {
			all = all.Plus(count)
			if predicate := statePredicate(site.Indexability(state), count.Pages); count.Pages > 0 && predicate != "" {
				obstacles = append(obstacles, Share{count, predicate})
			}
		}
		slices.SortStableFunc(obstacles, func(a, b Share) int { return b.Pages - a.Pages })
	}
	if unchecked.Pages > 0 {
		obstacles = append(obstacles, Share{unchecked, words.Agree(unchecked.Pages, "was", "were") + " not checked"})
	}
	return all, indexable, obstacles
}

func statePredicate(state site.Indexability, pages int) string {
	if state == site.Failing || state == site.NotFound {
		return words.Agree(pages, "is ", "are ") + map[site.Indexability]string{site.Failing: "failing", site.NotFound: "not found"}[state]
	}
	cause, isObstacle := map[site.Indexability]impact.Cause{
		site.Blocked: {Reason: impact.Blocked}, site.Redirected: {Via: impact.ByRedirect}, site.Noindex: {Reason: impact.Noindex},
		site.Canonicalized: {Via: impact.ByCanonical}, site.Empty: {Reason: impact.Empty},
	}[state]
	if !isObstacle {
		return ""
	}
	return cause.Predicate(pages)
}

// indexableText answers what a client asks: how much can be indexed, and what stops the rest.
func (r *Result) indexableText() string {
	const mostObstacles = 3
	if r.Site.Start == nil {
		return r.crawlableText() + " Pages were not fetched, so it is not known which can be indexed."
	}
	all, indexable, obstacles := r.Outlook()
	pages := words.Count(all.Pages, "page") + " found"
	if r.Impact.Informed {
		pages = words.Count(all.Pages, "page") + words.Agree(all.Pages, " that matters", " that matter")
	}
	text := words.Number(indexable.Pages) + " of the " + pages + " can be indexed"
	switch indexable.Pages {
	case 0:
		text = "None of the " + pages + " can be indexed"
	case all.Pages:
		text = words.Agree(all.Pages, "The ", "All ") + pages + " can be indexed"
	default:
		if all.Clicks > 0 {
			text += ", with " + words.Percent(int(indexable.Clicks), int(all.Clicks)) + " of the clicks"
		}
	}
	if impaired := indexable.Pages - r.Impact.Arrived.Pages; r.Impact.Informed && impaired > 0 {
		text += ", but " + words.Number(impaired) + " of them " + impact.Cause{Reason: impact.Impaired}.Predicate(impaired)
	}
	var rest []string
	left := all.Pages - indexable.Pages
	for _, obstacle := range lists.First(obstacles, mostObstacles) {
		rest, left = append(rest, words.Number(obstacle.Pages)+" "+obstacle.Predicate), left-obstacle.Pages
	}
	if left > 0 {
		rest = append(rest, words.Number(left)+words.Agree(left, " has another cause", " have other causes"))
	}
	switch {
	case rest == nil:
		return text + "."
	case indexable.Pages == 0:
		return text + ": " + words.Series(rest) + "."
	}
	return text + ". Of the rest, " + words.Series(rest) + "."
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
