package visits

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const week = 7

// A Refusal is a crawler's latest hits, of which the server turned many away.
type Refusal struct {
	Crawler *Crawler
	Answers
	URLs []string

	measure   measure
	statuses  []int
	isMost    bool // of the very latest
	mayBeOver bool // it filled only some hours of the last day
}

func (v *Visits) newRefusal(crawler *Crawler, m measure, all, latest Answers) *Refusal {
	r := &Refusal{Crawler: crawler, Answers: all, measure: m, isMost: 2*latest.Refused >= latest.Hits}
	for day := v.Last(); day >= all.Since; day-- {
		for _, refused := range crawler.listOn(day, m).examples {
			r.URLs, r.statuses = append(r.URLs, refused.url), lists.AppendNew(r.statuses, refused.status)
		}
	}
	r.URLs = lists.Distinct(r.URLs)
	slices.Sort(r.statuses)
	return r
}

// refusalSince takes whole days, from the first of them that has a refusal.
func (v *Visits) refusalSince(crawler *Crawler, m measure, day store.Date, latest Answers) *Refusal {
	for day < v.Last() && crawler.answersOn(day, m).Refused == 0 {
		day++
	}
	return v.newRefusal(crawler, m, crawler.answersIn(day, v.Last(), m), latest)
}

// Refusals returns the crawlers that are being refused as the log ends.
func (v *Visits) Refusals() (refusals []Refusal) {
	for _, crawler := range v.Crawlers {
		if r := v.refusalOf(crawler); r != nil {
			refusals = append(refusals, *r)
		}
	}
	return refusals
}

func (v *Visits) refusalOf(crawler *Crawler) *Refusal {
	lasting := mostSevere(v.lastingRefusal(crawler, allRequests), v.lastingRefusal(crawler, pageRequests), v.noPageServed(crawler))
	return cmp.Or(lasting, v.lateRefusal(crawler))
}

// mostSevere prefers the first of equals, and is nil if all are.
func mostSevere(refusals ...*Refusal) (worst *Refusal) {
	for _, r := range refusals {
		if r != nil && (worst == nil || r.Severity() > worst.Severity()) {
			worst = r
		}
	}
	return worst
}

// latest returns as many whole days at the log's end as make a sample.
func (v *Visits) latest(crawler *Crawler, m measure) Answers {
	latest := Answers{Since: v.Last() + 1}
	for latest.Since > v.Last()-week+1 && !latest.areSample() {
		latest = crawler.answersIn(latest.Since-1, v.Last(), m)
	}
	return latest
}

func (v *Visits) lastingRefusal(crawler *Crawler, m measure) *Refusal {
	latest := v.latest(crawler, m)
	if !latest.areRefusal() {
		return nil
	}
	since := latest.Since
	for since > v.First() && crawler.answersOn(since-1, m).haveFifthRefused() {
		since--
	}
	return v.refusalSince(crawler, m, since, latest)
}

// lateRefusal finds what a refusal in a log's last hours leaves in a day's sums: far more than in the week before.
func (v *Visits) lateRefusal(crawler *Crawler) *Refusal {
	latest := v.latest(crawler, allRequests)
	usual := crawler.answersIn(latest.Since-week, latest.Since-1, allRequests)
	if !crawler.IsEngine() || crawler.Verified == 0 || !latest.areMany() || latest.Refused*usual.Hits < 4*usual.Refused*latest.Hits {
		return nil
	}
	r := v.refusalSince(crawler, allRequests, latest.Since, latest)
	r.mayBeOver = true
	return r
}

// noPageServed finds a search crawler that still asks for pages, and has had none for half a day or more.
// Crawlers always ask for some that are gone or have moved, so one that is served clears the server.
func (v *Visits) noPageServed(crawler *Crawler) *Refusal {
	if !crawler.bringsVisitors() || !v.ShowsAbsence() {
		return nil
	}
	since := v.Last() + 1
	for since > v.First() && !crawler.wasServedIn(since-1, since-1) {
		since--
	}
	refusalBy := func(m measure) *Refusal {
		all := crawler.answersIn(since, v.Last(), m)
		isLong := since == v.First() || v.LastLine().Sub(since.Start()) >= 12*time.Hour
		if !isLong || all.Hits < sample || crawler.answersIn(v.Last()-week+1, v.Last(), m).Refused == 0 {
			return nil
		}
		return v.refusalSince(crawler, m, since, all)
	}
	r := refusalBy(unservedPages)
	if r != nil && v.mayRedirectAll(crawler, r.Since) {
		return refusalBy(unservedPagesWithoutRedirects)
	}
	return r
}

func (c *Crawler) wasServedIn(first, last store.Date) bool {
	pages := c.answersIn(first, last, unservedPages)
	return pages.Refused < pages.Hits
}

// mayRedirectAll reports whether the log may, from a day on, be that of a host which serves nobody, as http
// often is. If no other crawler asked, it may unless this one was served before.
func (v *Visits) mayRedirectAll(crawler *Crawler, since store.Date) bool {
	othersAsked := slices.ContainsFunc(v.Crawlers, func(c *Crawler) bool { return c != crawler && c.answersIn(since, v.Last(), unservedPages).Hits > 0 })
	anyServed := slices.ContainsFunc(v.Crawlers, func(c *Crawler) bool { return c.wasServedIn(since, v.Last()) })
	return !anyServed && (othersAsked || !crawler.wasServedIn(v.First(), since))
}

// Sentence says what is happening.
func (r Refusal) Sentence() string {
	text := fmt.Sprintf("Since %s the server has answered %s to %s of %s", r.Since.Label(),
		strings.Join(lists.Map(r.statuses, strconv.Itoa), " or "), words.Number(r.Refused), words.Count(r.Hits, "request"))
	if r.measure != allRequests {
		text += " for pages,"
	}
	if r.Crawler.Verified == 0 {
		return text + " under the name " + r.Crawler.Token + ", on URLs that robots.txt allows. They could not be verified, so they may be impostors'."
	}
	text += " verified as " + r.Crawler.Token + "'s, on URLs that robots.txt allows."
	if r.mayBeOver {
		text += " The log's last lines show whether that has ended."
	}
	return text
}

// Severity is a notice for a crawler that brings no visitors, as refusing it may well be the owner's choice.
func (r Refusal) Severity() finding.Severity {
	switch isVerified := r.Crawler.Verified > 0; {
	case r.Crawler.IsEngine() && isVerified && r.isMost:
		return finding.Critical
	case r.Crawler.IsEngine(), isVerified && r.Crawler.bringsVisitors():
		return finding.Warning
	}
	return finding.Notice
}
