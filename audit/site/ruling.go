package site

import (
	"slices"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A Verdict says whether a crawler may fetch a URL.
type Verdict uint8

// The verdicts. A URL is unknown when its origin's robots.txt could not be read.
const (
	Unknown Verdict = iota
	Allowed
	Blocked
)

func (v Verdict) String() string { return [...]string{"unknown", "allowed", "blocked"}[v] }

// MarshalText writes the verdict as its name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// VerdictOf puts the matcher's answer in these terms.
func VerdictOf(verdict matcher.Verdict) Verdict {
	if verdict.Allowed() {
		return Allowed
	}
	return Blocked
}

// A Tally counts verdicts.
type Tally struct {
	Allowed int `json:"allowed"`
	Blocked int `json:"blocked"`
	Unknown int `json:"unknown"`
}

// Add counts a verdict n times.
func (t *Tally) Add(verdict Verdict, n int) {
	*[...]*int{&t.Unknown, &t.Allowed, &t.Blocked}[verdict] += n
}

// Total returns how many verdicts were counted.
func (t Tally) Total() int { return t.Allowed + t.Blocked + t.Unknown }

// An Origin is one robots.txt and the URLs that it governs.
type Origin struct {
	Name    weburl.Origin
	Own     bool
	Robots  store.Robots
	File    *matcher.File
	Rulings []*Ruling // in the order first met

	panel    *matcher.Panel
	bySeats  map[string]*Ruling
	verdicts []matcher.Verdict // scratch space
	key      []byte
}

func newOrigin(robots store.Robots, own bool, crawlers []matcher.Crawler) *Origin {
	file := matcher.Parse(robots.Body)
	return &Origin{
		Name: weburl.Origin(robots.Origin), Own: own, Robots: robots, File: file,
		panel: file.Panel(crawlers), bySeats: map[string]*Ruling{},
	}
}

// Alone returns an origin that is part of no run, to judge URLs for the crawlers that [Enrol] gave.
func Alone(robots store.Robots, crawlers []Agent) *Origin {
	return newOrigin(robots, true, Crawlers(crawlers))
}

// Known reports whether the origin's URLs have verdicts.
func (o *Origin) Known() bool { return o.Robots.Outcome.Known() }

// Selection returns the groups that a crawler reads here.
func (o *Origin) Selection(agent Agent) matcher.Selection { return o.panel.Selections[agent.index] }

// Rules returns the rules of those groups, compiled.
func (o *Origin) Rules(agent Agent) *matcher.Rules { return o.panel.Seats[o.panel.SeatOf[agent.index]] }

// Counts returns how many pages and assets the origin has.
func (o *Origin) Counts() (pages, assets int) {
	for _, ruling := range o.Rulings {
		pages, assets = pages+ruling.Pages, assets+ruling.Assets
	}
	return pages, assets
}

// A Ruling is every crawler's verdict on a URL. URLs that the same rules decide
// share one, so a million URLs have only a few, and totals are sums over those.
type Ruling struct {
	Origin        *Origin
	Pages, Assets int
	seats         []matcher.Verdict
}

// Judge returns the ruling on a path and query of this origin.
func (o *Origin) Judge(target string) *Ruling {
	o.verdicts = o.panel.Decide(o.verdicts[:0], target)
	o.key = matcher.AppendKey(o.key[:0], o.verdicts)
	ruling := o.bySeats[string(o.key)]
	if ruling == nil {
		ruling = &Ruling{Origin: o, seats: slices.Clone(o.verdicts)}
		o.bySeats[string(o.key)] = ruling
		o.Rulings = append(o.Rulings, ruling)
	}
	return ruling
}

// Verdict returns a crawler's verdict.
func (r *Ruling) Verdict(agent Agent) Verdict {
	if !r.Origin.Known() {
		return Unknown
	}
	return VerdictOf(matcher.Verdict{Rule: r.Rule(agent)})
}

// Rule returns the rule that decides for a crawler, or nil if none matches.
func (r *Ruling) Rule(agent Agent) *matcher.Rule {
	return r.seats[r.Origin.panel.SeatOf[agent.index]].Rule
}

// A Decision is a rule and the crawlers for which it decides a URL.
type Decision struct {
	Rule   *matcher.Rule
	Agents []string
}

// Decisions returns the rules that decide for the given crawlers, in their order.
func (r *Ruling) Decisions(crawlers []Agent) []Decision {
	var decisions lists.Groups[*matcher.Rule, Decision]
	for _, agent := range crawlers {
		if rule := r.Rule(agent); rule != nil {
			decision := decisions.At(rule, Decision{Rule: rule})
			decision.Agents = append(decision.Agents, agent.Token)
		}
	}
	return decisions.Values
}

// Bans returns the decisions that block.
func (r *Ruling) Bans(crawlers []Agent) []Decision {
	return slices.DeleteFunc(r.Decisions(crawlers), func(d Decision) bool { return !d.Rule.Blocks() })
}

// PerRuling returns a function that calls compute once for each ruling.
func PerRuling[T any](compute func(*Ruling) T) func(*Ruling) T {
	computed := map[*Ruling]T{}
	return func(ruling *Ruling) T {
		value, ok := computed[ruling]
		if !ok {
			value = compute(ruling)
			computed[ruling] = value
		}
		return value
	}
}

// Tally counts a crawler's verdicts on the site's pages.
func (s *Site) Tally(agent Agent) (tally Tally) {
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			tally.Add(ruling.Verdict(agent), ruling.Pages)
		}
	}
	return tally
}
