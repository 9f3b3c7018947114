package site

import (
	"slices"

	"robotaudit/audit/page"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// Excusing returns a copy of a staged site without faults that will not go live with it: the noindex that
// some pages all have, though not a page's own beside it, and if madeUp is set, its answer to a made-up address.
func (s *Site) Excusing(noindexed []*URL, madeUp bool) *Site {
	excused := *s
	excused.urls = slices.Clone(s.urls)
	copies := make(map[*URL]*URL, len(s.urls))
	for i := range s.urls {
		copies[&s.urls[i]] = &excused.urls[i]
	}
	excused.Start, excused.landing = copies[s.Start], copies[s.landing]
	if madeUp {
		excused.MadeUp, excused.madeUpRendered = nil, store.Fingerprint{}
	}
	blanket, traits := blanketNoindexes(noindexed), map[*Traits]*Traits{}
	for i := range excused.urls {
		u := &excused.urls[i]
		if u.Answer == nil {
			continue
		}
		if traits[u.Answer.Traits] == nil {
			traits[u.Answer.Traits] = u.Answer.without(blanket)
		}
		u.Answer = &Answer{u.Answer.Fingerprint, copies[u.Answer.Redirect], copies[u.Answer.Canonical], traits[u.Answer.Traits], u.Answer.Rendered}
	}
	for u := range excused.Pages() {
		u.IfAllowed = excused.StateIfAllowed(u)
	}
	return &excused
}

// blanketNoindexes returns the noindex directives that all the pages have, each as often as they all do.
func blanketNoindexes(pages []*URL) (blanket page.Directives) {
	for i, u := range pages {
		if i == 0 {
			blanket, _ = lists.Partition(u.Answer.Directives, func(d page.Directive) bool { return d.Means("noindex") })
		}
		blanket = minus(blanket, minus(blanket, u.Answer.Directives))
	}
	return blanket
}

func (t *Traits) without(directives page.Directives) *Traits {
	rest := *t
	rest.Directives = minus(t.Directives, directives)
	return &rest
}

// minus takes one of each of some directives out of a list.
func minus(list, some page.Directives) page.Directives {
	list = slices.Clone(list)
	for _, directive := range some {
		if at := slices.Index(list, directive); at >= 0 {
			list = slices.Delete(list, at, at+1)
		}
	}
	return list
}
