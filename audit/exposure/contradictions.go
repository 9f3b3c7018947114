package exposure

import (
	"fmt"
	"maps"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/crawl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
)

// contradictions are the places where a site's preferences are at odds with each other or with its rules.
func (index *preferenceIndex) contradictions(a *siteAccess) (found []string) {
	reportable := a.reportableGroups(index)
	// A "yes" for the whole site is not meant to cover what search engines are blocked from too.
	public := slices.DeleteFunc(slices.Clone(reportable), func(g *pageGroup) bool { return !allowsAny(g.ruling, a.Engines) })
	for _, purpose := range []agents.Purpose{agents.AITraining, agents.AISearch, agents.Search} {
		crawlers := a.serving(purpose)
		if purpose == agents.Search {
			crawlers = a.Engines
		}
		found = append(append(found, index.betweenSignals(purpose)...),
			againstRules(purpose, No, crawlers, reportable, allows),
			againstRules(purpose, Yes, crawlers, public, blocks))
	}
	found = append(found, index.blockedGuide(a))
	return slices.DeleteFunc(found, func(text string) bool { return text == "" })
}

// reportableGroups leaves out the pages that are blocked for everyone or have no verdict.
func (a *siteAccess) reportableGroups(index *preferenceIndex) []*pageGroup {
	reportable := map[*access.Ruling]bool{}
	for _, ruling := range a.reportable {
		reportable[ruling] = true
	}
	return slices.DeleteFunc(slices.Clone(index.groups), func(g *pageGroup) bool { return !reportable[g.ruling] })
}

func useOf(purpose agents.Purpose) string {
	return map[agents.Purpose]string{agents.AITraining: "AI training", agents.AISearch: "AI answers", agents.Search: "search"}[purpose]
}

// signals returns which signals give one answer about a purpose on any of the groups' pages.
func signals(groups []*pageGroup, purpose agents.Purpose, answer Answer, counts func(question) bool) (names []string) {
	for kind := range signalKindCount {
		question := kind.question()
		if question.purpose == purpose && counts(question) && slices.ContainsFunc(groups, func(g *pageGroup) bool { return g.says(kind, answer) }) {
			names = append(names, question.signal)
		}
	}
	return names
}

func statement(names []string, answer Answer) string {
	return fmt.Sprintf("%s %s %s", words.List(names), words.Agree(len(names), "says", "say"), answer)
}

func (index *preferenceIndex) betweenSignals(purpose agents.Purpose) (found []string) {
	all := func(question) bool { return true }
	pages := map[string]int{}
	for _, g := range index.groups {
		yes, no := signals([]*pageGroup{g}, purpose, Yes, all), signals([]*pageGroup{g}, purpose, No, all)
		if yes != nil && no != nil {
			pages[statement(yes, Yes)+" to "+useOf(purpose)+", but "+statement(no, No)] += g.pages
		}
	}
	for _, clash := range slices.Sorted(maps.Keys(pages)) {
		found = append(found, fmt.Sprintf("On %s, %s.", words.Count(pages[clash], "page"), clash))
	}
	return found
}

// againstRules finds the pages on which the rules go against an answer for some of the crawlers.
func againstRules(purpose agents.Purpose, answer Answer, crawlers []access.Agent, groups []*pageGroup, against func(*access.Ruling, access.Agent) bool) string {
	// A page's own directive works only if the page may be crawled, and speaks to few crawlers.
	siteWide := func(q question) bool { return q.place != onPages }
	var conflicting []*pageGroup
	var rulings []*access.Ruling
	for _, g := range groups {
		if signals([]*pageGroup{g}, purpose, answer, siteWide) != nil && tokensWhere(crawlers, []*access.Ruling{g.ruling}, against) != nil {
			conflicting, rulings = append(conflicting, g), append(rulings, g.ruling)
		}
	}
	if conflicting == nil {
		return ""
	}
	stated := statement(signals(conflicting, purpose, answer, siteWide), answer) + " to " + useOf(purpose)
	pages, tokens := words.Count(pagesIn(conflicting), "page"), words.List(tokensWhere(crawlers, rulings, against))
	if answer == Yes {
		return fmt.Sprintf("%s on %s that robots.txt blocks for %s.", stated, pages, tokens)
	}
	return fmt.Sprintf("%s on %s that robots.txt allows for %s. Only those that read the signal will heed it.", stated, pages, tokens)
}

func (index *preferenceIndex) blockedGuide(a *siteAccess) string {
	if !slices.ContainsFunc(index.general, func(p preference) bool { return p.kind == guide }) {
		return ""
	}
	readers := slices.Concat(a.serving(agents.AISearch), a.serving(agents.AIUser))
	blocked := tokensWhere(readers, []*access.Ruling{index.Home.Judge(crawl.LLMsPath)}, blocks)
	if blocked == nil {
		return ""
	}
	return "llms.txt is written for AI assistants, and robots.txt blocks it for " + words.List(blocked) + "."
}
