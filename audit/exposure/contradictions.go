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

// contradictions are the places where a site's wishes are at odds with each other or with its rules.
func (v *preferenceIndex) contradictions(a *siteAccess) (found []string) {
	reportable := a.reportableGroups(v)
	// A "yes" for the whole site is not meant to cover what search engines are kept from too.
	public := slices.DeleteFunc(slices.Clone(reportable), func(c *pageGroup) bool { return !a.admitsAny(c.ruling, a.Engines) })
	for _, purpose := range []agents.Purpose{agents.AITraining, agents.AISearch, agents.Search} {
		crawlers := a.serving(purpose)
		if purpose == agents.Search {
			crawlers = a.Engines
		}
		found = append(append(found, v.betweenSignals(purpose)...),
			againstRules(purpose, No, crawlers, reportable, a.admits),
			againstRules(purpose, Yes, crawlers, public, blocks))
	}
	found = append(found, v.unreadGuide(a))
	return slices.DeleteFunc(found, func(text string) bool { return text == "" })
}

// reportableGroups leaves out the pages that are closed to everyone or have no verdict.
func (a *siteAccess) reportableGroups(v *preferenceIndex) []*pageGroup {
	reportable := map[*access.Ruling]bool{}
	for _, ruling := range a.reportable {
		reportable[ruling] = true
	}
	return slices.DeleteFunc(slices.Clone(v.groups), func(c *pageGroup) bool { return !reportable[c.ruling] })
}

func useOf(purpose agents.Purpose) string {
	return map[agents.Purpose]string{agents.AITraining: "AI training", agents.AISearch: "AI answers", agents.Search: "search"}[purpose]
}

// signals returns which signals give one answer about a purpose on any of the cohorts' pages.
func signals(groups []*pageGroup, purpose agents.Purpose, answer Answer, counts func(question) bool) (names []string) {
	for kind := range signalKindCount {
		question := kind.question()
		if question.purpose == purpose && counts(question) && slices.ContainsFunc(groups, func(c *pageGroup) bool { return c.says(kind, answer) }) {
			names = append(names, question.signal)
		}
	}
	return names
}

func statement(names []string, answer Answer) string {
	return fmt.Sprintf("%s %s %s", words.List(names), words.Agree(len(names), "says", "say"), answer)
}

func (v *preferenceIndex) betweenSignals(purpose agents.Purpose) (found []string) {
	all := func(question) bool { return true }
	pages := map[string]int{}
	for _, c := range v.groups {
		yes, no := signals([]*pageGroup{c}, purpose, Yes, all), signals([]*pageGroup{c}, purpose, No, all)
		if yes != nil && no != nil {
			pages[statement(yes, Yes)+" to "+useOf(purpose)+", but "+statement(no, No)] += c.pages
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
	var torn []*pageGroup
	var rulings []*access.Ruling
	for _, c := range groups {
		if signals([]*pageGroup{c}, purpose, answer, siteWide) != nil && tokensWhere(crawlers, []*access.Ruling{c.ruling}, against) != nil {
			torn, rulings = append(torn, c), append(rulings, c.ruling)
		}
	}
	if torn == nil {
		return ""
	}
	stated := statement(signals(torn, purpose, answer, siteWide), answer) + " to " + useOf(purpose)
	pages, tokens := words.Count(pagesIn(torn), "page"), words.List(tokensWhere(crawlers, rulings, against))
	if answer == Yes {
		return fmt.Sprintf("%s on %s that robots.txt blocks for %s.", stated, pages, tokens)
	}
	return fmt.Sprintf("%s on %s that robots.txt allows for %s. Only those that read the signal will heed it.", stated, pages, tokens)
}

func (v *preferenceIndex) unreadGuide(a *siteAccess) string {
	if !slices.ContainsFunc(v.general, func(w preference) bool { return w.kind == guide }) {
		return ""
	}
	readers := slices.Concat(a.serving(agents.AISearch), a.serving(agents.AIUser))
	shutOut := tokensWhere(readers, []*access.Ruling{v.Home.Judge(crawl.LLMsPath)}, blocks)
	if shutOut == nil {
		return ""
	}
	return "llms.txt is written for AI assistants, and robots.txt blocks it for " + words.List(shutOut) + "."
}
