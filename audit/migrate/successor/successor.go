// Package successor finds which page of a new site takes over from each page of the old one.
//
// A match is sure only if some sign, such as a title, belongs to one page of each site
// and no other sign says otherwise. Anything less is offered as doubtful.
package successor

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"robotaudit/audit/impact"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A Page is what is known of a page. Its name is empty if it was not read.
type Page struct {
	Address weburl.URL
	Name    impact.Name
}

// A Match is a page of the new site, and why it was chosen.
type Match struct {
	Address  weburl.URL // zero if nothing is like the old page
	Evidence string
	Sure     bool
}

// A Finder holds both sites' pages by their signs.
type Finder struct {
	next    []*page
	old     map[identity]*page // only those with a sign that the new site has, as a map may name very many others
	holders map[sign]*holders  // the new site's signs
	claims  map[*page][]claim  // on each new page
	byWord  func() map[string][]*page
}

// holders are the pages that have one sign.
type holders struct {
	old, next int
	first     *page // of the new site
}

// A claim is the best sign by which an old page points at a new one.
type claim struct {
	from, to *page
	kind     kind
}

// NewFinder takes all the pages of both sites, since a title tells only if no other page has it.
func NewFinder(old, next iter.Seq[Page]) *Finder {
	f := &Finder{old: map[identity]*page{}, holders: map[sign]*holders{}, claims: map[*page][]claim{}}
	f.addNext(next)
	f.addOld(old)
	for _, p := range f.old {
		if claims := f.claimsOf(p); claims != nil {
			f.claims[claims[0].to] = append(f.claims[claims[0].to], claims[0])
		}
	}
	f.byWord = sync.OnceValue(f.indexWords)
	return f
}

func (f *Finder) addNext(pages iter.Seq[Page]) {
	met := map[identity]bool{}
	for given := range pages {
		if id := given.identity(); !met[id] {
			met[id], f.next = true, append(f.next, newPage(given))
		}
	}
	for _, p := range f.next {
		for _, s := range p.signs() {
			if f.holders[s] == nil {
				f.holders[s] = &holders{first: p}
			}
			f.holders[s].next++
		}
	}
}

func (f *Finder) addOld(pages iter.Seq[Page]) {
	for given := range pages {
		if id := given.identity(); f.old[id] == nil {
			p := newPage(given)
			for _, s := range f.shared(p) {
				f.holders[s].old++
				f.old[id] = p
			}
		}
	}
}

// shared returns the signs of an old page that some new page has, the best first.
func (f *Finder) shared(p *page) []sign {
	return slices.DeleteFunc(p.signs(), func(s sign) bool { return f.holders[s] == nil })
}

// claimsOf returns the signs that an old page shares with one new page and with no other old one, the best first.
func (f *Finder) claimsOf(p *page) (claims []claim) {
	for _, s := range f.shared(p) {
		if h := f.holders[s]; h.old == 1 && h.next == 1 {
			claims = append(claims, claim{p, h.first, s.kind})
		}
	}
	return claims
}

// Find returns the successor of one of the old pages.
func (f *Finder) Find(old Page) Match {
	p := f.old[old.identity()]
	if p == nil {
		return f.nearest(newPage(old))
	}
	if claims := f.claimsOf(p); claims != nil {
		best, doubt := claims[0], f.doubtAbout(claims)
		return Match{Address: best.to.Address, Evidence: "same " + best.kind.String() + doubt, Sure: doubt == ""}
	}
	best := f.shared(p)[0]
	h := f.holders[best]
	return Match{Address: h.first.Address, Evidence: fmt.Sprintf("same %s, but %s and %s have it",
		best.kind, words.Count(h.old, "old page"), words.Count(h.next, "new page"))}
}

// doubtAbout returns a clause that says why the first of a page's claims is not sure, or "".
func (f *Finder) doubtAbout(claims []claim) string {
	best := claims[0]
	for _, other := range claims[1:] {
		if other.to != best.to && (other.kind != bySlug || best.kind >= byName) {
			return ", but another page has its " + other.kind.String()
		}
	}
	if slices.ContainsFunc(f.claims[best.to], func(rival claim) bool { return rival.from != best.from && rival.kind <= best.kind }) {
		return ", but it matches another old page too"
	}
	if difference := best.from.contradiction(best.to); difference != "" {
		return ", but " + difference
	}
	if best.kind >= byName && !best.from.resembles(best.to, best.kind) {
		return ", and little else"
	}
	return ""
}

func (f *Finder) indexWords() map[string][]*page {
	byWord := map[string][]*page{}
	for _, p := range f.next {
		for _, word := range p.words() {
			byWord[word] = append(byWord[word], p)
		}
	}
	return byWord
}

// nearest looks among the pages that have one of a page's rarest words, so that its cost does not grow with the site.
func (f *Finder) nearest(p *page) (match Match) {
	const rarest, tried, least = 3, 20, 0.5
	candidates := lists.Map(p.words(), func(word string) []*page { return f.byWord()[word] })
	candidates = slices.DeleteFunc(candidates, func(pages []*page) bool { return pages == nil })
	slices.SortStableFunc(candidates, func(a, b []*page) int { return len(a) - len(b) })
	best := least
	for _, pages := range lists.First(candidates, rarest) {
		for _, other := range lists.First(pages, tried) {
			if likeness := likeness(p.words(), other.words()); likeness > best && f.claims[other] == nil {
				best, match = likeness, Match{Address: other.Address, Evidence: "similar words"}
			}
		}
	}
	return match
}
