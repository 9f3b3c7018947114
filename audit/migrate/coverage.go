package migrate

import (
	"fmt"

	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func coverageRules() []rule {
	return []rule{{finding.Info{
		ID: idNewUnseen, Severity: finding.Critical, Title: "The new site could not be checked in full",
		Explanation: "What was not seen may hold any fault, so there can be no go.",
		Fix:         "Remove the cause and run again. For a login, set ROBOTAUDIT_AUTH=user:password, or pass --cookie or --header.",
	}, newSiteGaps}, {finding.Info{
		ID: idOldUnseen, Severity: finding.Warning, Title: "Not every old URL is known",
		Explanation: "Pages that the old site's audit never found were not followed, so there can be no go.",
		Fix:         "Audit the old site to the end and give its folder as --from. If your list has all that matters, pass --accept " + idOldUnseen + ".",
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
	return gap(s, cutShort(s))
}

func oldSiteGaps(j *judge) []check.Cause {
	if j.Old == nil {
		return nil
	}
	s := j.Old.Site
	if why := cutShort(s); why != "" {
		return gap(s, why)
	}
	for _, sitemap := range s.Sitemaps {
		if sitemap.Problem != "" && sitemap.Problem != store.Unusable && sitemap.NamedBy != store.NamedByGuess {
			return gap(s, fmt.Sprintf("The sitemap %s could not be read in full: %s.", sitemap.URL, sitemap.Detail))
		}
	}
	pages, failed, listed := 0, 0, false
	for page := range s.Pages() {
		pages, listed = pages+1, listed || page.FoundIn.Has(site.InSitemap|site.InList)
		if s.Owns(page) && (j.today.blockedForUs(page) || page.Answer != nil && page.Answer.Problem != "") {
			failed++
		}
	}
	// A few broken pages are normal, and hide few links that no other page has.
	if failed > max(5, pages/10) {
		return gap(s, fmt.Sprintf("%s of its %s failed, or are blocked for robotaudit (see --fetch-blocked), so their links are unknown.", words.Number(failed), words.Count(pages, "page")))
	}
	if !listed && len(j.Plan.URLs) <= pages {
		return gap(s, j.Old.WhyLittleWasRead())
	}
	return nil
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

// notes say what the decision is based on, and what it leaves out.
func (j *judge) notes() (notes []string) {
	note := func(when bool, text string) {
		if when {
			notes = append(notes, text)
		}
	}
	if j.Old == nil {
		note(true, "The old site was not read, so every old URL is taken to be working and crawlable today.")
	} else {
		run := j.Old.Site.Run
		note(true, fmt.Sprintf("The old site is as it was on %s.", run.Started.Local().Format("2 January 2006 at 15:04")))
		note(run.Draft(), "Its audit used a supplied robots.txt, which is taken as today's.")
		note(run.Kind != store.Live, "It was read from "+run.Source+".")
		note(run.Settings.NoCrawl, "Its pages were not crawled, so only those in its sitemaps and lists are known.")
		note(len(run.Settings.Include) > 0, "Its audit covered only "+words.List(run.Settings.Include)+".")
		note(len(run.Settings.Exclude) > 0, "Its audit left out "+words.List(run.Settings.Exclude)+".")
	}
	launch := j.New.Site.Run
	note(launch.Kind != store.Live, fmt.Sprintf("The new site was read from %s, which stands for %s.", launch.Source, j.Plan.New))
	note(j.unseen == "", j.whichRobots())
	note(len(j.Plan.Map.Rows) > 0 && !j.Plan.Verify,
		"The map's "+words.Count(len(j.Plan.Map.Rows), "redirect")+words.Agree(len(j.Plan.Map.Rows), " is", " are")+" taken on trust until --verify.")
	note(!j.HasClicks, "No clicks were given, so every URL counts alike. Give a Search Console export with --urls.")
	note(j.skipped.URLs > 0, "Left out, as on other hosts: "+j.describe(j.skipped)+".")
	note(len(j.Options.Exclude) > 0, "Left out, as matching "+words.List(j.Options.Exclude)+": "+j.describe(j.excluded)+".")
	note(j.blanketNoindex > 0, "The noindex on every page is set aside, so a page's own shows only where it is a second one.")
	note(j.Options.MaxLostClicks.set, "The limit on lost clicks is "+j.Options.MaxLostClicks.String()+".")
	note(j.Options.MaxLostURLs.set, "The limit on lost URLs is "+j.Options.MaxLostURLs.String()+".")
	return notes
}
