package crawl

import (
	"context"
	"time"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

const (
	minWorkers = 128 // across all hosts

	// How far a lane may run ahead of a slow page, in results and in their references.
	maxAhead  = 4096
	maxUnread = 1 << 20
)

// A request is a page that has been asked for.
type request struct {
	id     store.URLID
	result *visit // nil until it is in
}

// Work hands back a function that takes in its result, to be called on the crawler's goroutine.
type work func() (takeIn func())

// A dispatcher runs requests on a bounded number of goroutines.
type dispatcher struct {
	*Crawler
	idle    chan work // taken by a goroutine that has done its last, and whose stack has grown already
	results chan func()
	busy    int
	started int // pages asked for, which MaxPages counts
}

// dispatch fetches robots.txt files and pages until none is left or ctx ends.
func (c *Crawler) dispatch(ctx context.Context) error {
	d := &dispatcher{Crawler: c, idle: make(chan work), results: make(chan func(), max(minWorkers, c.client.Concurrency())), started: c.fetched}
	defer close(d.idle)
	tick := time.NewTicker(200 * time.Millisecond)
	defer tick.Stop()
	for {
		for ctx.Err() == nil && d.startRound(ctx) {
			if err := c.storeIfDue(); err != nil {
				return err
			}
		}
		if d.busy == 0 {
			return nil
		}
		select {
		case takeIn := <-d.results:
			d.busy--
			takeIn()
		case <-tick.C:
		}
		if err := c.storeIfDue(); err != nil {
			return err
		}
	}
}

// startRound starts at most one request for each host, and reports whether any made progress.
func (d *dispatcher) startRound(ctx context.Context) bool {
	progressed := d.hasWorker() && d.startRobots(ctx)
	if d.Settings.NoCrawl {
		return progressed
	}
	for _, lane := range d.frontier.lanes {
		if d.hasWorker() && d.startPage(ctx, lane) {
			progressed = true
		}
	}
	return progressed
}

func (d *dispatcher) hasWorker() bool { return d.busy < cap(d.results) }

func (d *dispatcher) start(next work) {
	d.busy++
	select {
	case d.idle <- next:
	default:
		go func() {
			for ; next != nil; next = <-d.idle {
				d.results <- next()
			}
		}()
	}
}

func (d *dispatcher) startRobots(ctx context.Context) bool {
	for len(d.unasked) > 0 && d.origins[d.unasked[0]] != nil {
		d.unasked = d.unasked[1:]
	}
	if len(d.unasked) == 0 {
		return false
	}
	origin := d.unasked[0]
	d.unasked = d.unasked[1:]
	if asked := len(d.origins) - len(d.unasked); asked > MaxOrigins && !d.scope.Contains(origin) {
		d.limits.count(limit{kind: store.LimitOrigins}, origin.Root())
		d.storeRobots(d.learn(store.Robots{Origin: string(origin), Outcome: store.RobotsNotContacted, Detail: "the site names more origins than the limit"}))
		return true
	}
	d.start(func() func() {
		robots, _ := d.fetchRobots(ctx, origin) // the outcome holds the cause
		return func() {
			if ctx.Err() == nil {
				d.storeRobots(d.learn(robots))
			}
		}
	})
	return true
}

func (d *dispatcher) startPage(ctx context.Context, lane *lane) bool {
	if len(lane.queue)+len(lane.asked) == 0 {
		d.frontier.release(lane)
	}
	full := lane.inFlight == d.client.Concurrency() || len(lane.asked) == maxAhead || lane.unread > maxUnread
	if len(lane.queue) == 0 || full || lane.stopped != nil || d.MaxPages > 0 && d.started >= d.MaxPages {
		return false
	}
	id := lane.queue[0]
	entry := d.frontier.at(id)
	if d.origins[entry.url.Origin()] == nil {
		return false // its robots.txt is on the way
	}
	lane.queue = lane.queue[1:]
	if entry.state != done && d.MayFetch(entry.url) {
		d.ask(ctx, lane, id, entry.url)
	} else {
		d.frontier.settle(entry)
	}
	return true
}

func (d *dispatcher) ask(ctx context.Context, lane *lane, id store.URLID, address weburl.URL) {
	asked, result := &request{id: id}, d.startPages[address]
	lane.asked = append(lane.asked, asked)
	lane.inFlight++
	d.started++
	d.start(func() func() {
		if result == nil {
			result = d.load(ctx, address)
		}
		return func() {
			asked.result = result
			lane.inFlight--
			lane.unread += len(result.References)
			d.takeInOrder(ctx, lane)
		}
	})
}

// takeInOrder records a lane's results up to the first that is not in yet.
func (d *dispatcher) takeInOrder(ctx context.Context, lane *lane) {
	for len(lane.asked) > 0 && lane.asked[0].result != nil {
		next := lane.asked[0]
		lane.asked[0], lane.asked = nil, lane.asked[1:]
		lane.unread -= len(next.result.References)
		switch err := next.result.err; {
		case err != nil && ctx.Err() != nil: // stopped by us, so it stays unvisited
		case fetch.GivenUp(err):
			lane.stopped = err
		default:
			d.record(next.id, next.result)
		}
	}
}
