// Package exposure says which AI operators may use how much of a site, and for
// what. Blocking them is a choice, so it describes and does not judge.
package exposure

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// An Exposure is how much of a site the AI agents that were judged may crawl.
type Exposure struct {
	Sections []site.Section // of the site's own content
	Uses     []Use          // those for which an agent was judged

	Private      []Part     // the pages that search engines and nearly all AI agents are blocked from
	Exempt       []string   // the AI agents that may crawl some of those
	UnknownPages int        // whose robots.txt was not read
	Operators    []Operator // and their access to the other pages; none if there are none

	Scripts        Scripts
	Caveats        Caveats
	Preferences    []Preference
	Contradictions []string
	Probes         []Probe // empty unless the audit was asked to probe
}

// A Use is one of the three things that AI operators do with pages.
type Use struct {
	Purpose agents.Purpose
	Rows    []Row
}

// A Row is one agent's access to the site's own pages.
type Row struct {
	Agent access.Agent
	access.Tally
}

// Reach counts the use's agents that may crawl at least one page, and those
// with an unknown verdict on every page.
func (u Use) Reach() (allowed, unknown int) {
	for _, row := range u.Rows {
		if row.Allowed > 0 {
			allowed++
		} else if row.Blocked == 0 {
			unknown++
		}
	}
	return allowed, unknown
}

// An Answer is what a site has stated about one use.
type Answer string

// The answers.
const (
	Yes        Answer = "yes"
	No         Answer = "no"
	NotStated  Answer = "not stated"
	NotChecked Answer = "not checked" // the audit did not see where it would be stated
)

// A Preference is what a site states about one use of its content. None blocks a fetch.
type Preference struct {
	ID     string `json:"-"`
	Signal string `json:"signal"` // such as "Content-Signal"
	Use    string `json:"use"`    // what the answer is to, such as "May be used for AI training"
	Answer Answer `json:"answer"`
	Detail string `json:"detail,omitempty"` // where it was stated, and for how much of the site
}

// A Probe is how the site answered under one crawler's User-Agent.
type Probe struct {
	Agent   string `json:"agent"`
	Refused bool   `json:"refused"`
	Hint    string `json:"hint"`
}

// Of describes the exposure of a site, with its sections, that was also judged for [Needs].
func Of(s *site.Site, all []site.Section) Exposure {
	sections, index := lists.Map(all, site.Section.Content), newPreferenceIndex(s)
	sections = slices.DeleteFunc(sections, func(section site.Section) bool { return section.Pages == 0 })
	a := newSiteAccess(s, sections)
	e := Exposure{
		Sections: sections, Caveats: a.caveats(), Probes: probes(s.Files),
		Preferences: index.preferences(), Contradictions: index.contradictions(a),
	}
	content := s.Content()
	for _, purpose := range agents.AIPurposes() {
		use := Use{Purpose: purpose}
		for _, agent := range a.serving(purpose) {
			use.Rows = append(use.Rows, Row{agent, content.Access(agent)})
		}
		if use.Rows != nil {
			e.Uses = append(e.Uses, use)
		}
	}
	a.describeOperators(&e)
	e.Scripts = scriptsOf(s, e.Uses)
	return e
}
