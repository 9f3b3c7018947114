package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit/browser"
	"robotaudit/audit/render"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// startRenderer reports whether there is a browser to render with.
func (c *Crawler) startRenderer(ctx context.Context) bool {
	if c.renderer != nil || c.templates.obstacle != "" {
		return c.renderer != nil
	}
	var err error
	switch c.renderer, err = render.Start(ctx, c.client, c.Render, Matching(c.Render.AllowPost)); {
	case ctx.Err() != nil:
	case errors.Is(err, browser.ErrNoSandbox):
		c.templates.obstacle = store.NoSandbox
	case errors.Is(err, browser.ErrMissing):
		c.templates.obstacle = store.NoBrowser
	case err != nil:
		c.templates.obstacle = store.BrowserFailed
		c.Say(err.Error())
	}
	c.lookups = &robotsLookups{origins: map[weburl.Origin]*lookup{}, fetch: func(name weburl.Origin) *origin {
		if robots, _ := c.fetchRobots(ctx, name); ctx.Err() == nil { // the outcome holds the cause
			return c.newOrigin(robots)
		}
		return nil
	}}
	return c.renderer != nil
}

func (c *Crawler) closeRenderer() error {
	if c.renderer == nil {
		return nil
	}
	return c.renderer.Close()
}

// renderPages renders some pages at once, and records them in order.
func (c *Crawler) renderPages(ctx context.Context, ids []store.URLID) error {
	c.shareRobots()
	addresses := lists.Map(ids, func(id store.URLID) weburl.URL {
		return cmp.Or(c.frontier.at(id).url, MadeUpAddress(c.Start, c.scope.Home))
	})
	views := c.viewsOfAll(ctx, addresses, c.viewsOf)
	c.shareRobots()
	for _, ofPage := range views {
		if ofPage != nil {
			c.messages[ofPage[0].message]++
		}
	}
	for _, ofPage := range views {
		c.keepFewScreenshots(ofPage)
		for _, v := range ofPage {
			v.discountMessage(c.messages[v.message])
		}
		if ofPage != nil {
			c.outcomes.add(ofPage[0])
		}
	}
	for i, id := range ids {
		for _, v := range views[i] {
			v.findCause(c.outcomes)
			c.recordView(id, addresses[i], v)
		}
	}
	return c.store()
}

// viewsOfAll keeps the tabs busy. A page that ctx cuts short has no views.
func (c *Crawler) viewsOfAll(ctx context.Context, addresses []weburl.URL, viewsOf func(context.Context, weburl.URL) []*view) [][]*view {
	views, progress := make([][]*view, len(addresses)), c.progress()
	progress.ToRender = len(addresses)
	c.Progress(progress)
	var reporting sync.Mutex
	var tabs errgroup.Group
	tabs.SetLimit(c.tabs())
	for i, address := range addresses {
		tabs.Go(func() error {
			if found := viewsOf(ctx, address); ctx.Err() == nil {
				views[i] = found
			}
			reporting.Lock()
			defer reporting.Unlock()
			progress.Rendered++
			progress.ToRender--
			c.Progress(progress)
			return nil
		})
	}
	_ = tabs.Wait() // a failure is part of a view
	return views
}

// tabs is 1 at a slow pace, where pages would only wait for each other, and run out of time.
func (c *Crawler) tabs() int {
	if c.client.Interval(c.scope.Home) >= 200*time.Millisecond {
		return 1
	}
	return c.renderer.Tabs()
}

// viewsOf renders a page as Googlebot does. If it was refused files that we may fetch, it is rendered again
// with them; and if it then gains by several rules, again under each alone, to tell which does the harm.
func (c *Crawler) viewsOf(ctx context.Context, address weburl.URL) []*view {
	const mostRules = 4
	all, none := func(*matcher.Rule) bool { return true }, func(*matcher.Rule) bool { return false }
	switch home := c.lookups.get(ctx, address.Origin()); {
	case !c.permittedBy(home, address): // only the made-up address may be
		return nil
	case home.blocksGoogle(address):
		v := c.view(ctx, address, none)
		v.Unblocked = true
		return []*view{v}
	}
	views := []*view{c.view(ctx, address, all)}
	if len(views[0].rules) == 0 || views[0].Problem == store.NotRendered {
		return views
	}
	unblocked := c.view(ctx, address, none)
	views = append(views, unblocked)
	if len(unblocked.rules) > 1 && unblocked.gainsOn(views[0]) {
		for _, rule := range lists.First(unblocked.rules, mostRules) {
			views = append(views, c.view(ctx, address, func(other *matcher.Rule) bool { return other == rule }))
		}
	}
	return views
}

