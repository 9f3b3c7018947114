package site

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Options say how to judge a run.
type Options struct {
	Catalogue agents.Catalogue
	Agents    []agents.Agent
	Also      []agents.Agent // judged for a check's sake, and not reported
	Robots    []byte         // if not nil, stands in for the site's own files
	Newer     []store.Robots // read since the run, and used in place of its own
}

// A loader holds what is needed only while a run is read.
type loader struct {
	*Site
	db        *store.Store
	options   Options
	byName    map[weburl.Origin]*access.Origin
	traits    map[traitsKey]*Traits
	blockedAt map[Reference]int // places in DeadEnds
	redo      bool              // a depth changed after the page's own links were counted
}

// Load reads a run and judges its URLs.
func Load(ctx context.Context, db *store.Store, run store.Run, options Options) (*Site, error) {
	l := &loader{
		Site: &Site{Run: run, Scope: ScopeOf(run), Catalogue: options.Catalogue},
		db:   db, options: options,
		byName: map[weburl.Origin]*access.Origin{}, traits: map[traitsKey]*Traits{}, blockedAt: map[Reference]int{},
	}
	l.indexAgents()
	for _, read := range []func(context.Context) error{l.readOrigins, l.readURLs, l.readSeeds, l.readSitemaps, l.readResponses, l.readRest} {
		if err := read(ctx); err != nil {
			return nil, fmt.Errorf("reading run %d: %w", run.ID, err)
		}
	}
	l.classify()
	return l.Site, nil
}

// ScopeOf returns the origins that are a run's own.
func ScopeOf(run store.Run) weburl.Scope {
	return weburl.Scope{Start: weburl.Restore(run.StartURL).Origin(), Home: weburl.Origin(run.Home)}
}

func (l *loader) indexAgents() {
	anyone, _ := l.Catalogue.Lookup(matcher.Star)
	l.judged = access.Index(slices.Concat([]agents.Agent{anyone}, l.Catalogue.SearchEngines(), l.options.Agents, l.options.Also))
	l.Anyone, l.Engines, l.Agents = l.judged[0], l.judged[1:3], l.judged[3:][:len(l.options.Agents)]
}

func (l *loader) readOrigins(ctx context.Context) error {
	files, err := l.db.Robots(ctx, l.Run.ID)
	if err != nil {
		return err
	}
	for _, robots := range files {
		if i := slices.IndexFunc(l.options.Newer, func(r store.Robots) bool { return r.Origin == robots.Origin }); i >= 0 {
			robots = l.options.Newer[i]
		}
		l.addOrigin(robots)
	}
	l.Home = l.origin(l.Scope.Home)
	return nil
}

func (l *loader) addOrigin(robots store.Robots) *access.Origin {
	name := weburl.Origin(robots.Origin)
	own := l.Scope.Contains(name)
	if own && l.options.Robots != nil {
		robots = robotsfile.Supplied(name, l.options.Robots)
	}
	origin := access.NewOrigin(robots, l.judged)
	origin.Own = own
	l.byName[name] = origin
	l.Origins = append(l.Origins, origin)
	return origin
}

func (l *loader) origin(name weburl.Origin) *access.Origin {
	if origin := l.byName[name]; origin != nil {
		return origin
	}
	return l.addOrigin(store.Robots{Origin: string(name), Outcome: store.RobotsNotContacted, Detail: "the audit stopped first"})
}

func (l *loader) readURLs(ctx context.Context) error {
	count, err := l.db.CountURLs(ctx, l.Run.ID)
	if err != nil {
		return err
	}
	l.urls = make([]URL, count+1)
	for stored, err := range l.db.URLs(ctx, l.Run.ID) {
		if err != nil {
			return err
		}
		address := weburl.Restore(stored.Address)
		l.urls[stored.ID] = URL{Address: address, Depth: Unreached, Ruling: l.origin(address.Origin()).Judge(address.Target())}
	}
	return nil
}

func (l *loader) readSeeds(ctx context.Context) error {
	for seed, err := range l.db.Seeds(ctx, l.Run.ID) {
		if err != nil {
			return err
		}
		if u := &l.urls[seed.URL]; seed.Source == store.FromStart {
			l.Start, u.Depth = u, 0
			u.FoundIn |= AsStart
		} else {
			u.FoundIn |= InList
			u.Clicks += seed.Clicks
			l.HasClicks = l.HasClicks || seed.Clicks > 0
		}
	}
	return nil
}

func (l *loader) readSitemaps(ctx context.Context) error {
	for sitemap, err := range l.db.Sitemaps(ctx, l.Run.ID) {
		if err != nil {
			return err
		}
		for as, ids := range map[Sources]store.IDs{InSitemap: sitemap.Pages, AsAlternate: sitemap.Alternates, AsMedia: sitemap.Media} {
			for _, id := range ids {
				l.urls[id].FoundIn |= as
			}
		}
		l.Sitemaps = append(l.Sitemaps, Sitemap{sitemap.WithoutURLs(), len(sitemap.Pages)})
	}
	return nil
}

func (l *loader) readRest(ctx context.Context) (err error) {
	if l.Limits, err = l.db.Limits(ctx, l.Run.ID); err != nil {
		return err
	}
	if l.Staged, err = l.db.Staged(ctx, l.Run.ID); err != nil {
		return err
	}
	l.Files, err = l.db.Files(ctx, l.Run.ID)
	return err
}

// classify types each URL, now that every way of finding it is known.
func (l *loader) classify() {
	for i := 1; i < len(l.urls); i++ {
		switch u := &l.urls[i]; {
		case u.FoundIn.Has(AsStart | AsLink | InSitemap | InList | AsRedirect),
			u.FoundIn.Has(AsCanonical|AsAlternate) && l.Owns(u):
			u.Type = Page
			u.Ruling.Pages++
		case u.FoundIn.Has(AsResource | AsMedia):
			u.Type = Asset
			u.Ruling.Assets++
		}
	}
	// Other origins' files arrive in any order, and reports must not vary with that.
	slices.SortFunc(l.Origins, func(a, b *access.Origin) int { return strings.Compare(l.rank(a), l.rank(b)) })
}

func (l *loader) rank(origin *access.Origin) string {
	switch {
	case origin == l.Home:
		return "0"
	case origin.Own:
		return "1" + string(origin.Name)
	}
	return "2" + string(origin.Name)
}
