package visits

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/logcount"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A Tally judges sums as they come, in any order.
type Tally struct {
	catalogue agents.Catalogue
	history   history
	current   []store.Robots // today's files, the home's first

	days        map[store.Date]store.LogDay
	crawlers    map[string]*Crawler
	rules       map[crawlerDay]dayRules
	violations  map[violationKey]*Violation
	referrals   map[referral]int
	unknownBots map[string]int
	pages       *pageTally // nil without an audit
}

// A crawlerDay is a crawler's day on an origin.
type crawlerDay struct {
	crawler *Crawler
	origin  weburl.Origin
	day     store.Date
	isApart bool // the origin is not the home, and did not redirect, so the user's word on the home's file is not about it
}

// dayRules are those that the hits of a crawler's day are held to.
type dayRules struct{ then, now []*matcher.Rules }

type violationKey struct {
	crawler *Crawler
	pattern string
}

type referral struct{ assistant, folder string }

func newTally(catalogue agents.Catalogue, periods []store.RobotsPeriod, current []store.Robots) *Tally {
	return &Tally{
		catalogue: catalogue, history: history{periods, map[string]*version{}}, current: current,
		days: map[store.Date]store.LogDay{}, crawlers: map[string]*Crawler{}, rules: map[crawlerDay]dayRules{},
		violations: map[violationKey]*Violation{}, referrals: map[referral]int{}, unknownBots: map[string]int{},
	}
}

// Under returns a tally that takes one robots.txt to have been in force throughout.
func Under(catalogue agents.Catalogue, robots []byte) *Tally {
	always := store.RobotsPeriod{Until: store.Time{Time: time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)}, Body: robots}
	return newTally(catalogue, []store.RobotsPeriod{always}, []store.Robots{{Origin: string(weburl.NoOrigin), Body: robots}})
}

// Add takes some sums.
func (t *Tally) Add(sums store.LogSums) {
	for _, day := range sums.Days {
		t.days[day.Day] = t.days[day.Day].Plus(day)
	}
	for _, r := range sums.Referrals {
		t.referrals[referral{r.Assistant, r.Section}] += r.Visits
	}
	for _, bot := range sums.UnknownBots {
		t.unknownBots[bot.Name] += bot.Hits
	}
	for i := range sums.Hits {
		t.addHit(&sums.Hits[i])
	}
}

func (t *Tally) addHit(hit *store.LogHit) {
	crawler := t.crawlers[hit.Crawler]
	if crawler == nil {
		agent, isListed := t.catalogue.Lookup(hit.Crawler)
		home := t.history.version(t.current[0].Body).rulesFor(agent.Crawler)
		crawler = &Crawler{
			Token: hit.Crawler, Agent: agent, ActsForUser: agent.ActsForUser(), isListed: isListed, isStartBlocked: !home.Decide("/").Allowed(),
			ByDay: map[store.Date]*Counts{}, answers: map[store.Date]*dayAnswers{},
		}
		t.crawlers[hit.Crawler] = crawler
	}
	counts := Counts{Hits: hit.Hits, Impostors: hit.Hits}
	if hit.Verification != store.Impostor {
		counts = t.judge(crawler, hit)
	}
	if crawler.ByDay[hit.Day] == nil {
		crawler.ByDay[hit.Day] = &Counts{}
	}
	crawler.ByDay[hit.Day].add(counts)
	crawler.add(counts)
}

