// Package whatif counts what an edit to robots.txt does to real URLs.
package whatif

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

const maxExamples = 10

// An Entry is a real URL and its clicks.
type Entry = urllist.Entry

// A Count is some URLs, with those that have the most clicks as examples.
type Count struct {
	URLs     int
	Clicks   int64
	Examples []Entry
}

func (c *Count) add(entry Entry) {
	c.URLs++
	c.Clicks += entry.Clicks
	if len(c.Examples) == maxExamples && entry.Clicks <= c.Examples[maxExamples-1].Clicks {
		return
	}
	at := len(c.Examples)
	for at > 0 && c.Examples[at-1].Clicks < entry.Clicks {
		at--
	}
	c.Examples = slices.Insert(c.Examples, at, entry)
	c.Examples = lists.First(c.Examples, maxExamples)
}

// A Shift is the URLs that pass from one rule to an opposite one, for the same crawlers.
type Shift struct {
	Agents   []string
	Old, New matcher.Match
	Count
}

// An Impact is what an edit does to a set of URLs.
type Impact struct {
	Judged           int
	Blocked, Allowed Count   // newly, for at least one crawler
	Shifts           []Shift // those that block first, then the largest
}

// Of yields the URLs of a site that the file of its home governs. That is the
// home's own, and those of its other forms that serve the same bytes.
func Of(s *site.Site) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		governed := access.PerRuling(func(r *access.Ruling) bool {
			return r.Origin == s.Home || r.Origin.Own && servesSame(r.Origin.Robots, s.Home.Robots)
		})
		for u := range s.URLs() {
			if governed(u.Ruling) && !yield(Entry{URL: u.Address, Clicks: u.Clicks}) {
				return
			}
		}
	}
}

// Replay judges each URL under both files.
func Replay(before, after *matcher.File, crawlers []matcher.Crawler, urls iter.Seq[Entry]) Impact {
	r := replay{crawlers: crawlers, before: before.AgentRules(crawlers), after: after.AgentRules(crawlers), shifts: map[shiftKey]*Shift{}}
	var impact Impact
	known := map[string][]*Shift{} // by the deciding lines of every seat
	var key []byte
	var verdicts []matcher.Match
	for entry := range urls {
		impact.Judged++
		verdicts = r.after.Decide(r.before.Decide(verdicts[:0], entry.URL.Target()), entry.URL.Target())
		key = matcher.AppendKey(key[:0], verdicts)
		shifts, seen := known[string(key)]
		if !seen {
			shifts = r.shiftsOf(verdicts[:len(r.before.RuleSets)], verdicts[len(r.before.RuleSets):])
			known[string(key)] = shifts
		}
		impact.add(entry, shifts)
	}

	for _, shift := range r.ordered {
		impact.Shifts = append(impact.Shifts, *shift)
	}
	slices.SortStableFunc(impact.Shifts, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(access.VerdictOf(b.New), access.VerdictOf(a.New)), cmp.Compare(b.Clicks, a.Clicks), b.URLs-a.URLs)
	})
	return impact
}

func (i *Impact) add(entry Entry, shifts []*Shift) {
	blocked, opened := false, false
	for _, shift := range shifts {
		shift.add(entry)
		blocked, opened = blocked || !shift.New.Allowed(), opened || shift.New.Allowed()
	}
	if blocked {
		i.Blocked.add(entry)
	}
	if opened {
		i.Allowed.add(entry)
	}
}

type replay struct {
	crawlers      []matcher.Crawler
	before, after *matcher.AgentRules
	shifts        map[shiftKey]*Shift
	ordered       []*Shift
}

type shiftKey struct {
	old, new matcher.Match
	agents   string
}

// shiftsOf returns the shifts that a URL with these verdicts, by seat, is part of.
func (r *replay) shiftsOf(before, after []matcher.Match) []*Shift {
	var changes []Shift
	for i, crawler := range r.crawlers {
		was, is := before[r.before.RuleSetOf[i]], after[r.after.RuleSetOf[i]]
		if was.Allowed() == is.Allowed() {
			continue
		}
		at := slices.IndexFunc(changes, func(s Shift) bool { return s.Old == was && s.New == is })
		if at < 0 {
			at, changes = len(changes), append(changes, Shift{Old: was, New: is})
		}
		changes[at].Agents = append(changes[at].Agents, crawler.Token)
	}
	shifts := make([]*Shift, len(changes))
	for i, change := range changes {
		key := shiftKey{change.Old, change.New, strings.Join(change.Agents, ",")}
		if r.shifts[key] == nil {
			r.shifts[key] = &change
			r.ordered = append(r.ordered, &change)
		}
		shifts[i] = r.shifts[key]
	}
	return shifts
}
