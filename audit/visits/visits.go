// Package visits judges the sums of a site's access logs: who came, who disobeyed the
// robots.txt of that time, who was refused, and how that compares with an audit.
package visits

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// RecentDays is how far back from a log's end a fault still calls for action.
const RecentDays = 30

// Visits are what a site's logs show.
type Visits struct {
	Days        []store.LogDay // those with lines, in order
	Crawlers    []*Crawler     // most hits first, as in the lists below
	Violations  []*Violation
	Referrals   []Referral
	UnknownBots []UnknownBot
	LaterKnown  []string // the bots that the catalogue has now, and lacked when their hits were imported

	// The rest needs an audit.
	Edits     []store.Date // of robots.txt
	Operators []*Operator
	URLs      []*URL
	audited   *site.Site
	unfetched []unfetched
}

// Counts are hits under a crawler's name. Those after Unverifiable leave out impostors.
type Counts struct {
	Hits         int `json:"hits"`
	Verified     int `json:"verified"`
	Impostors    int `json:"impostors"`
	Unverifiable int `json:"unverifiable"`
	Violations   int `json:"violations"`  // on URLs that robots.txt blocked at that time
	BlockedNow   int `json:"blocked_now"` // on URLs that it blocks today
	Unjudged     int `json:"unjudged"`    // from times whose robots.txt is not known
	Refused      int `json:"refused"`     // turned away or failed, on public URLs that it allows
}

// Genuine returns the hits that are not known to be impostors'.
func (c Counts) Genuine() int { return c.Verified + c.Unverifiable }

func (c *Counts) add(other Counts) {
	c.Hits, c.Verified, c.Impostors, c.Unverifiable = c.Hits+other.Hits, c.Verified+other.Verified, c.Impostors+other.Impostors, c.Unverifiable+other.Unverifiable
	c.Violations, c.BlockedNow, c.Unjudged = c.Violations+other.Violations, c.BlockedNow+other.BlockedNow, c.Unjudged+other.Unjudged
	c.Refused += other.Refused
}

// A Crawler is a name from the catalogue, and the hits under it.
type Crawler struct {
	Token string `json:"token"`
	Counts
	ActsForUser bool `json:"acts_for_user"` // so robots.txt may not be meant for it

	Agent agents.Agent           `json:"-"`
	ByDay map[store.Date]*Counts `json:"-"`

	isListed       bool // in the catalogue
	isStartBlocked bool // by today's robots.txt
	answers        map[store.Date]*dayAnswers
}

// The search engines, whose absence or refusal costs a site its place in search.
const googlebot, bingbot = "Googlebot", "bingbot"

// IsEngine reports whether the crawler is Googlebot or bingbot.
func (c *Crawler) IsEngine() bool { return c.Token == googlebot || c.Token == bingbot }

func (c *Crawler) bringsVisitors() bool {
	return c.Agent.Purpose == agents.Search || c.Agent.Purpose == agents.AISearch
}

// MaxListed is how many URLs are named for one cause, such as one crawler and rule.
const MaxListed = 10_000

// A Violation is one crawler's hits on the URLs that one rule blocked at the time.
type Violation struct {
	Crawler  *Crawler
	Rule     *matcher.Rule // in the file of that time
	Standing *matcher.Rule // the same rule in today's file, if it is still there
	Requests
	First, Last store.Date
	URLs        map[string]Requests
}

// Requests are some hits, and how many of them were verified.
type Requests struct{ Hits, Verified int }

func (r Requests) plus(other Requests) Requests {
	return Requests{r.Hits + other.Hits, r.Verified + other.Verified}
}

// Addresses returns the violation's URLs, most hits first.
func (v *Violation) Addresses() []string {
	return slices.SortedFunc(maps.Keys(v.URLs), func(a, b string) int { return cmp.Or(v.URLs[b].Hits-v.URLs[a].Hits, cmp.Compare(a, b)) })
}

// Sentence says what happened, and names the crawler as the culprit only as far as it was verified.
func (v *Violation) Sentence() string {
	what := fmt.Sprintf(`for URLs that "%s" blocked, %s.`, words.Clip(v.Rule.String(), 120), Period(v.First, v.Last))
	if v.Crawler.Agent.IsExempt() {
		what += " It is not meant to follow robots.txt."
	}
	switch others := v.Hits - v.Verified; {
	case v.Verified == 0:
		return fmt.Sprintf("%s under the name %s asked %s Anyone can use that name, and none could be verified.", words.Count(others, "request"), v.Crawler.Token, what)
	case others > 0:
		what += " So did " + words.Count(others, "request") + " under its name that could not be verified."
	}
	return fmt.Sprintf("%s asked %s %s", v.Crawler.Token, words.Count(v.Verified, "time"), what)
}

