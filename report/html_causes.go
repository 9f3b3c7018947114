package report

import (
	"strings"

	"robotaudit/audit/check"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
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

type shownCauses struct {
	Open, Folded []shownCause
	More         int
}

// A shownCause is a cause with its examples and its patch made ready to draw.
type shownCause struct {
	check.Cause
	Line     *link
	Examples []example
	More     bool // there are more URLs than examples
	HasVia   bool
	Diff     []diffLine
	Replay   string
}

type example struct {
	URL         link
	Via, Clicks string
}

type diffLine struct{ Mark, Text string }

func (p *page) causes(f check.Finding) shownCauses {
	causes := shownCauses{More: max(0, len(f.Causes)-maxCauses)}
	for _, cause := range lists.First(f.Causes, maxCauses) {
		shown := shownCause{Cause: cause}
		if len(cause.Lines) > 0 {
			shown.Line = new(p.lineLink(cause.Origin, cause.Lines[0]))
		}
		if cause.Patch != nil {
			shown.Diff, shown.Replay = diffLines(cause.Patch.Diff), p.replay(cause)
		}
		p.addExamples(&shown)
		if len(causes.Open) < openCauses {
			causes.Open = append(causes.Open, shown)
		} else {
			causes.Folded = append(causes.Folded, shown)
		}
	}
	return causes
}

func (p *page) addExamples(cause *shownCause) {
	most := maxExamples
	if cause.Severity == finding.Notice {
		most = 3
	}
	for _, m := range lists.First(cause.URLs, most) {
		shown := example{URL: p.link(m.URL.Address)}
		if m.Via != nil {
			shown.Via, cause.HasVia = p.link(m.Via.Address).Text, true
		}
		if shown.Via == "/" {
			shown.Via = "/ (the home page)"
		}
		if m.Clicks() > 0 {
			shown.Clicks = words.Number(m.Clicks())
		}
		cause.Examples = append(cause.Examples, shown)
	}
	for _, address := range lists.First(cause.Addresses, most-len(cause.Examples)) {
		if !strings.Contains(cause.Summary, address) {
			cause.Examples = append(cause.Examples, example{URL: p.link(weburl.Restore(address))})
		}
	}
	cause.More = cause.Count() > len(cause.Examples)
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

// replay says what a patch does to the cause's URLs, and to all others.
func (p *page) replay(cause check.Cause) string {
	patch := cause.Patch
	mended, other := "", ""
	if patch.Fixed > 0 {
		mended, other = "It fixes "+words.Agree(patch.Fixed, "this URL", "these "+words.Count(patch.Fixed, "URL"))+". ", "other "
	}
	var effects []string
	for _, effect := range []struct {
		verb string
		whatif.Count
	}{{"allows", patch.Others.Allowed}, {"blocks", patch.Others.Blocked}} {
		if effect.URLs > 0 {
			effects = append(effects, effect.verb+" "+words.Count(effect.URLs, other+"URL")+" (such as "+p.link(effect.Examples[0].URL).Text+")")
		}
	}
	if effects == nil {
		return mended + "It changes no " + other + "URL that was found."
	}
	return mended + "Tried on every URL found, it " + words.List(effects) + "."
}
