package visits

import (
	"fmt"
	"math"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// The search engines, whose absence or refusal costs a site its place in search.
const googlebot, bingbot = "Googlebot", "bingbot"

// EnoughDays is how many days of logs must lack a page before Googlebot is said to pass it over.
const EnoughDays = 14

// IsEngine reports whether the crawler is Googlebot or bingbot.
func (c *Crawler) IsEngine() bool { return c.Token == googlebot || c.Token == bingbot }

// ShowsAbsence reports whether a crawler's request would have been in the log, and known for its own.
func (v *Visits) ShowsAbsence() bool { return !v.BehindCDN() && !v.LooksProxied() }

// ShowsUnfetched reports whether the log can show which pages Googlebot passes over.
func (v *Visits) ShowsUnfetched() bool {
	return v.ShowsAbsence() && len(v.Days) > EnoughDays && v.Crawler(googlebot).Genuine() > 0
}

// existedBy returns the day before which a page must have been there, for Googlebot to have had time.
func (v *Visits) existedBy() store.Date { return v.Days[max(0, len(v.Days)-EnoughDays)].Day }

// Unfetched returns the wanted pages that Googlebot never asked for, though they were there and can
// be indexed, and counts those that may be newer than the log. It needs [Visits.ShowsUnfetched].
func (v *Visits) Unfetched(wants func(*site.URL) bool) (pages []*site.URL, mayBeNew int) {
	for _, u := range v.unfetched {
		switch {
		case !wants(u.page):
		case u.isOld:
			pages = append(pages, u.page)
		default:
			mayBeNew++
		}
	}
	return pages, mayBeNew
}

// A Refusal is a crawler's latest hits, of which the server turned many away.
type Refusal struct {
	Crawler       *Crawler
	Since         store.Date
	Hits, Refused int
	IsVerified    bool // if not, they may be impostors that are rightly refused
	URLs          []string
}

// Refusals returns the crawlers that are being refused as the log ends.
func (v *Visits) Refusals() (refusals []Refusal) {
	const week, sample, few, fifth = 7, 20, 5, 5
	for _, crawler := range v.Crawlers {
		r := Refusal{Crawler: crawler, IsVerified: crawler.Verified > 0}
		for day := v.Last(); day > v.Last()-week && r.Hits < sample; day-- {
			r.URLs = lists.AppendNew(r.URLs, crawler.refusedURLs[day]...)
			switch counts := crawler.ByDay[day]; {
			case counts == nil:
			case r.IsVerified:
				r.Since, r.Hits, r.Refused = day, r.Hits+counts.Verified, r.Refused+counts.refusedVerified
			default:
				r.Since, r.Hits, r.Refused = day, r.Hits+counts.Unverifiable, r.Refused+counts.Refused
			}
		}
		if r.Refused >= few && fifth*r.Refused >= r.Hits {
			refusals = append(refusals, r)
		}
	}
	return refusals
}

// Sentence says what is happening.
func (r Refusal) Sentence() string {
	text := fmt.Sprintf("Since %s the server has answered 403 or 429 to %s of %s", r.Since.Label(), words.Number(r.Refused), words.Count(r.Hits, "request"))
	if r.IsVerified {
		return text + " verified as " + r.Crawler.Token + "'s, on URLs that robots.txt allows."
	}
	return text + " under the name " + r.Crawler.Token + ", on URLs that robots.txt allows. They could not be verified, so they may be impostors'."
}

// Severity is a notice for a crawler that brings no visitors, as refusing it may well be the owner's choice.
func (r Refusal) Severity() finding.Severity {
	switch purpose := r.Crawler.Agent.Purpose; {
	case r.Crawler.IsEngine() && r.IsVerified && 2*r.Refused >= r.Hits:
		return finding.Critical
	case r.Crawler.IsEngine(), r.IsVerified && (purpose == agents.Search || purpose == agents.AISearch):
		return finding.Warning
	}
	return finding.Notice
}

// An Absence is the whole days at a log's end on which a search engine did not come.
type Absence struct {
	Token     string
	LastCame  store.Date
	Days      int
	IsUnusual bool // for one that came as often as it did
	Came, Of  int  // on how many of the days up to LastCame
}

// Absences returns the search engines that have stayed away for two whole days or more. It needs [Visits.ShowsAbsence].
func (v *Visits) Absences() (absences []Absence) {
	const fewestDays, byChance = 2, 0.01
	for _, token := range []string{googlebot, bingbot} {
		crawler := v.Crawler(token)
		came := func(day store.LogDay) bool {
			counts := crawler.ByDay[day.Day]
			return counts != nil && counts.Genuine() > 0
		}
		end := len(v.Days)
		for end > 0 && !came(v.Days[end-1]) {
			end--
		}
		before := v.Days[max(0, end-EnoughDays):end]
		a := Absence{Token: token, Days: len(v.Days) - end - 1, Of: len(before)} // the last day may have only begun
		if end > 0 {
			a.LastCame, a.Came = v.Days[end-1].Day, len(slices.DeleteFunc(slices.Clone(before), func(d store.LogDay) bool { return !came(d) }))
		}
		a.IsUnusual = math.Pow(1-float64(a.Came)/float64(a.Of+1), float64(a.Days)) < byChance
		if a.Days >= fewestDays {
			absences = append(absences, a)
		}
	}
	return absences
}

// Sentence says how long the absence is, and what was usual.
func (a Absence) Sentence() string {
	if !a.IsUnusual {
		return fmt.Sprintf("%s has not come in the log's last %s.", a.Token, words.Count(a.Days, "whole day"))
	}
	return fmt.Sprintf("%s last came on %s, and the log has %s since without it. Until then it came on %d of %s.",
		a.Token, a.LastCame.Label(), words.Count(a.Days, "whole day"), a.Came, words.Count(a.Of, "day"))
}

// Severity is less for bingbot, whose visits are irregular.
func (a Absence) Severity() finding.Severity {
	if a.Token == googlebot {
		return finding.Critical
	}
	return finding.Warning
}
