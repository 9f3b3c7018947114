package visits

import (
	"slices"
	"strings"
	"time"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/store"
)

// A sighting of robots.txt speaks for this long after it, as a log is read a little after the file.
const slack = time.Hour

// A version is one text of robots.txt.
type version struct {
	file  *matcher.File
	rules map[matcher.Crawler]*matcher.Rules
}

func (v *version) rulesFor(crawler matcher.Crawler) *matcher.Rules {
	if v.rules[crawler] == nil {
		v.rules[crawler] = v.file.Select(crawler).Compile()
	}
	return v.rules[crawler]
}

// A history is what is known of the files that were in force.
type history struct {
	periods  []store.RobotsPeriod // earliest first
	versions map[string]*version  // by text
}

func (h *history) version(body []byte) *version {
	if h.versions[string(body)] == nil {
		h.versions[string(body)] = &version{matcher.Parse(body), map[matcher.Crawler]*matcher.Rules{}}
	}
	return h.versions[string(body)]
}

func (h *history) of(origin weburl.Origin) []store.RobotsPeriod {
	return slices.DeleteFunc(slices.Clone(h.periods), func(p store.RobotsPeriod) bool { return p.Origin != "" && p.Origin != string(origin) })
}

// during returns each file that may have been in force at some time between two others: those seen
// then, and the nearest on either side. It returns none if a side has no sighting.
func (h *history) during(origin weburl.Origin, takeUsersWord bool, from, to time.Time) (versions []*version) {
	periods := slices.DeleteFunc(h.of(origin), func(p store.RobotsPeriod) bool { return p.Origin == "" && !takeUsersWord })
	var before, after *store.RobotsPeriod
	for i, p := range periods {
		if !p.Since.After(from) && (before == nil || !p.Until.Before(before.Until.Time)) {
			before = &periods[i]
		}
		if after == nil && !p.Until.Add(slack).Before(to) {
			after = &periods[i]
		}
	}
	if before == nil || after == nil {
		return nil
	}
	for i, p := range periods {
		isInside := !p.Until.Before(from) && !p.Since.After(to)
		if v := h.version(p.Body); (isInside || &periods[i] == before || &periods[i] == after) && !slices.Contains(versions, v) {
			versions = append(versions, v)
		}
	}
	return versions
}

// edits returns the days on which an origin's file was first known to have other rules than before. The user's word names one too.
func (h *history) edits(origin weburl.Origin) (days []store.Date) {
	periods := h.of(origin)
	for i, p := range periods {
		if i == 0 && p.Origin == "" || i > 0 && h.version(p.Body).rulesText() != h.version(periods[i-1].Body).rulesText() {
			days = append(days, store.DateOf(p.Since.Time))
		}
	}
	return slices.Compact(days)
}

func (v *version) rulesText() string {
	var text strings.Builder
	for _, line := range v.file.Lines {
		if line.IsRule() || line.Field == matcher.UserAgent {
			text.WriteString(line.Field.String() + line.Value + "\n")
		}
	}
	return text.String()
}

// blocking returns the rule of the last of some rule sets, if they all block a target.
func blocking(ruleSets []*matcher.Rules, target string) (rule *matcher.Rule) {
	for _, rules := range ruleSets {
		match := rules.Decide(target)
		if match.Allowed() {
			return nil
		}
		rule = match.Rule
	}
	return rule
}
