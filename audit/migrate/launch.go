package migrate

import (
	"net/http"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/migrate/redirects"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A launch is the new site as crawlers will find it: what it answers, with the redirects that are planned or assumed laid over that.
type launch struct {
	*site.Site
	plan    *Plan
	oldFile []byte // what a domain that is left behind will serve as its robots.txt

	served  map[weburl.URL]*site.URL // as the site answers now
	pages   map[weburl.URL]*site.URL
	files   map[weburl.Origin]*access.Origin
	planned map[*site.URL]redirects.Row
	assumed map[*site.URL]bool
}

// newLaunch lays out every URL that the old ones lead through.
func newLaunch(s *site.Site, plan *Plan, oldFile []byte, old []urllist.Entry) *launch {
	l := &launch{
		Site: s, plan: plan, oldFile: oldFile,
		served: map[weburl.URL]*site.URL{}, pages: map[weburl.URL]*site.URL{}, files: map[weburl.Origin]*access.Origin{},
		planned: map[*site.URL]redirects.Row{}, assumed: map[*site.URL]bool{},
	}
	for page := range s.Pages() {
		l.served[page.Address] = page
	}
	for _, entry := range old {
		l.add(entry.URL).Clicks = entry.Clicks
	}
	for _, page := range l.pages { // only now can a loop be seen
		page.IfAllowed = s.StateIfAllowed(page)
	}
	return l
}

// add goes through planned, assumed and real redirects, in that order at each stop.
func (l *launch) add(address weburl.URL) *site.URL {
	if page := l.pages[address]; page != nil {
		return page
	}
	row, isPlanned := l.rowFor(address)
	page := &site.URL{Address: address, Ruling: l.file(address.Origin(), isPlanned).Judge(address.Target())}
	l.pages[address] = page
	switch served := l.answerAt(address); {
	case isPlanned:
		l.planned[page], page.Answer = row, l.plannedAnswer(row)
	case l.plan.assumes(address.Origin()) && (served == nil || l.answerAt(address.On(l.plan.New)) != nil):
		l.assumed[page], page.Answer = true, l.plannedAnswer(redirects.Row{To: address.On(l.plan.New)})
	case served != nil:
		page.Answer = &site.Answer{Fingerprint: served.Fingerprint, Traits: served.Traits, Rendered: served.Rendered}
		page.Answer.Redirect, page.Answer.Canonical = l.onward(served.Redirect), l.onward(served.Canonical)
	}
	return page
}

func (l *launch) onward(next *site.URL) *site.URL {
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

func (l *launch) plannedAnswer(row redirects.Row) *site.Answer {
	switch {
	case row.Removes:
		return &site.Answer{Traits: &site.Traits{Status: http.StatusGone}}
	case row.Temporary:
		return &site.Answer{Traits: &site.Traits{Status: http.StatusFound}, Redirect: l.add(row.To)}
	}
	return &site.Answer{Traits: &site.Traits{Status: http.StatusMovedPermanently}, Redirect: l.add(row.To)}
}

// isServed reports whether the new site already redirects a planned stop to where the map's rows lead.
func (l *launch) isServed(stop *site.URL) bool {
	served := l.served[stop.Address]
	return served != nil && served.Answer != nil && served.Answer.Redirect != nil && l.meetsPlan(served, stop)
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

// movedTo returns the test of whether another host is part of the new address: the map
// sends pages there, or it is of the same domain and was not the staging host.
func (l *launch) movedTo() func(weburl.Origin) bool {
	inMap := map[string]bool{}
	for _, row := range l.plan.mapped() {
		inMap[row.To.Origin().Site()] = true
	}
	return func(origin weburl.Origin) bool {
		return origin.Site() != l.plan.Staging.Site() && (inMap[origin.Site()] || origin.Related(l.plan.New))
	}
}
