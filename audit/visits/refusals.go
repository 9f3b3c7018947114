package visits

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// sample is how many of a crawler's latest requests say how it is treated.
const sample = 20

// isRefusal includes the answers of firewalls: ModSecurity is often set to 406, or 418.
func isRefusal(status int) bool {
	const droppedByNginx, givenUpOn = 444, 499
	return status/100 == 5 || slices.Contains([]int{
		http.StatusUnauthorized, http.StatusForbidden, http.StatusNotAcceptable, http.StatusTeapot, http.StatusTooManyRequests, droppedByNginx, givenUpOn,
	}, status)
}

type refusedURL struct {
	url    string
	status int
}

// Answers are some of a crawler's requests, from a day on.
type Answers struct {
	Since   store.Date `json:"since"`
	Hits    int        `json:"hits"`
	Refused int        `json:"refused"`
}

func (a Answers) plus(later Answers) Answers {
	return Answers{a.Since, a.Hits + later.Hits, a.Refused + later.Refused}
}

func (a Answers) haveFifthRefused() bool { return 5*a.Refused >= a.Hits }

// AreRefusal reports whether too many were refused for chance.
func (a Answers) AreRefusal() bool { return a.Refused >= 5 && a.haveFifthRefused() }

// areSample reports whether there are enough to go by. A crawler that is refused soon asks for little, so fewer do then.
func (a Answers) areSample() bool { return a.Hits >= sample || a.AreRefusal() && a.Refused == a.Hits }

func (c *Crawler) answersOn(day store.Date) Answers { return c.answersIn(c.ByDay[day], day) }

func (c *Crawler) pageAnswersOn(day store.Date) Answers { return c.answersIn(c.pagesByDay[day], day) }

// answersIn counts only verified requests if the crawler has any, as the rest may be rightly refused.
func (c *Crawler) answersIn(counts *Counts, day store.Date) Answers {
	switch {
	case counts == nil:
		return Answers{Since: day}
	case c.Verified > 0:
		return Answers{day, counts.Verified, counts.refusedVerified}
	default:
		return Answers{day, counts.Unverifiable, counts.Refused}
	}
}

// A Refusal is a crawler's latest hits, of which the server turned many away.
type Refusal struct {
	Crawler *Crawler
	Answers
	URLs []string

	statuses  []int
	isMost    bool // of the very latest
	isOfPages bool // requests for other files are not counted
}

func (v *Visits) refusalOf(crawler *Crawler, all, latest Answers) Refusal {
	r := Refusal{Crawler: crawler, Answers: all, isMost: 2*latest.Refused >= latest.Hits}
	for day := v.Last(); day >= all.Since; day-- {
		for _, refused := range crawler.refused[day] {
			r.URLs, r.statuses = append(r.URLs, refused.url), lists.AppendNew(r.statuses, refused.status)
		}
	}
	r.URLs = lists.Distinct(r.URLs)
	slices.Sort(r.statuses)
	return r
}

// Refusals returns the crawlers that are being refused as the log ends, going by whole days.
func (v *Visits) Refusals() (refusals []Refusal) {
	for _, crawler := range v.Crawlers {
		ofAll, ofPages := v.refusalIn(crawler, crawler.answersOn), v.refusalIn(crawler, crawler.pageAnswersOn)
		if ofPages != nil && (ofAll == nil || ofPages.Severity() > ofAll.Severity()) { // files that a firewall lets through hide it
			ofPages.isOfPages = true
			refusals = append(refusals, *ofPages)
		} else if ofAll != nil {
			refusals = append(refusals, *ofAll)
		}
	}
	return refusals
}

// refusalIn returns nil unless the latest of some answers are a refusal.
func (v *Visits) refusalIn(crawler *Crawler, answersOn func(store.Date) Answers) *Refusal {
	const week = 7
	latest := Answers{Since: v.Last() + 1}
	for latest.Since > v.Last()-week+1 && !latest.areSample() {
		latest = answersOn(latest.Since - 1).plus(latest)
	}
	if !latest.AreRefusal() {
		return nil
	}
	all := latest
	for day := latest.Since - 1; day >= v.First() && answersOn(day).haveFifthRefused(); day-- {
		all = answersOn(day).plus(all)
	}
	for first := answersOn(all.Since); first.Refused == 0; first = answersOn(all.Since) {
		all.Since, all.Hits = all.Since+1, all.Hits-first.Hits
	}
	return new(v.refusalOf(crawler, all, latest))
}

// A Watch follows a crawler from one reading of a growing log to the next. So it
// sees a refusal that begins late in a day, which that day's sums would hide.
type Watch struct {
	Counted Answers `json:"counted"` // of the log's last day, when Latest was taken
	Latest  Answers `json:"latest"`  // the last sample
}

// Follow takes the requests that are new to a watch, once they make a sample.
func (v *Visits) Follow(crawler *Crawler, w Watch) Watch {
	added := Answers{Since: w.Counted.Since, Hits: -w.Counted.Hits, Refused: -w.Counted.Refused}
	for day := max(w.Counted.Since, v.First()); day <= v.Last(); day++ {
		added = added.plus(crawler.answersOn(day))
	}
	switch {
	case w.Counted.Since < v.Last()-1, added.Hits < 0: // whole days say more, or the logs were replaced
		return Watch{Counted: crawler.answersOn(v.Last())}
	case !added.areSample():
		return w
	}
	return Watch{Counted: crawler.answersOn(v.Last()), Latest: added}
}

// RefusalSeen returns the refusal in a watch's last sample.
func (v *Visits) RefusalSeen(crawler *Crawler, w Watch) Refusal {
	return v.refusalOf(crawler, w.Latest, w.Latest)
}

// Sentence says what is happening.
func (r Refusal) Sentence() string {
	text := fmt.Sprintf("Since %s the server has answered %s to %s of %s", r.Since.Label(),
		strings.Join(lists.Map(r.statuses, strconv.Itoa), " or "), words.Number(r.Refused), words.Count(r.Hits, "request"))
	if r.isOfPages {
		text += " for pages,"
	}
	if r.Crawler.Verified > 0 {
		return text + " verified as " + r.Crawler.Token + "'s, on URLs that robots.txt allows."
	}
	return text + " under the name " + r.Crawler.Token + ", on URLs that robots.txt allows. They could not be verified, so they may be impostors'."
}

// Severity is a notice for a crawler that brings no visitors, as refusing it may well be the owner's choice.
func (r Refusal) Severity() finding.Severity {
	switch purpose, isVerified := r.Crawler.Agent.Purpose, r.Crawler.Verified > 0; {
	case r.Crawler.IsEngine() && isVerified && r.isMost:
		return finding.Critical
	case r.Crawler.IsEngine(), isVerified && (purpose == agents.Search || purpose == agents.AISearch):
		return finding.Warning
	}
	return finding.Notice
}
