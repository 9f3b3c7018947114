package site

import (
	"context"
	"fmt"
	"net/http"
	"path"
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
	Robots    []byte         // if not nil, replaces the site's own files
	Newer     []store.Robots // read since the run, and used in place of its own
}

// A loader holds what is needed only while a run is read.
type loader struct {
	*Site
	renderings
	options   Options
	byName    map[weburl.Origin]*access.Origin
	traits    map[traitsKey]*Traits
	blockedAt map[Reference]int // indexes into BlockedReferences
	redo      bool              // a depth changed after the page's own links were counted
}

// Load reads a run and judges its URLs.
func Load(ctx context.Context, db *store.Store, run store.Run, options Options) (*Site, error) {
	l := &loader{
		Site:    &Site{Run: run, Scope: ScopeOf(run), Catalogue: options.Catalogue, Missing: map[*URL]int{}, costs: map[*URL]*Cost{}},
		options: options, renderings: newRenderings(),
		byName: map[weburl.Origin]*access.Origin{}, traits: map[traitsKey]*Traits{}, blockedAt: map[Reference]int{},
	}
	l.indexAgents()
	if err := l.read(ctx, db); err != nil {
		return nil, fmt.Errorf("reading run %d: %w", run.ID, err)
	}
	l.Home = l.origin(l.Scope.Home)
	if l.Start != nil {
		l.landing = l.Start.Destination()
	}
	l.takeMadeUpRendering()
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

func (l *loader) read(ctx context.Context, db *store.Store) error {
	count, err := db.CountURLs(ctx, l.Run.ID)
	if err != nil {
		return err
	}
	l.urls = make([]URL, count+1)
	err = db.Read(ctx, l.Run.ID, store.Reader{
		Robots: l.takeRobots, URL: l.takeURL, Seed: l.takeSeed, Sitemap: l.takeSitemap, SpotCheck: l.takeSpotCheck, Response: l.takeResponse,
		Rendering: l.takeRendering, Template: l.takeTemplate,
		Limit:  func(limit *store.Limit) { l.Limits = append(l.Limits, *limit) },
		Staged: func(staged *store.Staged) { l.Staged = append(l.Staged, *staged) },
		File:   func(file *store.File) { l.Files = append(l.Files, *file) },
	})
	// Responses come nearest first, so one pass gives every depth, unless a page
	// was fetched late: after a resume, or after a limit had held it back.
	for err == nil && l.redo {
		l.redo = false
		err = db.Read(ctx, l.Run.ID, store.Reader{Response: l.shortenAll})
	}
	return err
}

func (l *loader) takeRobots(robots *store.Robots) {
	if i := slices.IndexFunc(l.options.Newer, func(r store.Robots) bool { return r.Origin == robots.Origin }); i >= 0 {
		robots = &l.options.Newer[i]
	}
	l.addOrigin(*robots)
}

func (l *loader) addOrigin(robots store.Robots) *access.Origin {
	name := weburl.Origin(robots.Origin)
	own := l.Scope.Contains(name)
	if own && l.options.Robots != nil {
		robots = robotsfile.Supplied(name, l.options.Robots)
	}
	origin := l.OriginWith(robots)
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

func (l *loader) takeURL(stored *store.URL) {
	address := weburl.Restore(stored.Address)
	l.urls[stored.ID] = URL{Address: address, Depth: Unreached, Ruling: l.origin(address.Origin()).Judge(address.Target())}
}

func (l *loader) takeSeed(seed *store.Seed) {
	switch u := &l.urls[seed.URL]; seed.Source {
	case store.FromStart:
		l.Start, u.Depth = u, 0
		u.FoundIn |= AsStart
	case store.FromEarlier:
		u.FoundIn |= InEarlierRun
	case store.FromList:
		u.FoundIn |= InList
		u.Clicks += seed.Clicks
		l.HasClicks = l.HasClicks || seed.Clicks > 0
	}
}

func (l *loader) takeSitemap(sitemap *store.Sitemap) {
	for as, ids := range map[Sources]store.IDs{InSitemap: sitemap.Pages, AsAlternate: sitemap.Alternates, AsMedia: sitemap.Media} {
		for _, id := range ids {
			l.urls[id].FoundIn |= as
		}
	}
	l.Sitemaps = append(l.Sitemaps, Sitemap{sitemap.WithoutURLs(), len(sitemap.Pages)})
}

// takeSpotCheck gets the made-up address first.
func (l *loader) takeSpotCheck(check *store.SpotCheck) {
	if check.URL != 0 {
		l.Checked = append(l.Checked, l.url(check.URL))
	}
	switch {
	case check.URL == 0:
		l.MadeUp = new(*check)
	case check.Status == 0, check.Status == http.StatusUnauthorized, check.Status == http.StatusTooManyRequests: // it is only we who are turned away
		l.Unanswered = append(l.Unanswered, l.url(check.URL))
	case strings.Contains(path.Base(l.url(check.URL).Address.Path()), "print."): // crawlers do not print
	case check.Status >= 400, check.Title != "", l.MadeUp != nil && alike(check.Fingerprint, l.MadeUp.Fingerprint):
		l.Missing[l.url(check.URL)] = check.Status
	}
}

// classify sets the type and state of each URL, now that every way of finding it is known.
func (l *loader) classify() {
	for i := 1; i < len(l.urls); i++ {
		u := &l.urls[i]
		u.IfAllowed = l.StateIfAllowed(u)
		switch {
		case u.FoundIn.Has(AsStart | AsLink | InSitemap | InList | AsRedirect | InEarlierRun),
			u.FoundIn.Has(AsCanonical|AsAlternate) && l.Owns(u):
			u.Type = Page
			u.Ruling.Pages++
			if origin := u.Ruling.Origin; origin == l.Home || origin.Own && u.IfAllowed != Redirected {
				origin.HasContent = true
			}
		case u.FoundIn.Has(AsResource | AsMedia | AsCall):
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
