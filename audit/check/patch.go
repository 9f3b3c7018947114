package check

import (
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"robotaudit/audit/site"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/lint"
)

// Each patch is replayed over every URL, so only the causes that matter most get one.
const (
	maxPatches  = 12
	maxReplayed = 2_000_000 // URLs replayed for all patches together; the first is always made
)

// A Patch is an edit to robots.txt that removes a cause, and what it would do.
type Patch struct {
	Diff   string        // unified
	Mended int           // of the cause's URLs, those whose verdict changes
	Others whatif.Impact // on every other URL
}

// An edit replaces one line of a file, or adds lines below it.
type edit struct {
	line int
	keep bool
	add  []string
}

// opening is the cause of a ban that closes URLs which should be open.
func (s *subject) opening(b ban, urls []Mention, things string) Cause {
	cause := b.cause(things)
	if !b.origin.Own {
		return cause
	}
	exceptions := exceptionsFor(b.rule, urls)
	switch {
	case !anyURL(urls, func(u *site.URL) bool { return !overreaches(b.rule, u) }):
		cause.edit = narrowing(b.rule)
	case exceptions != nil && !isBlanket(b.rule) && (urls[0].URL.Type == site.Asset || s.closedBy(b) > len(urls)):
		cause.edit = &edit{line: b.rule.Line, keep: true, add: exceptions}
	case len(b.rule.Group.Rules) == 1: // with no rule left, the group would run into the next
		cause.edit = &edit{line: b.rule.Line, add: []string{"Disallow:"}}
	default:
		cause.edit = &edit{line: b.rule.Line}
	}
	return cause
}

// closedBy counts all the URLs that a ban closes to a search engine.
func (s *subject) closedBy(b ban) (closed int) {
	for _, ruling := range b.origin.Rulings {
		if slices.ContainsFunc(s.Engines, func(engine site.Agent) bool { return ruling.Rule(engine) == b.rule }) {
			closed += ruling.Pages + ruling.Assets
		}
	}
	return closed
}

// exceptionsFor returns Allow lines that open just these URLs, or their kinds
// of asset. It returns none if that takes many.
func exceptionsFor(rule *matcher.Rule, urls []Mention) (lines []string) {
	const most = 6
	for _, m := range urls {
		pattern := m.URL.Address.Target() + "$"
		if kind := path.Ext(m.URL.Address.Path()); m.URL.Type == site.Asset && kind != "" && strings.HasSuffix(rule.Pattern, "/") {
			pattern = rule.Pattern + "*" + kind
		}
		if line := "Allow: " + pattern; !slices.Contains(lines, line) {
			if lines = append(lines, line); len(lines) > most {
				return nil
			}
		}
	}
	return lines
}

// narrowing confines a rule such as "/admin" to that page and folder.
func narrowing(rule *matcher.Rule) *edit {
	line := "Disallow: " + rule.Value
	return &edit{line: rule.Line, add: []string{line + "$", line + "/", line + "?"}}
}

func suggestPatches(s *site.Site, findings []Finding) {
	pages, assets := s.Home.Counts()
	left := min(maxPatches, max(1, maxReplayed/max(1, pages+assets)))
	// Every finding's first cause comes before any finding's second.
	for rank := range maxPatches {
		for _, finding := range findings {
			if rank >= len(finding.Causes) || left == 0 {
				continue
			}
			if cause := &finding.Causes[rank]; cause.edit != nil && cause.Origin == s.Home && cause.Severity > lint.Notice {
				cause.Patch = newPatch(s, cause)
				left--
			}
		}
	}
}

// newPatch returns nil for an edit that another rule would defeat.
func newPatch(s *site.Site, cause *Cause) *Patch {
	before, after := cause.edit.apply(s.Home.File)
	edited := matcher.Parse([]byte(after))
	concerned := make(map[whatif.Entry]bool, len(cause.URLs))
	for _, m := range cause.URLs {
		concerned[whatif.Entry{URL: m.URL.Address, Weight: m.URL.Weight}] = true
	}
	replay := func(wanted bool) whatif.Impact {
		return whatif.Replay(s.Home.File, edited, site.Crawlers(s.Reported()), func(yield func(whatif.Entry) bool) {
			for entry := range whatif.Of(s) {
				if concerned[entry] == wanted && !yield(entry) {
					return
				}
			}
		})
	}
	mended := replay(true)
	patch := &Patch{Mended: max(mended.Opened.URLs, mended.Blocked.URLs), Others: replay(false)}
	if patch.Mended == 0 && len(concerned) > 0 {
		return nil
	}
	patch.Diff = udiff.Unified("robots.txt", "robots.txt", before, after)
	return patch
}

// apply returns the file's text without and with the edit.
func (e *edit) apply(file *matcher.File) (before, after string) {
	var was, is strings.Builder
	for _, line := range file.Lines {
		was.WriteString(line.Text + "\n")
		if line.Number != e.line || e.keep {
			is.WriteString(line.Text + "\n")
		}
		if line.Number == e.line && len(e.add) > 0 {
			is.WriteString(strings.Join(e.add, "\n") + "\n")
		}
	}
	return was.String(), is.String()
}
