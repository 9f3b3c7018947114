package crawl

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"robotaudit/audit/page"
	"robotaudit/audit/render"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// How pages are sorted into templates, and chosen for rendering.
const (
	maxShapes      = 40 // that are named by their first folder
	maxVariants    = 6  // of one shape, by their scripts
	maxSamples     = 5  // of a template whose scripts do not matter
	dataSamples    = 12 // of one whose pages ask for data of their own
	pagesPerRound  = 60
	hopelessFailed = 10
)

// A template is pages that share a path shape and their scripts, so that a few show what scripts do to all.
type template struct {
	store.Template
	waiting     []store.URLID // may hold some that are done
	isSorted    bool
	tried       int
	failed      int
	firstCalls  store.IDs
	asksForData bool

	// With the first, these are the sample. The page with least text is the likeliest to leave it to scripts.
	mostClicked, shortest store.URLID
	leastText             int32
}

type templateKey struct {
	shape     string
	scripts   uint32
	isBlocked bool
}

// A member is a page of a template.
type member struct {
	*template
	scripts uint32
	isDone  bool
}

// templates decide which pages to render.
type templates struct {
	all      []*template
	byKey    map[templateKey]*template
	variants map[string]int // by shape
	members  []member       // by id
	clicks   map[store.URLID]int64
	recalled map[weburl.URL]bool // pages whose directives a script changed in the last run
	due      []store.URLID       // those of them that were met
	rendered int
	obstacle store.Obstacle // why no more can be

	startHasNoindex, madeUpIsDone bool
}

func newTemplates() *templates {
	return &templates{byKey: map[templateKey]*template{}, variants: map[string]int{}, clicks: map[store.URLID]int64{}, recalled: map[weburl.URL]bool{}}
}

// recallScripted sees to it that what one run's sample found is not missed by the next, and taken for fixed.
func (c *Crawler) recallScripted(ctx context.Context, db *store.Store, run store.RunID) error {
	addresses, err := db.ScriptedPages(ctx, run, MaxRendered)
	for _, address := range addresses {
		c.templates.recalled[weburl.Restore(address)] = true
	}
	return err
}

// addToTemplate takes in a page that could be rendered. Google renders none that has a
// noindex, but a staging site's may be on every page, and must not hide them all.
func (c *Crawler) addToTemplate(response *store.Response) {
	ts, address := c.templates, c.frontier.at(response.URL).url
	if c.Render.Mode == render.Off || response.TextLength == store.UnknownLength || response.Redirect != 0 || !c.isOwn(address) {
		return
	}
	isNoindex := page.ParseDirectives(slices.Concat(response.XRobotsTag, response.MetaRobots)).Has(agents.Agent{Crawler: googlebot()}, "noindex")
	key := templateKey{ts.shapeOf(address), response.ScriptCRC, c.origins[address.Origin()].blocksGoogle(address)}
	if c.startPages[address] != nil {
		key.shape, ts.startHasNoindex = address.Target(), isNoindex
	}
	if c.Render.Mode == render.All || (response.HasScript || c.loadsBlocked(response)) && (!isNoindex || ts.startHasNoindex) {
		ts.add(key, response, ts.recalled[address])
	}
}

// loadsBlocked reports whether a page can be shown with and without a file that it needs.
func (c *Crawler) loadsBlocked(response *store.Response) bool {
	return c.Settings.FetchBlocked && slices.ContainsFunc(response.Resources, func(id store.URLID) bool {
		address := c.frontier.at(id).url
		return c.isOwn(address) && c.origins[address.Origin()].blocksGoogle(address)
	})
}

// shapeOf returns a pattern such as "/blog/*/*". It names the first folder, unless that is a date or one of too many.
func (ts *templates) shapeOf(address weburl.URL) string {
	const deepest = 3
	first, rest, isInFolder := strings.Cut(strings.Trim(address.Path(), "/"), "/")
	ending := ""
	if isInFolder {
		ending = strings.Repeat("/*", min(1+strings.Count(rest, "/"), deepest))
	}
	if address.Query() != "" {
		ending += "?*"
	}
	if shape := "/" + first + ending; isInFolder && strings.Trim(first, digits) != "" && (len(ts.variants) < maxShapes || ts.variants[shape] > 0) {
		return shape
	}
	return "/*" + ending
}

func (ts *templates) add(key templateKey, response *store.Response, isDue bool) {
	id := response.URL
	if ts.byKey[key] == nil && ts.variants[key.shape] >= maxVariants { // as when each page has a bundle of its own
		key.scripts = 0
	}
	t := ts.byKey[key]
	if t == nil {
		t = &template{Template: store.Template{Pattern: key.shape}, mostClicked: id, leastText: math.MaxInt32}
		ts.byKey[key], ts.all = t, append(ts.all, t)
		ts.variants[key.shape]++
	}
	t.Pages, t.waiting, t.isSorted = append(t.Pages, id), append(t.waiting, id), len(ts.clicks) == 0
	if response.TextLength < t.leastText {
		t.shortest, t.leastText = id, response.TextLength
	}
	if ts.clicks[id] > ts.clicks[t.mostClicked] || ts.clicks[t.mostClicked] == 0 { // with no clicks, the last
		t.mostClicked = id
	}
	ts.members = append(ts.members, make([]member, max(0, int(id)+1-len(ts.members)))...)
	ts.members[id] = member{template: t, scripts: response.ScriptCRC}
	if isDue {
		ts.due = append(ts.due, id)
	}
}

