package check

import (
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/generate"
	"robotaudit/matcher/lists"
)

// Each patch is tried on the file and replayed over every URL, so only the causes that matter most get one.
const (
	maxPatches  = 12
	maxReplayed = 2_000_000 // URLs replayed for all patches together; the first is always made
	urlsPerLine = 100       // what a line of the file costs, in the same terms
)

// A Patch is an edit to robots.txt that removes a cause, and what it would do.
type Patch struct {
	Diff   string        // unified
	Fixed  int           // the cause's URLs: an edit that leaves one wrong is not offered
	Others whatif.Impact // on every other URL
}

// A repair is some ways to remove a cause, best first, and the test that one must pass.
type repair struct {
	choices [][]edit
	works   func(edited *matcher.File) bool
}

// giving returns the test that a file gives each of the URLs one verdict for each of the crawlers.
func giving(want access.Verdict, crawlers []access.Agent, urls []AffectedURL) func(*matcher.File) bool {
	return func(file *matcher.File) bool {
		return !slices.ContainsFunc(file.AgentRules(access.Crawlers(crawlers)).RuleSets, func(rules *matcher.Rules) bool {
			return anyURL(urls, func(u *site.URL) bool { return access.VerdictOf(rules.Decide(u.Address.Target())) != want })
		})
	}
}

func suggestPatches(s *site.Site, findings []Finding) {
	pages, assets := s.Home.Counts()
	left := min(maxPatches, max(1, maxReplayed/(1+pages+assets+urlsPerLine*len(s.Home.File.Lines))))
	// Every finding's first cause comes before any finding's second.
	for rank := range maxPatches {
		for _, f := range findings {
			if rank >= len(f.Causes) || left == 0 {
				continue
			}
			if cause := &f.Causes[rank]; cause.repair != nil && cause.Origin == s.Home && cause.Severity > finding.Notice {
				cause.Patch = newPatch(s, cause)
				left--
			}
		}
	}
}

// newPatch makes the first of a cause's repairs that works, or returns nil.
func newPatch(s *site.Site, cause *Cause) *Patch {
	var original strings.Builder // with plain line endings, as a diff shows them
	for _, line := range s.Home.File.Lines {
		original.WriteString(line.Text + "\n")
	}
	for _, edits := range cause.repair.choices {
		document := generate.NewDocument(original.String())
		for _, apply := range edits {
			apply(document)
		}
		text := document.String()
		if file := matcher.Parse([]byte(text)); cause.repair.works(file) {
			return &Patch{
				Diff:  udiff.Unified("robots.txt", "robots.txt", original.String(), text),
				Fixed: len(cause.URLs), Others: sideEffects(s, file, cause.URLs),
			}
		}
	}
	return nil
}

func sideEffects(s *site.Site, after *matcher.File, meant []AffectedURL) whatif.Impact {
	concerned := make(map[weburl.URL]bool, len(meant))
	for _, a := range meant {
		concerned[a.URL.Address] = true
	}
	return whatif.Replay(s.Home.File, after, access.Crawlers(s.Reported()), func(yield func(whatif.Entry) bool) {
		for entry := range whatif.Of(s) {
			if !concerned[entry.URL] && !yield(entry) {
				return
			}
		}
	})
}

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
