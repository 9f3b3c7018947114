package term_test

import (
	"strings"
	"testing"
	"unicode"

	"robotaudit/audit"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/agents"
	"robotaudit/report"
	"robotaudit/report/term"
)

func editTo(robots string) *whatif.Edit {
	return whatif.Compare(agents.Builtin(), robotsfile.Given("old", nil), robotsfile.Given("new", []byte(robots)), nil)
}

func TestControlCharactersNeverReachTheScreen(t *testing.T) {
	const hostile = "marker\x1b[2J\a\u202e"
	const robots = "User-agent: *\nDisallow: " + hostile + "\nDisallow: /" + hostile
	result := sitetest.Audit(t, sitetest.Serve(t, sitetest.Pages{"/robots.txt": robots, "/": "Home"}).URL)
	index := report.Index{Sites: []audit.SiteRow{{Name: hostile, Status: audit.NotChecked}}}
	for name, show := range map[string]func(term.Screen) error{
		"audit": func(s term.Screen) error { return s.Audit(result, term.Table, "report.html") },
		"diff":  func(s term.Screen) error { return s.Diff(editTo("Sitemap: /"+hostile), term.Table) },
		"CSV":   func(s term.Screen) error { return s.Index(index, term.CSV, "") },
		"index": func(s term.Screen) error { return s.Index(index, term.Table, "index.html") },
	} {
		var out strings.Builder
		sitetest.Equal(t, show(term.Screen{Out: &out, Width: 80}), nil)
		unsafe := strings.ContainsFunc(out.String(), func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) })
		if unsafe || !strings.Contains(out.String(), "marker") {
			t.Errorf("%s printed %q", name, &out)
		}
	}
}

func TestFormatsWrappingAndColour(t *testing.T) {
	const same = "The files are equivalent for every URL and every crawler."
	for _, c := range []struct {
		format string
		screen term.Screen
		want   string
	}{
		{"table", term.Screen{}, "From old to new\n" + same + "\n"},
		{"table", term.Screen{Width: 40}, "From old to new\nThe files are equivalent for every URL\nand every crawler.\n"},
		{"table", term.Screen{Width: 80, Colour: true}, "\x1b[2mFrom old to new\x1b[0m\n\x1b[1;32m" + same + "\x1b[0m\n"},
		{"CSV", term.Screen{Width: 40, Colour: true}, "agents,example,old,new,old_line,old_rule,new_line,new_rule,urls,clicks\n"},
		{"json", term.Screen{Width: 40, Colour: true}, `{
  "format": 1,
  "equivalent": true,
  "outcome": "equivalent",
  "complete": true,
  "changes": [],
  "notes": []
}
`},
	} {
		var format term.Format
		var out strings.Builder
		c.screen.Out = &out
		sitetest.Equal(t, format.Set(c.format), nil)
		sitetest.Equal(t, c.screen.Diff(editTo(""), format), nil)
		sitetest.Equal(t, out.String(), c.want)
	}
	if new(term.Format).Set("xml") == nil {
		t.Error("xml is taken as a format")
	}
}
