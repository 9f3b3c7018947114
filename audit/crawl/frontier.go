package crawl

import (
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A lane is one host's queue. The site's own origins share one.
type lane struct {
	queue  []store.URLID
	listed []store.URLID // follow the queue, so that a page's depth is its true distance in clicks
	due    int           // pages that are yet to be fetched

	asked    []*request // in order, until each is taken in
	inFlight int
	unread   int   // references in the results that wait in asked
	stopped  error // why the host is no longer asked
}

// The frontier knows every URL and decides which to fetch. It is driven only
// by stored facts, so replaying them rebuilds it exactly.
type frontier struct {
	entries
	lanes    []*lane // the site's own first
	laneOf   map[string]*lane
	isOwn    func(weburl.URL) bool
	mayFetch func(weburl.URL) bool
	traps    *traps

	followsRedirects bool
}

func newFrontier(isOwn, mayFetch func(weburl.URL) bool, options Options) *frontier {
	f := &frontier{
		entries: newEntries(), lanes: []*lane{{}}, laneOf: map[string]*lane{}, isOwn: isOwn, mayFetch: mayFetch, followsRedirects: options.Settings.FollowRedirects,
	}
	f.traps = newTraps(options, func(address weburl.URL) bool { return f.at(f.idOf(address)).state != recorded })
	return f
}

func (f *frontier) lane(address weburl.URL) *lane {
	if f.isOwn(address) {
		return f.lanes[0]
	}
	host := address.Origin().Host()
	if f.laneOf[host] == nil {
		f.laneOf[host] = &lane{}
		f.lanes = append(f.lanes, f.laneOf[host])
	}
	return f.laneOf[host]
}

func (f *frontier) enqueue(id store.URLID) {
	entry := f.at(id)
	entry.state = queued
	lane := f.lane(entry.url)
	lane.queue = append(lane.queue, id)
	f.expect(entry)
}

// expect counts a page as one to fetch, unless robots.txt is known to forbid that.
func (f *frontier) expect(entry *entry) {
	if !entry.due && f.mayFetch(entry.url) {
		entry.due = true
		f.lane(entry.url).due++
	}
}

// settle stops counting a page, as it was fetched or passed over.
func (f *frontier) settle(entry *entry) {
	if entry.due {
		entry.due = false
		f.lane(entry.url).due--
	}
}

func (f *frontier) takeSeed(seed store.Seed) {
	if seed.Source == store.FromStart {
		f.enqueue(seed.URL)
	} else {
		f.takeListed(seed.URL)
	}
}

// takeListed queues pages that a sitemap or the user named. No trap holds them.
func (f *frontier) takeListed(ids ...store.URLID) {
	for _, id := range ids {
		if entry := f.at(id); entry.state < listed {
			entry.state = listed
			lane := f.lane(entry.url)
			lane.listed = append(lane.listed, id)
			f.expect(entry)
		}
	}
}

// release queues the listed pages that no link led to.
func (f *frontier) release(lane *lane) {
	for _, id := range lane.listed {
		if f.at(id).state == listed {
			f.enqueue(id)
		}
	}
	lane.listed = nil
}

// takeResponse marks a page as fetched and queues what it leads to.
func (f *frontier) takeResponse(response *store.Response) {
	from := f.at(response.URL)
	if from.state == listed { // only in a replay, which has reached the listed pages
		f.release(f.lane(from.url))
	}
	from.state = done
	f.settle(from)

	follows := func(id store.URLID) bool {
		return f.followsRedirects && id == response.Redirect && from.trail.redirects < MaxRedirects
	}
	var found []store.URLID
	for relation, id := range response.References() {
		to := f.at(id)
		to.linked = to.linked || relation == store.Link
		if relation < store.Resource && to.state < queued && (f.isOwn(to.url) || follows(id)) {
			found = append(found, id)
		}
	}
	addresses := make([]weburl.URL, len(found))
	for i, id := range found {
		addresses[i] = f.at(id).url
	}
	step := f.traps.step(from.url, from.trail, response.Title, addresses)
	for _, id := range found {
		to := f.at(id)
		if to.state >= queued { // named twice by this page
			continue
		}
		to.trail = step
		if id == response.Redirect {
			to.trail.redirects = longer(from.trail.redirects)
		}
		if to.state != listed && !follows(id) {
			to.heldBy = f.traps.hold(from.url, to.url, to.trail)
			if to.heldBy != nil {
				to.state = held
				continue
			}
		}
		f.enqueue(id)
	}
}

// waiting returns how many pages are yet to be fetched, and how many more are on hosts that are no longer asked.
func (f *frontier) waiting() (due, abandoned int) {
	for _, lane := range f.lanes {
		if lane.stopped == nil {
			due += lane.due
		} else {
			abandoned += lane.due
		}
	}
	return due, abandoned
}
