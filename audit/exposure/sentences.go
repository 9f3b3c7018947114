package exposure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
)

// A reach is how much of the site an operator may use in one way.
// The zero reach is for a use that none of its agents was judged for.
type reach struct {
	extent extent
	part
}

type extent uint8

const (
	everything extent = iota + 1
	allBut            // the part
	only              // the part
	nothing
)

// A part is some of the site, in words.
type part struct{ name, pronoun string }

// A fate is what some operators may do, for each of the purposes.
type fate struct {
	reaches   [3]reach
	operators []string
	product   string
}

func (a *siteAccess) sentences() (sentences []string) {
	if a.ai == nil {
		return nil
	}
	if a.told == nil && a.unknown == nil {
		return []string{"None of the site's pages was found, so there is nothing to say about who may use them."}
	}
	if pages := pagesOf(a.unknown); a.told == nil {
		return []string{"robots.txt could not be read, so it is not known what any AI operator may do."}
	} else if pages > 0 {
		sentences = append(sentences, fmt.Sprintf("Nothing is known about %s whose robots.txt could not be read.", words.Count(pages, "page")))
	}
	a = a.besideGeneralBans()
	if a.closedToAll != nil {
		closed := a.describe(a.closedToAll, slices.Concat(a.told, a.unknown))
		sentence := "Search engines and AI crawlers alike are asked to stay out of " + closed.name + "."
		if exempt := tokensWhere(a.ai, a.closedToAll, a.admits); exempt != nil {
			sentence += " Some or all of that is open to " + words.List(exempt) + "."
		}
		sentences = append(sentences, sentence)
	}
	for _, fate := range a.fates() {
		sentences = append(sentences, fate.sentence())
	}
	return sentences
}

// besideGeneralBans also counts as closed to all the pages that only a few AI
// agents get into. Otherwise one leak would put the cart into every sentence.
func (a *siteAccess) besideGeneralBans() *siteAccess {
	const few = 4 // one in
	general := *a
	general.told, general.closedToAll = nil, slices.Clone(a.closedToAll)
	for _, ruling := range a.told {
		admitted := tokensWhere(a.ai, []*access.Ruling{ruling}, a.admits)
		if !a.admitsAny(ruling, a.Engines) && few*len(admitted) <= len(a.ai) {
			general.closedToAll = append(general.closedToAll, ruling)
		} else {
			general.told = append(general.told, ruling)
		}
	}
	if general.told == nil {
		return a
	}
	return &general
}

// fates groups the operators that fare alike.
func (a *siteAccess) fates() (fates []fate) {
	var seen []string
	for _, agent := range slices.Concat(a.ai, a.Agents) {
		operator := operatorOf(agent)
		if slices.Contains(seen, operator) || !agent.Purpose.IsAI() && !feedsAnswers(agent.Agent) {
			continue
		}
		seen = append(seen, operator)
		var reaches [3]reach
		for i, purpose := range agents.AIPurposes() {
			reaches[i] = a.reachOf(a.agentsOf(operator, purpose))
		}
		at := slices.IndexFunc(fates, func(f fate) bool { return f.reaches == reaches })
		if at < 0 {
			at, fates = len(fates), append(fates, fate{reaches: reaches, product: a.productOf(operator)})
		}
		fates[at].operators = append(fates[at].operators, operator)
	}
	return fates
}

// operatorOf names a tool that anyone can run by its token.
func operatorOf(agent access.Agent) string {
	if strings.HasPrefix(agent.Operator, "(") {
		return agent.Token
	}
	return agent.Operator
}

// agentsOf returns the agents through which an operator gets pages for a purpose.
func (a *siteAccess) agentsOf(operator string, purpose agents.Purpose) []access.Agent {
	for _, crawler := range a.Catalogue.Where(feedsAnswers) {
		if purpose == agents.AISearch && crawler.Operator == operator {
			return []access.Agent{a.Agent(crawler.Token)}
		}
	}
	return slices.DeleteFunc(a.serving(purpose), func(agent access.Agent) bool { return operatorOf(agent) != operator })
}

