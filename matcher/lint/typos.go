package lint

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/matcher"
)

// traceToTypos finds the problems that would go if the lines that crawlers skip were corrected.
// Their own advice would undo what the author meant, so they point to the typo, which becomes as severe.
func (s *subject) traceToTypos(problems []Problem) {
	typos, corrected := s.correctTypos()
	if typos == nil {
		return
	}
	type place struct {
		id   string
		line int
	}
	remains := map[place]bool{}
	for _, problem := range newSubject(s.known, corrected).problems() {
		for _, line := range problem.Lines {
			remains[place{problem.ID, line}] = true
		}
	}
	reports := map[int]*Problem{} // of each faulty line
	for i, problem := range problems {
		for _, line := range problem.Lines {
			if s.faults[line].id == problem.ID {
				reports[line] = &problems[i]
			}
		}
	}
	for i := range problems {
		problem := &problems[i]
		if problem.Line == 0 || reports[problem.Line] == problem || remains[place{problem.ID, problem.Line}] {
			continue
		}
		above, _ := slices.BinarySearch(typos, problem.Line+1)
		typo := typos[max(above-1, 0)] // the nearest above, or else the first
		reports[typo].Severity = max(reports[typo].Severity, problem.Severity)
		problem.Fix, problem.Corrected = fmt.Sprintf("Correct line %d, which crawlers skip: that is the cause.", typo), ""
	}
}

// correctTypos returns the skipped lines that were meant to shape a group, and the file with them corrected.
func (s *subject) correctTypos() (typos []int, corrected *matcher.File) {
	texts := make([]string, len(s.Lines))
	for i, line := range s.Lines {
		texts[i] = line.Text
		if meant := s.faults[line.Number].meant(); line.Field != meant.Field && (meant.IsRule() || meant.Field == matcher.UserAgent) {
			typos, texts[i] = append(typos, line.Number), meant.Text
		}
	}
	if typos == nil {
		return nil, nil
	}
	return typos, matcher.Parse([]byte(strings.Join(texts, "\n")))
}

// meant returns the line that a fault's correction gives, which is blank unless that is one line.
func (f fault) meant() matcher.Line {
	if f.Corrected == "" || strings.Contains(f.Corrected, "\n") {
		return matcher.Line{}
	}
	return matcher.Parse([]byte(f.Corrected)).Lines[0]
}
