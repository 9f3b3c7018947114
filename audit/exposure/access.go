package exposure

import (
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
)

// Needs returns the crawlers that a site must be judged for, beside the chosen
// ones, for its exposure to be described.
func Needs(known agents.Catalogue) []agents.Agent {
	return known.Where(func(crawler agents.Agent) bool {
		return feedsAnswers(crawler) || slices.ContainsFunc(known, func(token agents.Agent) bool { return token.FetchedBy == crawler.Token })
	})
}

// feedsAnswers reports whether a search engine's crawler also feeds its AI answers, which have no crawler of their own.
func feedsAnswers(agent agents.Agent) bool {
	return agent.Purpose == agents.Search && agent.Product != ""
}

// An access is who may crawl which of a site's own pages. It works on rulings,
// so its cost does not grow with the site.
type access struct {
	*site.Site
	sections []site.Section
	ai       []site.Agent          // the AI agents that were chosen
	fetchers map[string]site.Agent // by control token: the crawler that does its fetching

	// The rulings of the pages, in three sets. A cart that is closed to everyone
	// says nothing about AI, so it is not among those that are told of.
	told, closedToAll, unknown []*site.Ruling
}

func newAccess(s *site.Site, sections []site.Section) *access {
	a := &access{Site: s, sections: sections, fetchers: map[string]site.Agent{}}
	for _, agent := range s.Agents {
		if !agent.Purpose.IsAI() {
			continue
		}
		a.ai = append(a.ai, agent)
		if agent.FetchedBy != "" {
			a.fetchers[agent.Token] = s.Agent(agent.FetchedBy)
		}
	}
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			if origin.Own && ruling.Pages > 0 {
				a.sort(ruling)
			}
		}
	}
	if a.told == nil { // the whole site is closed, which is then the thing to tell
		a.told, a.closedToAll = a.closedToAll, nil
	}
	return a
}

func (a *access) sort(ruling *site.Ruling) {
	switch {
	case !ruling.Origin.Known():
		a.unknown = append(a.unknown, ruling)
	case a.admitsAny(ruling, a.ai) || a.admitsAny(ruling, a.Engines):
		a.told = append(a.told, ruling)
	default:
		a.closedToAll = append(a.closedToAll, ruling)
	}
}

// admits reports whether an agent may use the pages with a ruling. For a
// control token, the crawler that does its fetching must get in too.
func (a *access) admits(ruling *site.Ruling, agent site.Agent) bool {
	fetcher, hasFetcher := a.fetchers[agent.Token]
	return ruling.Verdict(agent) == site.Allowed && (!hasFetcher || ruling.Verdict(fetcher) == site.Allowed)
}

func (a *access) admitsAny(ruling *site.Ruling, list []site.Agent) bool {
	return slices.ContainsFunc(list, func(agent site.Agent) bool { return a.admits(ruling, agent) })
}

func blocksAny(ruling *site.Ruling, list []site.Agent) bool {
	return slices.ContainsFunc(list, func(agent site.Agent) bool { return ruling.Verdict(agent) == site.Blocked })
}

// serving returns the chosen agents that have a purpose.
func (a *access) serving(purpose agents.Purpose) []site.Agent {
	return slices.DeleteFunc(slices.Clone(a.ai), func(agent site.Agent) bool { return agent.Purpose != purpose })
}

// tokensWhere returns the agents of a list that match on at least one of the rulings.
func tokensWhere(list []site.Agent, rulings []*site.Ruling, matches func(*site.Ruling, site.Agent) bool) (tokens []string) {
	for _, agent := range list {
		if slices.ContainsFunc(rulings, func(ruling *site.Ruling) bool { return matches(ruling, agent) }) {
			tokens = append(tokens, agent.Token)
		}
	}
	return tokens
}

func blocks(ruling *site.Ruling, agent site.Agent) bool { return ruling.Verdict(agent) == site.Blocked }

func pagesOf(rulings []*site.Ruling) (pages int) {
	for _, ruling := range rulings {
		pages += ruling.Pages
	}
	return pages
}
