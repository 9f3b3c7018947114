package visits

import (
	"fmt"
	"math"
	"slices"

	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// EnoughDays is how many days of logs must lack a page before Googlebot is said to pass it over.
const EnoughDays = 14

// ShowsAbsence reports whether a crawler's request would have been in the log, and known for its own.
func (v *Visits) ShowsAbsence() bool { return !v.BehindCDN() && !v.LooksProxied() }

// An Absence is the whole days at a log's end on which a search engine did not come, or asked for no page.
type Absence struct {
	Token     string
	IsUnusual bool // for one that came as often as it did

	lastCame      store.Date
	days          int
	came, of      int // on how many of the days up to lastCame
	otherRequests int // such as for robots.txt, if it is only pages that it has left alone
}

// Absences returns the search engines that have stayed away for two whole days or more. It needs [Visits.ShowsAbsence].
func (v *Visits) Absences() (absences []Absence) {
	const fewestDays = 2
	for _, token := range []string{googlebot, bingbot} {
		crawler := v.Crawler(token)
		a := v.absenceOf(crawler, allRequests)
		if !a.IsUnusual && !crawler.isStartBlocked && v.refusalOf(crawler) == nil { // either would be why it asks for no page
			a = v.absenceOf(crawler, pageRequests)
		}
		if a.days >= fewestDays {
			absences = append(absences, a)
		}
	}
	return absences
}

func (v *Visits) absenceOf(crawler *Crawler, m measure) Absence {
	const byChance = 0.01
	came := func(day store.LogDay) bool {
		answers := crawler.answers[day.Day]
		// A few that only bear the name, such as a health check's, do not stand in for a crawler that could be verified.
		return answers != nil && (answers.verified[m].hits > 0 || 4*answers.unverifiable[m].hits*len(v.Days) > crawler.Verified)
	}
	end := len(v.Days)
	for end > 0 && !came(v.Days[end-1]) {
		end--
	}
	before := v.Days[max(0, end-EnoughDays):end]
	a := Absence{Token: crawler.Token, days: len(v.Days) - end - 1, of: len(before)} // the last day may have only begun
	if end > 0 {
		a.lastCame, a.came = v.Days[end-1].Day, len(slices.DeleteFunc(slices.Clone(before), func(d store.LogDay) bool { return !came(d) }))
	}
	if m == pageRequests {
		a.otherRequests = crawler.answersIn(max(a.lastCame+1, v.First()), v.Last(), allRequests).Hits
	}
	a.IsUnusual = math.Pow(1-float64(a.came)/float64(a.of+1), float64(a.days)) < byChance || a.came == 0 && a.otherRequests >= sample
	return a
}

// Sentence says how long the absence is, and what was usual.
func (a Absence) Sentence() string {
	days, usual := words.Count(a.days, "whole day"), fmt.Sprintf("%d of %s", a.came, words.Count(a.of, "day"))
	switch {
	case a.otherRequests > 0:
		text := fmt.Sprintf("%s has asked for no page in the log's last %s, but only for files such as robots.txt.", a.Token, days)
		if a.came > 0 {
			text += " Until then it asked for pages on " + usual + "."
		}
		return text
	case a.IsUnusual:
		return fmt.Sprintf("%s last came on %s, and the log has %s since without it. Until then it came on %s.", a.Token, a.lastCame.Label(), days, usual)
	}
	return fmt.Sprintf("%s has not come in the log's last %s.", a.Token, days)
}

// IsTotal reports whether Googlebot is in none of a long log.
func (a Absence) IsTotal() bool { return a.Token == googlebot && a.came == 0 && a.days >= EnoughDays }

// Severity is less for bingbot, whose visits are irregular, and for a crawler that never came.
func (a Absence) Severity() finding.Severity {
	if a.Token == googlebot && a.came > 0 {
		return finding.Critical
	}
	return finding.Warning
}
