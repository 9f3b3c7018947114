package crawl

import (
	"context"
	"sync"

	"robotaudit/audit/weburl"
)

// robotsLookups give the browser's requests, on any goroutine, the rules of their hosts.
type robotsLookups struct {
	fetch func(weburl.Origin) *origin

	mu      sync.Mutex
	origins map[weburl.Origin]*lookup
}

type lookup struct {
	done chan struct{}
	*origin
}

// get returns nil if ctx ends first. The file is still fetched, for the next page.
func (ls *robotsLookups) get(ctx context.Context, name weburl.Origin) *origin {
	ls.mu.Lock()
	l := ls.origins[name]
	if l == nil && len(ls.origins) < MaxOrigins {
		l = &lookup{done: make(chan struct{})}
		ls.origins[name] = l
		go func() {
			l.origin = ls.fetch(name)
			close(l.done)
		}()
	}
	ls.mu.Unlock()
	if l == nil {
		return nil
	}
	select {
	case <-l.done:
		return l.origin
	case <-ctx.Done():
		return nil
	}
}

// shareRobots gives the crawl and the browser each other's files, so that both go by the one that is stored.
func (c *Crawler) shareRobots() {
	ls := c.lookups
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for name, o := range c.origins {
		if o != nil && ls.origins[name] == nil {
			ls.origins[name] = &lookup{make(chan struct{}), o}
			close(ls.origins[name].done)
		}
	}
	for name, l := range ls.origins {
		select {
		case <-l.done:
			if c.origins[name] == nil && l.origin != nil {
				c.storeRobots(c.learn(l.robots))
			}
		default:
		}
	}
}
