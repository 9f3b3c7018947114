package generate

import (
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/signal"
)

// moveOut takes the moving crawlers out of their groups, and returns the
// lines of their new ones. Those with the same rules share one.
func (l *layout) moveOut(agentEdits []*agentEdit) [][]string {
	var groups lists.Groups[string, []string] // the User-agent lines, by the text below them
	for _, a := range agentEdits {
		if !l.moved[a.Token] {
			continue
		}
		l.leave(a)
		agentLines := groups.At(strings.Join(l.body(a), "\n"), nil)
		*agentLines = append(*agentLines, "User-agent: "+a.Token)
	}
	l.removeOrphans()
	for i, body := range groups.Keys {
		groups.Values[i] = append(groups.Values[i], strings.Split(body, "\n")...)
	}
	return groups.Values
}

func (l *layout) leave(a *agentEdit) {
	if !a.hasOwnGroup() {
		return
	}
	for _, group := range a.selection.Groups {
		for _, line := range group.Agents {
			if matcher.Names(line.Value, a.Token) {
				l.doc.Replace(line.Number, "")
			}
		}
	}
}

func (l *layout) hasNoAgentsLeft(group *matcher.Group) bool {
	return !slices.ContainsFunc(group.Agents, func(line matcher.Line) bool { return !l.doc.isRemoved(line.Number) })
}

// removeOrphans removes the lines whose agents have all left, which would pass
// to the agents above them. A Crawl-delay belongs only to the nearest run of agents.
func (l *layout) removeOrphans() {
	inRun, runLeft := false, false
	for _, line := range l.file.Lines {
		is := func(field string) bool { return strings.EqualFold(line.Key, field) }
		switch {
		case line.Field == matcher.UserAgent:
			runLeft = (runLeft || !inRun) && l.doc.isRemoved(line.Number)
		case line.Field == matcher.Blank:
			continue
		case runLeft && is(compare.CrawlDelay),
			line.Group != nil && (line.IsRule() || slices.ContainsFunc(compare.SettingFields(), is)) && l.hasNoAgentsLeft(line.Group):
			l.doc.Replace(line.Number, "")
		}
		inRun = line.Field == matcher.UserAgent
	}
}

// body returns the lines of a crawler's new group.
func (l *layout) body(a *agentEdit) []string {
	if a.isWhollyBlocked() {
		return []string{"Disallow: /"}
	}
	var rules []string
	for _, r := range a.rules {
		if r.Line > 0 && r.Pattern != "" {
			rules = append(rules, r.String())
		}
	}
	rules = append(rules, a.addedRules...)
	if rules == nil {
		rules = []string{emptyRule}
	}
	return slices.Concat(rules, l.keptSettings(a), a.addedSettings)
}

func (l *layout) keptSettings(a *agentEdit) []string {
	var lines []string
	for _, field := range append(compare.SettingFields(), signal.License) {
		for _, line := range l.file.Extensions(a.selection, field) {
			text, replaced := a.replaced[line.Number]
			switch {
			case replaced:
			case field == compare.CrawlDelay: // in a joined group, the line may be another crawler's
				text = field + ": " + compare.Setting(l.file, a.Crawler, field)
			default:
				text = field + ": " + line.Value
			}
			if text != "" && text != field+": " {
				lines = lists.AppendNew(lines, text)
			}
		}
	}
	return lines
}
