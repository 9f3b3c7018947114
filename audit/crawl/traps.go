package crawl

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

const (
	// A tree of numbered pages is rarely this deep; an endless count soon is.
	longCount    = 20
	longCalendar = 3
	maxFolders   = 25

	// All suspected traps together get this many times the limit of one.
	trapsInAll = 10
)

// A budget is how many more pages of one pattern may be fetched.
type budget struct {
	limit
	left int
}

// traps keeps the crawl out of endless corners. A URL that looks like one is
// not refused, only charged to its pattern's budget, so a false alarm on a
// small section costs nothing. A held URL is looked at again each time another
// page links to it.
type traps struct {
	patternLimit int
	budgets      map[limit]*budget
	shared       int     // what is left for all suspected traps together
	unlisted     *budget // nil when the user set a page limit of their own
}

func newTraps(patternLimit int, capUnlisted bool) *traps {
	t := &traps{patternLimit: patternLimit, budgets: map[limit]*budget{}, shared: trapsInAll * patternLimit}
	if capUnlisted {
		t.unlisted = &budget{limit{kind: store.LimitUnlisted}, MaxUnlistedPages}
	}
	return t
}

// hold returns the spent budget that keeps a linked URL back, or charges the URL and returns nil.
func (t *traps) hold(from, to weburl.URL, trail trail) *budget {
	if t.unlisted != nil && t.unlisted.left == 0 {
		return t.unlisted
	}
	if pattern, allowance := t.suspect(from, to, trail); pattern.kind != "" {
		b, known := t.budgets[pattern]
		if !known {
			b = &budget{pattern, allowance}
			t.budgets[pattern] = b
		}
		if b.left == 0 || known && t.shared == 0 {
			return b
		}
		b.left--
		if known { // the first of a pattern is always a real page
			t.shared--
		}
	}
	if t.unlisted != nil {
		t.unlisted.left--
	}
	return nil
}

// suspect names the trap that a link may lead into, and how many of its pages to fetch.
func (t *traps) suspect(from, to weburl.URL, trail trail) (limit, int) {
	if trail.redirects > MaxRedirects {
		return limit{kind: store.LimitRedirects}, 0
	}
	if pattern, sure := sessionPattern(to); sure {
		return limit{store.TrapSession, pattern}, 1
	} else if pattern != "" {
		return limit{store.TrapSession, pattern}, max(t.patternLimit/10, 1)
	}
	if strings.Count(to.Path(), "/") > maxFolders {
		return limit{store.TrapRepeat, firstFolder(to) + "*/*/*/*"}, 0
	}
	if trail.nesting >= 2 {
		return limit{store.TrapRepeat, firstFolder(to) + "*"}, t.patternLimit
	}
	if togglesFilter(from, to) {
		return limit{store.TrapFilters, to.Path() + "?*"}, t.patternLimit
	}
	if trail.counting > longCalendar {
		if series := seriesOf(to); series.dated || trail.counting > longCount {
			return limit{store.TrapSequence, series.stem + "*"}, t.patternLimit
		}
	}
	return limit{}, 0
}

func firstFolder(address weburl.URL) string {
	folder, _, _ := strings.Cut(address.Path()[1:], "/")
	return "/" + folder + "/"
}

var sessionParameter = regexp.MustCompile(
	`(?i)(?:[?&;](?:[\w.-]*sess(?:ion)?[_-]?(?:id|key|token)?|sid|oscsid|zenid|cfid|cftoken)=|/\(S\()([^&;?)]*)`)

// sessionPattern returns a URL with its session id as "*". A short value may
// be something else, such as a story's number, so only a long one is sure.
func sessionPattern(address weburl.URL) (pattern string, sure bool) {
	target := address.Target()
	if !strings.ContainsAny(target, "=(") {
		return "", false
	}
	at := sessionParameter.FindStringSubmatchIndex(target)
	if at == nil {
		return "", false
	}
	return target[:at[2]] + "*" + target[at[3]:], at[3]-at[2] >= 12
}

// togglesFilter reports whether a link adds, drops or swaps one of several
// values in the query of the page that it stands on.
func togglesFilter(from, to weburl.URL) bool {
	if from.Query() == "" || from.Path() != to.Path() {
		return false
	}
	before, after := filterValues(from), filterValues(to)
	added := 0
	for _, value := range after {
		if !slices.Contains(before, value) {
			added++
		}
	}
	turnsPage := added == 0 && len(after) == len(before) && pageParameter.MatchString(to.Query())
	return len(after) >= 2 && added <= 1 && !turnsPage
}

var (
	valueSeparator = regexp.MustCompile(`[,+|]|%2C|%7C|%2B`)
	pageParameter  = regexp.MustCompile(`(?i)(^|&)(page|paged|pg|p|start|offset)=\d+`)
)

// filterValues lists a query's "key=value" choices, "colour=red,blue" being two.
func filterValues(address weburl.URL) []string {
	var values []string
	for parameter := range strings.SplitSeq(address.Query(), "&") {
		if parameter == "" || pageParameter.MatchString(parameter) {
			continue
		}
		key, list, _ := strings.Cut(parameter, "=")
		for _, value := range valueSeparator.Split(list, -1) {
			values = append(values, key+"="+value)
		}
	}
	return values
}
