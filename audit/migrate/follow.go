package migrate

import (
	"cmp"
	"slices"

	"robotaudit/audit/crawl"
	"robotaudit/audit/impact"
	"robotaudit/audit/urllist"
	"robotaudit/matcher/lists"
)

// followAll gives each old URL its row.
func (j *judge) followAll() {
	comparisons := j.choose()
	oldFile := j.OldRobots
	if oldFile == nil {
		oldFile = j.New.Site.Home.Robots.Body
	}
	j.launch = newLaunch(j.excusedSite(), j.Plan, oldFile, lists.Map(comparisons, func(c comparison) urllist.Entry { return c.Entry }))
	j.template = impact.TemplateOf(j.launch.Site)

	move := impact.Move{MostAtStart: j.Options.MaxToHome, MovedTo: j.launch.movedTo()}
	var counted []*comparison
	for i := range comparisons {
		c := &comparisons[i]
		c.fate = impact.Follow(j.launch.Site, j.launch.pages[c.URL])
		if c.counts() {
			move.Pages, move.Was, counted = append(move.Pages, c.fate.Page), append(move.Was, c.before.was), append(counted, c)
		}
	}
	for i, fate := range impact.OfMove(j.template, move) {
		counted[i].fate, j.successors[fate.End] = fate, true
	}

	for _, c := range comparisons {
		c.after = c.fate.Way()
		j.Rows = append(j.Rows, c.row())
	}
	rank := func(row Row) int {
		if row.IsLost() { // all losses rank equally
			return 0
		}
		return 1 + slices.Index([]Outcome{Unchecked, Removed, NewlyExposed, Redirected, OK}, row.Outcome)
	}
	slices.SortStableFunc(j.Rows, func(a, b Row) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Clicks, a.Clicks)) })
}

// choose returns the old URLs that can be followed. The others are counted as left out, or get their rows at once.
func (j *judge) choose() (comparisons []comparison) {
	excludes := crawl.Matching(j.Options.Exclude)
	for i, entry := range j.Plan.URLs {
		row := Row{Entry: entry, URLResult: URLResult{Outcome: Unchecked}}
		switch covered := j.Plan.covers(entry.URL); {
		case excludes(entry.URL):
			j.Excluded = j.Excluded.plus(row)
		case !covered && j.Options.SkipOtherHosts:
			j.skipped = j.skipped.plus(row)
		case j.unseen != "":
			row.Reason = "the new site could not be seen"
			j.Rows = append(j.Rows, row)
		case !covered:
			row.Reason = "it is on " + entry.URL.Origin().Host() + ", which is not the site that is moving"
			row.hint = "If that host is not changing, pass --skip-other-hosts. If its pages are moving too, put them in --map."
			j.Rows = append(j.Rows, row)
		default:
			comparisons = append(comparisons, comparison{judge: j, Entry: entry, given: i < j.Plan.given, before: j.Old.page(entry.URL)})
		}
	}
	return comparisons
}
