package check

import (
	"path"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/generate"
	"robotaudit/matcher/lists"
)

// An edit is one change to a file.
type edit func(*generate.Document)

func adding(below int, lines []string) edit {
	return func(d *generate.Document) { d.InsertAfter(below, lines) }
}

// replacing puts lines in a rule's place, or removes it if there are none. Its comment stays.
func replacing(rule *matcher.Rule, lines ...string) edit {
	return func(d *generate.Document) { d.Replace(rule.Line, strings.Join(lines, "\n")) }
}

// narrowing confines a rule such as "/admin" to that page and folder.
func narrowing(rule *matcher.Rule) edit {
	line := "Disallow: " + rule.Value
	return replacing(rule, line+"$", line+"/", line+"?")
}

func removing(rule *matcher.Rule) edit {
	if len(rule.Group.Rules) == 1 { // with no rule left, the group would run into the next
		return replacing(rule, "Disallow:")
	}
	return replacing(rule)
}

// reversing allows a rule's URLs where removing it would leave them blocked by a shorter rule.
func reversing(rule *matcher.Rule) edit {
	return replacing(rule, "Allow: "+rule.Value)
}

// exceptionsFor returns Allow lines that allow just these URLs, or their kinds
// of asset. It returns none if that takes many.
func exceptionsFor(rule *matcher.Rule, urls []AffectedURL) (lines []string) {
	const most = 6
	for _, a := range urls {
		pattern := a.URL.Address.Target() + "$"
		if kind := path.Ext(a.URL.Address.Path()); a.URL.Type == site.Asset && kind != "" && !strings.HasSuffix(rule.Pattern, "$") {
			pattern = strings.TrimSuffix(rule.Pattern, "*") + "*" + kind // a file's name or version changes with each release
			if wider := matcher.ParsePattern(pattern); !wider.Matches(a.URL.Address.Target()) {
				pattern = a.URL.Address.Path() + "*"
			}
		}
		lines = lists.AppendNew(lines, "Allow: "+pattern)
		if len(lines) > most {
			return nil
		}
	}
	return lines
}
