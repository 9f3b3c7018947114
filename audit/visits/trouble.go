package visits

import (
	"fmt"
	"math"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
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
			// A few that only bear the name, such as a health check's, do not stand in for a crawler that could be verified.
			return counts != nil && (counts.Verified > 0 || 4*counts.Unverifiable*len(v.Days) > crawler.Verified)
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

// IsTotal reports whether Googlebot is in none of a long log.
func (a Absence) IsTotal() bool { return a.Token == googlebot && a.Came == 0 && a.Days >= EnoughDays }

// Severity is less for bingbot, whose visits are irregular, and for a crawler that never came.
func (a Absence) Severity() finding.Severity {
	if a.Token == googlebot && !a.IsTotal() {
		return finding.Critical
	}
	return finding.Warning
}
