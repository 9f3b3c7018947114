package crawl

import (
	"context"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// replayed is the work that a run has done already.
type replayed struct {
	seeded   bool
	sitemaps map[weburl.URL]store.Sitemap
}

// replay rebuilds the crawler's state from a run's facts, in the order that
// they first arrived. For a new run there are none.
func (c *Crawler) replay(ctx context.Context, db *store.Store, run store.RunID) (replayed, error) {
	stored := replayed{sitemaps: map[weburl.URL]store.Sitemap{}}
	files, err := db.Robots(ctx, run)
	if err != nil {
		return stored, err
	}
	for _, robots := range files {
		c.learn(robots).stored = true
	}
	for url, err := range db.URLs(ctx, run) {
		if err != nil {
			return stored, err
		}
		address := weburl.Restore(url.Address)
		c.frontier.add(address)
		c.origins.meet(address.Origin())
	}
	for seed, err := range db.Seeds(ctx, run) {
		if err != nil {
			return stored, err
		}
		stored.seeded = true
		c.frontier.takeSeed(*seed)
	}
	for sitemap, err := range db.Sitemaps(ctx, run) {
		if err != nil {
			return stored, err
		}
		c.takeSitemap(sitemap)
		stored.sitemaps[weburl.Restore(sitemap.URL)] = sitemap.WithoutURLs()
	}
	for response, err := range db.Responses(ctx, run) {
		if err != nil {
			return stored, err
		}
		c.takeResponse(response)
	}
	return stored, nil
}
