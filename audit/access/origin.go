// Package access says which crawlers may fetch which URLs of one origin, by its robots.txt.
package access

import (
	"slices"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// An Agent is a crawler that an [Origin] judges for.
type Agent struct {
	agents.Agent
	index   int
	fetcher int // the index of the crawler that fetches for a control token; otherwise its own
}

// Index numbers some crawlers, so that a [Ruling] finds each one's verdict at once.
func Index(list []agents.Agent) []Agent {
	indexed := make([]Agent, len(list))
	for i, agent := range list {
		indexed[i] = Agent{agent, i, i}
		if at := slices.IndexFunc(list, func(other agents.Agent) bool { return other.Token == agent.FetchedBy }); at >= 0 {
			indexed[i].fetcher = at
		}
	}
	return indexed
}

// Crawlers returns agents in the form that the matcher takes.
func Crawlers(list []Agent) []matcher.Crawler {
	crawlers := make([]matcher.Crawler, len(list))
	for i, agent := range list {
		crawlers[i] = agent.Crawler
	}
	return crawlers
}

// An Origin is one robots.txt and the URLs that it governs.
type Origin struct {
	Name       weburl.Origin
	Own        bool // it is one of the audited site's
	HasContent bool // it is the site's own, and does more than redirect to its home
	Robots     store.Robots
	File       *matcher.File
	Rulings    []*Ruling // in the order first met

	agentRules *matcher.AgentRules
	byMatches  map[string]*Ruling
	matches    []matcher.Match // scratch space
	key        []byte
}

// NewOrigin readies a file to judge URLs for all the crawlers that one call of [Index] gave.
func NewOrigin(robots store.Robots, crawlers []Agent) *Origin {
	file := matcher.Parse(robots.Body)
	return &Origin{
		Name: weburl.Origin(robots.Origin), Robots: robots, File: file,
		agentRules: file.AgentRules(Crawlers(crawlers)), byMatches: map[string]*Ruling{},
	}
}

// Known reports whether the origin's URLs have verdicts.
func (o *Origin) Known() bool { return o.Robots.Outcome.Known() }

// Selection returns the groups that a crawler reads here.
func (o *Origin) Selection(agent Agent) matcher.Selection {
	return o.agentRules.Selections[agent.index]
}

// Rules returns the rules of those groups, compiled.
func (o *Origin) Rules(agent Agent) *matcher.Rules {
	return o.agentRules.RuleSets[o.agentRules.RuleSetOf[agent.index]]
}

// Counts returns how many pages and assets the origin has.
func (o *Origin) Counts() (pages, assets int) {
	for _, ruling := range o.Rulings {
		pages, assets = pages+ruling.Pages, assets+ruling.Assets
	}
	return pages, assets
}

// Judge returns the ruling on a path and query of this origin.
func (o *Origin) Judge(target string) *Ruling {
	o.matches = o.agentRules.Decide(o.matches[:0], target)
	o.key = matcher.AppendKey(o.key[:0], o.matches)
	ruling := o.byMatches[string(o.key)]
	if ruling == nil {
		ruling = &Ruling{Origin: o, matches: slices.Clone(o.matches)}
		o.byMatches[string(o.key)] = ruling
		o.Rulings = append(o.Rulings, ruling)
	}
	return ruling
}
