// Package lint finds the faults that a robots.txt shows by itself, with no
// knowledge of the site.
package lint

import (
	"cmp"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
)

// A Problem is one cause of trouble. Text from the file is always quoted in
// Message and Fix, with control characters escaped.
type Problem struct {
	ID        string           `json:"id"`
	Severity  finding.Severity `json:"severity"`
	Line      int              `json:"line"`            // the line to look at first; 0 for the whole file
	Lines     []int            `json:"lines,omitempty"` // every line that the cause concerns, ascending
	Message   string           `json:"message"`         // the consequence
	Fix       string           `json:"fix"`
	Corrected string           `json:"corrected,omitempty"` // text to put in place of that line; it may be several lines
}

// Count returns how many lines the problem concerns, or 1 for the whole file.
func (p Problem) Count() int { return max(1, len(p.Lines)) }

// A Check is one kind of problem, and the search for it.
type Check struct {
	finding.Info
	run func(*subject) []Problem
}

// File returns the file's problems, most severe first and then by line.
func File(known agents.Catalogue, file *matcher.File) []Problem {
	s := newSubject(known, file)
	all := s.problems()
	s.traceToTypos(all)
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Or(int(b.Severity-a.Severity), a.Line-b.Line) })
	return all
}

func (s *subject) problems() (all []Problem) {
	for _, check := range Checks() {
		for _, problem := range check.run(s) {
			all = append(all, check.complete(problem))
		}
	}
	return all
}

// complete fills in what a problem left to its check.
func (c Check) complete(p Problem) Problem {
	p.ID, p.Severity, p.Fix = c.ID, cmp.Or(p.Severity, c.Severity), cmp.Or(p.Fix, c.Fix)
	if p.Line > 0 {
		p.Lines = append(p.Lines, p.Line)
	}
	slices.Sort(p.Lines)
	p.Lines = slices.Compact(p.Lines)
	return p
}

// A subject is a file with the analysis that checks share.
type subject struct {
	*matcher.File
	known      agents.Catalogue
	format     format
	readers    []compare.Readers // the first are those of the "*" group
	readersErr error             // why readers is incomplete
	faults     map[int]fault     // by line number
	ties       []tie
	siteBlocks map[string]siteBlock // by token
}

func newSubject(known agents.Catalogue, file *matcher.File) *subject {
	s := &subject{File: file, known: known, format: formatOf(file), siteBlocks: map[string]siteBlock{}}
	s.readers, s.readersErr = compare.ReadersOf(known, file)
	// In a file of any other format, every line is wrong for the one reason.
	if s.format == plainText {
		s.faults = s.lineFaults()
	}
	s.ties = ties(s.readers)
	return s
}

func (s *subject) line(number int) matcher.Line { return s.Lines[number-1] }
