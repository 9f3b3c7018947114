package generate

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
)

// An agentEdit is a crawler that the file or the plan names, with what must change
// for it. Every other crawler follows "*", or its fallback.
type agentEdit struct {
	matcher.Crawler
	selection matcher.Selection // in the file as it was
	settings  map[string][]string
	*solution
	edit
}

// An edit is the change to one crawler's groups.
type edit struct {
	replaced      map[int]string // by line number; "" removes the line
	addedRules    []string
	addedSettings []string
}

func (e edit) isEmpty() bool { return len(e.replaced)+len(e.addedRules)+len(e.addedSettings) == 0 }

func (a *agentEdit) hasOwnGroup() bool { return a.selection.Token == a.Token }

// isWhollyBlocked reports whether the crawler is a named one that may fetch nothing, so that no setting applies to it.
func (a *agentEdit) isWhollyBlocked() bool { return a.blocksAll && a.Token != matcher.Star }

// agentEdits works out each crawler's edit. The first is for "*".
func (r *request) agentEdits(file *matcher.File) ([]*agentEdit, error) {
	var agentEdits []*agentEdit
	solved := map[string]*solution{}
	for _, crawler := range r.crawlers(file) {
		a := &agentEdit{Crawler: crawler, selection: file.Select(crawler)}
		requirements, err := r.requirementsFor(file, a)
		if err != nil {
			return nil, err
		}
		key := fmt.Sprint(compare.GroupsKey(a.selection), requirements)
		if solved[key] == nil {
			solved[key], err = solve(a.selection, requirements)
			if err != nil {
				return nil, err
			}
		}
		a.solution = solved[key]
		a.edit = a.changes()
		if !a.isWhollyBlocked() {
			a.settings = r.settingsFor(file, crawler)
		}
		for _, field := range compare.SettingFields() {
			if wanted := a.settings[field]; wanted != nil {
				a.set(file, crawler, field, wanted)
			}
		}
		// With no group, the training token says "not stated", which is not "yes".
		if a.Token == agents.UsageToken && a.selection.Groups == nil && a.isEmpty() {
			a.addedRules = []string{"Allow: /"}
		}
		agentEdits = append(agentEdits, a)
	}
	return agentEdits, nil
}

func (r *request) crawlers(file *matcher.File) []matcher.Crawler {
	crawlers := slices.DeleteFunc(compare.Crawlers(r.known, file), func(c matcher.Crawler) bool {
		return c.Token != matcher.Star && file.Select(c).Token != c.Token
	})
	named := r.named
	if usage, _ := r.known.Lookup(agents.UsageToken); file.Select(usage.Crawler).Groups != nil {
		named = append(slices.Clip(named), usage)
	}
	for _, agent := range named {
		if !slices.ContainsFunc(crawlers, func(c matcher.Crawler) bool { return strings.EqualFold(c.Token, agent.Token) }) {
			crawlers = append(crawlers, agent.Crawler)
		}
	}
	return crawlers
}

// An agentRequirement is a requirement as it applies to one crawler.
type agentRequirement struct {
	*requirement
	byName bool

	// optional marks a path that is allowed for everyone, when this crawler's own
	// group blocks the whole site. The path may keep whichever verdict it has.
	optional bool
}

// String identifies the requirement, so that crawlers with the same ones are solved once.
func (req agentRequirement) String() string { return fmt.Sprint(req.position, req.optional) }

// requirementsFor returns the requirements that apply to a crawler, weakest first.
func (r *request) requirementsFor(file *matcher.File, a *agentEdit) ([]agentRequirement, error) {
	blockedByName := a.selection.Token != matcher.Star && !a.selection.Compile().Decide("/*").Allowed()
	var requirements, ownBlocks []agentRequirement
	for _, asked := range r.requirements {
		req := agentRequirement{requirement: asked, byName: asked.names(a.Token) || asked.wholeGroup && sharesGroups(file, a, asked.agents)}
		if req.byName || asked.everyone && !a.IgnoresStar {
			req.optional = asked.Allow && !req.byName && blockedByName
			requirements = append(requirements, req)
		}
		if req.byName && !asked.Allow && !asked.everyone {
			ownBlocks = append(ownBlocks, req)
		}
	}
	requirements = slices.DeleteFunc(requirements, func(req agentRequirement) bool {
		return req.Allow && !req.byName && slices.ContainsFunc(ownBlocks, func(block agentRequirement) bool { return compare.Covers(block.pattern, req.pattern) })
	})
	if slices.ContainsFunc(requirements, func(req agentRequirement) bool { return req.byName && req.exempts() }) {
		requirements = slices.DeleteFunc(requirements, func(req agentRequirement) bool { return req.blocksEveryone() && !req.overrules })
	}
	return requirements, checkAgreement(a.Token, requirements)
}

func sharesGroups(file *matcher.File, a *agentEdit, others []agents.Agent) bool {
	return slices.ContainsFunc(others, func(other agents.Agent) bool {
		groups := file.Select(other.Crawler).Groups
		return slices.Equal(groups, a.selection.Groups) && (groups != nil || !other.IgnoresStar && !a.IgnoresStar)
	})
}

func checkAgreement(token string, requirements []agentRequirement) error {
	type key struct {
		pattern  string
		everyone bool
	}
	allowed := map[key]bool{}
	for _, req := range requirements {
		k := key{req.Pattern, req.everyone}
		if earlier, ok := allowed[k]; ok && earlier != req.Allow && !req.overrules {
			return fmt.Errorf("%q is asked to be both allowed and blocked for %q: choose one", req.Pattern, token)
		}
		allowed[k] = req.Allow
	}
	return nil
}
