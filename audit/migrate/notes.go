package migrate

import (
	"fmt"

	"robotaudit/matcher/words"
	"robotaudit/store"
)

// notes say what the decision is based on, and what it leaves out.
func (j *judge) notes() (notes []string) {
	note := func(when bool, text string) {
		if when {
			notes = append(notes, text)
		}
	}
	if j.Old == nil {
		note(true, "The old site was not read, so every old URL is taken to work today, and pages are compared by their addresses alone.")
	} else {
		run := j.Old.Site.Run
		note(true, fmt.Sprintf("The old site is as it was on %s.", run.Started.Local().Format("2 January 2006 at 15:04")))
		if later := j.Old.Later; later != nil {
			note(true, "Pages that it gained until "+later[len(later)-1].Started.Local().Format("2 January 2006")+" are included.")
		}
		note(j.Old.unread > 0, "Left out, as its crawl never read them and no sitemap or list names them: "+words.Count(j.Old.unread, "URL")+".")
		note(run.Draft(), "Its audit used a supplied robots.txt, which is taken as today's.")
		note(run.Kind != store.Live, "It was read from "+run.Source+".")
		note(run.Settings.NoCrawl, "Its pages were not crawled, so only those in its sitemaps and lists are known.")
		note(len(run.Settings.Include) > 0, "Its audit covered only "+words.List(run.Settings.Include)+".")
		note(len(run.Settings.Exclude) > 0, "Its audit left out "+words.List(run.Settings.Exclude)+".")
	}
	launch := j.New.Site.Run
	note(launch.Kind != store.Live, fmt.Sprintf("The new site was read from %s, which stands for %s.", launch.Source, j.Plan.New))
	note(j.unseen == "", j.whichRobots())
	note(!j.Plan.Map.IsEmpty() && !j.Plan.Verify, "The map is taken on trust until launch day.")
	note(j.setAside != nil, "What excused staging does not excuse the live site, so "+words.List(j.setAside)+" cannot be accepted.")
	note(!j.HasClicks, "No clicks were given, so every URL counts alike.")
	note(j.skipped.URLs > 0, "Left out, as on other hosts: "+j.describe(j.skipped)+".")
	note(len(j.Options.Exclude) > 0, "Left out, as matching "+words.List(j.Options.Exclude)+": "+j.describe(j.Excluded)+".")
	note(j.Options.accepts(idSiteNoindex) && j.noindexedPages() != nil, "The noindex on every page is set aside, so a page's own shows only where it is a second one.")
	note(j.Options.MaxLostClicks.set, "The limit on lost clicks is "+j.Options.MaxLostClicks.String()+".")
	note(j.Options.MaxLostURLs.set, "The limit on lost URLs is "+j.Options.MaxLostURLs.String()+".")
	return notes
}

func (j *judge) hints() (hints []string) {
	if j.Approved == nil && !j.Plan.Verify {
		hints = append(hints, "If another robots.txt will go live, give it with --robots.")
	}
	if j.Rehearsed && j.daysOld() > 0 && j.Plan.Staged && !j.Plan.Verify && !j.Old.IsGone {
		hints = append(hints, "While the old site is still live, delete the folder old/ and give its address as --from to read it afresh.")
	}
	if !j.HasClicks {
		hints = append(hints, "To weigh URLs by clicks, give a Search Console export with --urls.")
	}
	if len(j.Sure) > 0 {
		hints = append(hints, "To try the suggested redirects, give their file with --map, ahead of any map of your own.")
	}
	return hints
}
