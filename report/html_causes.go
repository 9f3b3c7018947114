package report

import (
	"strings"

	"robotaudit/audit/check"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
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
}

type example struct {
	URL    link
	Via    string
	Clicks int64
}

type diffLine struct{ Mark, Text string }

func (p *page) showCause(c check.Cause) shownCause {
	cause := shownCause{Cause: c}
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
