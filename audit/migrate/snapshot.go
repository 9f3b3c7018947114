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

func newSnapshot(plan *Plan, audited *site.Site, crawlers []access.Agent) *snapshot {
	s := &snapshot{plan: plan, site: audited, crawlers: crawlers, pages: map[weburl.URL]*site.URL{}, files: map[weburl.Origin]*access.Origin{}}
	if audited != nil {
		s.landing = audited.Landing()
		for page := range audited.Pages() {
			s.pages[page.Address] = page
		}
	}
	return s
}

// blockedForUs reports whether robots.txt kept our crawler from a page that a search engine may read.
func (s *snapshot) blockedForUs(page *site.URL) bool {
	return page != nil && page.Answer == nil && s.site.Start != nil && page.Ruling.Verdict(s.site.Anyone) == access.Blocked &&
		slices.ContainsFunc(s.site.Engines, func(engine access.Agent) bool { return page.Ruling.Verdict(engine) == access.Allowed })
}

// A redirectChain is where a crawler that asks for one URL is led.
type redirectChain struct {
	stops   []weburl.URL
	rulings []*access.Ruling // on each stop, by its own host's file
	end     *site.URL        // nil if the audit never met the last stop

	hops                      int // not counting an assumed one, which may be merged with the next
	loops, assumed, temporary bool
}

func (chain redirectChain) last() weburl.URL { return chain.stops[len(chain.stops)-1] }

func (chain redirectChain) moved() bool { return len(chain.stops) > 1 }

// answer returns how the last stop answered, or nil if it was not asked.
func (chain redirectChain) answer() *site.Answer {
	if chain.end == nil {
		return nil
	}
	return chain.end.Answer
}

// arrives reports whether the chain ends at a working page.
func (chain redirectChain) arrives() bool { return chain.end != nil && chain.end.OK() }

// arrivesAllowed reports whether it ends at a working page that a crawler may fetch.
func (chain redirectChain) arrivesAllowed(crawler access.Agent) bool {
	return chain.arrives() && chain.rulings[len(chain.rulings)-1].Verdict(crawler) == access.Allowed
}

func (chain redirectChain) status() int {
	if chain.answer() == nil {
		return 0
	}
	return chain.answer().Status
}

// verdict returns the worst verdict on any stop, and the index of the first stop that has it.
func (chain redirectChain) verdict(crawler access.Agent) (access.Verdict, int) {
	for _, verdict := range []access.Verdict{access.Blocked, access.Unknown} {
		if i := slices.IndexFunc(chain.rulings, func(r *access.Ruling) bool { return r.Verdict(crawler) == verdict }); i >= 0 {
			return verdict, i
		}
	}
	return access.Allowed, 0
}

// follow goes through planned, assumed and real redirects, in that order at each stop.
func (s *snapshot) follow(address weburl.URL) (chain redirectChain) {
	const longest = 32
	for len(chain.stops) < longest && !chain.loops {
		chain.loops = slices.Contains(chain.stops, address)
		chain.stops, chain.end = append(chain.stops, address), s.pages[address]
		row, planned := s.plan.planned(address)
		chain.rulings = append(chain.rulings, s.file(address.Origin(), planned).Judge(address.Target()))

		// Staging may redirect to another form of the live address, and then answers for that too.
		answered := chain.moved() && chain.answer() != nil
		switch {
		case planned:
			address, chain.hops, chain.temporary = row.To, chain.hops+1, chain.temporary || row.Temporary
		case s.plan.assumes(address.Origin()) && !answered:
			address, chain.assumed = address.On(s.plan.New), true
		case chain.answer() != nil && chain.answer().Redirect != nil:
			address, chain.hops, chain.temporary = chain.answer().Redirect.Address, chain.hops+1, chain.temporary || isTemporary(chain.status())
		default:
			return chain
		}
	}
	chain.end = nil
	return chain
}

func isTemporary(status int) bool {
	return status == http.StatusFound || status == http.StatusSeeOther || status == http.StatusTemporaryRedirect
}

// file returns the robots.txt that an origin has in this snapshot.
func (s *snapshot) file(origin weburl.Origin, inMap bool) *access.Origin {
	if s.files[origin] == nil {
		s.files[origin] = access.NewOrigin(s.robots(origin, inMap), s.crawlers)
	}
	return s.files[origin]
}

func (s *snapshot) robots(origin weburl.Origin, inMap bool) store.Robots {
	unread := store.Robots{Origin: string(origin), Outcome: store.RobotsNotContacted, Detail: "its host was not contacted"}
	if s.site == nil {
		return unread
	}
	ownForm := s.site.Scope.Contains(origin)
	if !ownForm && (s.plan.assumes(origin) || inMap && !s.plan.owns(origin)) {
		return robotsfile.Supplied(origin, s.oldFile)
	}
	if i := slices.IndexFunc(s.site.Origins, func(o *access.Origin) bool { return o.Name == origin }); i >= 0 && !s.plan.assumes(origin) {
		return s.site.Origins[i].Robots
	}
	if !ownForm {
		return unread
	}
	robots := s.site.Home.Robots
	robots.Origin = string(origin)
	return robots
}