// reachOf says how much of the site is open to at least one of the agents,
// naming whichever of the open and closed parts is in fewer sections.
func (a *siteAccess) reachOf(list []access.Agent) reach {
	var open, closed []*access.Ruling
	for _, ruling := range a.told {
		if a.admitsAny(ruling, list) {
			open = append(open, ruling)
		} else {
			closed = append(closed, ruling)
		}
	}
	for _, ruling := range a.closedToAll {
		if a.admitsAny(ruling, list) {
			open = append(open, ruling)
		}
	}
	switch {
	case len(list) == 0:
		return reach{}
	case open == nil:
		return reach{nothing, part{"the site", "it"}}
	case closed == nil && a.closedToAll == nil && a.unknown == nil:
		return reach{everything, part{"every page found", "it"}}
	case closed == nil:
		return reach{everything, part{"the rest of the site", "it"}}
	case len(a.spread(open)) < len(a.spread(closed)):
		return reach{only, a.describe(open, closed)}
	}
	return reach{allBut, a.describe(closed, open)}
}

// spread returns the sections that have pages with one of the rulings, and how many.
func (a *siteAccess) spread(rulings []*access.Ruling) map[string]int {
	pages := map[string]int{}
	for _, section := range a.sections {
		for _, ruling := range rulings {
			if count := section.Rulings[ruling]; count > 0 {
				pages[section.Name] += count
			}
		}
	}
	return pages
}

// describe names the sections of the pages with some rulings, as against others.
func (a *siteAccess) describe(these, others []*access.Ruling) part {
	const most = 4
	pages, rest := a.spread(these), a.spread(others)
	var names []string
	plural := false
	for _, section := range a.sections {
		switch count := pages[section.Name]; {
		case count == 0:
		case section.Name == site.TopLevel:
			names, plural = append(names, words.Count(count, "top-level page")), count > 1
		case section.Name == site.OtherSections:
			names, plural = append(names, words.Count(count, "page")+" in small sections"), count > 1
		case rest[section.Name] > 0:
			names = append(names, "part of "+section.Name)
		default:
			names = append(names, section.Name)
		}
	}
	if len(names) > most {
		names = append(names[:most-1], "pages in "+words.Count(len(names)-most+1, "more section"))
	}
	if plural || len(names) > 1 {
		return part{words.List(names), "them"}
	}
	return part{names[0], "it"}
}

// sentence reads as "OpenAI may not train on /blog/, and can still cite it in ChatGPT search."
func (f fate) sentence() string {
	var text strings.Builder
	text.WriteString(words.List(f.operators))
	var last reach
	lastModal, named := "", map[part]bool{}
	for i, next := range f.reaches {
		if next.extent == 0 {
			continue
		}
		modal, object := f.phrase(agents.AIPurposes()[i], last, next)
		if len(named) > 1 && object == last.pronoun { // "it" could mean either
			object = last.name
		}
		switch {
		case lastModal == "":
			text.WriteString(" " + modal + " ")
		case modal != lastModal:
			text.WriteString(", and " + modal + " ")
		case i == 1 && f.reaches[2] == next && !next.closes(): // the middle of three alike
			text.WriteString(", ")
		case next.closes():
			text.WriteString(" or ")
		default:
			text.WriteString(" and ")
		}
		text.WriteString(f.action(agents.AIPurposes()[i], next, object))
		if lastModal = modal; modal != "can still" { // "it" goes on meaning the closed part
			last, named[next.part] = next, true
		}
	}
	return text.String() + "."
}

func (r reach) closes() bool { return r.extent == allBut || r.extent == nothing }

// phrase returns the modal verb and the object for a reach that follows another.
func (f fate) phrase(purpose agents.Purpose, last, next reach) (modal, object string) {
	modal, object = "may", next.name
	switch {
	case next.extent == everything && last.closes():
		return "can still", last.pronoun
	case next == last && next.extent != only:
		object = next.pronoun
	case next.extent == only:
		object = "only " + object
	}
	if next.closes() {
		modal = "may not"
		if purpose == agents.AIUser { // most say that they may do so regardless
			modal = words.Agree(len(f.operators), "is", "are") + " asked not to"
		}
	}
	return modal, object
}

func (f fate) action(purpose agents.Purpose, r reach, object string) string {
	switch {
	case purpose == agents.AITraining:
		return "train on " + object
	case purpose == agents.AIUser:
		return "fetch " + object + " for a user"
	case r.closes(): // a bare link to it may remain
		return "crawl " + object + " for " + f.products()
	}
	return "cite " + object + " in " + f.products()
}

// products names where the operators' AI answers appear.
func (f fate) products() string {
	if len(f.operators) > 1 {
		return "their AI answers"
	}
	return cmp.Or(f.product, "its AI answers")
}

func (a *siteAccess) productOf(operator string) string {
	for _, agent := range a.Catalogue {
		if agent.Operator == operator && agent.Product != "" {
			return agent.Product
		}
	}
	return ""
}
