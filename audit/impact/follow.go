package impact

import (
	"cmp"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// A Fate is where a page's redirects and canonical lead, and what is wrong there.
type Fate struct {
	Page, End *site.URL
	Cause          // no Reason if nothing is known to be wrong, robots.txt aside
	Unchecked bool // the end was not read
	AtStart   bool // it ends at the start page, and is no form of that
	Retitled  bool // it arrives, at a page with another name

	existed    bool      // there was a page at its address before
	blockedVia Via       // the last step to blockedAt
	blockedAt  *site.URL // the first URL on the way that is blocked
	was        *Earlier  // set before any comparison; fates may share one
}

// Follow says how any page leads on, and what is wrong at its end, robots.txt and other pages aside.
func Follow(s *site.Site, page *site.URL) *Fate { return follow(s, page, nil) }

// follow goes on past a block as far as the pages were read. movedTo, unless nil, names other hosts that a redirect may lead to.
func follow(s *site.Site, page *site.URL, movedTo func(weburl.Origin) bool) *Fate {
	f := &Fate{Page: page, End: page, blockedAt: ifBlocked(s, page)}
	for way := []*site.URL{page}; ; way = append(way, f.End) {
		next, via := nextOf(f.End)
		switch {
		case next == nil:
			f.judgeEnd()
			return f
		case slices.Contains(way, next): // search engines ignore a canonical that leads back, and keep the page
			f.End = way[slices.IndexFunc(way, (*site.URL).OK)]
			return f
		}
		f.Via = cmp.Or(f.Via, via)
		origin := next.Address.Origin()
		leaves := !s.Owns(next) && origin.Site() != f.End.Address.Origin().Site()
		if leaves && (via != ByRedirect || movedTo == nil || !movedTo(origin)) {
			f.End, f.Cause = next, Cause{Reason: LeavesSite, Via: via, Place: origin.Host()}
			return f
		}
		f.End = next
		if f.blockedAt == nil && s.Blocks(next) {
			f.blockedAt, f.blockedVia = next, via
		}
	}
}

// Way returns each URL from the page to its end.
func (f *Fate) Way() []*site.URL {
	way := []*site.URL{f.Page}
	for stop := f.Page; stop != f.End; way = append(way, stop) {
		stop, _ = nextOf(stop)
	}
	return way
}

// firstCanonicalized returns the first page on the way that names another as its canonical, or nil.
func (f *Fate) firstCanonicalized() *site.URL {
	for stop := f.Page; stop != f.End; stop, _ = nextOf(stop) {
		if stop.OK() {
			return stop
		}
	}
	return nil
}

// lastVia blames a canonical, where the redirects before it did their part.
func (f *Fate) lastVia() Via {
	switch {
	case f.firstCanonicalized() != nil:
		return ByCanonical
	case f.End != f.Page:
		return ByRedirect
	}
	return Itself
}

// HadName reports whether the page's earlier title or heading is known.
func (f *Fate) HadName() bool { return f.was.Name != Name{} }

// address returns where the page's content was, if that is known, or else its own address.
func (f *Fate) address() weburl.URL { return cmp.Or(f.was.Address, f.Page.Address) }

func ifBlocked(s *site.Site, u *site.URL) *site.URL {
	if s.Blocks(u) {
		return u
	}
	return nil
}

func nextOf(u *site.URL) (*site.URL, Via) {
	switch u.IfAllowed {
	case site.Redirected:
		return u.Answer.Redirect, ByRedirect
	case site.Canonicalized:
		return u.Answer.Canonical, ByCanonical
	}
	return nil, Itself
}

func (f *Fate) judgeEnd() {
	switch end, state := f.End, f.End.IfAllowed; {
	case f.Via == ByRedirect && end.IsLogin() && !f.Page.IsLogin():
		f.Reason = Login
	case end.IsUndrawn() && end.Answer.Rendered.Failure != "":
		f.Reason = Broken
	case end.IsUndrawn():
		f.Cause = Cause{Reason: Undrawn}
		return
	case state == site.Unchecked && end.OK() && end.Answer.Lacks != nil:
		f.Cause = Cause{Reason: Impaired}
		return
	case state == site.Unchecked, state == site.Redirected, !end.Ruling.Origin.Known(): // a filter may have left a redirect's target out
		f.Unchecked = true
	case state == site.Failing && end.Loops():
		f.Reason = Loop
	case state == site.Failing:
		f.Reason, f.Status = Failing, int16(end.Answer.Status)
	case state == site.NotFound && end.OK():
		f.Reason = SoftNotFound
	case state == site.NotFound:
		f.Reason, f.Status = NotFound, int16(end.Answer.Status)
	case state == site.Noindex && end.Answer.Expired:
		f.Reason = Expired
	case state == site.Noindex:
		f.Reason = Noindex
	case state == site.Empty:
		f.Reason = Empty
	case end.Answer.Lacks != nil:
		f.Cause = Cause{Reason: Impaired}
		return
	}
	if f.Reason != 0 {
		f.Via = f.lastVia()
	}
}

// isByScripts reports whether it took rendering to see what is wrong.
func (f *Fate) isByScripts() bool {
	return f.blockedAt == nil && slices.ContainsFunc(f.Way(), func(u *site.URL) bool {
		return u.ScriptsDo(store.ChangesDirectives|store.SuppliesText) && !u.RawAnswer().Directives.Has(agents.Agent{}, "noindex")
	})
}

// looksDeliberate reports whether owners often bring this fate about on purpose, and forget the sitemap.
func (f *Fate) looksDeliberate() bool {
	return f.Reason == Noindex || f.Reason == Expired || f.Reason == LeavesSite || f.Reason == Merged
}
