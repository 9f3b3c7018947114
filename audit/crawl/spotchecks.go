package crawl

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"strings"
	"sync"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// MadeUpName is a page that no site has.
const MadeUpName = "robotaudit-no-such-page"

// MadeUpAddress returns the address of that page beside a start page.
func MadeUpAddress(start weburl.URL, home weburl.Origin) weburl.URL {
	folder, _ := path.Split(start.Path())
	return home.At(folder + MadeUpName)
}

// How many assets are asked for. Those nearest the start are the template's.
const (
	firstResources  = 20
	maxResources    = 50_000 // with [store.Settings.AllAssets], as are the next two
	imagesPerFolder = 10
	maxImages       = 200
)

// An assetSample is the assets to ask for after the crawl.
type assetSample struct {
	ids       []store.URLID
	met       map[store.URLID]bool
	resources int
	images    map[string]int // by folder
}

func (c *Crawler) sampleAssets(response *store.Response) {
	sample, all := &c.assets, c.Settings.AllAssets
	isNew := func(id store.URLID) bool {
		address, met := c.frontier.at(id).url, sample.met[id]
		sample.met[id] = true
		return !met && (c.isOwn(address) || all && address.Origin().Related(c.scope.Home))
	}
	for _, id := range response.Resources {
		if (sample.resources < firstResources || all && sample.resources < maxResources) && isNew(id) {
			sample.ids, sample.resources = append(sample.ids, id), sample.resources+1
		}
	}
	for _, id := range response.Media {
		if !all || len(sample.ids)-sample.resources == maxImages || !isNew(id) {
			continue
		}
		if folder := upperFolders.FindString(c.frontier.at(id).url.String()); sample.images[folder] < imagesPerFolder {
			sample.ids = append(sample.ids, id)
			sample.images[folder]++
		}
	}
}

// upperFolders reaches far enough to tell a theme's pictures from the uploads.
var upperFolders = regexp.MustCompile(`^[^/]*//([^/?]*/){1,3}`)

// spotChecks asks for a made-up address, and for the sample of assets. If ctx ends, it returns none.
func (c *Crawler) spotChecks(ctx context.Context) []store.SpotCheck {
	if c.Settings.NoCrawl {
		return nil
	}
	ids := append([]store.URLID{0}, c.assets.ids...)
	checks, slots := make([]store.SpotCheck, len(ids)), make(chan struct{}, c.client.Concurrency())
	var requests sync.WaitGroup
	for i, id := range ids {
		slots <- struct{}{}
		requests.Go(func() {
			checks[i] = c.spotCheck(ctx, id)
			<-slots
		})
	}
	requests.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return checks
}

// spotCheck follows an asset's redirects, and those that only respell the made-up address, as by adding a slash or a language.
func (c *Crawler) spotCheck(ctx context.Context, id store.URLID) store.SpotCheck {
	const mostHops = 4
	address, check := cmp.Or(c.frontier.at(id).url, MadeUpAddress(c.Start, c.scope.Home)), store.SpotCheck{URL: id}
	for hops := 0; hops < mostHops && c.MayFetch(address); hops++ {
		v := c.load(ctx, address)
		if v.response.Problem == store.Challenged {
			return store.SpotCheck{URL: id}
		}
		check.Status, check.Fingerprint = v.response.Status, v.response.Fingerprint
		address = c.client.Live(v.redirect())
		if address.IsZero() || id == 0 && !strings.Contains(address.Path(), MadeUpName) {
			break
		}
	}
	return check
}
