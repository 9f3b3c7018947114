package crawl

import (
	"context"
	"path"
	"strings"
	"sync"

	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// MadeUpName is a page that no site has.
const MadeUpName = "robotaudit-no-such-page"

// MadeUpAddress returns the address of that page beside a start page.
func MadeUpAddress(start weburl.URL, home weburl.Origin) weburl.URL {
	folder, _ := path.Split(start.Path())
	return home.At(folder + MadeUpName)
}

// maxResources is how many stylesheets and scripts are asked for. Those nearest the start are the template's.
const maxResources = 20

func (c *Crawler) noteResources(ids store.IDs) {
	for _, id := range ids {
		if len(c.resources) < maxResources && c.isOwn(c.frontier.entries[id].url) {
			c.resources = lists.AppendNew(c.resources, id)
		}
	}
}

// spotChecks asks for a made-up address, and for the first stylesheets and scripts. If ctx ends, it returns none.
func (c *Crawler) spotChecks(ctx context.Context) []store.SpotCheck {
	if c.Settings.NoCrawl {
		return nil
	}
	checks := make([]store.SpotCheck, 1+len(c.resources))
	var requests sync.WaitGroup
	requests.Go(func() { checks[0] = c.spotCheck(ctx, 0, MadeUpAddress(c.Start, c.scope.Home)) })
	for i, id := range c.resources {
		requests.Go(func() { checks[1+i] = c.spotCheck(ctx, id, c.frontier.entries[id].url) })
	}
	requests.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return checks
}

// spotCheck follows the redirects that only respell the made-up address, as by adding a slash or a language.
func (c *Crawler) spotCheck(ctx context.Context, id store.URLID, address weburl.URL) store.SpotCheck {
	const mostHops = 3
	for range mostHops {
		if !c.MayFetch(address) {
			break
		}
		v := c.load(ctx, address)
		if v.response.Problem == store.Challenged {
			break
		}
		address = c.client.Live(v.redirect())
		if !strings.Contains(address.Path(), MadeUpName) {
			return store.SpotCheck{URL: id, Status: v.response.Status, Fingerprint: v.response.Fingerprint}
		}
	}
	return store.SpotCheck{URL: id}
}
