package migrate

import (
	"net/http"
	"slices"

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
	given  bool // the user's list or map names it
	before *oldPage
	fate   *impact.Fate
	after  route
}

// A state says why a search engine cannot lose a URL, having no page there today.
type state string

const (
	indexable state = "" // or not known to be otherwise
	blocked   state = "it is blocked today"
	noindexed state = "it has a noindex today"
	broken    state = "it does not work today"
	duplicate state = "it names another URL as canonical today"
	passing   state = "it only redirects for the time being today"
	personal  state = "it is a cart, a login or a search"
)

// keptOut reports whether the owner keeps the URL out of search on purpose.
func (s state) keptOut() bool { return s == blocked || s == noindexed }

func (c comparison) stateToday(engine access.Agent) state {
	page, before := &site.URL{Address: c.URL}, c.before
	if before.route != nil {
		way := before.route.redirects()
		verdict, _ := way.verdict(engine)
		switch shown, named := way.end(), c.given || before.inSitemap || c.Clicks > 0; {
		case verdict == access.Blocked:
			return blocked
		case c.wasBroken(shown):
			return broken
		case shown.OK() && (shown.Noindex([]access.Agent{engine}) || shown.Answer.Expired):
			return noindexed
		case !named && (before.isDuplicate || before.cause.Via == impact.ByCanonical && before.cause.Reason == impact.LeavesSite):
			return duplicate
		case !named && way.isTemporary() && c.URL.Target() != "/":
			return passing
		}
	}
	if c.Clicks == 0 && (page.IsPersonal() || page.IsAction() && !c.given && !before.inSitemap) {
		return personal
	}
	return indexable
}

// wasBroken counts an error that may be aimed at our crawler alone only if the new site repeats it.
func (c comparison) wasBroken(shown *site.URL) bool {
	status := statusOf(shown)
	return isGone(status) || c.staysBlank() || c.before.cause.Reason == impact.Loop || shown.OK() && shown.IfAllowed == site.NotFound ||
		c.Clicks == 0 && (c.before.cause.Reason == impact.Login || status >= 400 && status != http.StatusTooManyRequests && status == statusOf(c.fate.End))
}

func (c comparison) staysBlank() bool {
	return c.before.cause.Reason == c.fate.Reason && slices.Contains([]impact.Reason{impact.Empty, impact.Undrawn, impact.Broken}, c.fate.Reason)
}

// counts reports whether a search engine could lose the URL.
func (c comparison) counts() bool {
	return slices.ContainsFunc(c.launch.Engines, func(engine access.Agent) bool { return c.stateToday(engine) == indexable })
}

func (c comparison) row() Row {
	way := c.after.redirects()
	row := Row{
		Entry: c.Entry, Target: way.end().Address, URLResult: c.worstResult(), Status: statusOf(way.end()), Hops: c.hops(), NewTitle: titleOf(way.end()),
		Temporary: way.isTemporary() && !c.before.route.isTemporary(), Assumed: c.launch.assumed[way[0]] && c.URL.Origin() == c.Plan.Old, fate: c.fate,
		IsOutOfSearch: !c.counts(),
	}
	if c.before.route != nil {
		row.OldTitle = titleOf(c.before.route.redirects().end())
		row.BlockedFor, row.AllowedFor = c.otherCrawlers()
	}
	if row.Assumed {
		row.unserved = []weburl.URL{c.URL}
	}
	for _, stop := range way {
		if planned := c.launch.planned[stop]; !planned.To.IsZero() && !c.launch.isServed(stop) {
			row.unserved = append(row.unserved, planned.From)
		}
	}
	if row.finding != "" && c.Options.excuses(row.finding, c.URL) {
		row.Outcome = c.arrival()
	}
	return row
}

// hops leaves out an assumed redirect, which may be merged with the next.
func (c comparison) hops() (hops int) {
	way := c.fate.Page.Chain()
	for _, stop := range way[:len(way)-1] {
		if !c.launch.assumed[stop] {
			hops++
		}
	}
	return hops
}

// worstResult is that of the search engine with the worst outcome, which it names if they differ.
func (c comparison) worstResult() URLResult {
	var worst URLResult
	var sharing []string
	for i, engine := range c.launch.Engines {
		switch result := c.result(engine); {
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
func (c comparison) result(engine access.Agent) URLResult {
	was, will := c.stateToday(engine), c.afterLaunch(engine)
	switch {
	case was == indexable && c.Clicks == 0 && (will.Outcome == Noindex || will.Outcome == Missing) && c.before.blockedForUs:
		return URLResult{
			Outcome: Unchecked, Reason: will.Reason + ", and may do so today, when it is blocked for robotaudit",
			hint: "Read the old site again with --fetch-blocked.",
		}
	case was == indexable, will.Outcome == Removed, will.Outcome == OK && !was.keptOut():
		return will
	case was.keptOut() && c.exposes(engine):
		return URLResult{Outcome: NewlyExposed, Reason: string(was) + ", and will be indexable"}
	case will.Outcome == Missing && c.Clicks > 0 && !c.staysBlank(): // clicks show that it is still in search results
		will.Reason += ", and it has clicks though " + string(was)
		return will
	case will.Outcome == Unchecked && (c.Clicks > 0 || was.keptOut() && !c.refusesUs() && c.fate.Reason != impact.Login):
		return will
	case will.Outcome == Redirected:
		return URLResult{Outcome: Redirected, Reason: string(was)}
	}
	return URLResult{Outcome: OK, Reason: "nothing is lost, as " + string(was)}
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

// otherCrawlers returns those, beside the search engines, whose access changes.
func (c comparison) otherCrawlers() (blockedFor, allowedFor []string) {
	way := c.after.redirects()
	for _, crawler := range c.others {
		was, _ := c.before.route.redirects().verdict(crawler)
		will, _ := way.verdict(crawler)
		if was == access.Allowed && will == access.Blocked {
			blockedFor = append(blockedFor, crawler.Token)
		} else if was == access.Blocked && way.end().OK() && (will == access.Allowed || c.exposes(crawler)) {
			allowedFor = append(allowedFor, crawler.Token)
		}
	}
	return blockedFor, allowedFor
}
