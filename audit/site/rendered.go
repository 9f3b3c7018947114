package site

import (
	"cmp"
	"slices"

	"robotaudit/audit/page"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// Rendered is what running a page's scripts showed, or why that is not known though it matters.
type Rendered struct {
	Raw     *Answer // the page as it was served
	Effects store.Effects

	Doubt    string         // why the page is unchecked; empty if it is not
	Problem  store.Problem  // if that is why
	Obstacle store.Obstacle // or that
	IsStale  bool           // it would be rendered differently now

	Undrawn bool   // it is left with little or nothing, for want of its Lacks or because of a Failure
	Failure string // what went wrong, if no blocked file is the cause
}

// RawAnswer returns how a URL answered, before any script ran.
func (u *URL) RawAnswer() *Answer {
	if u.Answer != nil && u.Answer.Rendered != nil {
		return u.Answer.Rendered.Raw
	}
	return u.Answer
}

// ScriptsDo reports whether a page's scripts are known to have one of some effects.
func (u *URL) ScriptsDo(effects store.Effects) bool {
	return u.Answer != nil && u.Answer.Rendered != nil && u.Answer.Rendered.Effects.Has(effects)
}

// Doubt says why it is not known what a page's scripts make of it, where that matters. Otherwise it is empty.
func (u *URL) Doubt() string {
	if u.Answer == nil || u.Answer.Rendered == nil {
		return ""
	}
	return u.Answer.Rendered.Doubt
}

// IsUndrawn reports whether Googlebot sees little or nothing of a page, for want of a file.
func (u *URL) IsUndrawn() bool {
	return u.Answer != nil && u.Answer.Rendered != nil && u.Answer.Rendered.Undrawn
}

// RanScripts reports whether the run rendered any page.
func (s *Site) RanScripts() bool { return s.Rendered > 0 }

// Obstacle returns why some pages were not rendered that should have been, if any were not.
func (s *Site) Obstacle() (obstacle store.Obstacle) {
	for _, t := range s.Templates {
		obstacle = cmp.Or(obstacle, t.Obstacle)
	}
	return obstacle
}

// A Template is pages that share a path shape and their scripts, and what scripts add to those that were rendered.
type Template struct {
	Pattern  string
	Example  *URL
	Pages    int
	Rendered int
	Effects  store.Effects
	Obstacle store.Obstacle

	Text, Links Addition
}

// An Addition is how much of something there is once scripts have run, and how much of that they added.
type Addition struct{ All, ByScripts int }

func additionOf(all, raw int) Addition { return Addition{all, max(0, all-raw)} }

// Plus returns the sum of two additions.
func (a Addition) Plus(other Addition) Addition {
	return Addition{a.All + other.All, a.ByScripts + other.ByScripts}
}

// Percent returns the share that scripts added.
func (a Addition) Percent() int { return (100*a.ByScripts + a.All/2) / max(a.All, 1) }

// renderings are a run's, while it is read.
type renderings struct {
	views       map[store.URLID][]*store.Rendering
	templateOf  []*Template // by id
	calls       map[store.URLID]bool
	comparisons map[use]*Comparison
	// How many more pages have their content than lack it, of those that went without a file or met with some trouble.
	fineWithout map[store.URLID]int
	fineDespite map[string]int
}

func newRenderings() renderings {
	return renderings{
		views: map[store.URLID][]*store.Rendering{}, calls: map[store.URLID]bool{}, comparisons: map[use]*Comparison{},
		fineWithout: map[store.URLID]int{}, fineDespite: map[string]int{},
	}
}

func (l *loader) takeRendering(stored *store.Rendering) {
	r := stored.Clone()
	l.views[r.URL] = append(l.views[r.URL], r)
	for _, id := range r.Calls {
		l.calls[id] = true
	}
	for _, id := range r.Styles {
		l.url(id).isStyle = true
	}
	if r.Problem == store.NotRendered && len(l.views[r.URL]) == 1 {
		l.NotRendered = append(l.NotRendered, l.url(r.URL))
	}
	if r.URL == 0 || r.Problem == store.NotRendered {
		return
	}
	l.compare(r)
	if len(l.views[r.URL]) > 1 {
		return
	}
	l.Rendered++
	vote := 1
	if r.IsBare() {
		vote = -1
	}
	l.fineDespite[r.Detail] += vote
	for _, id := range r.Blocked {
		l.fineWithout[id] += vote
	}
}

func (l *loader) takeTemplate(stored *store.Template) {
	t := &Template{Pattern: stored.Pattern, Example: l.url(stored.Pages[0]), Pages: len(stored.Pages), Effects: stored.Effects, Obstacle: stored.Obstacle}
	l.Templates = append(l.Templates, t)
	if l.templateOf == nil {
		l.templateOf = make([]*Template, len(l.urls))
	}
	for _, id := range stored.Pages {
		l.templateOf[id] = t
	}
}

// fitting returns the rendering in which just those requests were refused that robots.txt now forbids
// Googlebot, or nil. A blocked page has no such thing, so its fullest shows what it would be if allowed.
func (l *loader) fitting(id store.URLID) *store.Rendering {
	views := l.views[id]
	if id != 0 && l.blocksGoogle(id) && views != nil {
		return fullest(views)
	}
	for _, view := range views {
		if !slices.ContainsFunc(view.Resources, func(file store.URLID) bool { return l.blocksGoogle(file) != slices.Contains(view.Blocked, file) }) {
			return view
		}
	}
	return nil
}

// fullest returns the rendering with every block lifted, if there is one.
func fullest(views []*store.Rendering) *store.Rendering { return views[min(1, len(views)-1)] }

func (l *loader) blocksGoogle(id store.URLID) bool { return l.url(id).Ruling.BlocksAny(l.Engines[:1]) }

// withScripts returns a response as it is once its scripts have run, and what there is to say of that, which may be nil.
func (l *loader) withScripts(raw *store.Response) (*store.Response, *Rendered) {
	const telling = store.ChangesDirectives | store.SuppliesText
	var template Template
	if l.templateOf != nil && l.templateOf[raw.URL] != nil {
		template = *l.templateOf[raw.URL]
	}
	views := l.views[raw.URL]
	switch {
	case raw.TextLength == store.UnknownLength, raw.Redirect != 0, views != nil && views[0].ScriptCRC != raw.ScriptCRC && !raw.HasScript: // the monitor has seen it change
		return raw, nil
	case views == nil && template.Effects.Has(telling):
		return raw, &Rendered{Doubt: template.Obstacle.Clause(), Obstacle: template.Obstacle}
	case views == nil:
		return raw, nil
	}
	view, rendered := l.fitting(raw.URL), &Rendered{}
	switch {
	case views[0].ScriptCRC != raw.ScriptCRC:
		view, rendered.IsStale, rendered.Doubt = views[0], true, "their scripts have changed since they were rendered"
	case view == nil:
		view, rendered.IsStale, rendered.Doubt = views[0], true, "they were rendered under another robots.txt, which let them load other files"
	case view.Problem == store.NotRendered, view.Problem == store.Withheld && l.suffers(view):
		rendered.Doubt, rendered.Problem = view.Detail, view.Problem
	}
	rendered.Effects = view.Effects
	if view.Problem == store.NotRendered {
		rendered.Effects |= template.Effects
	}
	merged := l.withFilesOf(raw, view)
	if rendered.Doubt == "" {
		l.takeContent(merged, view, rendered)
	} else if !rendered.Effects.Has(telling) { // what was served is all that counts
		rendered.Doubt = ""
	}
	return merged, rendered
}

// suffers reports whether a page lacks its content after some trouble, that most pages which meet it do not overcome.
func (l *loader) suffers(view *store.Rendering) bool {
	return view.IsBare() && (view.TextLength == 0 || l.fineDespite[view.Detail] <= 0)
}

// withFilesOf adds a view's links and files, and the blocked files that the page would go on to ask for.
func (l *loader) withFilesOf(raw *store.Response, view *store.Rendering) *store.Response {
	union := func(a, b store.IDs) store.IDs {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	}
	merged := *raw
	merged.Links, merged.NofollowLinks = union(raw.Links, view.Links), union(raw.NofollowLinks, view.NofollowLinks)
	merged.Alternates, merged.Media = union(raw.Alternates, view.Alternates), union(raw.Media, view.Media)
	merged.Resources = union(raw.Resources, view.Resources)
	for _, other := range l.views[raw.URL] {
		blocked, _ := lists.Partition(other.Resources, l.blocksGoogle)
		merged.Resources = union(merged.Resources, blocked)
	}
	return &merged
}

// takeContent keeps the text that was served unless scripts supply it, so that a banner makes no page differ from its unrendered like.
// No script takes back a noindex.
func (l *loader) takeContent(merged *store.Response, view *store.Rendering, rendered *Rendered) {
	if view.Effects.Has(store.SuppliesText) {
		merged.Fingerprint, merged.HasMedia, merged.HasPassword = view.Fingerprint, view.HasMedia, view.HasPassword
	}
	merged.MetaRobots = lists.AppendNew(slices.Clone(merged.MetaRobots), view.MetaRobots...)
	rendered.Undrawn = slices.ContainsFunc(view.Blocked, func(file store.URLID) bool { return l.needs(view, file) && l.isEmptiedBy(view, file) })
	hasFailed := view.Problem == store.RequestFailed || view.Problem == store.ScriptFailed && view.IsBlank()
	// An app that is told that an item is gone says so, or sends the visitor on.
	hasCoped := view.Redirect != 0 || SaysNotFound(view.Fingerprint)
	if !rendered.Undrawn && hasFailed && !hasCoped && l.suffers(view) {
		rendered.Undrawn, rendered.Failure = true, view.Detail
	}
	if !rendered.Undrawn { // or else these are its way of failing
		merged.Redirect, merged.Canonical = view.Redirect, cmp.Or(view.Canonical, merged.Canonical)
	}
}

// countAdditions adds a rendered page to its template's totals.
func (l *loader) countAdditions(raw, merged *store.Response) {
	views := l.views[raw.URL]
	if views == nil || views[0].Problem == store.NotRendered || l.templateOf == nil || l.templateOf[raw.URL] == nil {
		return
	}
	t, view := l.templateOf[raw.URL], fullest(views)
	t.Rendered++
	if merged.Redirect != 0 {
		return
	}
	t.Text = t.Text.Plus(additionOf(int(view.MainText), int(view.RawMainText)))
	t.Links = t.Links.Plus(additionOf(len(view.Links)+len(view.NofollowLinks), len(raw.Links)+len(raw.NofollowLinks)))
}

// takeMadeUpRendering learns what an app shows for an address that it has no page for.
func (l *loader) takeMadeUpRendering() {
	view := l.fitting(0)
	if view == nil || !view.Effects.Has(store.SuppliesText|store.ChangesDirectives) {
		return
	}
	l.madeUpRendered = view.Fingerprint
	sendsToError := view.Redirect != 0 && l.url(view.Redirect).Answer != nil && l.url(view.Redirect).Answer.Status >= 400
	l.DisownsMadeUp = sendsToError || page.ParseDirectives(view.MetaRobots).Has(l.Engines[0].Agent, "noindex")
}