// Period says when something happened.
func Period(first, last store.Date) string {
	from, to := first.Start(), last.Start()
	switch {
	case first == last:
		return "on " + first.Label()
	case from.Year() != to.Year():
		return "from " + first.Label() + " to " + last.Label()
	case from.Month() != to.Month():
		return "from " + from.Format("2 January") + " to " + last.Label()
	}
	return "from " + from.Format("2") + " to " + last.Label()
}

// A Referral is the visitors that an AI assistant sent.
type Referral struct {
	Assistant string `json:"assistant"`
	Visits    int    `json:"visits"`
}

// An UnknownBot calls itself a bot, and is not in the catalogue.
type UnknownBot struct {
	Name string `json:"name"`
	Hits int    `json:"hits"`
}

// A Summary is the totals, for scripts.
type Summary struct {
	From        store.Date   `json:"from,omitzero"`
	To          store.Date   `json:"to,omitzero"`
	Days        int          `json:"days"`
	BehindCDN   bool         `json:"behind_cdn"`
	Crawlers    []*Crawler   `json:"crawlers"`
	Referrals   []Referral   `json:"referrals"`
	UnknownBots []UnknownBot `json:"unknown_bots"`
}

// Summary returns the totals, or nil for no visits.
func (v *Visits) Summary() *Summary {
	const mostBots = 20
	if v == nil {
		return nil
	}
	s := &Summary{
		Days: len(v.Days), BehindCDN: v.BehindCDN(), Crawlers: append([]*Crawler{}, v.Crawlers...), Referrals: append([]Referral{}, v.Referrals...),
		UnknownBots: append([]UnknownBot{}, v.UnknownBots[:min(len(v.UnknownBots), mostBots)]...),
	}
	if s.Days > 0 {
		s.From, s.To = v.First(), v.Last()
	}
	return s
}

// First returns the first day that has lines.
func (v *Visits) First() store.Date { return v.Days[0].Day }

// Last returns the last.
func (v *Visits) Last() store.Date { return v.Days[len(v.Days)-1].Day }

// LastLine returns the time of the last line.
func (v *Visits) LastLine() time.Time { return v.Days[len(v.Days)-1].LastLine.Time }

// IsRecent reports whether a day is among the log's last [RecentDays].
func (v *Visits) IsRecent(day store.Date) bool { return day > v.Last()-RecentDays }

// IsOutOfDate reports whether the log ended over a week before the audit began.
func (v *Visits) IsOutOfDate() bool {
	return v.audited != nil && store.DateOf(v.audited.Run.Started.Time)-v.Last() > 7
}

// Total returns the counts of all crawlers together.
func (v *Visits) Total() (total Counts) {
	for _, crawler := range v.Crawlers {
		total.add(crawler.Counts)
	}
	return total
}

// HasUnjudged reports whether the robots.txt of any recent hit's time is not known.
func (v *Visits) HasUnjudged() bool {
	for _, crawler := range v.Crawlers {
		for day, counts := range crawler.ByDay {
			if counts.Unjudged > 0 && v.IsRecent(day) {
				return true
			}
		}
	}
	return false
}

// Crawler returns the crawler of a token, with no hits if it never came.
func (v *Visits) Crawler(token string) *Crawler {
	for _, crawler := range v.Crawlers {
		if crawler.Token == token {
			return crawler
		}
	}
	return &Crawler{Token: token}
}

// BehindCDN reports whether the log is that of a server behind a CDN, which answers many requests by itself.
func (v *Visits) BehindCDN() bool {
	const tenth = 10
	var hits, viaCDN int
	for _, day := range v.Days {
		if v.IsRecent(day.Day) {
			hits, viaCDN = hits+day.Hits, viaCDN+day.CDNHits
		}
	}
	return tenth*viaCDN > hits
}

// LooksProxied reports whether every hit that could be checked failed, as happens behind a proxy that is not known for one.
func (v *Visits) LooksProxied() bool {
	const many = 20
	total := v.Total()
	return total.Verified == 0 && total.Impostors >= many
}
