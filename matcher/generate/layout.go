package generate

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
)

// emptyRule ends a group without closing anything. A group with no rule would
// run into the next one.
const emptyRule = "Disallow:"

// A layout fits the members' edits into the file. Crawlers that share a group
// and agree on its edit stay in it; any other moves to a new group, taking a
// copy of its rules.
type layout struct {
	doc    *Document
	file   *matcher.File
	claims map[*matcher.Group]string // each group's edit; nil stands for a missing "*" group
	grown  map[*matcher.Group]edit
	moved  map[string]bool // by token
}

func layOut(doc *Document, file *matcher.File, members []*agentEdit) {
	l := &layout{doc, file, map[*matcher.Group]string{}, map[*matcher.Group]edit{}, map[string]bool{}}
	var staying []*agentEdit
	for _, m := range inClaimOrder(members) {
		l.moved[m.Token] = !l.claim(m)
		if !l.moved[m.Token] {
			staying = append(staying, m)
		}
	}
	// A crawler with several groups may find its new lines in one of them already.
	slices.SortStableFunc(staying, func(a, b *agentEdit) int { return len(a.selection.Groups) - len(b.selection.Groups) })
	for _, m := range staying {
		l.editInPlace(m)
	}
	newGroups := l.moveOut(members)
	for i, group := range file.Groups {
		if !l.isDeserted(group) {
			l.finish(group, i < len(file.Groups)-1 || newGroups != nil)
		}
	}
	for _, lines := range newGroups {
		doc.appendBlock(lines)
	}
}

// inClaimOrder puts "*" first, and last those who must know whether their
// fallback has moved. Between them, the greater number keep a group, and of
// equal numbers those with nothing to change.
func inClaimOrder(members []*agentEdit) []*agentEdit {
	alike := map[string]int{}
	keys := map[*agentEdit]string{}
	for _, m := range members {
		keys[m] = fmt.Sprint(compare.GroupsKey(m.selection), m.edit)
		alike[keys[m]]++
	}
	waits := func(m *agentEdit) bool { return !m.hasOwnGroup() && m.Fallback != "" }
	ordered := slices.Clone(members)
	slices.SortStableFunc(ordered[1:], func(a, b *agentEdit) int {
		return cmp.Or(lists.CompareBools(waits(a), waits(b)), alike[keys[b]]-alike[keys[a]], lists.CompareBools(b.isEmpty(), a.isEmpty()))
	})
	return ordered
}

// claim reserves a member's groups for its edit, unless another edit has them.
func (l *layout) claim(m *agentEdit) bool {
	groups := m.selection.Groups
	switch {
	case !m.hasOwnGroup() && l.moved[m.Fallback]:
		return false
	case groups == nil && m.IgnoresStar:
		return m.isEmpty()
	case groups == nil && m.Token == matcher.Star:
		l.claims[nil] = l.editOf(m, nil)
		return m.isEmpty()
	case groups == nil:
		return l.claims[nil] == l.editOf(m, nil)
	}
	for _, group := range groups {
		if claimed, ok := l.claims[group]; ok && claimed != l.editOf(m, group) {
			return false
		}
	}
	for _, group := range groups {
		l.claims[group] = l.editOf(m, group)
	}
	return true
}

// editOf describes the part of a member's edit that others in a group would feel.
func (l *layout) editOf(m *agentEdit, group *matcher.Group) string {
	replaced := map[int]string{}
	for number, text := range m.replaced {
		if l.file.Lines[number-1].Group == group {
			replaced[number] = text
		}
	}
	return fmt.Sprintf("%v %q %q", replaced, m.addedRules, m.addedSettings)
}

func (l *layout) editInPlace(m *agentEdit) {
	for number, text := range m.replaced {
		l.doc.Replace(number, text)
	}
	groups := m.selection.Groups
	hasGrown := func(group *matcher.Group) bool { _, ok := l.grown[group]; return ok }
	if groups != nil && !slices.ContainsFunc(groups, hasGrown) {
		l.grown[groups[len(groups)-1]] = m.edit // a CDN's own lines come first
	}
}

// finish adds a group's new lines, and leaves it a rule if it had or needs one.
func (l *layout) finish(group *matcher.Group, followed bool) {
	e := l.grown[group]
	kept := 0
	for _, r := range group.Rules {
		if r.Pattern == "" && e.addedRules != nil {
			l.doc.Replace(r.Line, "")
		}
		if !l.doc.isRemoved(r.Line) {
			kept++
		}
	}
	rules := e.addedRules
	if kept == 0 && rules == nil && (followed || len(group.Rules) > 0) {
		rules = []string{emptyRule}
	}
	l.doc.InsertAfter(l.lastRuleLine(group), slices.Concat(rules, e.addedSettings))
}

// lastRuleLine returns the line of a group's last rule or, if it has none, its last line of any kind.
func (l *layout) lastRuleLine(group *matcher.Group) int {
	if len(group.Rules) > 0 {
		return group.Rules[len(group.Rules)-1].Line
	}
	last := len(l.file.Lines) // only the file's last group can lack rules
	for !slices.Contains([]matcher.Field{matcher.UserAgent, matcher.Other}, l.file.Lines[last-1].Field) {
		last--
	}
	return last
}
