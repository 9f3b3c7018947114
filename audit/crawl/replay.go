package crawl

import (
	"context"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// replay rebuilds the crawler's state from a run's facts, in the order that they first arrived.
// It returns whether the run has its seeds, and the sitemaps that it has read.
func (c *Crawler) replay(ctx context.Context, db *store.Store, run store.RunID) (seeded bool, sitemaps map[weburl.URL]store.Sitemap, err error) {
	sitemaps = map[weburl.URL]store.Sitemap{}
	err = db.Read(ctx, run, store.Reader{
		Robots: func(robots *store.Robots) { c.learn(*robots).stored = true },
		URL:    func(stored *store.URL) { c.add(weburl.Restore(stored.Address)) },
		Seed: func(seed *store.Seed) {
			seeded = true
			c.takeSeed(*seed)
		},
		Sitemap: func(row *store.Sitemap) {
			c.takeSitemap(row)
			sitemaps[weburl.Restore(row.URL)] = row.WithoutURLs()
		},
		Response: c.takeResponse,
	})
	if err != nil {
		return false, nil, err
	}
	return seeded, sitemaps, db.Read(ctx, run, store.Reader{Rendering: c.takeRendering})
}
