package migrate

import (
	"cmp"
	"slices"
	"strings"

	"robotaudit/audit/crawl"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

// followAll gives each old URL its row.
func (j *judge) followAll() {
	oldFile := j.OldRobots
	if oldFile == nil {
		oldFile = j.New.Site.Home.Robots.Body
	}
	j.launch = newLaunch(j.excusedSite(), j.Plan, oldFile)
	j.template = impact.TemplateOf(j.launch.Site)

	var unserved []weburl.URL
	followed := j.follow(j.choose())
	for i, u := range followed {
		c := comparison{judge: j, oldURL: u, Entry: urllist.Entry{URL: u.fate.Page.Address, Clicks: u.fate.Page.Clicks}, after: u.fate.Way()}
		row := c.row()
		j.Rows = append(j.Rows, row)
		if row.Outcome == Redirected {
			unserved = append(unserved, c.unserved()...)
		}
		if row.arrives() && row.counts {
			c.noteLacks()
		}
		followed[i] = oldURL{} // so that its memory can hold the next rows
	}
	slices.SortFunc(unserved, func(a, b weburl.URL) int { return strings.Compare(a.String(), b.String()) })
	j.Unserved = len(slices.Compact(unserved))
	j.sortRows()
}

// choose returns the indexes of the plan's URLs that can be followed. The others are counted as left out, or get their rows at once.
func (j *judge) choose() (chosen []int) {
	excludes := crawl.Matching(j.Options.Exclude)
	unchecked := func(entry urllist.Entry, reason, hint string) {
		j.Rows = append(j.Rows, &Row{Entry: entry, URLResult: j.share(URLResult{Outcome: Unchecked, Reason: reason, hint: hint}), SinceToday: &j.noChange})
	}
	for i, entry := range j.Plan.URLs {
		switch covered := j.Plan.covers(entry.URL); {
		case excludes(entry.URL):
			j.Excluded = j.Excluded.plus(entry)
		case !covered && j.Options.SkipOtherHosts:
			j.skipped = j.skipped.plus(entry)
		case j.unseen != "":
			unchecked(entry, "the new site could not be seen", "")
		case !covered:
			unchecked(entry, "it is on "+entry.URL.Origin().Host()+", which is not the site that is moving",
				"If that host is not changing, pass --skip-other-hosts. If its pages are moving too, put them in --map.")
		default:
			chosen = append(chosen, i)
		}
	}
	return chosen
}

// follow finds where each old URL leads, and compares those that count with what they were.
func (j *judge) follow(chosen []int) []oldURL {
	move := impact.Move{Template: j.template, MostAtStart: j.Options.MaxToHome, MovedTo: j.movedTo}
	laid := j.launch.layOut(chosen)
	j.disagreements = j.mapDiffers(laid)
	pages := lists.Map(chosen, func(i int) *site.URL { return laid.pages[j.Plan.URLs[i].URL] })
	followed, counted := make([]oldURL, len(pages)), make([]*impact.Fate, 0, len(pages))
	for i, page := range pages {
		u := &followed[i]
		u.before = cmp.Or(j.Old.page(page.Address), &j.unread)
		u.fate = move.Follow(page, &u.before.was)
		for n, engine := range j.launch.Engines {
			u.today[n] = u.stateToday(engine, chosen[i] < j.Plan.given)
		}
		if u.counts() {
			counted, j.successors[u.fate.End] = append(counted, u.fate), true
		}
	}
	move.Compare(counted)
	return followed
}

// movedTo reports whether another host is part of the new address: the map sends
// pages there, or it is of the same domain and was not the staging host.
func (j *judge) movedTo(origin weburl.Origin) bool {
	_, inMap := j.mapTargets[origin.Site()]
	return origin.Site() != j.Plan.Staging.Site() && (inMap || origin.Related(j.Plan.New))
}

// sortRows puts the losses first, and orders each kind of row by its clicks.
func (j *judge) sortRows() {
	order := []Outcome{Unchecked, Removed, NewlyExposed, Redirected, OK}
	kinds := make([][]*Row, 1+len(order))
	for _, row := range j.Rows {
		kind := 0
		if !row.IsLost() {
			kind = 1 + slices.Index(order, row.Outcome)
		}
		kinds[kind] = append(kinds[kind], row)
	}
	for _, rows := range kinds {
		slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(b.Clicks, a.Clicks) })
	}
	j.Rows = slices.Concat(kinds...)
}
