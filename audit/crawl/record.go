package crawl

import (
	"slices"
	"strings"

	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// record gives a visit's URLs their ids, and adds it to the batch and the frontier.
func (c *Crawler) record(id store.URLID, v *visit) {
	response := v.facts()
	response.URL = id

	from := c.frontier.at(id).url
	c.referAll(&response, from, v.References)
	c.noteStagedPage(from, v.References)
	c.batch.Responses = append(c.batch.Responses, response)
	c.takeResponse(&response)
}

func (c *Crawler) referAll(response *store.Response, from weburl.URL, references []page.Reference) {
	own, deadEnd := c.isOwn(from), c.isDeadEnd(from)
	c.frontier.prefetch(references)
	for _, reference := range references {
		// A listed page on another site is asked how it answers, and no more.
		if own && (!deadEnd || reference.Relation > page.NofollowLink) || reference.Relation == page.Redirect {
			c.refer(response, c.targetOf(reference, from), reference.Relation)
		}
	}
	for _, ids := range []*store.IDs{&response.Links, &response.NofollowLinks, &response.Alternates, &response.Resources, &response.Media} {
		slices.Sort(*ids)
		*ids = slices.Compact(*ids)
	}
	if response.Redirect == response.URL && response.Status/100 == 2 {
		response.Redirect = 0 // a page that refreshes itself
	}
}

// targetOf returns the URL that a page's reference names. A page that was opened with a key is still its own canonical.
func (c *Crawler) targetOf(reference page.Reference, from weburl.URL) weburl.URL {
	target := c.client.Live(reference.URL)
	if reference.Relation == page.Canonical && target.SameButForKeys(from) {
		return from
	}
	return target
}

// takeResponse takes in a response that has just come, or one that is being replayed.
func (c *Crawler) takeResponse(response *store.Response) {
	c.fetched++
	c.frontier.takeResponse(response)
	c.sampleAssets(response)
	c.addToTemplate(response)
	address := c.frontier.at(response.URL).url
	served := response.Status/100 == 2 && response.Problem == "" && strings.Contains(response.ContentType, "html")
	if served && address.Origin() == c.scope.Home && len(c.served) < maxProbeCandidates {
		c.served = append(c.served, address)
	}
}

func (c *Crawler) refer(response *store.Response, target weburl.URL, relation page.Relation) {
	switch relation {
	case page.Link:
		response.Links = appendID(response.Links, c.identifyLink(target))
	case page.NofollowLink:
		response.NofollowLinks = appendID(response.NofollowLinks, c.identifyLink(target))
	case page.Alternate:
		response.Alternates = appendID(response.Alternates, c.identifyPage(target))
	case page.Resource:
		response.Resources = appendID(response.Resources, c.identifyAsset(target))
	case page.Media:
		response.Media = appendID(response.Media, c.identifyAsset(target))
	case page.LinkedMedia:
		if c.isOwn(target) {
			response.Media = appendID(response.Media, c.identifyAsset(target))
		}
	case page.Canonical:
		if response.Canonical == 0 {
			response.Canonical = c.identifyPage(target)
		}
	case page.Redirect:
		if response.Redirect == 0 && (c.filter.admitsPage(target) || c.startPages[target] != nil) {
			response.Redirect = c.identify(target)
		}
	}
}

// identifyLink leaves out links to other sites.
func (c *Crawler) identifyLink(target weburl.URL) store.URLID {
	if !c.isOwn(target) {
		return 0
	}
	return c.identifyPage(target)
}

func (c *Crawler) identifyAsset(target weburl.URL) store.URLID {
	if !c.filter.admitsAsset(target) {
		return 0
	}
	return c.identify(target)
}

func appendID(ids store.IDs, id store.URLID) store.IDs {
	if id == 0 {
		return ids
	}
	return append(ids, id)
}
