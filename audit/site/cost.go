package site

import (
	"cmp"
	"slices"

	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A Comparison is one page, rendered with a blocked file and without it.
type Comparison struct {
	Page          *URL
	With, Without *store.Rendering

	LostText, LostLinks int
	GivesUp             bool             // for want of the file, the page redirects or sets a directive
	Harm                finding.Severity // it loses most of what it has, something, or nothing
}

func newComparison(page *URL, with, without *store.Rendering) Comparison {
	const phrase, few = 40, 3
	links, kept := slices.Concat(with.Links, with.NofollowLinks), slices.Sorted(slices.Values(slices.Concat(without.Links, without.NofollowLinks)))
	c := Comparison{
		Page: page, With: with, Without: without, LostText: int(max(0, with.MainText-without.MainText)), Harm: finding.Notice,
		GivesUp: without.Effects.Has(store.ChangesDirectives) && !with.Effects.Has(store.ChangesDirectives) || without.Redirect != 0 && with.Redirect == 0,
	}
	for _, link := range links {
		if _, isKept := slices.BinarySearch(kept, link); !isKept {
			c.LostLinks++
		}
	}
	switch {
	case c.GivesUp, c.LostText >= phrase && 2*c.LostText >= int(with.MainText), c.LostLinks >= few && 2*c.LostLinks >= len(links):
		c.Harm = finding.Critical
	case c.LostText >= phrase, c.LostLinks > 0:
		c.Harm = finding.Warning
	}
	return c
}

// HasScreenshots reports whether the page can be shown both ways.
func (c *Comparison) HasScreenshots() bool {
	return len(c.With.Screenshot) > 0 && len(c.Without.Screenshot) > 0
}

// A Cost is what rendering showed of the pages that ask for some blocked files.
type Cost struct {
	Pages       []*URL
	Undrawn     []*URL // those that are left with little or nothing
	Comparisons []*Comparison
}

// CostOf returns the cost of blocking some files, with the worst comparison first.
func (s *Site) CostOf(files ...*URL) (all Cost) {
	for _, file := range files {
		if cost := s.costs[file]; cost != nil {
			all = Cost{append(all.Pages, cost.Pages...), append(all.Undrawn, cost.Undrawn...), append(all.Comparisons, cost.Comparisons...)}
		}
	}
	all.Pages, all.Undrawn = lists.Distinct(all.Pages), lists.Distinct(all.Undrawn)
	slices.SortStableFunc(all.Comparisons, func(a, b *Comparison) int {
		return cmp.Or(cmp.Compare(b.Harm, a.Harm), lists.CompareBools(b.HasScreenshots(), a.HasScreenshots()))
	})
	return all
}

func (l *loader) costOf(id store.URLID) *Cost {
	if l.costs[l.url(id)] == nil {
		l.costs[l.url(id)] = &Cost{}
	}
	return l.costs[l.url(id)]
}

// A use is one page asking for one file.
type use struct{ page, file store.URLID }

// compare takes a page's renderings as they come: as Googlebot's, then with every block
// lifted, then perhaps with one rule kept, which says best what that rule's files cost.
func (l *loader) compare(latest *store.Rendering) {
	views := l.views[latest.URL]
	if len(views) < 2 {
		return
	}
	with, without := views[1], latest
	if latest == with {
		without = views[0]
	}
	isWipedAnyway := with.Problem != store.Withheld && with.IsWiped()
	if with.Problem == store.NotRendered || with.Problem != "" && with.IsBare() && !isWipedAnyway { // it has not shown what there is to lose
		return
	}
	comparison := newComparison(l.url(latest.URL), with, without)
	for _, file := range without.Blocked {
		switch key := (use{latest.URL, file}); {
		case slices.Contains(with.Blocked, file):
		case !l.isSuspect(without, file) && comparison.Harm > finding.Notice && len(without.Blocked) > 1: // the loss is another's doing
		case l.comparisons[key] != nil:
			*l.comparisons[key] = comparison
		default:
			l.comparisons[key] = new(comparison)
			l.costOf(file).Comparisons = append(l.costOf(file).Comparisons, l.comparisons[key])
		}
	}
}

// needs reports whether a page loses most of what it has for want of a blocked file. Unless it was
// rendered with that file too, the sign is a bare page, where few others do well without.
func (l *loader) needs(view *store.Rendering, file store.URLID) bool {
	if comparison := l.comparisons[use{view.URL, file}]; comparison != nil {
		return comparison.Harm == finding.Critical
	}
	return view.IsBare() && l.isSuspect(view, file) && !l.url(file).IsStylesheet() && (view.TextLength == 0 || l.fineWithout[file] <= 0)
}

// isSuspect reports whether a file that a page was refused may be why it lacks something. A call
// about the visitor may only if nothing else was refused, and the page is left blank or wiped.
func (l *loader) isSuspect(view *store.Rendering, file store.URLID) bool {
	isIncidental := func(id store.URLID) bool {
		return platformScript.MatchString(l.url(id).Address.Path()) || l.calls[id] && l.url(id).IsPersonalCall()
	}
	mayHoldContent := func(id store.URLID) bool { return !isIncidental(id) && !l.url(id).IsStylesheet() }
	return slices.Contains(view.Blocked, file) && (!isIncidental(file) || (view.IsBlank() || view.IsWiped()) && !slices.ContainsFunc(view.Blocked, mayHoldContent))
}

// isEmptiedBy tells, of the pages that need a file, those that keep next to nothing without it.
func (l *loader) isEmptiedBy(view *store.Rendering, file store.URLID) bool {
	c := l.comparisons[use{view.URL, file}]
	return c == nil || c.GivesUp || 4*c.LostText >= 3*int(c.With.MainText)
}

// lacks reports whether a page is harmed by a file's being blocked or missing. A script that
// only another script loads is not taken to matter, and nor is one that rendering has shown not to.
func (l *loader) lacks(raw *store.Response, file store.URLID) bool {
	u := l.url(file)
	switch {
	case l.Missing[u] != 0:
		return l.DrawsPage(u)
	case !l.Blocks(u):
		return false
	}
	if view := l.fitting(raw.URL); view != nil {
		cost := l.costOf(file)
		cost.Pages = append(cost.Pages, l.url(raw.URL))
		if l.needs(view, file) {
			if l.isEmptiedBy(view, file) {
				cost.Undrawn = append(cost.Undrawn, l.url(raw.URL))
			}
			return true
		}
	}
	return l.DrawsPage(u) && (u.IsStylesheet() || slices.Contains(raw.Resources, file) && !l.isHarmless(raw.URL, file))
}

// isHarmless goes by the page's own comparison, or else by those of all that were compared.
func (l *loader) isHarmless(page, script store.URLID) bool {
	isSevere := func(c *Comparison) bool { return c.Harm == finding.Critical }
	if own := l.comparisons[use{page, script}]; own != nil {
		return !isSevere(own)
	}
	cost := l.costs[l.url(script)]
	return cost != nil && cost.Comparisons != nil && !slices.ContainsFunc(cost.Comparisons, isSevere)
}
