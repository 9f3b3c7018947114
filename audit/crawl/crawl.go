// Package crawl collects a site into the store: its robots.txt files, its
// sitemaps, and the pages that links lead to.
//
// Requests run in parallel, but one goroutine owns all state and takes their
// results in the order that they were asked for. So a site always gives the
// same crawl, and a stopped one goes on by replaying what was stored.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/render"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Limits that make every crawl end. docs/limits.md explains them.
const (
	MaxURLs          = 10_000_000
	MaxUnlistedPages = 100_000 // unless Options.MaxPages is set
	MaxOrigins       = 1_000
	MaxSitemaps      = 20_000
	MaxSitemapDepth  = 5
	MaxRedirects     = 10
	MaxCrawlDelay    = time.Minute
	MaxRendered      = 500 // pages, with [render.Auto]

	DefaultPatternLimit = 500
)

// Options say what to collect.
type Options struct {
	Start    weburl.URL
	Settings store.Settings
	Robots   []byte // unless nil, used in place of the site's own file
	List     []urllist.Entry
	Probe    []agents.Agent // whose User-Agent strings to request a few pages under

	Render render.Options

	MaxPages     int // to fetch; 0 for no limit but MaxUnlistedPages
	PatternLimit int // pages to fetch from one suspected trap

	// AlsoRobots are origins whose robots.txt is wanted though no URL is on them.
	AlsoRobots func(home weburl.Origin) []weburl.Origin

	Say      func(message string) // something that the user should know at once
	Progress func(Progress)
}

// Progress is how far a crawl has come.
type Progress struct {
	Found              int
	Fetched, Queued    int // Queued leaves out pages that will not be fetched
	Rendered, ToRender int
}

// A Crawler collects one run.
type Crawler struct {
	Options
	client     *fetch.Client
	loaders    sync.Pool
	scope      weburl.Scope
	filter     filter
	startPages map[weburl.URL]*visit // fetched while finding the site's home

	frontier *frontier
	origins  map[weburl.Origin]*origin // nil while the robots.txt is on its way
	unasked  []weburl.Origin           // those whose robots.txt is yet to be asked for
	files    map[weburl.URL]bool       // what was named as a sitemap; one that is true is no page, even where linked
	limits   tally

	sitemapCount int

	writer   *store.Writer
	batch    store.Batch
	storedAt time.Time
	fetched  int
	served   []weburl.URL // the first few HTML pages of the home that answered, for probes
	assets   assetSample

	templates *templates
	renderer  *render.Renderer // nil until a page is to be rendered
	lookups   *robotsLookups
	messages  map[string]int // on how many pages each stands
	outcomes  outcomes
	pictured  map[*matcher.Rule]bool // the rules that have screenshots, and whether those show a loss
}

func newCrawler(client *fetch.Client, options Options) (*Crawler, error) {
	include, includeErr := parsePatterns(options.Settings.Include)
	exclude, excludeErr := parsePatterns(options.Settings.Exclude)
	if err := cmp.Or(includeErr, excludeErr); err != nil {
		return nil, err
	}
	start := options.Start.Origin()
	c := &Crawler{
		Options: options, client: client, filter: filter{include, exclude},
		scope:      weburl.Scope{Start: start, Home: start},
		startPages: map[weburl.URL]*visit{}, files: map[weburl.URL]bool{},
		origins: map[weburl.Origin]*origin{}, limits: tally{},
		templates: newTemplates(), messages: map[string]int{}, outcomes: outcomes{}, pictured: map[*matcher.Rule]bool{},
		assets: assetSample{met: map[store.URLID]bool{}, images: map[string]int{}},
	}
	readers := &sync.Pool{New: func() any { return new(page.Reader) }}
	c.loaders.New = func() any { return newLoader(client, readers) }
	c.frontier = newFrontier(c.isOwn, c.mayYetFetch, options)
	return c, nil
}

// Home returns the origin that the start URL leads to.
func (c *Crawler) Home() weburl.Origin { return c.scope.Home }

// Run collects the site into a run, going on from whatever the run holds.
// When ctx ends it stores what it has and returns nil. earlier are the pages that could be indexed at the last audit.
func (c *Crawler) Run(ctx context.Context, db *store.Store, run store.Run, earlier []weburl.URL) error {
	c.scope.Home = weburl.Origin(run.Home)
	c.writer = db.Writer(run.ID)
	if err := c.recallScripted(context.WithoutCancel(ctx), db, run.ID); err != nil {
		return err
	}
	seeded, sitemaps, err := c.replay(context.WithoutCancel(ctx), db, run.ID)
	if err != nil {
		return err
	}
	if !seeded {
		c.seed()
	}
	c.storeFirstRobots()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := c.readSitemaps(ctx, sitemaps); err != nil {
		return err
	}
	c.announceDelay()
	if err := errors.Join(c.visitAll(ctx, earlier), c.closeRenderer()); err != nil {
		return err
	}
	c.batch.Limits, c.batch.Templates = c.limitsReached(ctx.Err() != nil), c.templates.rows(c.Render.Mode)
	return errors.Join(c.store(), c.writer.Wait())
}

