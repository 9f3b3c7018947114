package migrate

import (
	"fmt"
	"net/http"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/fetch"
	"robotaudit/audit/impact"
	"robotaudit/audit/redirects"
	"robotaudit/audit/site"
	"robotaudit/store"
)

// afterLaunch is what a search engine will find, whatever it finds today: the URL's fate, under a migration's names.
func (c comparison) afterLaunch(engine access.Agent) URLResult {
	way, asToday := c.after, c.endsAsToday()
	if asToday && c.launch.Owns(way.end()) {
		way = way.redirects()
	} else if asToday {
		way = way[:len(way)-1]
	}
	verdict, stop := way.verdict(engine)
	switch loss := c.loss(engine); {
	case c.isRemoved():
		return URLResult{Outcome: Removed, Reason: "the map plans its removal"}
	case verdict == access.Blocked:
		return c.blockedAt(engine, stop)
	case loss.Outcome != "" && !asToday:
		return loss
	case verdict == access.Unknown:
		file := way[stop].Ruling.Origin
		return URLResult{Outcome: Unchecked, Reason: fmt.Sprintf("%s was not read: %s", file.Name.RobotsTxt(), file.Robots.Detail)}
	case c.doubt() != "" && !asToday:
		return URLResult{Outcome: Unchecked, Reason: c.doubt()}
	}
	return URLResult{Outcome: c.arrival()}
}

func (c comparison) arrival() Outcome {
	if len(c.after.redirects()) > 1 {
		return Redirected
	}
	return OK
}

// endsAsToday reports whether the URL leads on to where it does now, and finds no worse there.
// How another site's page answers has nothing to do with the migration.
func (c comparison) endsAsToday() bool {
	if len(c.before.route) < 2 || len(c.after) < 2 {
		return false
	}
	was, will := c.before.route.end().Address, c.fate.End.Address
	if !c.launch.Owns(c.fate.End) {
		return was == will
	}
	isElsewhere := c.fate.Reason == impact.Merged || c.fate.Reason == impact.Replaced || c.fate.Reason == c.before.cause.Reason && !c.fate.Unchecked
	return was.Target() == will.Target() && c.before.route.hasCanonical() && c.after.hasCanonical() && !c.before.isDuplicate && isElsewhere
}

func (c comparison) isRemoved() bool {
	if c.fate.Reason != impact.NotFound || c.URL.Target() == "/" {
		return false
	}
	row, planned := c.Plan.Map.Find(c.URL)
	return planned && row.Removes
}

func (c comparison) blockedAt(engine access.Agent, stop int) URLResult {
	ruling := c.after[stop].Ruling
	result := URLResult{Outcome: NewlyBlocked, origin: ruling.Origin, rule: ruling.Rule(engine)}
	rule := fmt.Sprintf("%.120q", result.rule.String())
	if !c.launch.Scope.Contains(ruling.Origin.Name) {
		rule += " on " + ruling.Origin.Name.Host()
	}
	switch last := len(c.after.redirects()) - 1; {
	case stop == 0 && c.after[last].Ruling.Verdict(engine) != access.Blocked:
		result.Reason = rule + " blocks it, which hides its redirect"
	case stop == 0:
		result.Reason = rule + " blocks it"
	case stop == last:
		result.Reason = rule + " blocks its target"
	case stop > last:
		result.Reason = rule + " blocks its canonical"
	default:
		result.Reason = rule + " blocks a redirect on the way to its target"
	}
	return result
}

// loss returns the zero URLResult unless the URL is sure to be lost.
func (c comparison) loss(engine access.Agent) URLResult {
	result := c.lossByImpact(engine)
	if reason := c.badRedirect(); reason != "" && (result.Outcome == "" || result.finding != "") {
		return URLResult{Outcome: BadRedirect, Reason: reason}
	}
	return result
}

// lossByImpact leaves out a server's error and a login, which say nothing yet of the page, and
// a lack of styles or scripts, which the new site's audit reports.
func (c comparison) lossByImpact(engine access.Agent) URLResult {
	cause := c.fate.Cause
	result := URLResult{Outcome: BadRedirect, Reason: "it " + cause.Predicate(1)}
	switch cause.Reason {
	case impact.NotFound:
		if c.refusesUs() {
			return URLResult{}
		}
		result.Outcome, result.Reason = Missing, result.Reason+c.nearMiss()
	case impact.SoftNotFound, impact.Empty, impact.Alike, impact.Undrawn, impact.Broken:
		result.Outcome = Missing
	case impact.Emptied, impact.Holding, impact.Uniform, impact.NotAPage:
		result.Outcome, result.finding = Missing, idContentLost
	case impact.Noindex, impact.Expired:
		if cause.Reason == impact.Noindex && !c.fate.End.Noindex([]access.Agent{engine}) {
			return URLResult{}
		}
		result.Outcome = Noindex
	case impact.Loop:
		result.Reason = "its redirects go round in a loop"
	case impact.LeavesSite, impact.Merged, impact.Replaced:
		result.finding = c.findingFor(cause)
	default:
		if !c.fate.AtStart || !c.after.hasCanonical() {
			return URLResult{}
		}
		result.Reason, result.finding = "it names the home page as canonical", idCanonical
	}
	return result
}

