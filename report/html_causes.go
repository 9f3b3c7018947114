package report

import (
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const (
	openCauses   = 2
	maxCauses    = 8
	maxExamples  = 5
	maxDiffLines = 40
)

// splitCauses are a finding's causes: those that are in view at first, those that are folded away, and a count of the rest.
type splitCauses struct {
	Open   []check.Cause
	Folded lists.Excerpt[check.Cause]
}

func causesOf(f check.Finding) splitCauses {
	open := lists.First(f.Causes, openCauses)
	return splitCauses{open, lists.ExcerptOf(f.Causes[len(open):], maxCauses-openCauses)}
}

// A shownCause is a cause with its examples made ready to draw.
type shownCause struct {
	check.Cause
	Examples []example
	HasVia   bool
	NeededBy lists.Excerpt[link]
	Pictures []picture
}

// A picture is a page's screenshot, and how much is on the page.
type picture struct {
	Image         template.URL
	Page, Caption string
	Text, Links   int
}

type example struct {
	URL    link
	Via    string
	Clicks int64
}

type diffLine struct{ Mark, Text string }

func (p *page) showCause(c check.Cause) shownCause {
	needing := lists.Distinct(slices.Concat(c.Cost.Undrawn, c.Cost.Pages))
	cause := shownCause{Cause: c, Pictures: p.pictures(c), NeededBy: lists.Excerpt[link]{More: max(0, len(needing)-maxExamples)}}
	for _, page := range lists.First(needing, maxExamples) {
		cause.NeededBy.Shown = append(cause.NeededBy.Shown, p.link(page.Address))
	}
	most := maxExamples
	if cause.Severity == finding.Notice {
		most = 3
	}
	for _, affected := range lists.First(cause.URLs, most) {
		shown := example{URL: p.link(affected.URL.Address), Clicks: affected.Clicks()}
		if affected.Via != nil {
			shown.Via, cause.HasVia = p.link(affected.Via.Address).Text, true
		}
		if shown.Via == "/" {
			shown.Via = "/ (the home page)"
		}
		cause.Examples = append(cause.Examples, shown)
	}
	for _, address := range lists.First(cause.Addresses, most-len(cause.Examples)) {
		if !strings.Contains(cause.Summary, address) {
			cause.Examples = append(cause.Examples, example{URL: p.link(weburl.Restore(address))})
		}
	}
	return cause
}

// pictures shows a page with and without a cause's files, if it was rendered both ways and something is at stake.
func (p *page) pictures(c check.Cause) []picture {
	at := slices.IndexFunc(c.Cost.Comparisons, (*site.Comparison).HasScreenshots)
	if at < 0 || c.Severity == finding.Notice {
		return nil
	}
	comparison := c.Cost.Comparisons[at]
	of := func(r *store.Rendering, caption string) picture {
		return picture{
			Image: template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(r.Screenshot)), //nolint:gosec // base64 of our own screenshot
			Page:  p.link(comparison.Page.Address).Text, Caption: caption, Text: int(r.MainText), Links: len(r.Links) + len(r.NofollowLinks),
		}
	}
	return []picture{of(comparison.Without, "With the rule, as Googlebot sees it"), of(comparison.With, "Without the rule")}
}

// diffLines drops a unified diff's headings, which mean nothing to most readers.
func diffLines(diff string) (lines []diffLine) {
	_, hunks, _ := strings.Cut(diff, "@@\n")
	for line := range strings.Lines(hunks) {
		if strings.HasPrefix(line, "@@") {
			line = " …"
		}
		lines = append(lines, diffLine{line[:1], words.Clip(words.Plain(strings.TrimSuffix(line[1:], "\n")), maxURLRunes)})
	}
	return lists.First(lines, maxDiffLines)
}

// patchEffect says what a patch does to the cause's URLs, and to all others.
func (p *page) patchEffect(patch *check.Patch) string {
	fixed, other := "", ""
	if patch.Fixed > 0 {
		fixed, other = "It fixes "+words.Agree(patch.Fixed, "this URL", "these "+words.Count(patch.Fixed, "URL"))+". ", "other "
	}
	var effects []string
	add := func(verb string, urls []weburl.URL) {
		if urls != nil {
			effects = append(effects, verb+" "+words.Count(len(urls), other+"URL")+" (such as "+p.link(urls[0]).Text+")")
		}
	}
	add("allows", patch.Allows)
	add("blocks", patch.Blocks)
	if effects == nil {
		return fixed + "It changes no " + other + "URL that was found."
	}
	return fixed + "Tried on every URL found, it " + words.List(effects) + "."
}
