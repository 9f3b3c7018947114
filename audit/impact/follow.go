package impact

import (
	"cmp"
	"slices"

	"robotaudit/audit/site"
)

// A fate is where a page's redirects and canonical lead, and what is wrong there.
type fate struct {
	page, end  *site.URL
	Cause                // no Reason if nothing is known to be wrong, robots.txt aside
	unchecked  bool      // the end was not read
	blockedAt  *site.URL // the first URL on the way that is blocked
	blockedVia Via       // the last step to it
}

// follow goes on past a block as far as the pages were read.
func (i *Impact) follow(page *site.URL) *fate {
	f := &fate{page: page, end: page, blockedAt: i.ifBlocked(page)}
	for way := []*site.URL{page}; ; way = append(way, f.end) {
		next, via := nextOf(f.end)
		switch {
		case next == nil:
			f.judgeEnd()
			return f
		case slices.Contains(way, next): // search engines ignore a canonical that leads back, and keep the page
			f.end = way[slices.IndexFunc(way, (*site.URL).OK)]
			return f
		}
		f.Via = cmp.Or(f.Via, via)
		if !i.site.Owns(next) && next.Address.Origin().Site() != page.Address.Origin().Site() {
			f.end, f.Reason, f.Place = next, LeavesSite, next.Address.Origin().Host()
			return f
		}
		f.end = next
		if f.blockedAt == nil && i.site.Blocks(next) {
			f.blockedAt, f.blockedVia = next, via
		}
	}
}

func (i *Impact) ifBlocked(u *site.URL) *site.URL {
	if i.site.Blocks(u) {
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

func (f *fate) judgeEnd() {
	switch end, state := f.end, f.end.IfAllowed; {
	case f.Via == ByRedirect && end.IsLogin() && !f.page.IsLogin():
		f.Reason = Login
	case state == site.Unchecked, state == site.Redirected, !end.Ruling.Origin.Known(): // a filter may have left a redirect's target out
		f.unchecked = true
	case state == site.Failing && end.Loops():
		f.Reason = Loop
	case state == site.Failing:
		f.Reason, f.Status = Failing, end.Answer.Status
	case state == site.NotFound && end.OK():
		f.Reason = SoftNotFound
	case state == site.NotFound:
		f.Reason, f.Status = NotFound, end.Answer.Status
	case state == site.Noindex && end.Answer.Expired:
		f.Reason = Expired
	case state == site.Noindex:
		f.Reason = Noindex
	case state == site.Empty:
		f.Reason = Empty
	case end.Answer.Lacks != nil:
		f.Cause = Cause{Reason: Impaired}
	}
}

// looksDeliberate reports whether owners often bring this fate about on purpose, and forget the sitemap.
func (f *fate) looksDeliberate() bool {
	return f.Reason == Noindex || f.Reason == Expired || f.Reason == LeavesSite || f.Reason == Merged
}

// FaultOf says how any page leads on, and what is wrong at its end, robots.txt and other pages aside.
func (i *Impact) FaultOf(page *site.URL) Cause { return i.follow(page).Cause }
