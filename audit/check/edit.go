package check

import (
	"path"
	"slices"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/matcher"
)

// An edit replaces one line of a file, or adds lines below it.
type edit struct {
	line int
	keep bool
	add  []string
}

// narrowing confines a rule such as "/admin" to that page and folder.
func narrowing(rule *matcher.Rule) edit {
	line := "Disallow: " + rule.Value
	return edit{line: rule.Line, add: []string{line + "$", line + "/", line + "?"}}
}

func removing(rule *matcher.Rule) edit {
	if len(rule.Group.Rules) == 1 { // with no rule left, the group would run into the next
		return edit{line: rule.Line, add: []string{"Disallow:"}}
	}
	return edit{line: rule.Line}
}

// reversing opens a rule's URLs where removing it would leave them to a shorter ban.
func reversing(rule *matcher.Rule) edit {
	return edit{line: rule.Line, add: []string{"Allow: " + rule.Value}}
}

// exceptionsFor returns Allow lines that open just these URLs, or their kinds
// of asset. It returns none if that takes many.
func exceptionsFor(rule *matcher.Rule, urls []Mention) (lines []string) {
	const most = 6
	for _, m := range urls {
		pattern := m.URL.Address.Target() + "$"
		if kind := path.Ext(m.URL.Address.Path()); m.URL.Type == site.Asset && kind != "" && !strings.HasSuffix(rule.Pattern, "$") {
			pattern = strings.TrimSuffix(rule.Pattern, "*") + "*" + kind // a file's name or version changes with each release
			if wider := matcher.ParsePattern(pattern); !wider.Matches(m.URL.Address.Target()) {
				pattern = m.URL.Address.Path() + "*"
			}
		}
		if line := "Allow: " + pattern; !slices.Contains(lines, line) {
			if lines = append(lines, line); len(lines) > most {
				return nil
			}
		}
	}
	return lines
}

// edited returns a file's text with the edits made.
func edited(file *matcher.File, edits []edit) string {
	var text strings.Builder
	for _, line := range file.Lines {
		lines := []string{line.Text}
		if i := slices.IndexFunc(edits, func(e edit) bool { return e.line == line.Number }); i >= 0 {
			if !edits[i].keep {
				lines = nil
			}
			lines = append(lines, edits[i].add...)
		}
		for _, written := range lines {
			text.WriteString(written + "\n")
		}
	}
	return text.String()
}