// view renders a page. Of the rules that block Googlebot and that we need not obey, it keeps some.
func (c *Crawler) view(ctx context.Context, address weburl.URL, keeps func(*matcher.Rule) bool) *view {
	var mu sync.Mutex
	var rules []*matcher.Rule
	metRules := func() []*matcher.Rule {
		mu.Lock()
		defer mu.Unlock()
		return slices.SortedFunc(slices.Values(rules), func(a, b *matcher.Rule) int { return a.Line - b.Line })
	}
	permit := func(ctx context.Context, asked weburl.URL) error {
		o := c.lookups.get(ctx, asked.Origin())
		obstacle := c.obstacleTo(o, asked)
		if !o.blocksGoogle(asked) {
			return obstacle
		}
		rule := o.google.Decide(asked.Target()).Rule
		if obstacle == nil {
			mu.Lock()
			defer mu.Unlock()
			rules = lists.AppendNew(rules, rule)
		}
		if obstacle != nil || keeps(rule) {
			return render.ErrBlocked
		}
		return nil
	}
	v := newView(address, c.renderer.Render(ctx, render.Job{Address: address, Permit: permit, WantsScreenshot: func() bool { return metRules() != nil }}))
	v.rules = metRules()
	v.Unblocked = slices.ContainsFunc(v.rules, func(rule *matcher.Rule) bool { return !keeps(rule) })
	return v
}

// obstacleTo says why we may not make a request, or is nil.
func (c *Crawler) obstacleTo(o *origin, address weburl.URL) error {
	switch {
	case o == nil:
		return errors.New("its robots.txt was not read in time")
	case !c.filter.admitsAsset(address):
		return errors.New("it is left out of the audit")
	case c.permittedBy(o, address):
		return nil
	case o.robots.Outcome == store.RobotsNotContacted:
		return errors.New(o.robots.Detail)
	case !o.robots.Outcome.Known():
		return errors.New("its robots.txt could not be read: " + o.robots.Detail)
	}
	return errors.New("robots.txt does not let robotaudit fetch it")
}

// keepFewScreenshots keeps a page's if it is the first to meet a rule, or the first to lose by it.
func (c *Crawler) keepFewScreenshots(views []*view) {
	isNew := false
	for _, v := range views {
		for _, r := range v.requests {
			if !r.Blocked || len(views) < 2 || c.origins[r.URL.Origin()] == nil {
				continue
			}
			rule, loses := c.origins[r.URL.Origin()].google.Decide(r.URL.Target()).Rule, views[1].gainsOn(v) && (len(views) == 2 || v.Unblocked)
			if showsLoss, has := c.pictured[rule]; !has || loses && !showsLoss {
				c.pictured[rule], isNew = loses, true
			}
		}
	}
	for _, v := range views {
		if !isNew {
			v.Screenshot = nil
		}
	}
}

// recordView gives a view's URLs their ids, and adds it to the batch and the frontier.
func (c *Crawler) recordView(id store.URLID, address weburl.URL, v *view) {
	r := v.Rendering
	r.URL = id
	if id == 0 && r.Problem == store.NotRendered { // as when it answers 404
		return
	}
	if id != 0 {
		r.ScriptCRC = c.templates.members[id].scripts
	}
	c.referAll(&r.Response, address, v.references)
	for _, request := range v.requests {
		file := c.frontier.idOf(request.URL)
		switch request.Kind {
		case render.Style:
			r.Styles = appendID(r.Styles, file)
		case render.Call:
			r.Calls = appendID(r.Calls, file)
		}
		if request.Blocked {
			r.Blocked = appendID(r.Blocked, file)
		}
	}
	if c.leadsOn(&r) && slices.ContainsFunc(slices.Concat(r.Links, r.NofollowLinks), c.isNewPage) {
		r.Effects |= store.AddsLinks
	}
	c.batch.Renderings = append(c.batch.Renderings, r)
	c.takeRendering(&r)
}

// isNewPage reports whether a link is the first to a page that Google would want.
func (c *Crawler) isNewPage(id store.URLID) bool {
	to := c.frontier.at(id)
	return !to.linked && c.startPages[to.url] == nil && !(&site.URL{Address: to.url}).IsUtility() && !c.origins[to.url.Origin()].blocksGoogle(to.url)
}

// leadsOn reports whether a rendering's links are followed. What only a lifted block shows, Googlebot does not find.
func (c *Crawler) leadsOn(r *store.Rendering) bool {
	address := c.frontier.at(r.URL).url
	return r.URL != 0 && (!r.Unblocked || c.origins[address.Origin()].blocksGoogle(address))
}

// takeRendering takes in one that has just been made, or one that is being replayed.
func (c *Crawler) takeRendering(r *store.Rendering) {
	c.templates.take(r)
	if c.leadsOn(r) {
		c.frontier.takeResponse(&r.Response)
	}
}
