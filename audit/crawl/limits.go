package crawl

import (
	"cmp"
	"errors"
	"slices"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A limit is one reason for leaving URLs unvisited.
type limit struct {
	kind    store.LimitKind
	pattern string
}

// A tally counts the URLs that each limit kept out.
type tally map[limit]*store.Limit

func (t tally) count(key limit, example weburl.URL) {
	if t[key] == nil {
		t[key] = &store.Limit{Kind: key.kind, Pattern: key.pattern, Example: example.String()}
	}
	t[key].Count++
}

// limitsReached accounts for every page that the crawl should have fetched and
// did not, largest cause first.
func (c *Crawler) limitsReached(stopped bool) []store.Limit {
	for id := range store.URLID(c.frontier.count) {
		if entry := c.frontier.at(id + 1); entry.state != recorded && entry.state != done && !c.Settings.NoCrawl && c.permitted(entry.url) {
			c.limits.count(c.whyUnvisited(entry, stopped), entry.url)
		}
	}
	var limits []store.Limit
	for _, reached := range c.limits {
		limits = append(limits, *reached)
	}
	slices.SortFunc(limits, func(a, b store.Limit) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Pattern, b.Pattern))
	})
	return limits
}

func (c *Crawler) whyUnvisited(entry *entry, stopped bool) limit {
	host := entry.url.Origin().Host()
	switch cause := c.frontier.lane(entry.url).stopped; {
	case entry.state == held:
		return entry.heldBy.limit
	case !c.MayFetch(entry.url):
		return limit{store.LimitCrawlDelay, host}
	case errors.Is(cause, fetch.ErrRateLimited):
		return limit{store.LimitRate, host}
	case cause != nil:
		return limit{store.LimitHostDown, host}
	case stopped:
		return limit{kind: store.LimitStopped}
	}
	return limit{kind: store.LimitPages}
}
