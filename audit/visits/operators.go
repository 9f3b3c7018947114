package visits

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"robotaudit/audit/logcount"
	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
)

// An Exchange is what an AI operator's crawlers were served, and the visitors that its assistants sent.
type Exchange struct {
	Name                        string // of the operator, or of a section of the site
	Training, Search, OnRequest int
	Visitors                    int
}

// Taken returns the fetches for all three purposes.
func (e *Exchange) Taken() int { return e.Training + e.Search + e.OnRequest }

func (e *Exchange) add(other Exchange) {
	e.Training, e.Search, e.OnRequest, e.Visitors = e.Training+other.Training, e.Search+other.Search, e.OnRequest+other.OnRequest, e.Visitors+other.Visitors
}

func mostTakenFirst(a, b *Exchange) int {
	return cmp.Or(b.Taken()-a.Taken(), b.Visitors-a.Visitors, strings.Compare(a.Name, b.Name))
}

// An Operator is one AI company's exchange with the site, in all and by section.
type Operator struct {
	Exchange
	sections map[string]*Exchange
}

// Sections returns the exchange by section, where most was taken first.
func (o *Operator) Sections() []*Exchange {
	return slices.SortedFunc(maps.Values(o.sections), mostTakenFirst)
}

func (t *Tally) operators(audited *site.Site) []*Operator {
	sectionOf, byName := sectionsByFolder(audited), map[string]*Operator{}
	add := func(name, folder string, part Exchange) {
		if byName[name] == nil {
			byName[name] = &Operator{Exchange{Name: name}, map[string]*Exchange{}}
		}
		operator, section := byName[name], cmp.Or(sectionOf[folder], site.OtherSections)
		if operator.sections[section] == nil {
			operator.sections[section] = &Exchange{Name: section}
		}
		operator.add(part)
		operator.sections[section].add(part)
	}
	for taken, hits := range t.pages.taken {
		agent := taken.crawler.Agent
		parts := map[agents.Purpose]Exchange{agents.AITraining: {Training: hits}, agents.AISearch: {Search: hits}, agents.AIUser: {OnRequest: hits}}
		add(cmp.Or(agent.Operator, agent.Token), taken.folder, parts[agent.Purpose])
	}
	for _, assistant := range logcount.Assistants() {
		for sent, visitors := range t.referrals {
			if sent.assistant == assistant.Name {
				add(assistant.Operator, sent.folder, Exchange{Visitors: visitors})
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Operator) int { return mostTakenFirst(&a.Exchange, &b.Exchange) })
}

// sectionsByFolder gives the audit's section for each top-level folder in which it found a page.
func sectionsByFolder(audited *site.Site) map[string]string {
	sections := map[string]string{site.TopLevel: site.TopLevel}
	for page := range audited.Pages() {
		if target := page.Address.Path(); logcount.Folder(target) == target {
			sections[target] = site.TopLevel
		}
	}
	for _, section := range audited.Sections() {
		sections[section.Name] = section.Name
	}
	return sections
}
