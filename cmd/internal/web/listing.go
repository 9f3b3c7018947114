package web

import (
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/lint"
	"robotaudit/report/view"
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
	view.Line
	Role    string        // what it has to do with the verdicts
	Finding *lint.Problem // the most severe that concerns it
}

// listingOf lists a short file whole. Of a long one it lists, unless asked for
// the whole, the lines that bear on a verdict or that a shown finding starts at.
func listingOf(file *matcher.File, marks map[int]view.LineMark, findings []lint.Problem, whole bool) listing {
	findingAt, relevant := map[int]*lint.Problem{}, map[int]bool{}
	for i, finding := range slices.Backward(findings) { // so that the most severe is set last
		for _, number := range append([]int{finding.Line}, finding.Lines...) {
			findingAt[number] = &findings[i]
		}
	}
	for _, finding := range fewOf(findings).Shown {
		relevant[finding.Line] = true
	}
	for number := range marks {
		if !file.Lines[number-1].Ignored() {
			relevant[number-1], relevant[number], relevant[number+1] = true, true, true
		}
	}

	var l listing
	listsAll := whole || len(file.Lines) <= shortFile
	for _, line := range view.Excerpt(file, func(number int) bool { return relevant[number] || listsAll && number <= maxListedLines }) {
		l.Lines = append(l.Lines, listedLine{Line: line, Role: marks[line.Number].String(), Finding: findingAt[line.Number]})
	}
	l.Omitted = len(file.Lines) - len(l.Lines)
	return l
}
