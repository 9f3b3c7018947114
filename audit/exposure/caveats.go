package exposure

import (
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
)

// caveats say what the site's blocks on AI agents do not do.
func (a *siteAccess) caveats() []string {
	caveats := []string{a.othersStillTrain()}
	for _, token := range a.ai {
		caveats = append(caveats, a.tokenSpares(token.Token, token.Caveat))
	}
	return slices.DeleteFunc(append(caveats,
		a.enginesStillAnswer(),
		a.tokensWithoutFetcher(),
		a.mayIgnore(agents.MayNotObey, "may", "may", "fetch a page regardless of robots.txt, as when a user asks for it"),
		a.mayIgnore(agents.Disobeys, "is", "are", "widely reported to ignore robots.txt"),
		a.mayIgnore(agents.ObeysNotKnown, "is", "are", "not known to obey robots.txt"),
		a.notBackdated(),
	), func(caveat string) bool { return caveat == "" })
}

func (a *siteAccess) othersStillTrain() string {
	trainers := a.serving(agents.AITraining)
	left := tokensWhere(trainers, a.told, func(ruling *access.Ruling, agent access.Agent) bool {
		return a.admits(ruling, agent) && blocksAny(ruling, trainers)
	})
	if left == nil {
		return ""
	}
	return "Blocking one training crawler leaves the others in: pages that are closed to some are open to " + words.List(left) + "."
}

// tokenSpares returns the caveat if a control token is blocked where its operator's crawler is not.
func (a *siteAccess) tokenSpares(token, caveat string) string {
	fetcher, judged := a.fetchers[token]
	if judged && slices.ContainsFunc(a.told, func(r *access.Ruling) bool { return blocks(r, a.Agent(token)) && a.admits(r, fetcher) }) {
		return caveat
	}
	return ""
}

func (a *siteAccess) enginesStillAnswer() string {
	searchers := a.serving(agents.AISearch)
	engines := tokensWhere(a.Engines, a.told, func(ruling *access.Ruling, engine access.Agent) bool {
		return a.admits(ruling, engine) && blocksAny(ruling, searchers)
	})
	if engines == nil {
		return ""
	}
	return "AI Overviews and Copilot have no crawler of their own, and pages that are closed to AI search are still open to " + words.List(engines) + "."
}

func (a *siteAccess) tokensWithoutFetcher() string {
	tokens := tokensWhere(a.ai, a.told, func(ruling *access.Ruling, agent access.Agent) bool {
		return !blocks(ruling, agent) && !a.admits(ruling, agent)
	})
	if tokens == nil {
		return ""
	}
	var fetchers []string
	for _, token := range tokens {
		fetchers = append(fetchers, a.fetchers[token].Token)
	}
	return fmt.Sprintf("%s %s no pages, so being allowed opens nothing that is closed to %s.",
		words.List(tokens), words.Agree(len(tokens), "fetches", "fetch"), words.List(slices.Compact(fetchers)))
}

// mayIgnore says something of the blocked agents that heed robots.txt in one way.
func (a *siteAccess) mayIgnore(obedience agents.Obedience, singular, plural, rest string) string {
	tokens := tokensWhere(a.ai, a.told, func(ruling *access.Ruling, agent access.Agent) bool {
		return agent.Obeys == obedience && blocks(ruling, agent)
	})
	if tokens == nil {
		return ""
	}
	return fmt.Sprintf("%s %s %s.", words.List(tokens), words.Agree(len(tokens), singular, plural), rest)
}

func (a *siteAccess) notBackdated() string {
	if tokensWhere(a.serving(agents.AITraining), a.told, blocks) == nil {
		return ""
	}
	return "A block is a request about future crawls. It takes back nothing that was collected before."
}
