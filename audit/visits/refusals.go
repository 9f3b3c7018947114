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

func isRefusal(status int) bool {
	const droppedByNginx = 444
	return status/100 == 5 || slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, droppedByNginx}, status)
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

// answersOn counts only verified requests if the crawler has any, as the rest may be rightly refused.
func (c *Crawler) answersOn(day store.Date) Answers {
	switch counts := c.ByDay[day]; {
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

	statuses []int
	isMost   bool // of the very latest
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
	const week = 7
	for _, crawler := range v.Crawlers {
		latest := Answers{Since: v.Last() + 1}
		for latest.Since > v.Last()-week+1 && latest.Hits < sample {
			latest = crawler.answersOn(latest.Since - 1).plus(latest)
		}
		if !latest.AreRefusal() {
			continue
		}
		all := latest
		for day := latest.Since - 1; day >= v.First() && crawler.answersOn(day).haveFifthRefused(); day-- {
			all = crawler.answersOn(day).plus(all)
		}
		for first := crawler.answersOn(all.Since); first.Refused == 0; first = crawler.answersOn(all.Since) {
			all.Since, all.Hits = all.Since+1, all.Hits-first.Hits
		}
		refusals = append(refusals, v.refusalOf(crawler, all, latest))
	}
	return refusals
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
	case added.Hits < sample:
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