// take notes a rendering, which may be one of several of its page.
func (ts *templates) take(r *store.Rendering) {
	if int(r.URL) >= len(ts.members) || ts.members[r.URL].template == nil { // the made-up address, or of a run that was begun in another mode
		return
	}
	m := &ts.members[r.URL]
	m.Effects |= r.Effects
	if m.isDone {
		return
	}
	if m.tried == 0 {
		m.firstCalls = slices.Clone(r.Calls)
	}
	m.asksForData = m.asksForData || slices.ContainsFunc(r.Calls, func(call store.URLID) bool { return !slices.Contains(m.firstCalls, call) })
	m.isDone = true
	m.tried++
	ts.rendered++
	if r.Problem == store.NotRendered || r.Problem == store.Withheld && r.IsBare() {
		m.failed++
	}
}

func (t *template) mostlyFails() bool { return 2*t.failed > t.tried }

func (t *template) isHopeless() bool { return t.mostlyFails() && t.failed > hopelessFailed }

func (t *template) isWantedInFull(mode render.Mode) bool { return mode == render.All || t.Effects != 0 }

// next returns the pages to render in one round: samples, then the made-up address as id 0, then the most clicked of the rest.
func (ts *templates) next(mode render.Mode) []store.URLID {
	room := pagesPerRound
	if mode != render.All {
		room = min(room, MaxRendered-ts.rendered)
	}
	if pages := ts.samples(); len(pages) > 0 && room > 0 {
		return lists.First(pages, room)
	}
	if !ts.madeUpIsDone && slices.ContainsFunc(ts.all, func(t *template) bool { return t.Effects.Has(store.SuppliesText) }) {
		ts.madeUpIsDone = true
		return []store.URLID{0}
	}
	if pages := ts.rest(mode); len(pages) > 0 && room > 0 {
		return lists.First(pages, room)
	}
	return nil
}

func (ts *templates) isDone(id store.URLID) bool { return ts.members[id].isDone }

func (ts *templates) samples() (pages []store.URLID) {
	for _, t := range ts.all {
		if t.tried < maxSamples {
			pages = append(pages, t.Pages[0], t.mostClicked, t.shortest)
		}
		pages = append(pages, t.spread()...)
	}
	ts.due = slices.DeleteFunc(ts.due, ts.isDone)
	return slices.DeleteFunc(lists.Distinct(append(pages, ts.due...)), ts.isDone)
}

// spread returns pages from all over a template, if too few have been tried.
func (t *template) spread() (pages []store.URLID) {
	wanted := 2 // with the first, the last and the shortest, that is at least three
	if t.asksForData {
		wanted = dataSamples
	}
	if t.tried >= wanted || t.mostlyFails() {
		return nil
	}
	for n := range wanted {
		pages = append(pages, t.Pages[n*len(t.Pages)/wanted])
	}
	return pages
}

func (ts *templates) rest(mode render.Mode) (pages []store.URLID) {
	byClicks := func(a, b store.URLID) int { return cmp.Or(cmp.Compare(ts.clicks[b], ts.clicks[a]), cmp.Compare(a, b)) }
	for _, t := range ts.all {
		if !t.isWantedInFull(mode) && mode != render.Thorough || t.isHopeless() {
			continue
		}
		if !t.isSorted {
			slices.SortFunc(t.waiting, byClicks)
			t.isSorted = true
		}
		for len(t.waiting) > 0 && ts.isDone(t.waiting[0]) {
			t.waiting = t.waiting[1:]
		}
		most := pagesPerRound
		if t.mostlyFails() {
			most = hopelessFailed
		}
		pages = append(pages, lists.First(t.waiting, most)...)
	}
	slices.SortFunc(pages, byClicks)
	return slices.DeleteFunc(pages, ts.isDone)
}

// rows returns the templates as they are stored.
func (ts *templates) rows(mode render.Mode) []store.Template {
	return lists.Map(ts.all, func(t *template) store.Template {
		switch {
		case t.tried == len(t.Pages), t.tried > 0 && !t.isWantedInFull(mode):
		case ts.obstacle != "":
			t.Obstacle = ts.obstacle
		case t.isHopeless():
			t.Obstacle = store.MostFailed
		case mode != render.All && ts.rendered >= MaxRendered:
			t.Obstacle = store.RenderLimit
		default:
			t.Obstacle = store.StoppedFirst
		}
		return t.Template
	})
}
