package site

import (
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
)

// An Agent is a crawler that the site was judged for.
type Agent struct {
	agents.Agent
	index int // its place on the roll
}

// A roll is every crawler that URLs are judged for.
type roll []Agent

// enrol adds crawlers to the roll, and returns them with their places.
func (r *roll) enrol(list ...agents.Agent) (added []Agent) {
	for _, agent := range list {
		added = append(added, Agent{agent, len(*r) + len(added)})
	}
	*r = append(*r, added...)
	return added
}

// Enrol readies crawlers for [Alone].
func Enrol(list []agents.Agent) []Agent { return new(roll).enrol(list...) }

// Agent returns a crawler that was given to [Load].
func (s *Site) Agent(token string) Agent {
	return s.judged[slices.IndexFunc(s.judged, func(a Agent) bool { return strings.EqualFold(a.Token, token) })]
}

// Reported returns the search engines, and then the other agents that the user chose.
func (s *Site) Reported() []Agent {
	reported := slices.Clone(s.Engines)
	for _, agent := range s.Agents {
		if !slices.ContainsFunc(s.Engines, func(engine Agent) bool { return engine.Token == agent.Token }) {
			reported = append(reported, agent)
		}
	}
	return reported
}

// Crawlers returns agents in the form that the matcher takes.
func Crawlers(list []Agent) []matcher.Crawler {
	crawlers := make([]matcher.Crawler, len(list))
	for i, agent := range list {
		crawlers[i] = agent.Crawler
	}
	return crawlers
}