// judge counts hits that are not an impostor's.
func (t *Tally) judge(crawler *Crawler, hit *store.LogHit) Counts {
	counts := Counts{Hits: hit.Hits, Unverifiable: hit.Hits}
	if hit.Verification == store.Verified {
		counts.Verified, counts.Unverifiable = hit.Hits, 0
	}
	address := weburl.Restore(hit.URL)
	isApart := string(address.Origin()) != t.current[0].Origin && hit.Status/100 != 3
	rules := t.rulesOn(crawlerDay{crawler, address.Origin(), hit.Day, isApart})
	if len(rules.then) == 0 {
		counts.Unjudged = hit.Hits
	}
	if address.Path() != "/robots.txt" {
		standing := blocking(rules.now, address.Target())
		if standing != nil {
			counts.BlockedNow = hit.Hits
		}
		if rule := blocking(rules.then, address.Target()); rule != nil {
			counts.Violations = hit.Hits
			t.addViolation(crawler, rule, standing, hit, counts.Verified)
		}
		if t.pages != nil {
			t.pages.add(crawler, address.Target(), hit)
		}
	}
	isWithheld := !logcount.IsServed(hit.Status) && counts.BlockedNow+counts.Violations == 0 && !site.IsUtilityPath(address.Path())
	if isWithheld && isRefusal(hit.Status) {
		counts.Refused = hit.Hits
	}
	crawler.addAnswer(hit, logcount.IsPage(address.Target()), isWithheld)
	return counts
}

func (t *Tally) rulesOn(o crawlerDay) dayRules {
	rules, isKnown := t.rules[o]
	if isKnown {
		return rules
	}
	rulesOf := func(v *version) *matcher.Rules { return v.rulesFor(o.crawler.Agent.Crawler) }
	from, to := (o.day - store.Date(o.crawler.Agent.GraceDays())).Start(), t.days[o.day].LastLine.Time
	if o.crawler.isListed { // or else it is not known which group it reads
		rules.then = lists.Map(t.history.during(o.origin, !o.isApart, from, to), rulesOf)
	}
	own := slices.IndexFunc(t.current, func(file store.Robots) bool { return file.Origin == string(o.origin) })
	rules.now = []*matcher.Rules{rulesOf(t.history.version(t.current[max(own, 0)].Body))}
	t.rules[o] = rules
	return rules
}

func (t *Tally) addViolation(crawler *Crawler, rule, standing *matcher.Rule, hit *store.LogHit, verified int) {
	v := t.violations[violationKey{crawler, rule.Pattern}]
	if v == nil {
		v = &Violation{Crawler: crawler, First: hit.Day, URLs: map[string]Requests{}}
		t.violations[violationKey{crawler, rule.Pattern}] = v
	}
	if hit.Day >= v.Last {
		v.Last, v.Rule = hit.Day, rule
	}
	if standing != nil && standing.Pattern == rule.Pattern && weburl.Restore(hit.URL).Origin() == weburl.Origin(t.current[0].Origin) {
		v.Standing = standing
	}
	requests := Requests{hit.Hits, verified}
	v.First, v.Requests = min(v.First, hit.Day), v.plus(requests)
	if len(v.URLs) < MaxListed || v.URLs[hit.URL].Hits > 0 {
		v.URLs[hit.URL] = v.URLs[hit.URL].plus(requests)
	}
}

// Visits returns the result of all that was added.
func (t *Tally) Visits() *Visits {
	v := &Visits{
		Days: slices.SortedFunc(maps.Values(t.days), func(a, b store.LogDay) int { return cmp.Compare(a.Day, b.Day) }),
		Crawlers: slices.SortedFunc(maps.Values(t.crawlers), func(a, b *Crawler) int {
			return cmp.Or(b.Hits-a.Hits, strings.Compare(a.Token, b.Token))
		}),
		Violations: slices.SortedFunc(maps.Values(t.violations), func(a, b *Violation) int {
			return cmp.Or(b.Hits-a.Hits, strings.Compare(a.Crawler.Token, b.Crawler.Token), strings.Compare(a.Rule.Pattern, b.Rule.Pattern))
		}),
	}
	sent := map[string]int{}
	for r, visits := range t.referrals {
		sent[r.assistant] += visits
	}
	for _, name := range MostFirst(sent) {
		v.Referrals = append(v.Referrals, Referral{name, sent[name]})
	}
	for _, name := range MostFirst(t.unknownBots) {
		if _, isKnownNow := t.catalogue.Lookup(name); !isKnownNow {
			v.UnknownBots = append(v.UnknownBots, UnknownBot{name, t.unknownBots[name]})
		} else {
			v.LaterKnown = append(v.LaterKnown, name)
		}
	}
	return v
}

// MostFirst returns the keys of some counts, that of the greatest first.
func MostFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
