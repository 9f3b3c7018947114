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
// for it. Every other crawler goes the way of "*", or of the one it falls back on.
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

func (m *agentEdit) hasOwnGroup() bool { return m.selection.Token == m.Token }

// members works out each crawler's edit. The first member is "*".
func (r *request) members(file *matcher.File) ([]*agentEdit, error) {
	var members []*agentEdit
	solved := map[string]*solution{}
	for _, crawler := range r.crawlers(file) {
		m := &agentEdit{Crawler: crawler, selection: file.Select(crawler)}
		tasks, err := r.tasksFor(file, m)
		if err != nil {
			return nil, err
		}
		key := fmt.Sprint(compare.GroupsKey(m.selection), tasks)
		if solved[key] == nil {
			solved[key], err = solve(m.selection, tasks)
			if err != nil {
				return nil, err
			}
		}
		m.solution = solved[key]
		m.edit = m.changes()
		if m.Token == matcher.Star || !m.closed {
			m.settings = r.settingsFor(file, crawler)
		}
		for _, field := range compare.SettingFields() {
			if wanted := m.settings[field]; wanted != nil {
				m.set(file, crawler, field, wanted)
			}
		}
		// With no group, the training token says "not stated", which is not "yes".
		if m.Token == agents.UsageToken && m.selection.Groups == nil && m.isEmpty() {
			m.addedRules = []string{"Allow: /"}
		}
		members = append(members, m)
	}
	return members, nil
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

// An agentRequirement is a demand as it bears on one crawler.
type agentRequirement struct {
	*requirement
	byName bool

	// An optional task is a general exception for a crawler that its own group
	// shuts out. It need not be opened, and if it is open it may stay so.
	optional bool
}

// String identifies the task, so that crawlers with the same tasks are solved once.
func (t agentRequirement) String() string { return fmt.Sprint(t.position, t.optional) }

// tasksFor returns the demands that reach a crawler, weakest first.
func (r *request) tasksFor(file *matcher.File, m *agentEdit) ([]agentRequirement, error) {
	shutOut := m.selection.Token != matcher.Star && !m.selection.Compile().Decide("/*").Allowed()
	var tasks, ownBans []agentRequirement
	for _, d := range r.demands {
		t := agentRequirement{requirement: d, byName: d.names(m.Token) || d.wholeGroup && sharesGroups(file, m, d.agents)}
		if t.byName || d.everyone && !m.IgnoresStar {
			t.optional = d.Allow && !t.byName && shutOut
			tasks = append(tasks, t)
		}
		if t.byName && !d.Allow && !d.everyone {
			ownBans = append(ownBans, t)
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t agentRequirement) bool {
		return t.Allow && !t.byName && slices.ContainsFunc(ownBans, func(ban agentRequirement) bool { return compare.Covers(ban.pattern, t.pattern) })
	})
	return tasks, checkAgreement(m.Token, tasks)
}

func sharesGroups(file *matcher.File, m *agentEdit, others []agents.Agent) bool {
	return slices.ContainsFunc(others, func(other agents.Agent) bool {
		groups := file.Select(other.Crawler).Groups
		return slices.Equal(groups, m.selection.Groups) && (groups != nil || !other.IgnoresStar && !m.IgnoresStar)
	})
}

func checkAgreement(token string, tasks []agentRequirement) error {
	type key struct {
		pattern  string
		everyone bool
	}
	allowed := map[key]bool{}
	for _, t := range tasks {
		k := key{t.Pattern, t.everyone}
		if earlier, ok := allowed[k]; ok && earlier != t.Allow && !t.overrules {
			return fmt.Errorf("%q is asked to be both allowed and blocked for %q: choose one", t.Pattern, token)
		}
		allowed[k] = t.Allow
	}
	return nil
}
