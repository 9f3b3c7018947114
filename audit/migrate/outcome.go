package migrate

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/words"
)

// An Outcome says what the launch does to one old URL, for search engines.
type Outcome string

// The outcomes.
const (
	OK           Outcome = "ok" // no worse than today
	Redirected   Outcome = "redirected"
	NewlyExposed Outcome = "newly-exposed"
	Unchecked    Outcome = "unchecked"
	BadRedirect  Outcome = "bad-redirect"
	Noindex      Outcome = "noindex"
	Missing      Outcome = "missing"
	NewlyBlocked Outcome = "newly-blocked"
)

// Outcomes returns every outcome, worst first.
func Outcomes() []Outcome {
	return []Outcome{NewlyBlocked, Missing, Noindex, BadRedirect, Unchecked, NewlyExposed, Redirected, OK}
}

// IsLoss reports whether the URL is known to lose its place in search results.
func (o Outcome) IsLoss() bool {
	return o == NewlyBlocked || o == Missing || o == Noindex || o == BadRedirect
}

func (o Outcome) rank() int { return slices.Index(Outcomes(), o) }

// A Row is one old URL and what becomes of it.
type Row struct {
	urllist.Entry
	Target weburl.URL // where it ends up; itself, if it does not redirect
	URLResult

	Status, Hops           int // Status is the target's, or 0
	Temporary, Assumed     bool
	BlockedFor, AllowedFor []string // other crawlers than the search engines

	end    *site.URL
	toHome bool
}

// A URLResult is an outcome and its cause. URLs with one cause have equal results.
type URLResult struct {
	Outcome Outcome
	Reason  string // a clause about the URL; empty when all is well

	fix    string         // where the reason has one of its own
	origin *access.Origin // whose file has the rule
	rule   *matcher.Rule
}

// Line returns the robots.txt line that blocks the URL, or 0.
func (r URLResult) Line() int { return matcher.Match{Rule: r.rule}.Line() }

// A comparison is one old URL, followed today and after the launch.
type comparison struct {
	*judge
	urllist.Entry
	before, after redirectChain
}

func (j *judge) follow(entry urllist.Entry) comparison {
	return comparison{j, entry, j.today.follow(entry.URL), j.launch.follow(entry.URL)}
}

func (j *judge) row(entry urllist.Entry) Row {
	switch {
	case j.unseen != "":
		return Row{Entry: entry, URLResult: URLResult{Outcome: Unchecked, Reason: "the new site could not be seen"}}
	case !j.Plan.covers(entry.URL):
		return Row{Entry: entry, URLResult: URLResult{
			Outcome: Unchecked, Reason: "it is on " + entry.URL.Origin().Host() + ", which is not the site that is moving",
			fix: "If that host is not changing, pass --skip-other-hosts. If its pages are moving too, put them in --map.",
		}}
	}
	c := j.follow(entry)
	row := Row{
		Entry: entry, Target: c.after.last(), URLResult: c.worstResult(), Status: c.after.status(), Hops: c.after.hops, end: c.after.end,
		Temporary: c.after.temporary && !c.before.temporary, Assumed: c.after.assumed && entry.URL.Origin() == j.Plan.Old,
	}
	row.toHome = row.Outcome == Redirected && row.Reason == "" && c.newlySentHome()
	row.BlockedFor, row.AllowedFor = c.otherCrawlers()
	return row
}

// worstResult is that of the search engine with the worst outcome, which it names if they differ.
func (c comparison) worstResult() URLResult {
	var worst URLResult
	var sharing []string
	for i, engine := range c.engines {
		switch result := c.result(engine); {
		case i == 0 || result.Outcome.rank() < worst.Outcome.rank():
			worst, sharing = result, []string{engine.Token}
		case result.Outcome == worst.Outcome:
			sharing = append(sharing, engine.Token)
		}
	}
	if len(sharing) < len(c.engines) && worst.Reason != "" {
		worst.Reason += " (" + words.List(sharing) + " only)"
	}
	return worst
}

