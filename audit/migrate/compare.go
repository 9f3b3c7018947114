package migrate

import (
	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/words"
)

// A comparison is one old URL, today and after the launch.
type comparison struct {
	*judge
	urllist.Entry
	oldURL
	after route
}

func (c comparison) row() *Row {
	way := c.after.redirects()
	row := &Row{
		Entry: c.Entry, end: way.end(), Hops: uint8(c.hops()), SinceToday: c.sinceToday(), counts: c.counts(),
		Temporary: way.isTemporary() && !c.before.route.isTemporary(), assumed: c.isAssumed(), atStart: c.fate.AtStart, retitled: c.fate.Retitled,
	}
	var results [len(c.today)]URLResult
	for n, engine := range c.launch.Engines {
		results[n] = c.result(engine, c.today[n])
		row.IsOutToday = row.IsOutToday || c.today[n] != indexable
		row.StaysOut = row.StaysOut || c.today[n] != indexable && results[n].Reason != ""
	}
	worst := c.worstOf(results[:])
	if worst.finding != "" && c.Options.excuses(worst.finding, c.URL) {
		worst.Outcome = c.arrival()
	}
	row.URLResult = c.share(worst)
	return row
}

func (c comparison) isAssumed() bool {
	return c.launch.isAssumed(c.fate.Page) && c.URL.Origin() == c.Plan.Old
}

// unserved returns the addresses whose redirects the URL needs, and the new site does not serve yet.
func (c comparison) unserved() (addresses []weburl.URL) {
	if c.isAssumed() {
		addresses = append(addresses, c.URL)
	}
	for _, stop := range c.after.redirects() {
		if c.launch.isPlanned(stop) && !c.launch.isServed(stop) {
			row, _ := c.Plan.Map.Find(stop.Address)
			addresses = append(addresses, row.From)
		}
	}
	return addresses
}

// hops leaves out an assumed redirect, which may be merged with the next.
func (c comparison) hops() (hops int) {
	way := c.fate.Page.Chain()
	for _, stop := range way[:len(way)-1] {
		if !c.launch.isAssumed(stop) {
			hops++
		}
	}
	return hops
}

// worstOf returns the result of the search engine with the worst outcome, which it names if they differ.
func (c comparison) worstOf(results []URLResult) URLResult {
	var worst URLResult
	var sharing []string
	for i, engine := range c.launch.Engines {
		switch result := results[i]; {
		case i == 0 || result.Outcome.rank() < worst.Outcome.rank():
			worst, sharing = result, []string{engine.Token}
		case result.Outcome == worst.Outcome:
			sharing = append(sharing, engine.Token)
		}
	}
	if len(sharing) < len(c.launch.Engines) && worst.Reason != "" {
		worst.Reason += " (" + words.List(sharing) + " only)"
	}
	return worst
}

// result compares what a search engine will find with what it finds today: only what gets worse counts.
func (c comparison) result(engine access.Agent, was state) URLResult {
	will := c.afterLaunch(engine)
	switch {
	case was == indexable && c.Clicks == 0 && (will.Outcome == Noindex || will.Outcome == Missing) && c.before.blockedForUs:
		return URLResult{
			Outcome: Unchecked, Reason: will.Reason + ", and may do so today, when it is blocked for robotaudit",
			hint: "Read the old site again with --fetch-blocked.",
		}
	case was == indexable, will.Outcome == Removed, will.Outcome == OK && !was.keptOut():
		return will
	case was.keptOut() && c.exposes(engine):
		return URLResult{Outcome: NewlyExposed, Reason: was.String() + ", and will be indexable"}
	case will.Outcome == Missing && c.Clicks > 0 && !c.staysBlank(): // clicks show that it is still in search results
		will.Reason += ", and it has clicks though " + was.String()
		return will
	case will.Outcome == Unchecked && (c.Clicks > 0 || was.keptOut() && !c.refusesUs() && c.fate.Reason != impact.Login):
		return will
	case will.Outcome == Redirected:
		return URLResult{Outcome: Redirected, Reason: was.String()}
	}
	return URLResult{Outcome: OK, Reason: "nothing is lost, as " + was.String()}
}

// exposes reports whether the URL's content becomes indexable, at its own address or
// at a new one. That happens when pages move and their rule does not.
func (c comparison) exposes(crawler access.Agent) bool {
	end := c.fate.End
	if end.IfAllowed != site.Indexable || end.Ruling.Verdict(crawler) != access.Allowed {
		return false
	}
	return end.Address.Target() == c.URL.Target() ||
		c.launch.Owns(end) && c.fate.Reason != impact.Login && !c.launch.IsStartAlias(end) && !c.successors[end]
}

func (c comparison) sinceToday() *SinceToday {
	if c.before.route == nil {
		return &c.noChange
	}
	before, way := c.before.route.redirects(), c.after.redirects()
	since := &SinceToday{OldTitle: titleOf(before.end())}
	for _, crawler := range c.others {
		was, _ := before.verdict(crawler)
		will, _ := way.verdict(crawler)
		if was == access.Allowed && will == access.Blocked {
			since.BlockedFor = append(since.BlockedFor, crawler.Token)
		} else if was == access.Blocked && way.end().OK() && (will == access.Allowed || c.exposes(crawler)) {
			since.AllowedFor = append(since.AllowedFor, crawler.Token)
		}
	}
	return since
}
