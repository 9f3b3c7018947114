package migrate

import (
	"net/http"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/redirects"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A launch is the new site as crawlers will find it: what it answers, with the redirects that are planned or assumed laid over that.
type launch struct {
	*site.Site
	plan    *Plan
	oldFile []byte // what a domain that is left behind will serve as its robots.txt

	served map[weburl.URL]*site.URL // those that were fetched, as the site answers now
	files  map[weburl.Origin]*access.Origin

	// Answers that are laid over the site's own share these, and are known by them.
	permanent, temporary, removed, assumed *site.Traits
}

// A layout is a launch's URLs while they are being linked up.
type layout struct {
	*launch
	pages   map[weburl.URL]*site.URL
	answers map[overlay]*site.Answer
	grown   int // how many planned redirects on the way here made the address longer
}

// An overlay is an answer that the site does not give yet.
type overlay struct {
	traits *site.Traits
	to     *site.URL
}

func newLaunch(s *site.Site, plan *Plan, oldFile []byte) *launch {
	l := &launch{
		Site: s, plan: plan, oldFile: oldFile, served: map[weburl.URL]*site.URL{}, files: map[weburl.Origin]*access.Origin{},
		permanent: &site.Traits{Status: http.StatusMovedPermanently}, temporary: &site.Traits{Status: http.StatusFound},
		removed: &site.Traits{Status: http.StatusGone}, assumed: &site.Traits{Status: http.StatusMovedPermanently},
	}
	for page := range s.Pages() {
		if page.Answer != nil {
			l.served[page.Address] = page
		}
	}
	return l
}

// layOut links some of the plan's URLs to all that they will lead through.
func (l *launch) layOut(indexes []int) layout {
	laid := layout{launch: l, pages: make(map[weburl.URL]*site.URL, len(indexes)), answers: map[overlay]*site.Answer{}}
	for _, i := range indexes {
		laid.add(l.plan.URLs[i].URL).Clicks = l.plan.URLs[i].Clicks
	}
	for _, page := range laid.pages { // only now can a loop be seen
		page.IfAllowed = l.StateIfAllowed(page)
	}
	return laid
}

// add goes through planned, assumed and real redirects, in that order at each stop.
func (l layout) add(address weburl.URL) *site.URL {
	if page := l.pages[address]; page != nil {
		return page
	}
	row, isPlanned := l.rowFor(address)
	page := &site.URL{Address: address, Ruling: l.file(address.Origin(), isPlanned).Judge(address.Target())}
	l.pages[address] = page
	if isPlanned && len(row.To.String()) > len(address.String()) {
		l.grown++
	}
	const endless = 50 // as when a pattern matches its own target
	switch served := l.answerAt(address); {
	case l.grown == endless:
		page.Answer = l.answer(overlay{l.permanent, page})
	case isPlanned && row.Removes:
		page.Answer = l.answer(overlay{l.removed, nil})
	case isPlanned && row.Temporary:
		page.Answer = l.answer(overlay{l.temporary, l.add(row.To)})
	case isPlanned:
		page.Answer = l.answer(overlay{l.permanent, l.add(row.To)})
	case l.plan.assumes(address.Origin()) && (served == nil || l.answerAt(address.On(l.plan.New)) != nil):
		page.Answer = l.answer(overlay{l.assumed, l.add(address.On(l.plan.New))})
	case served != nil:
		page.Answer = &site.Answer{Fingerprint: served.Fingerprint, Traits: served.Traits, Rendered: served.Rendered}
		page.Answer.Redirect, page.Answer.Canonical = l.onward(served.Redirect), l.onward(served.Canonical)
	}
	return page
}

func (l layout) answer(o overlay) *site.Answer {
	if l.answers[o] == nil {
		l.answers[o] = &site.Answer{Traits: o.traits, Redirect: o.to}
	}
	return l.answers[o]
}

func (l layout) onward(next *site.URL) *site.URL {
	if next == nil {
		return nil
	}
	return l.add(next.Address)
}

func (l *launch) answerAt(address weburl.URL) *site.Answer {
	if page := l.served[address]; page != nil {
		return page.Answer
	}
	return nil
}

// rowFor returns the map's row for an address, while the map is taken on trust.
func (l *launch) rowFor(address weburl.URL) (redirects.Row, bool) {
	row, planned := l.plan.planned(address)
	return row, planned && !l.shadows(row, address)
}

// shadows reports whether a row gives way to a page that the new site has at the address.
func (l *launch) shadows(row redirects.Row, address weburl.URL) bool {
	page := l.served[l.plan.askable(address)]
	return row.Shadowed && page != nil && page.OK() && page.IfAllowed != site.NotFound
}

// isPlanned reports whether a stop redirects because the map says so.
func (l *launch) isPlanned(stop *site.URL) bool {
	return stop.Answer != nil && (stop.Answer.Traits == l.permanent || stop.Answer.Traits == l.temporary)
}

func (l *launch) isAssumed(stop *site.URL) bool {
	return stop.Answer != nil && stop.Answer.Traits == l.assumed
}

// isServed reports whether the new site already redirects a planned stop to where the map's rows lead.
func (l *launch) isServed(stop *site.URL) bool {
	served := l.served[stop.Address]
	return served != nil && served.Answer.Redirect != nil && l.meetsPlan(served, stop)
}

// meetsPlan reports whether a page's real redirects join those that are planned for it.
func (l *launch) meetsPlan(served, planned *site.URL) bool {
	onward := route(planned.Chain()[1:])
	return slices.ContainsFunc(served.Chain()[1:], func(stop *site.URL) bool { return onward.passes(stop.Address) })
}

// file returns the robots.txt that an origin will have.
func (l *launch) file(origin weburl.Origin, inMap bool) *access.Origin {
	if l.files[origin] == nil {
		l.files[origin] = l.OriginWith(l.robots(origin, inMap))
		l.files[origin].Own = l.plan.owns(origin) || l.Scope.Contains(origin)
	}
	return l.files[origin]
}

func (l *launch) robots(origin weburl.Origin, inMap bool) store.Robots {
	ownForm := l.Scope.Contains(origin)
	if !ownForm && (l.plan.assumes(origin) || inMap && !l.plan.owns(origin)) {
		return robotsfile.Supplied(origin, l.oldFile)
	}
	if i := slices.IndexFunc(l.Origins, func(o *access.Origin) bool { return o.Name == origin }); i >= 0 && !l.plan.assumes(origin) {
		return l.Origins[i].Robots
	}
	if !ownForm {
		return store.Robots{Origin: string(origin), Outcome: store.RobotsNotContacted, Detail: "its host was not contacted"}
	}
	robots := l.Home.Robots
	robots.Origin = string(origin)
	return robots
}
