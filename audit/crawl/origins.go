package crawl

import (
	"fmt"
	"time"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// An origin is what its robots.txt means for our own crawler.
type origin struct {
	robots store.Robots
	file   *matcher.File
	rules  *matcher.Rules
	google *matcher.Rules
	delay  time.Duration
	stored bool
}

// meet queues an origin's robots.txt, unless the origin is known.
func (c *Crawler) meet(name weburl.Origin) {
	if _, met := c.origins[name]; !met {
		c.origins[name] = nil
		c.unasked = append(c.unasked, name)
	}
}

func (c *Crawler) newOrigin(robots store.Robots) *origin {
	file, self := matcher.Parse(robots.Body), matcher.Crawler{Token: fetch.Token}
	o := &origin{robots: robots, file: file, rules: file.Select(self).Compile(), google: file.Select(googlebot()).Compile()}
	if c.client.ObeysCrawlDelay() {
		o.delay = file.CrawlDelay(self)
	}
	return o
}

func googlebot() matcher.Crawler { return matcher.Crawler{Token: "Googlebot"} }

// blocksGoogle is false while the origin's rules are not known.
func (o *origin) blocksGoogle(address weburl.URL) bool {
	return o != nil && !o.google.Decide(address.Target()).Allowed()
}

// learn takes in an origin's robots.txt.
func (c *Crawler) learn(robots store.Robots) *origin {
	name, learnt := weburl.Origin(robots.Origin), c.newOrigin(robots)
	if learnt.delay > 0 && learnt.delay <= MaxCrawlDelay {
		if earlier := c.origins[name]; earlier == nil && c.scope.Contains(name) && !c.Settings.NoCrawl {
			c.Say(fmt.Sprintf("%s asks for %s between requests (Crawl-delay), so 1,000 pages take about %s; --rate overrides it",
				name.RobotsTxt(), learnt.delay, words.Duration(1000*learnt.delay)))
		}
		c.client.SetCrawlDelay(name, learnt.delay)
	}
	c.origins[name] = learnt
	return learnt
}

func (c *Crawler) storeRobots(o *origin) {
	c.batch.Robots = append(c.batch.Robots, o.robots)
	o.stored, o.robots.Body = true, nil
}

// announceDelay says what a Crawl-delay means now that the sitemaps show the site's size.
func (c *Crawler) announceDelay() {
	home, pages := c.origins[c.scope.Home], c.progress().Queued
	if home != nil && home.delay > 0 && home.delay <= MaxCrawlDelay && pages > 1 {
		c.Say(fmt.Sprintf("at that pace, the %s pages known so far take about %s", words.Number(pages), words.Duration(time.Duration(pages)*home.delay)))
	}
}

// permitted reports whether robots.txt, or the user for their own site, lets us fetch a URL.
// While a file is unreachable it permits nothing (RFC 9309, section 2.3.1.4).
func (c *Crawler) permitted(address weburl.URL) bool {
	return c.permittedBy(c.origins[address.Origin()], address)
}

func (c *Crawler) permittedBy(o *origin, address weburl.URL) bool {
	if o == nil || o.robots.Outcome == store.RobotsNotContacted && o.robots.Redirects == 0 {
		return false
	}
	return c.Settings.FetchBlocked && c.scope.Contains(address.Origin()) || o.robots.Outcome.Known() && o.rules.Decide(address.Target()).Allowed()
}

// isDeadEnd reports whether a blocked page was asked for only to see where it redirects. No search engine sees its links.
func (c *Crawler) isDeadEnd(address weburl.URL) bool {
	return c.Settings.FollowRedirects && c.startPages[address] == nil && c.origins[address.Origin()].blocksGoogle(address)
}

// MayFetch reports whether a URL is permitted, and its host's Crawl-delay is short enough for a crawl to end.
func (c *Crawler) MayFetch(address weburl.URL) bool {
	return c.permitted(address) && c.origins[address.Origin()].delay <= MaxCrawlDelay
}

// mayYetFetch is [Crawler.MayFetch], but true while the URL's robots.txt is on its way.
func (c *Crawler) mayYetFetch(address weburl.URL) bool {
	return c.origins[address.Origin()] == nil || c.MayFetch(address)
}
