package exposure

import (
	"slices"

	"robotaudit/audit/access"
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

// A siteAccess is who may crawl which of a site's own pages. It works on rulings,
// so its cost does not grow with the site.
type siteAccess struct {
	*site.Site
	sections []site.Section
	ai       []access.Agent // the AI agents that were chosen

	// The rulings of the pages, in three sets. A cart that is blocked for everyone
	// says nothing about AI, so it is not reportable.
	reportable, blockedForAll, unknown []*access.Ruling
}

func newSiteAccess(s *site.Site, sections []site.Section) *siteAccess {
	a := &siteAccess{Site: s, sections: sections}
	for _, agent := range s.Agents {
		if agent.Purpose.IsAI() {
			a.ai = append(a.ai, agent)
		}
	}
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			switch {
			case !origin.HasContent || ruling.Pages == 0:
			case !origin.Known():
				a.unknown = append(a.unknown, ruling)
			case allowsAny(ruling, a.ai) || allowsAny(ruling, a.Engines):
				a.reportable = append(a.reportable, ruling)
			default:
				a.blockedForAll = append(a.blockedForAll, ruling)
			}
		}
	}
	if a.reportable == nil { // the whole site is blocked, so that is what to report
		a.reportable, a.blockedForAll = a.blockedForAll, nil
	}
	return a
}

// serving returns the chosen agents that have a purpose.
func (a *siteAccess) serving(purpose agents.Purpose) []access.Agent {
	return slices.DeleteFunc(slices.Clone(a.ai), func(agent access.Agent) bool { return agent.Purpose != purpose })
}

// tokensWhere returns the agents of a list that match on at least one of the rulings.
func tokensWhere(list []access.Agent, rulings []*access.Ruling, matches func(*access.Ruling, access.Agent) bool) (tokens []string) {
	for _, agent := range list {
		if slices.ContainsFunc(rulings, func(ruling *access.Ruling) bool { return matches(ruling, agent) }) {
			tokens = append(tokens, agent.Token)
		}
	}
	return tokens
}

func blocks(ruling *access.Ruling, agent access.Agent) bool {
	return ruling.Verdict(agent) == access.Blocked
}

func allows(ruling *access.Ruling, agent access.Agent) bool {
	return ruling.Access(agent) == access.Allowed
}

func allowsAny(ruling *access.Ruling, list []access.Agent) bool {
	return slices.ContainsFunc(list, func(agent access.Agent) bool { return allows(ruling, agent) })
}
