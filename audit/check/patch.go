package check

import (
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
