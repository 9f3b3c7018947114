package crawl

import (
	"fmt"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
)

// A filter is the user's --include and --exclude patterns, written as in robots.txt.
type filter struct{ include, exclude []matcher.Pattern }

// CheckPatterns reports the first --include or --exclude pattern that cannot be used.
func CheckPatterns(patterns ...string) error {
	_, err := parsePatterns(patterns)
	return err
}

func newFilter(include, exclude []string) (f filter, err error) {
	if f.include, err = parsePatterns(include); err != nil {
		return f, err
	}
	f.exclude, err = parsePatterns(exclude)
	return f, err
}

func parsePatterns(texts []string) ([]matcher.Pattern, error) {
	var patterns []matcher.Pattern
	for _, text := range texts {
		if address, err := weburl.Parse(text); err == nil {
			text = address.Target()
		}
		looksLikeRegexp := strings.Contains(text, `\`) || strings.Contains(text, "/.*")
		if looksLikeRegexp || !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "*") {
			return nil, fmt.Errorf("the pattern %q would match nothing: write it as in robots.txt, such as /blog/ or /*?sort=", text)
		}
		patterns = append(patterns, matcher.ParsePattern(matcher.Escape(strings.ReplaceAll(text, " ", "%20"))))
	}
	return patterns, nil
}

func (f filter) admitsPage(address weburl.URL) bool {
	return f.admitsAsset(address) && (f.include == nil || matcher.MatchesAny(f.include, address.Target()))
}

// admitsAsset ignores --include, since an included page needs its assets wherever they are.
func (f filter) admitsAsset(address weburl.URL) bool {
	return !matcher.MatchesAny(f.exclude, address.Target())
}

// Matching returns a test for patterns that [CheckPatterns] has passed.
func Matching(texts []string) func(weburl.URL) bool {
	patterns, _ := parsePatterns(texts)
	return func(address weburl.URL) bool { return matcher.MatchesAny(patterns, address.Target()) }
}
