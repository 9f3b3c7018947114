package crawl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"robotaudit/audit/fetch"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A DownError says that nothing answers at the site's address.
type DownError struct {
	Origin weburl.Origin
	Cause  error
}

func (e *DownError) Error() string {
	if fetch.UnknownAuthority(e.Cause) {
		return e.Fault() + " (for a private one, pass --ca-cert)"
	}
	return e.Fault()
}

// Fault says what is wrong, with no advice for the command line.
func (e *DownError) Fault() string {
	return fmt.Sprintf("cannot reach %s: %s", e.Origin, fetch.Describe(e.Cause))
}

func (e *DownError) Unwrap() error { return e.Cause }

// FindHome connects to a site and finds its home: where the start
// URL leads, as example.com may lead to www.example.com. It stores nothing,
// so a site that is down leaves no trace in its folder.
func FindHome(ctx context.Context, client *fetch.Client, options Options) (*Crawler, error) {
	c, err := newCrawler(client, options)
	if err != nil {
		return nil, err
	}
	start := c.scope.Start
	robots, cause := c.fetchRobots(ctx, start)
	if cause != nil && robots.Outcome == store.RobotsUnreachable && robots.Redirects == 0 {
		if fetch.NotConnected(cause) {
			return nil, &DownError{start, cause}
		}
		if err := c.confirmUp(ctx); err != nil {
			return nil, err
		}
	}
	c.learn(robots)
	if err := c.followStart(ctx, robots); err != nil {
		return nil, err
	}
	return c, ctx.Err()
}

// confirmUp tells a dead site from a dead robots.txt. It asks for the sitemap,
// since no page may be fetched while the rules are unknown.
func (c *Crawler) confirmUp(ctx context.Context) error {
	if _, err := c.client.Get(ctx, c.usualSitemap(c.scope.Start), fetch.Page()); err != nil {
		return cmp.Or(ctx.Err(), error(&DownError{c.scope.Start, err}))
	}
	return nil
}

func (c *Crawler) followStart(ctx context.Context, robots store.Robots) error {
	if c.Settings.NoCrawl || !c.MayFetch(c.Start) {
		// With no page to ask, the way that robots.txt redirects shows the home.
		if final := weburl.Restore(robots.FinalURL); final.Target() == "/robots.txt" {
			c.moveHome(ctx, c.client.Live(final).Origin())
		}
		if robots.Outcome == store.RobotsSupplied {
			return c.confirmUp(ctx)
		}
		return nil
	}

	for address := c.Start; len(c.startPages) < MaxRedirects && c.startPages[address] == nil && c.MayFetch(address); {
		visit := c.load(ctx, address)
		if visit.err != nil && robots.Outcome == store.RobotsSupplied && address == c.Start {
			return cmp.Or(ctx.Err(), error(&DownError{c.scope.Start, visit.err}))
		}
		c.startPages[address] = visit
		address = c.client.Live(visit.redirect())
		if address.IsZero() || !c.moveHome(ctx, address.Origin()) {
			break
		}
	}
	return nil
}

// moveHome makes origin the site's home, unless it is someone else's or may not be contacted.
func (c *Crawler) moveHome(ctx context.Context, origin weburl.Origin) bool {
	if origin == c.scope.Home {
		return true
	}
	if !origin.Related(c.scope.Start) || c.Settings.SameOrigin && !c.scope.Contains(origin) {
		return false
	}
	previous := c.scope.Home
	c.scope.Home = origin
	if c.origins[origin] == nil {
		robots, _ := c.fetchRobots(ctx, origin) // the outcome holds the cause
		c.learn(robots)
	}
	if c.origins[origin].robots.Outcome == store.RobotsNotContacted {
		c.scope.Home = previous
	}
	return c.scope.Home == origin
}

// storeFirstRobots stores the robots.txt files that [FindHome] fetched, unless the run has them.
func (c *Crawler) storeFirstRobots() {
	for _, name := range slices.Sorted(maps.Keys(c.origins)) {
		if origin := c.origins[name]; origin != nil && !origin.stored {
			c.storeRobots(origin)
		}
	}
	if c.AlsoRobots != nil {
		for _, origin := range c.AlsoRobots(c.scope.Home) {
			c.meet(origin)
		}
	}
}

// isOwn reports whether a URL is part of the site, so that its links are followed.
func (c *Crawler) isOwn(address weburl.URL) bool {
	return c.scope.Contains(address.Origin()) || c.startPages[address] != nil
}

func (c *Crawler) fetchRobots(ctx context.Context, origin weburl.Origin) (store.Robots, error) {
	if c.Robots != nil && c.scope.Contains(origin) {
		return robotsfile.Supplied(origin, c.Robots), nil
	}
	return robotsfile.Fetch(ctx, c.client, origin)
}
