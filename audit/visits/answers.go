package visits

import (
	"net/http"
	"slices"

	"robotaudit/audit/logcount"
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

// Answers are some of a crawler's requests, from a day on.
type Answers struct {
	Since   store.Date `json:"since"`
	Hits    int        `json:"hits"`
	Refused int        `json:"refused"`
}

func (a Answers) haveFifthRefused() bool { return 5*a.Refused >= a.Hits }

// areRefusal reports whether too many were refused for chance.
func (a Answers) areRefusal() bool { return a.Refused >= 5 && a.haveFifthRefused() }

// areSample reports whether there are enough to go by. A crawler that is refused soon asks for little, so fewer do then.
func (a Answers) areSample() bool { return a.Hits >= sample || a.areRefusal() && a.Refused == a.Hits }

// areMany reports whether the refusals would fill half an hour of a day.
func (a Answers) areMany() bool { return a.Refused >= 10 && 50*a.Refused >= a.Hits }

// A measure says which requests are counted, and which answers are held against the server.
type measure uint8

const (
	allRequests   measure = iota // of which some are refused
	pageRequests                 // as files that a firewall lets through hide a refusal
	unservedPages                // where missing, challenged and redirected ones count as refused
	unservedPagesWithoutRedirects
	measures
)

// dayAnswers are a crawler's on one day, by measure.
type dayAnswers struct{ verified, unverifiable [measures]answerList }

type answerList struct {
	hits, refused int
	examples      []refusedURL // the first few
}

type refusedURL struct {
	url    string
	status int
}

func (l *answerList) add(hit *store.LogHit, isRefused bool) {
	const mostExamples = 100
	if l.hits += hit.Hits; !isRefused {
		return
	}
	if l.refused += hit.Hits; len(l.examples) < mostExamples {
		l.examples = append(l.examples, refusedURL{hit.URL, hit.Status})
	}
}

// addAnswer counts a hit. It is withheld if it was not served, though its URL is public and allowed.
func (c *Crawler) addAnswer(hit *store.LogHit, isPage, isWithheld bool) {
	day := c.answers[hit.Day]
	if day == nil {
		day = &dayAnswers{}
		c.answers[hit.Day] = day
	}
	by := &day.unverifiable
	if hit.Verification == store.Verified {
		by = &day.verified
	}
	isRefused, isServed := isWithheld && isRefusal(hit.Status), logcount.IsServed(hit.Status)
	by[allRequests].add(hit, isRefused)
	if !isPage {
		return
	}
	by[pageRequests].add(hit, isRefused)
	switch {
	case !isServed && (!isWithheld || hit.Status == 0):
	case !isServed && hit.Status/100 == 3:
		by[unservedPages].add(hit, true)
	default:
		by[unservedPages].add(hit, !isServed)
		by[unservedPagesWithoutRedirects].add(hit, !isServed)
	}
}

// listOn counts only verified requests if the crawler has any, as the rest may be rightly refused.
func (c *Crawler) listOn(day store.Date, m measure) answerList {
	switch answers := c.answers[day]; {
	case answers == nil:
		return answerList{}
	case c.Verified > 0:
		return answers.verified[m]
	default:
		return answers.unverifiable[m]
	}
}

// answersIn sums the days from first to last.
func (c *Crawler) answersIn(first, last store.Date, m measure) Answers {
	sum := Answers{Since: first}
	for day := first; day <= last; day++ {
		list := c.listOn(day, m)
		sum.Hits, sum.Refused = sum.Hits+list.hits, sum.Refused+list.refused
	}
	return sum
}

func (c *Crawler) answersOn(day store.Date, m measure) Answers { return c.answersIn(day, day, m) }
