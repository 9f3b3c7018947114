package matcher

import (
	"slices"
	"strings"
)

// A Pattern is a rule's path, split at its stars.
type Pattern struct {
	Prefix   string   // the text before the first star
	Pieces   []string // the text after each star
	Anchored bool     // it ended in "$", which is special nowhere else
}

// ParsePattern splits a pattern that is already in the form of [Escape].
func ParsePattern(text string) Pattern {
	text, anchored := strings.CutSuffix(text, "$")
	parts := strings.Split(text, "*")
	return Pattern{Prefix: parts[0], Pieces: parts[1:], Anchored: anchored}
}

// Matches reports whether the pattern matches a URL's path and query.
//
// Taking the leftmost place for each piece is always safe, so there is no
// backtracking: a stranger supplies both the pattern and the path.
func (p *Pattern) Matches(target string) bool {
	from, to, pieces, ok := p.matchEnds(target)
	if !ok {
		return false
	}
	rest := target[from:to]
	for _, piece := range pieces {
		at := strings.Index(rest, piece)
		if at < 0 {
			return false
		}
		rest = rest[at+len(piece):]
	}
	return true
}

// matchEnds matches the pattern's fixed ends, and returns the pieces that must be found in target[from:to].
func (p *Pattern) matchEnds(target string) (from, to int, pieces []string, ok bool) {
	from, to, ok = len(p.Prefix), len(target), strings.HasPrefix(target, p.Prefix)
	switch last := len(p.Pieces) - 1; {
	case !ok || !p.Anchored:
		return from, to, p.Pieces, ok
	case last < 0:
		return from, to, nil, from == to
	default:
		return from, to - len(p.Pieces[last]), p.Pieces[:last], strings.HasSuffix(target[from:], p.Pieces[last])
	}
}

// MatchesAny reports whether one of the patterns matches a URL's path and query.
func MatchesAny(patterns []Pattern, target string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Matches(target) })
}

// IsBlanket reports whether a pattern matches every URL, as "/", "*" and "/*$" do.
// Only a star can match the star of the path that it tries.
func IsBlanket(text string) bool {
	pattern := ParsePattern(text)
	return pattern.Matches("/*")
}
