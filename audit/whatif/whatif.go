// Package whatif counts what an edit to robots.txt does to real URLs.
package whatif

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"robotaudit/audit/access"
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

// Replay judges each URL under both files.
func Replay(before, after *matcher.File, crawlers []matcher.Crawler, urls iter.Seq[Entry]) Impact {
	r := replay{crawlers: crawlers, before: before.AgentRules(crawlers), after: after.AgentRules(crawlers)}
	var impact Impact
	known := map[string][]*Shift{} // by the deciding lines of every rule set
	var key []byte
	var matches []matcher.Match
	touched := r.before.Touched(r.after)
	for entry := range urls {
		impact.Judged++
		if !touched(entry.URL.Target()) {
			continue
		}
		matches = r.after.Decide(r.before.Decide(matches[:0], entry.URL.Target()), entry.URL.Target())
		key = matcher.AppendKey(key[:0], matches)
		shifts, seen := known[string(key)]
		if !seen {
			shifts = r.shiftsOf(matches[:len(r.before.RuleSets)], matches[len(r.before.RuleSets):])
			known[string(key)] = shifts
		}
		impact.add(entry, shifts)
	}

	for _, shift := range r.shifts.Values {
		impact.Shifts = append(impact.Shifts, *shift)
	}
	slices.SortStableFunc(impact.Shifts, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(access.VerdictOf(b.New), access.VerdictOf(a.New)), cmp.Compare(b.Clicks, a.Clicks), b.URLs-a.URLs)
	})
	return impact
}

func (i *Impact) add(entry Entry, shifts []*Shift) {
	blocked, allowed := false, false
	for _, shift := range shifts {
		shift.add(entry)
		blocked, allowed = blocked || !shift.New.Allowed(), allowed || shift.New.Allowed()
	}
	if blocked {
		i.Blocked.add(entry)
	}
	if allowed {
		i.Allowed.add(entry)
	}
}

type replay struct {
	crawlers      []matcher.Crawler
	before, after *matcher.AgentRules
	shifts        lists.Groups[shiftKey, *Shift]
}

type shiftKey struct {
	old, new matcher.Match
	agents   string
}

// shiftsOf returns the shifts that a URL with these matches, one for each rule set, is part of.
func (r *replay) shiftsOf(before, after []matcher.Match) (shifts []*Shift) {
	var changes lists.Groups[[2]matcher.Match, Shift]
	for i, crawler := range r.crawlers {
		if was, is := before[r.before.RuleSetOf[i]], after[r.after.RuleSetOf[i]]; was.Allowed() != is.Allowed() {
			change := changes.At([2]matcher.Match{was, is}, Shift{Old: was, New: is})
			change.Agents = append(change.Agents, crawler.Token)
		}
	}
	for _, change := range changes.Values {
		key := shiftKey{change.Old, change.New, strings.Join(change.Agents, ",")}
		shifts = append(shifts, *r.shifts.At(key, &change))
	}
	return shifts
}
