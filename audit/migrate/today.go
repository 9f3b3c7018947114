package migrate

import (
	"net/http"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
)

// An oldURL is what an address was, and where it will lead.
type oldURL struct {
	before *oldPage
	fate   *impact.Fate
	today  [2]state // for each search engine
}

// A state says why a search engine cannot lose a URL, having no page there today.
type state uint8

const (
	indexable state = iota // or not known to be otherwise
	blocked
	noindexed
	broken
	duplicate
	temporary
	personal
)

func (s state) String() string {
	return [...]string{
		blocked:   "it is blocked today",
		noindexed: "it has a noindex today",
		broken:    "it does not work today",
		duplicate: "it names another URL as canonical today",
		temporary: "it only redirects for the time being today",
		personal:  "it is a cart, a login or a search",
	}[s]
}

// keptOut reports whether the owner keeps the URL out of search on purpose.
func (s state) keptOut() bool { return s == blocked || s == noindexed }

// counts reports whether a search engine could lose the URL.
func (u oldURL) counts() bool { return slices.Contains(u.today[:], indexable) }

// stateToday is told whether the user's list or map names the URL.
func (u oldURL) stateToday(engine access.Agent, given bool) state {
	page, before := u.fate.Page, u.before
	if before.route != nil {
		way := before.route.redirects()
		verdict, _ := way.verdict(engine)
		switch shown, named := way.end(), given || before.inSitemap || page.Clicks > 0; {
		case verdict == access.Blocked:
			return blocked
		case u.wasBroken(shown):
			return broken
		case shown.OK() && (shown.Noindex([]access.Agent{engine}) || shown.Answer.Expired):
			return noindexed
		case !named && (before.isDuplicate || before.cause.Via == impact.ByCanonical && before.cause.Reason == impact.LeavesSite):
			return duplicate
		case !named && way.isTemporary() && page.Address.Target() != "/":
			return temporary
		}
	}
	if page.Clicks == 0 && (page.IsPersonal() || !given && !before.inSitemap && page.IsAction()) {
		return personal
	}
	return indexable
}

// wasBroken counts an error that may be aimed at our crawler alone only if the new site repeats it.
func (u oldURL) wasBroken(shown *site.URL) bool {
	status, reason := statusOf(shown), u.before.cause.Reason
	return isGone(status) || u.staysBlank() || reason == impact.Loop || shown.OK() && shown.IfAllowed == site.NotFound ||
		u.fate.Page.Clicks == 0 && (reason == impact.Login || status >= 400 && status != http.StatusTooManyRequests && status == statusOf(u.fate.End))
}

func (u oldURL) staysBlank() bool {
	return u.before.cause.Reason == u.fate.Reason && slices.Contains([]impact.Reason{impact.Empty, impact.Undrawn, impact.Broken}, u.fate.Reason)
}
