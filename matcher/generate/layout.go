package generate

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
)

// emptyRule ends a group without blocking anything. A group with no rule would
// run into the next one.
const emptyRule = "Disallow:"

// A layout fits the crawlers' edits into the file. Crawlers that share a group
// and agree on its edit stay in it; any other moves to a new group, taking a
// copy of its rules.
type layout struct {
	doc       *Document
	file      *matcher.File
	claims    map[*matcher.Group]string // each group's edit; nil stands for a missing "*" group
	additions map[*matcher.Group]edit
	moved     map[string]bool // by token
}

func layOut(doc *Document, file *matcher.File, agentEdits []*agentEdit) {
	l := &layout{doc, file, map[*matcher.Group]string{}, map[*matcher.Group]edit{}, map[string]bool{}}
	var staying []*agentEdit
	for _, a := range inClaimOrder(agentEdits) {
		l.moved[a.Token] = !l.claim(a)
		if !l.moved[a.Token] {
			staying = append(staying, a)
		}
	}
	// A crawler with several groups may find its new lines in one of them already.
	slices.SortStableFunc(staying, func(a, b *agentEdit) int { return len(a.selection.Groups) - len(b.selection.Groups) })
	for _, a := range staying {
		l.editInPlace(a)
	}
	newGroups := l.moveOut(agentEdits)
	for i, group := range file.Groups {
		if !l.hasNoAgentsLeft(group) {
			l.finish(group, i < len(file.Groups)-1 || newGroups != nil)
		}
	}
	for _, lines := range newGroups {
		doc.appendBlock(lines)
	}
}

// inClaimOrder sorts crawlers by who gets to keep a shared group. "*" is first.
// Those that depend on whether their fallback moves are last. Of the rest, the
// edit that most crawlers share wins, and on a tie the empty edit.
func inClaimOrder(agentEdits []*agentEdit) []*agentEdit {
	alike := map[string]int{}
	keys := map[*agentEdit]string{}
	for _, a := range agentEdits {
		keys[a] = fmt.Sprint(compare.GroupsKey(a.selection), a.edit)
		alike[keys[a]]++
	}
	waits := func(a *agentEdit) bool { return !a.hasOwnGroup() && a.Fallback != "" }
	ordered := slices.Clone(agentEdits)
	slices.SortStableFunc(ordered[1:], func(a, b *agentEdit) int {
		return cmp.Or(lists.CompareBools(waits(a), waits(b)), alike[keys[b]]-alike[keys[a]], lists.CompareBools(b.isEmpty(), a.isEmpty()))
	})
	return ordered
}

// claim reserves a crawler's groups for its edit, unless another edit has them.
func (l *layout) claim(a *agentEdit) bool {
	groups := a.selection.Groups
	switch {
	case !a.hasOwnGroup() && l.moved[a.Fallback]:
		return false
	case groups == nil && a.IgnoresStar:
		return a.isEmpty()
	case groups == nil && a.Token == matcher.Star:
		l.claims[nil] = l.editOf(a, nil)
		return a.isEmpty()
	case groups == nil:
		return l.claims[nil] == l.editOf(a, nil)
	}
	for _, group := range groups {
		if claimed, ok := l.claims[group]; ok && claimed != l.editOf(a, group) {
			return false
		}
	}
	for _, group := range groups {
		l.claims[group] = l.editOf(a, group)
	}
	return true
}

// editOf describes the part of a crawler's edit that affects the others in a group.
func (l *layout) editOf(a *agentEdit, group *matcher.Group) string {
	replaced := map[int]string{}
	for number, text := range a.replaced {
		if l.file.Lines[number-1].Group == group {
			replaced[number] = text
		}
	}
	return fmt.Sprintf("%v %q %q", replaced, a.addedRules, a.addedSettings)
}

func (l *layout) editInPlace(a *agentEdit) {
	for number, text := range a.replaced {
		l.doc.Replace(number, text)
	}
	groups := a.selection.Groups
	hasAdditions := func(group *matcher.Group) bool { _, ok := l.additions[group]; return ok }
	if groups != nil && !slices.ContainsFunc(groups, hasAdditions) {
		l.additions[groups[len(groups)-1]] = a.edit // the last group, as an earlier one may be a CDN's
	}
}

// finish adds a group's new lines, and leaves it a rule if it had or needs one.
func (l *layout) finish(group *matcher.Group, followed bool) {
	e := l.additions[group]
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
