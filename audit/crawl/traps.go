package crawl

import (
	"cmp"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// All suspected traps together get this many times the limit of one.
const trapsInAll = 10

// A budget is how many more pages of one pattern may be fetched.
type budget struct {
	limit
	left int
}

// traps keeps the crawl out of endless URL spaces. A URL that looks like one is
// not refused, only charged to its pattern's budget, so a false alarm on a
// small section costs nothing. A held URL is looked at again each time another
// page links to it.
type traps struct {
	sequences sequences
	sessions  sessions
	isPage    func(weburl.URL) bool

	patternLimit int
	budgets      map[limit]*budget
	shared       int     // what is left for all suspected traps together
	unlisted     *budget // nil when the user set a page limit of their own
}

func newTraps(options Options, isPage func(weburl.URL) bool) *traps {
	patternLimit := cmp.Or(options.PatternLimit, DefaultPatternLimit)
	t := &traps{
		sequences: sequences{}, sessions: sessions{}, isPage: isPage,
		patternLimit: patternLimit, budgets: map[limit]*budget{}, shared: trapsInAll * patternLimit,
	}
	if options.MaxPages == 0 {
		t.unlisted = &budget{limit{kind: store.LimitUnlisted}, MaxUnlistedPages}
	}
	return t
}

// A trail counts the steps in a row by which links led to a URL. Some traps
// show in how their URLs are reached, more than in how they look.
type trail struct {
	counting  uint8 // steps that found only the next of a series
	redirects uint8
}

func longer(steps uint8) uint8 { return min(steps, 100) + 1 }

// step learns from the new pages that a fetched page names, and returns their trail.
func (t *traps) step(from weburl.URL, before trail, title string, found []weburl.URL) (next trail) {
	t.sessions.learn(from, found)
	if t.sequences.onlyCounts(from, title, found) {
		next.counting = longer(before.counting)
	}
	return next
}

// hold returns the spent budget that keeps a linked URL back, or charges the URL and returns nil.
func (t *traps) hold(from, to weburl.URL, trail trail) *budget {
	if t.unlisted != nil && t.unlisted.left == 0 {
		return t.unlisted
	}
	if pattern, allowance := t.suspect(from, to, trail); pattern.kind != "" {
		b, known := t.budgets[pattern]
		if !known {
			b = &budget{pattern, allowance}
			t.budgets[pattern] = b
		}
		if b.left == 0 || known && t.shared == 0 {
			return b
		}
		b.left--
		if known { // the first of a pattern is always a real page
			t.shared--
		}
	}
	if t.unlisted != nil {
		t.unlisted.left--
	}
	return nil
}

// suspect names the trap that a link may lead into, and how many of its pages to fetch.
func (t *traps) suspect(from, to weburl.URL, trail trail) (limit, int) {
	if trail.redirects > MaxRedirects {
		return limit{kind: store.LimitRedirects}, 0
	}
	if strings.Count(to.Path(), "/") > maxFolders {
		folder, _, _ := strings.Cut(to.Path()[1:], "/")
		return limit{store.TrapRepeat, "/" + folder + "/*/*/*/*"}, 0
	}
	// One copy of a page is enough. A few more allow for a wrong guess.
	if id, found := t.sessions.idIn(to); found && namesSession(id.slot) {
		return limit{store.TrapSession, id.pattern()}, max(t.patternLimit/DefaultPatternLimit, 1)
	} else if found {
		return limit{store.TrapSession, id.pattern()}, max(5*t.patternLimit/DefaultPatternLimit, 1)
	}
	if trail.counting > longCount || trail.counting > longCalendar && isDated(to) {
		return limit{store.TrapSequence, stemOf(to) + "*"}, t.patternLimit
	}
	return t.combination(from, to), t.patternLimit
}