// visitAll fetches pages and renders them by turns, as each can find more for the other.
func (c *Crawler) visitAll(ctx context.Context, earlier []weburl.URL) error {
	for {
		if err := c.dispatch(ctx); err != nil || ctx.Err() != nil {
			return err
		}
		if pages := c.templates.next(c.Render.Mode); pages != nil && c.startRenderer(ctx) {
			if err := c.renderPages(ctx, pages); err != nil {
				return err
			}
			continue
		}
		if !c.seedVanished(earlier) {
			return nil
		}
		earlier = nil
	}
}

// seed records the URLs that the user named.
func (c *Crawler) seed() {
	if !c.Settings.NoCrawl {
		c.addSeed(store.Seed{URL: c.identify(c.Start), Source: store.FromStart})
	}
	for _, entry := range c.List {
		c.addSeed(store.Seed{URL: c.identifyPage(entry.URL), Source: store.FromList, Clicks: entry.Clicks})
	}
	c.List = nil
}

// seedVanished queues the earlier pages that a whole crawl has not come across, if they are over a
// tenth. A few pages retire in silence, but when many go, only asking tells a move from a loss.
func (c *Crawler) seedVanished(earlier []weburl.URL) bool {
	const few = 2
	vanished := slices.DeleteFunc(slices.Clone(earlier), func(address weburl.URL) bool {
		return c.frontier.at(c.frontier.idOf(address)).state != recorded || !c.filter.admitsPage(address)
	})
	if due, abandoned := c.frontier.waiting(); len(vanished) <= max(few, len(earlier)/10) || due+abandoned > 0 {
		return false
	}
	for _, address := range vanished {
		c.addSeed(store.Seed{URL: c.identify(address), Source: store.FromEarlier})
	}
	return true
}

func (c *Crawler) addSeed(seed store.Seed) {
	if seed.URL != 0 {
		c.batch.Seeds = append(c.batch.Seeds, seed)
		c.takeSeed(seed)
	}
}

func (c *Crawler) takeSeed(seed store.Seed) {
	c.frontier.takeSeed(seed)
	if seed.Clicks > 0 && c.Render.Mode != render.Off {
		c.templates.clicks[seed.URL] += seed.Clicks
	}
}

// identify returns a URL's id, recording the URL if it is new. It returns 0
// for what is no row of the audit.
func (c *Crawler) identify(address weburl.URL) store.URLID {
	address = c.client.Live(address)
	if id := c.frontier.idOf(address); id != 0 {
		return id
	}
	if address.Target() == "/robots.txt" || c.files[address] {
		return 0
	}
	if c.frontier.count == MaxURLs {
		c.limits.count(limit{kind: store.LimitURLs}, address)
		return 0
	}
	id := c.add(address)
	c.batch.URLs = append(c.batch.URLs, store.URL{ID: id, Address: address.String()})
	return id
}

func (c *Crawler) add(address weburl.URL) store.URLID {
	c.meet(address.Origin())
	return c.frontier.add(address)
}

// identifyPage is identify for a page, which the user's filter may leave out.
func (c *Crawler) identifyPage(address weburl.URL) store.URLID {
	if !c.filter.admitsPage(address) {
		return 0
	}
	return c.identify(address)
}

// storeIfDue hands the batch to the writer when it is large or old. It is
// called only between results, so that each batch is whole in itself.
func (c *Crawler) storeIfDue() error {
	const rows, age = 500, 500 * time.Millisecond
	if len(c.batch.URLs)+len(c.batch.Responses) < rows && time.Since(c.storedAt) < age {
		return nil
	}
	return c.store()
}

func (c *Crawler) progress() Progress {
	queued, _ := c.frontier.waiting()
	if c.Settings.NoCrawl {
		queued = 0
	} else if c.MaxPages > 0 {
		queued = min(queued, max(c.MaxPages-c.fetched, 0))
	}
	return Progress{Found: c.frontier.count, Fetched: c.fetched, Queued: queued, Rendered: c.templates.rendered}
}

func (c *Crawler) store() error {
	c.Progress(c.progress())
	batch := c.batch
	c.batch, c.storedAt = store.Batch{}, time.Now()
	return c.writer.Write(batch)
}
