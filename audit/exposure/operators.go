package exposure

import (
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// An Operator is what one company's crawlers may fetch, for each purpose that one of them was judged for.
type Operator struct {
	Name    string
	Product string // where its AI answers appear, if the catalogue says
	Access  map[agents.Purpose]Split
}

// A Split is some of the site's pages as two parts.
type Split struct{ Allowed, Blocked []Part }

// A Part is some pages of one section.
type Part struct {
	Section string
	Pages   int
	Whole   bool // the other side of the split has no page there
}

// split sorts two sets of pages by section.
func (a *siteAccess) split(allowed, blocked []*access.Ruling) (s Split) {
	for _, section := range a.sections {
		pagesOf := func(rulings []*access.Ruling) (pages int) {
			for _, ruling := range rulings {
				pages += section.Rulings[ruling]
			}
			return pages
		}
		in, out := pagesOf(allowed), pagesOf(blocked)
		if in > 0 {
			s.Allowed = append(s.Allowed, Part{section.Name, in, out == 0})
		}
		if out > 0 {
			s.Blocked = append(s.Blocked, Part{section.Name, out, in == 0})
		}
	}
	return s
}

// describeOperators works out who may fetch what. Pages that search engines and nearly all AI
// agents are blocked from are reported once, or one crawler allowed into the cart would put it in every operator's entry.
func (a *siteAccess) describeOperators(e *Exposure) {
	const few = 4 // one in
	public, private := lists.Partition(a.reportable, func(ruling *access.Ruling) bool {
		return allowsAny(ruling, a.Engines) || few*len(tokensWhere(a.ai, []*access.Ruling{ruling}, allows)) > len(a.ai)
	})
	private = append(private, a.blockedForAll...)
	if public == nil {
		public, private = a.reportable, a.blockedForAll
	}
	e.Private, e.Exempt = a.split(slices.Concat(public, a.unknown), private).Blocked, tokensWhere(a.ai, private, allows)
	for _, ruling := range a.unknown {
		e.UnknownPages += ruling.Pages
	}
	for _, agent := range slices.Concat(a.ai, a.Agents) {
		name := operatorOf(agent.Agent)
		described := slices.ContainsFunc(e.Operators, func(o Operator) bool { return o.Name == name })
		if public != nil && !described && (agent.Purpose.IsAI() || feedsAnswers(agent.Agent)) {
			e.Operators = append(e.Operators, a.operator(name, public))
		}
	}
}

func (a *siteAccess) operator(name string, public []*access.Ruling) Operator {
	operator := Operator{Name: name, Access: map[agents.Purpose]Split{}}
	crawlers := map[agents.Purpose][]access.Agent{}
	for _, agent := range a.ai {
		if operatorOf(agent.Agent) == name {
			crawlers[agent.Purpose] = append(crawlers[agent.Purpose], agent)
		}
	}
	for _, agent := range a.Catalogue.Where(func(agent agents.Agent) bool { return agent.Operator == name && agent.Product != "" }) {
		operator.Product = agent.Product
		if feedsAnswers(agent) {
			crawlers[agents.AISearch] = []access.Agent{a.Agent(agent.Token)}
		}
	}
	for purpose, list := range crawlers {
		operator.Access[purpose] = a.split(lists.Partition(public, func(ruling *access.Ruling) bool { return allowsAny(ruling, list) }))
	}
	return operator
}

// operatorOf names a tool that anyone can run by its token.
func operatorOf(agent agents.Agent) string {
	if strings.HasPrefix(agent.Operator, "(") {
		return agent.Token
	}
	return agent.Operator
}
