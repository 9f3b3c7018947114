//go:build lab

package labtest

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// A change is something that happens to a site. The zero value changes nothing.
type change struct {
	nginx  string // lines for the site's server block
	php    string // run in every request, as a plugin or a setting is
	edit   string // a shell command that is run once in the lab's folder, as an editor's action is
	robots string // a robots.txt, in place of the site's own
	sign   sign
}

// A sign proves that a change took effect, so that no case passes by doing
// nothing: the answer for path holds text with the change, and not without it.
// The answer is the status line, the headers and the body.
type sign struct{ path, text string }

// A table holds changes to one site by name: accidents, which cost search
// traffic, and ordinary changes, which must raise no alarm.
type table struct {
	site                site
	accidents, harmless map[string]change
}

// each runs a subtest named SITE/CHANGE for every change in the tables, or with -short for a sample.
func each(t *testing.T, tables []table, test func(t *testing.T, s site, c change, accident bool)) {
	const sampleEvery = 6
	for _, table := range tables {
		run := func(changes map[string]change, accident bool) {
			for n, name := range slices.Sorted(maps.Keys(changes)) {
				if testing.Short() && n%sampleEvery != 0 {
					continue
				}
				t.Run(string(table.site)+"/"+name, func(t *testing.T) { test(t, table.site, changes[name], accident) })
			}
		}
		run(table.accidents, true)
		run(table.harmless, false)
	}
}

// disallow adds rules to the first group of a robots.txt.
func disallow(robots string, paths ...string) change {
	rules := "\nDisallow: " + strings.Join(paths, "\nDisallow: ") + "\n"
	return change{robots: strings.Replace(robots, "\n", rules, 1), sign: sign{"/robots.txt", rules}}
}

// shutOut adds a group that blocks one crawler from the whole site.
func shutOut(robots, agent string) change {
	group := "User-agent: " + agent + "\nDisallow: /\n"
	return change{robots: robots + "\n" + group, sign: sign{"/robots.txt", group}}
}
