package compare

import (
	"iter"
	"slices"
	"strings"

	"robotaudit/matcher"
)

// A glob is a pattern that starts with "/" and must match a URL to its end.
// Read as a URL, stars and all, it is the most general one that it matches.
type glob = string

// globsOf returns the globs that together match what a pattern matches.
func globsOf(p matcher.Pattern) []glob {
	text := p.Prefix
	if len(p.Pieces) > 0 {
		pieces := slices.Concat([]string{p.Prefix}, slices.DeleteFunc(slices.Clone(p.Pieces), func(s string) bool { return s == "" }))
		text = strings.Join(pieces, "*")
	}
	if !p.Anchored || len(p.Pieces) > 0 && p.Pieces[len(p.Pieces)-1] == "" {
		text += "*"
	}
	switch {
	case strings.HasPrefix(text, "/"):
		return []glob{text}
	case strings.HasPrefix(text, "*/"): // the star may stand for nothing
		return []glob{"/" + text, text[1:]}
	case strings.HasPrefix(text, "*"):
		return []glob{"/" + text}
	}
	return nil
}

// realURLs yields the most general URLs of a glob that a crawler could request:
// itself or, as "{" and "/../" survive only in a query, itself with a "?" put in.
func (s *search) realURLs(g glob) iter.Seq[string] {
	return func(yield func(string) bool) {
		s.spend(2 * len(g))
		if matcher.IsTarget(g) {
			yield(g)
			return
		}
		if !matcher.IsTarget("/?" + strings.ReplaceAll(g, "'", "_")) {
			return // something in it fits neither path nor query
		}
		for i := range len(g) {
			if g[i] != '*' || !s.spend(4*len(g)) {
				continue
			}
			if url := g[:i] + "*?" + g[i:]; matcher.IsTarget(url) && !yield(url) {
				return
			}
		}
	}
}

// shared yields the most general globs that match both p and q.
func (s *search) shared(p, q matcher.Pattern) iter.Seq[glob] {
	return func(yield func(glob) bool) {
		if !s.spend(pairCost) {
			return
		}
		for _, a := range globsOf(p) {
			for _, b := range globsOf(q) {
				if !s.merge(a, b, make([]byte, 0, len(a)+len(b)), yield) {
					return
				}
			}
		}
	}
}

// merge tries every way in which each glob's stars can take up the other's
// text. It reports whether to go on.
func (s *search) merge(a, b glob, merged []byte, yield func(glob) bool) bool {
	if !s.spend(stepCost) {
		return false
	}
	if strings.HasPrefix(b, "*") && (!strings.HasPrefix(a, "*") || b == "*") {
		a, b = b, a
	}
	switch {
	case a == "*" || a == "" && b == "":
		if len(merged) > 0 && merged[len(merged)-1] == '*' {
			b = strings.TrimPrefix(b, "*")
		}
		return yield(string(merged) + b)
	case a == "" || b == "":
		return true
	case a[0] == '*' && b[0] == '*':
		merged = append(merged, '*')
		return s.merge(a[1:], b, merged, yield) && s.merge(a, b[1:], merged, yield)
	case a[0] == '*':
		return s.merge(a, b[1:], append(merged, b[0]), yield) && s.merge(a[1:], b, merged, yield)
	case a[0] == b[0]:
		return s.merge(a[1:], b[1:], append(merged, a[0]), yield)
	}
	return true
}

// MayOverlap reports whether one URL could start as both patterns do. It is a
// quick way to rule out most pairs.
func MayOverlap(p, q *matcher.Pattern) bool {
	n := min(len(p.Prefix), len(q.Prefix))
	return p.Prefix[:n] == q.Prefix[:n]
}

// CanMatch reports whether any URL matches the pattern.
func CanMatch(p matcher.Pattern) bool {
	for range newSearch().urlsOf(p) {
		return true
	}
	return false
}

// Covers reports whether outer matches every URL that inner does.
func Covers(outer, inner matcher.Pattern) bool {
	if !MayOverlap(&outer, &inner) {
		return false
	}
	return !slices.ContainsFunc(globsOf(inner), func(g glob) bool { return !outer.Matches(g) })
}

// urlsOf yields the most general URLs that a pattern matches.
func (s *search) urlsOf(p matcher.Pattern) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, g := range globsOf(p) {
			for url := range s.realURLs(g) {
				if !yield(url) {
					return
				}
			}
		}
	}
}
