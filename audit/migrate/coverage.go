package migrate

import (
	"cmp"
	"fmt"

	"robotaudit/audit/check"
	"robotaudit/audit/coverage"
	"robotaudit/audit/site"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func coverageRules() []rule {
	return []rule{{finding.Info{
		ID: idNewUnseen, Severity: finding.Critical, Title: "The new site could not be checked in full",
		Explanation: "What was not seen may hold any fault, so there can be no go.",
		Fix:         "Remove the cause, and check again.",
		Hint:        "For a login, set ROBOTAUDIT_AUTH=user:password, or pass --cookie or --header.",
	}, newSiteGaps}, {finding.Info{
		ID: idOldUnseen, Severity: finding.Warning, Title: "Not every old URL is known",
		Explanation: "Pages that the old site's audit never found were not followed, so there can be no go.",
		Fix:         "Audit the old site to the end, and check again.",
		Hint:        "Give that audit's folder as --from, with --fetch-blocked if pages were blocked. If your list has all that matters, pass --accept " + idOldUnseen + ".",
	}, oldSiteGaps}}
}

func newSiteGaps(j *judge) []check.Cause {
	s := j.New.Site
	switch {
	case j.unseen != "":
		return gap(s, j.unseen)
	case j.Served != nil && j.Served.Outcome == compare.Undecided:
		return gap(s, "Its robots.txt and the approved one differ in their text, and are too intricate to compare.")
	case len(j.Rows) == 0:
		return gap(s, "No old URL was left to follow.")
	}
	return gap(s, cmp.Or(cutShort(s), unreadAssets(s)))
}

// unreadAssets says why it is not known that the new pages have their stylesheets and scripts, or is "".
func unreadAssets(s *site.Site) string {
	unread, _ := lists.Partition(s.Unanswered, func(u *site.URL) bool { return s.Owns(u) && u.FoundIn.Has(site.AsResource) && s.DrawsPage(u) })
	switch {
	case s.MadeUp == nil:
		return "The crawl was stopped before its stylesheets and scripts were asked for."
	case unread != nil:
		return fmt.Sprintf("%s could not be read, such as %s.", words.Count(len(unread), "stylesheet or script file"), unread[0].Address)
	}
	return ""
}

func oldSiteGaps(j *judge) []check.Cause {
	if j.Old == nil {
		return nil
	}
	s := j.Old.Site
	switch {
	case j.Old.gap != "":
		return gap(s, j.Old.gap)
	case s.Run.Owner == store.Monitor && j.isUnchanged() && j.Lost.URLs == 0:
		return gap(s, "The monitor's oldest crawl has the same addresses as the site now, so it may be from after the launch.")
	case !s.AnyPage((*site.URL).IsListed) && j.Plan.given == 0:
		return gap(s, j.Old.WhyLittleWasRead())
	}
	return nil
}

// gapIn says why a reading of the old site may have missed pages, or is "".
func gapIn(s *site.Site, seen coverage.Coverage) string {
	if why := cutShort(s); why != "" {
		return why
	}
	if seen.IsGated {
		return seen.NotSeenReason
	}
	for _, sitemap := range s.Sitemaps {
		if sitemap.Problem != "" && sitemap.Problem != store.Unusable && sitemap.NamedBy != store.NamedByGuess {
			return fmt.Sprintf("The sitemap %s could not be read in full: %s.", sitemap.URL, sitemap.Detail)
		}
	}
	pages, failed := 0, 0
	for page := range s.Pages() {
		pages++
		if s.Owns(page) && (blockedForUs(s, page) || page.Answer != nil && page.Answer.Problem != "") {
			failed++
		}
	}
	if failed <= max(5, pages/10) { // a few broken pages are normal, and hide few links that no other page has
		return ""
	}
	return fmt.Sprintf("%s of its %s failed, or are blocked for robotaudit, so their links are unknown.", words.Number(failed), words.Count(pages, "page"))
}

// cutShort says why a crawl left real pages unvisited. One that only kept out of a trap did not.
func cutShort(s *site.Site) string {
	if s.Run.Ending != store.Finished {
		return "The crawl was stopped before the end."
	}
	for _, limit := range s.Limits {
		switch limit.Kind {
		case store.LimitPages, store.LimitUnlisted, store.LimitURLs, store.LimitSitemaps:
		case store.LimitCrawlDelay, store.LimitRate, store.LimitHostDown:
			if limit.Pattern != s.Home.Name.Host() {
				continue
			}
		default:
			continue
		}
		return fmt.Sprintf("The crawl left %s unvisited (%s).", words.Count(limit.Count, "URL"), limit.Kind)
	}
	return ""
}

func gap(s *site.Site, why string) []check.Cause {
	if why == "" {
		return nil
	}
	return []check.Cause{{Summary: why, Addresses: []string{s.Run.StartURL}}}
}
