package web

import (
	"robotaudit/matcher"
	"robotaudit/matcher/lint"
	"robotaudit/report"
)

const (
	shortFile      = 200 // lines
	maxListedLines = 10_000
)

// A listing is a numbered robots.txt.
type listing struct {
	Lines   []listedLine
	Omitted int
}

type listedLine struct {
	matcher.Line
	Role     string        // what it has to do with the verdicts
	Finding  *lint.Problem // the gravest that concerns it
	AfterGap bool
}

// listingOf lists a short file whole. Of a long one it lists, unless asked for
// the whole, the lines that bear on a verdict or that a shown finding starts at.
func listingOf(file *matcher.File, marks map[int]report.LineMark, findings []lint.Problem, whole bool) listing {
	findingAt, telling := map[int]*lint.Problem{}, map[int]bool{}
	for i, finding := range findings {
		for _, number := range append([]int{finding.Line}, finding.Lines...) {
			if findingAt[number] == nil {
				findingAt[number] = &findings[i]
			}
		}
	}
	for _, finding := range fewOf(findings).Shown {
		telling[finding.Line] = true
	}
	for number := range marks {
		if !file.Lines[number-1].Ignored() {
			telling[number-1], telling[number], telling[number+1] = true, true, true
		}
	}

	var l listing
	last := 0
	for _, line := range file.Lines {
		if !telling[line.Number] && (!whole && len(file.Lines) > shortFile || len(l.Lines) >= maxListedLines) {
			l.Omitted++
			continue
		}
		l.Lines = append(l.Lines, listedLine{Line: line, Role: marks[line.Number].String(), Finding: findingAt[line.Number], AfterGap: line.Number > last+1})
		last = line.Number
	}
	return l
}

// Kind names the line's look in style.css.
func (l listedLine) Kind() string {
	switch l.Field {
	case matcher.Blank:
		return "comment"
	case matcher.UserAgent:
		return "agent"
	}
	return ""
}
