package crawl

import (
	"errors"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
)

// A filter is the user's --include and --exclude patterns, written as in robots.txt.
type filter struct{ include, exclude []matcher.Pattern }

// CheckPattern says what is wrong with an --include or --exclude pattern, if anything.
func CheckPattern(pattern string) error {
	_, err := parsePatterns([]string{pattern})
	return err
}

func parsePatterns(texts []string) ([]matcher.Pattern, error) {
	var patterns []matcher.Pattern
	for _, text := range texts {
		if address, err := weburl.Parse(text); err == nil {
			text = address.Target()
		}
		looksLikeRegexp := strings.Contains(text, `\`) || strings.Contains(text, "/.*")
		if looksLikeRegexp || !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "*") {
			return nil, errors.New("give a pattern as in robots.txt, such as /blog/ or /*?sort=")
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
	return f.exclude == nil || !matcher.MatchesAny(f.exclude, address.Target())
}

// Matching returns a test for patterns that [CheckPattern] has passed.
func Matching(texts []string) func(weburl.URL) bool {
	patterns, _ := parsePatterns(texts)
	return func(address weburl.URL) bool { return matcher.MatchesAny(patterns, address.Target()) }
}
