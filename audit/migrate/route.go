package migrate

import (
	"net/http"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/redirects"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
)

// A route is the URLs that a crawler passes from an old one: its redirects, and then any canonical. It is empty if that is not known.
type route []*site.URL

func (r route) end() *site.URL { return r[len(r)-1] }

// redirects returns the route as far as visitors go.
func (r route) redirects() route {
	at := slices.IndexFunc(r, func(stop *site.URL) bool { return stop.IfAllowed != site.Redirected })
	if at < 0 {
		return r
	}
	return r[:at+1]
}

func (r route) hasCanonical() bool { return len(r.redirects()) < len(r) }

// count returns how many stops have one of some statuses.
func (r route) count(statuses ...int) (stops int) {
	for _, stop := range r {
		if slices.Contains(statuses, statusOf(stop)) {
			stops++
		}
	}
	return stops
}

func (r route) isTemporary() bool {
	return r.count(http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect) > 0
}

// verdict returns the worst verdict on any stop, and the index of the first stop that has it.
func (r route) verdict(crawler access.Agent) (access.Verdict, int) {
	for _, verdict := range []access.Verdict{access.Blocked, access.Unknown} {
		if at := slices.IndexFunc(r, func(stop *site.URL) bool { return stop.Ruling.Verdict(crawler) == verdict }); at >= 0 {
			return verdict, at
		}
	}
	return access.Allowed, 0
}

// passes reports whether the route passes through a target. A server may add the old URL's query to it.
func (r route) passes(target weburl.URL) bool {
	return slices.ContainsFunc(r, func(stop *site.URL) bool {
		address := stop.Address
		return redirects.Same(address, target) || target.Query() == "" && redirects.Same(address.Origin().At(address.Path()), target)
	})
}

func statusOf(u *site.URL) int {
	if u.Answer == nil {
		return 0
	}
	return u.Answer.Status
}

func titleOf(u *site.URL) string {
	if !u.OK() {
		return ""
	}
	return u.Answer.Title
}

func isGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }
