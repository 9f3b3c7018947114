package migrate

import (
	"net/http"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A snapshot is the web as a crawler finds it, either today or after the launch.
type snapshot struct {
	plan    *Plan      // empty for today, when nothing is assumed
	site    *site.Site // nil if it was not seen
	pages   map[weburl.URL]*site.URL
	landing *site.URL

	crawlers []access.Agent
	files    map[weburl.Origin]*access.Origin
	oldFile  []byte // what a domain that is left behind will serve as its robots.txt
}

func newSnapshot(plan *Plan, s *site.Site, crawlers []access.Agent) *snapshot {
	w := &snapshot{plan: plan, site: s, crawlers: crawlers, pages: map[weburl.URL]*site.URL{}, files: map[weburl.Origin]*access.Origin{}}
	if s != nil {
		w.landing = s.Landing()
		for page := range s.Pages() {
			w.pages[page.Address] = page
		}
	}
	return w
}

// blockedForUs reports whether robots.txt kept our crawler from a page that a search engine may read.
func (w *snapshot) blockedForUs(page *site.URL) bool {
	return page != nil && page.Answer == nil && w.site.Start != nil && page.Ruling.Verdict(w.site.Anyone) == access.Blocked &&
		slices.ContainsFunc(w.site.Engines, func(engine access.Agent) bool { return page.Ruling.Verdict(engine) == access.Allowed })
}

// A redirectChain is where a crawler that asks for one URL is led.
type redirectChain struct {
	stops   []weburl.URL
	rulings []*access.Ruling // on each stop, by its own host's file
	end     *site.URL        // nil if the audit never met the last stop

	hops                      int // not counting an assumed one, which may be merged with the next
	loops, assumed, temporary bool
}

func (t redirectChain) last() weburl.URL { return t.stops[len(t.stops)-1] }

func (t redirectChain) moved() bool { return len(t.stops) > 1 }

// answer returns how the last stop answered, or nil if it was not asked.
func (t redirectChain) answer() *site.Answer {
	if t.end == nil {
		return nil
	}
	return t.end.Answer
}

// arrives reports whether the trip ends at a working page.
func (t redirectChain) arrives() bool { return t.end != nil && t.end.OK() }

// arrivesAllowed reports whether it ends at a working page that a crawler may fetch.
func (t redirectChain) arrivesAllowed(crawler access.Agent) bool {
	return t.arrives() && t.rulings[len(t.rulings)-1].Verdict(crawler) == access.Allowed
}

func (t redirectChain) status() int {
	if t.answer() == nil {
		return 0
	}
	return t.answer().Status
}

// verdict is the worst on any stop, and the first stop that has it.
func (t redirectChain) verdict(crawler access.Agent) (access.Verdict, int) {
	for _, verdict := range []access.Verdict{access.Blocked, access.Unknown} {
		if i := slices.IndexFunc(t.rulings, func(r *access.Ruling) bool { return r.Verdict(crawler) == verdict }); i >= 0 {
			return verdict, i
		}
	}
	return access.Allowed, 0
}

// follow goes through planned, assumed and real redirects, in that order at each stop.
func (w *snapshot) follow(address weburl.URL) (t redirectChain) {
	const longest = 32
	for len(t.stops) < longest && !t.loops {
		t.loops = slices.Contains(t.stops, address)
		t.stops, t.end = append(t.stops, address), w.pages[address]
		row, planned := w.plan.planned(address)
		t.rulings = append(t.rulings, w.file(address.Origin(), planned).Judge(address.Target()))

		// Staging answers for every form of the live name that its own redirects use.
		answered := t.moved() && t.answer() != nil
		switch {
		case planned:
			address, t.hops, t.temporary = row.To, t.hops+1, t.temporary || row.Temporary
		case w.plan.assumes(address.Origin()) && !answered:
			address, t.assumed = address.On(w.plan.New), true
		case t.answer() != nil && t.answer().Redirect != nil:
			address, t.hops, t.temporary = t.answer().Redirect.Address, t.hops+1, t.temporary || isTemporary(t.status())
		default:
			return t
		}
	}
	t.end = nil
	return t
}

func isTemporary(status int) bool {
	return status == http.StatusFound || status == http.StatusSeeOther || status == http.StatusTemporaryRedirect
}

// file returns the robots.txt that an origin has in this world.
func (w *snapshot) file(origin weburl.Origin, inMap bool) *access.Origin {
	if w.files[origin] == nil {
		w.files[origin] = access.NewOrigin(w.robots(origin, inMap), w.crawlers)
	}
	return w.files[origin]
}

func (w *snapshot) robots(origin weburl.Origin, inMap bool) store.Robots {
	unread := store.Robots{Origin: string(origin), Outcome: store.RobotsNotContacted, Detail: "its host was not contacted"}
	if w.site == nil {
		return unread
	}
	ownForm := w.site.Scope.Contains(origin)
	if !ownForm && (w.plan.assumes(origin) || inMap && !w.plan.owns(origin)) {
		return robotsfile.Supplied(origin, w.oldFile)
	}
	if i := slices.IndexFunc(w.site.Origins, func(o *access.Origin) bool { return o.Name == origin }); i >= 0 && !w.plan.assumes(origin) {
		return w.site.Origins[i].Robots
	}
	if !ownForm {
		return unread
	}
	robots := w.site.Home.Robots
	robots.Origin = string(origin)
	return robots
}
