package generate

import (
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/signal"
)

// moveOut takes the members that move out of their groups, and returns the
// lines of their new ones. Those with the same rules share one.
func (l *layout) moveOut(members []*agentEdit) [][]string {
	var groups lists.Groups[string, []string] // the User-agent lines, by the text below them
	for _, m := range members {
		if !l.moved[m.Token] {
			continue
		}
		l.leave(m)
		agentLines := groups.At(strings.Join(l.body(m), "\n"), nil)
		*agentLines = append(*agentLines, "User-agent: "+m.Token)
	}
	l.removeOrphans()
	for i, body := range groups.Keys {
		groups.Values[i] = append(groups.Values[i], strings.Split(body, "\n")...)
	}
	return groups.Values
}

func (l *layout) leave(m *agentEdit) {
	if !m.hasOwnGroup() {
		return
	}
	for _, group := range m.selection.Groups {
		for _, line := range group.Agents {
			if matcher.Names(line.Value, m.Token) {
				l.doc.Replace(line.Number, "")
			}
		}
	}
}

func (l *layout) isDeserted(group *matcher.Group) bool {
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
			line.Group != nil && (line.IsRule() || slices.ContainsFunc(compare.SettingFields(), is)) && l.isDeserted(line.Group):
			l.doc.Replace(line.Number, "")
		}
		inRun = line.Field == matcher.UserAgent
	}
}

// body returns the lines of a member's new group.
func (l *layout) body(m *agentEdit) []string {
	if m.closed && m.Token != matcher.Star {
		return []string{"Disallow: /"}
	}
	var rules []string
	for _, r := range m.rules {
		if r.Line > 0 && r.Pattern != "" {
			rules = append(rules, r.String())
		}
	}
	rules = append(rules, m.addedRules...)
	if rules == nil {
		rules = []string{emptyRule}
	}
	return slices.Concat(rules, l.keptSettings(m), m.addedSettings)
}

func (l *layout) keptSettings(m *agentEdit) []string {
	var lines []string
	for _, field := range append(compare.SettingFields(), signal.License) {
		for _, line := range l.file.Extensions(m.selection, field) {
			text, replaced := m.replaced[line.Number]
			switch {
			case replaced:
			case field == compare.CrawlDelay: // in a joined group, the line may be another crawler's
				text = field + ": " + compare.Setting(l.file, m.Crawler, field)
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
