package compare

import (
	"slices"
	"strings"

	"robotaudit/matcher"
)

// readable fills in the stars of a general URL with ordinary text, such that
// the same rules decide it and it matches no more of the patterns to avoid. A
// star that nothing can replace stays: it is as good a character as any.
func (s *search) readable(url string, avoid []matcher.Pattern, ruleSets ...*compiledRules) string {
	avoid = slices.DeleteFunc(slices.Clone(avoid), func(p matcher.Pattern) bool { return p.Matches(url) })
	serves := func(other string) bool {
		differs := func(set *compiledRules) bool { return s.decide(set, other) != s.decide(set, url) }
		return other != matcher.AlwaysAllowed && matcher.IsTarget(other) && !matcher.MatchesAny(avoid, other) && !slices.ContainsFunc(ruleSets, differs)
	}
	const mostStars = 20 // an example with more is past reading anyway
	for i, stars := 0, 0; i < len(url) && stars < mostStars && !s.exhausted(); i++ {
		if url[i] != '*' {
			continue
		}
		stars++
		for _, filling := range fillings(url[:i], url[i+1:]) {
			if filled := url[:i] + filling + url[i+1:]; serves(filled) {
				url = filled
				i += len(filling) - 1
				break
			}
		}
	}
	return url
}

// fillings returns what might stand between two parts of a URL, most natural first.
func fillings(before, after string) []string {
	others := []string{"", "page", "1", "x", "-", "_"}
	startsWith := func(marks string) bool { return after != "" && strings.Contains(marks, after[:1]) }
	inQuery := strings.Contains(before, "?")
	switch {
	case strings.HasSuffix(before, "="):
		return append([]string{"1"}, others...)
	case strings.HasSuffix(before, "?") && (after == "" || startsWith("&")):
		return append([]string{"page=2"}, others...)
	case startsWith("&") && !inQuery:
		return append([]string{"?page=2"}, others...)
	case strings.HasSuffix(before, "/") && startsWith("/.?;-_"):
		return append([]string{"page"}, others...)
	}
	return others
}