// result compares what a search engine will find with what it finds today.
func (c comparison) result(engine access.Agent) URLResult {
	was, will := c.stateToday(engine), c.afterLaunch(engine)
	switch {
	case was == indexable && c.Clicks == 0 && (will.Outcome == Noindex || will.Outcome == Missing) && c.today.blockedForUs(c.before.end):
		return URLResult{
			Outcome: Unchecked, Reason: will.Reason + ", and may be so today, when it is blocked for robotaudit",
			fix: "Read the old site again with --fetch-blocked.",
		}
	case was == indexable:
		return will
	case was.keptOut() && c.exposes(engine):
		return URLResult{Outcome: NewlyExposed, Reason: string(was) + ", and will be indexable"}
	case will.Outcome == Missing && c.Clicks > 0: // clicks show that it is still in search results
		will.Reason += ", and it has clicks though " + string(was)
		return will
	case will.Outcome == Unchecked && (c.Clicks > 0 || was.keptOut() && !c.refusesUs() && !c.toLogin()):
		return will
	case will.Outcome == Redirected:
		return URLResult{Outcome: Redirected, Reason: string(was)}
	case will.Outcome == OK:
		return will
	}
	return URLResult{Outcome: OK, Reason: "nothing is lost, as " + string(was)}
}

// A state says whether a search engine can index a URL today.
type state string

const (
	indexable state = "" // or not known to be otherwise
	blocked   state = "it is blocked today"
	noindexed state = "it has a noindex today"
	broken    state = "it does not work today"
)

// keptOut reports whether the owner keeps the URL out of search on purpose.
func (s state) keptOut() bool { return s == blocked || s == noindexed }

func (c comparison) stateToday(engine access.Agent) state {
	verdict, _ := c.before.verdict(engine)
	switch status := c.before.status(); {
	case verdict == access.Blocked:
		return blocked
	// Another error may be aimed at our crawler alone, so it counts only if the new site repeats it.
	case c.before.loops, isGone(status), status >= 400 && status != 429 && status == c.after.status() && c.Clicks == 0:
		return broken
	case c.before.arrives() && c.before.end.Noindex([]access.Agent{engine}):
		return noindexed
	}
	return indexable
}

// exposes reports whether the URL's content becomes indexable, at its own address or
// at a new one. That happens when pages move and their rule does not.
func (c comparison) exposes(engine access.Agent) bool {
	end := c.after.end
	if !c.after.arrivesAllowed(engine) || c.hasNoindex(end, engine) {
		return false
	}
	if end.Address.Target() == c.URL.Target() {
		return !c.looksMadeUp()
	}
	if c.launch.isHome(end.Address, c.URL) || c.toLogin() || c.looksMadeUp() || !c.New.Site.Owns(end) {
		return false
	}
	return !c.indexableSuccessors(engine)[end]
}

// indexableSuccessors returns the new pages that take over from one that is indexable today.
func (j *judge) indexableSuccessors(engine access.Agent) map[*site.URL]bool {
	if j.successors[engine.Token] == nil {
		reached := map[*site.URL]bool{}
		for _, entry := range j.Plan.URLs {
			if c := j.follow(entry); c.stateToday(engine) == indexable {
				reached[c.after.end] = true
			}
		}
		j.successors[engine.Token] = reached
	}
	return j.successors[engine.Token]
}

// otherCrawlers returns those, beside the search engines, whose access changes.
func (c comparison) otherCrawlers() (blockedFor, allowedFor []string) {
	for _, crawler := range c.others {
		was, _ := c.before.verdict(crawler)
		will, _ := c.after.verdict(crawler)
		if was == access.Allowed && will == access.Blocked {
			blockedFor = append(blockedFor, crawler.Token)
		} else if was == access.Blocked && c.after.arrivesAllowed(crawler) && (will == access.Allowed || c.exposes(crawler)) {
			allowedFor = append(allowedFor, crawler.Token)
		}
	}
	return blockedFor, allowedFor
}
