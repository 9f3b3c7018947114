package crawl

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/weburl"
)

// How many links in a row may change only a number before a series is suspect. A tree of
// numbered pages is rarely this deep, nor an archive of years, months and days.
const (
	longCount    = 20
	longCalendar = 3
)

const digits = "0123456789"

// sequences spots links that count on for ever, as a calendar's do. It holds
// the titles of the pages that led only to more of their series, without their numbers.
type sequences map[string]bool

// onlyCounts reports whether a page leads to nothing new but more of its own
// series. A list's next page also brings items, and a book's has a new title.
func (s sequences) onlyCounts(from weburl.URL, title string, found []weburl.URL) bool {
	stem := stemOf(from)
	if len(found) == 0 || stem == "" {
		return false
	}
	if isDated(from) { // a calendar's views differ in all but their dates
		return !slices.ContainsFunc(found, func(to weburl.URL) bool { return !isDated(to) })
	}
	if slices.ContainsFunc(found, func(to weburl.URL) bool { return stemOf(to) != stem }) {
		return false
	}
	wording := strings.Join(slices.DeleteFunc(strings.Fields(title), hasDigit), " ")
	seen := s[wording]
	s[wording] = true
	return seen
}

// stemOf returns what comes before a URL's first number or token, or "" if it has neither.
func stemOf(address weburl.URL) string {
	target := address.Target()
	end := strings.IndexAny(target, digits)
	for token := range tokensOf(address) {
		if end < 0 || len(token.before) < end {
			end = len(token.before)
		}
	}
	return strings.TrimSuffix(target[:max(end, 0)], "-")
}

var endsInDate = regexp.MustCompile(`\D(19|20)\d\d([-/]\d\d?){0,2}/?([?&]|$)`)

func isDated(address weburl.URL) bool { return endsInDate.MatchString(address.Target()) }

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }
