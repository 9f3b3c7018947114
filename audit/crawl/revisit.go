package crawl

import (
	"context"
	"time"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/render"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/store"
)

// Revisit returns a crawler that is good only for [Crawler.Sight]. The first file is the home's.
func Revisit(client *fetch.Client, options Options, files []store.Robots) (*Crawler, error) {
	c, err := newCrawler(client, options)
	if err != nil {
		return nil, err
	}
	c.scope.Home = weburl.Origin(files[0].Origin)
	for _, file := range files {
		c.learn(file)
	}
	return c, nil
}

// Delay returns the pause that the home's robots.txt asks for between requests, if it is obeyed.
func (c *Crawler) Delay() time.Duration { return c.origins[c.scope.Home].delay }

// Sight asks for one URL. It returns false if robots.txt forbids that, or ctx ends first. Any goroutine may call it.
func (c *Crawler) Sight(ctx context.Context, address weburl.URL) (store.Sighting, bool) {
	if !c.MayFetch(address) {
		return store.Sighting{}, false
	}
	v := c.load(ctx, address)
	s := store.Sighting{Address: address.String(), Response: v.facts()}
	for _, reference := range v.References {
		switch target := c.targetOf(reference, address); reference.Relation {
		case page.Redirect:
			if refreshesItself := target == address && s.Status/100 == 2; s.RedirectsTo == "" && !refreshesItself && c.filter.admitsPage(target) {
				s.RedirectsTo = target.String()
			}
		case page.Canonical:
			if s.CanonicalAt == "" && c.filter.admitsPage(target) {
				s.CanonicalAt = target.String()
			}
		case page.Link, page.NofollowLink:
			if c.isOwn(target) {
				s.LinksTo = append(s.LinksTo, target.String())
			}
		case page.Resource:
			if c.filter.admitsAsset(target) {
				s.Loads = append(s.Loads, target.String())
			}
		}
	}
	return s, v.err == nil || ctx.Err() == nil
}

// Draw renders some pages as Googlebot does. It leaves out those that did not finish.
func (c *Crawler) Draw(ctx context.Context, addresses []weburl.URL) (map[weburl.URL]store.Rendering, error) {
	drawn := map[weburl.URL]store.Rendering{}
	if len(addresses) == 0 || c.Render.Mode == render.Off || !c.startRenderer(ctx) {
		return drawn, nil
	}
	c.shareRobots()
	for i, views := range c.viewsOfAll(ctx, addresses, c.asGooglebot) {
		if len(views) > 0 && views[0].Problem != store.NotRendered {
			views[0].discountMessage(0)
			drawn[addresses[i]] = views[0].Rendering
		}
	}
	return drawn, c.closeRenderer()
}

func (c *Crawler) asGooglebot(ctx context.Context, address weburl.URL) []*view {
	if !c.MayFetch(address) {
		return nil
	}
	return []*view{c.view(ctx, address, func(*matcher.Rule) bool { return true })}
}