// findingFor names the finding that reports a page which ends at another. Many sent to the home page have a limit instead.
func (c comparison) findingFor(cause impact.Cause) string {
	switch {
	case cause.Via == impact.ByCanonical:
		return idCanonical
	case cause.Reason == impact.LeavesSite && cause.Place != c.Plan.Staging.Host():
		return idOffSite
	case cause.Reason == impact.Replaced:
		return idWrongPage
	case cause.Reason == impact.Merged && !c.fate.AtStart:
		return idFunnel
	}
	return ""
}

// nearMiss returns a clause about a row of the map that was probably meant for the URL.
func (c comparison) nearMiss() string {
	row, near := c.Plan.Map.Near(c.URL)
	switch {
	case !near:
		return ""
	case strings.TrimSuffix(row.From.Path(), "/") == strings.TrimSuffix(c.URL.Path(), "/"):
		return ", and the map's row misses it, as only the slash at the end differs"
	}
	return ", and the map's row misses it, as the letter case differs"
}

// badRedirect says what is wrong with the way to a page, by the limits that only a migration has.
func (c comparison) badRedirect() string {
	shown := c.after.redirects().end()
	switch {
	case c.hops() > max(c.Options.MaxHops, len(c.before.route.redirects())-1):
		return fmt.Sprintf("it passes through a chain of more than %d redirects", c.Options.MaxHops)
	case shown.Answer != nil && shown.Answer.Problem == store.Unusable:
		return shown.Answer.Detail
	case !shown.OK():
		return ""
	case c.toCatchAll(shown):
		return "it is sent to " + shown.Address.Target() + ", as any unknown address is"
	case c.Plan.ChangesDomain() && shown.Address.Origin().Site() == c.Plan.Old.Site():
		return "it stays on the old domain"
	case c.missesMapTarget():
		return "it does not lead where the map says"
	}
	return ""
}

func (c comparison) toCatchAll(shown *site.URL) bool {
	if !redirects.Same(shown.Address, c.catchAll) {
		return false
	}
	isAnother := c.fate.AtStart || c.fate.Retitled || (!c.counts() || !c.fate.HadName()) && !c.launch.IsStartAlias(shown)
	asToday := c.before.route != nil && c.before.route.redirects().end().Address.Target() == shown.Address.Target()
	return c.hops() > 0 && isAnother && !asToday && !c.launch.isPlanned(c.fate.Page)
}

// missesMapTarget reports whether, on launch day, the URL misses the target that the map gives it.
func (c comparison) missesMapTarget() bool {
	if !c.Plan.Verify {
		return false
	}
	rows, loops := c.Plan.Map.Path(c.URL)
	return len(rows) > 0 && !loops && !c.launch.shadows(rows[0], c.URL) && !c.after.passes(rows[len(rows)-1].To)
}

// refusesUs reports whether a 4xx is about our crawler rather than the page.
func (c comparison) refusesUs() bool {
	switch c.fate.Status {
	case http.StatusUnauthorized, http.StatusProxyAuthRequired, http.StatusRequestTimeout:
		return true
	case http.StatusForbidden:
		return !c.launch.Owns(c.fate.End)
	}
	return false
}

// doubt says why the end of the route cannot be called a working page, if so.
func (c comparison) doubt() string {
	subject := "it"
	if c.after.hasCanonical() {
		subject = "its canonical"
	} else if len(c.after) > 1 {
		subject = "its target"
	}
	switch answer := c.fate.End.Answer; {
	case c.fate.Reason == impact.Login:
		return "it leads to a login page"
	case !c.fate.Unchecked && c.fate.Reason != impact.Failing && c.fate.Reason != impact.NotFound:
		return ""
	case answer == nil:
		return subject + " was not fetched"
	case answer.Problem != "":
		return subject + " could not be read: " + answer.Detail
	case c.fate.End.OK():
		return subject + " is drawn by scripts, which were not run"
	default:
		return subject + " answers " + fetch.StatusText(answer.Status)
	}
}
