package view

import (
	"fmt"

	"robotaudit/audit/tester"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// SeverityCounts says in a sentence how many findings there are of each severity.
func SeverityCounts(findings []lint.Problem) string {
	counts := map[finding.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for i, noun := range []string{"critical finding", "warning", "notice"} {
		if n := counts[finding.Critical-finding.Severity(i)]; n > 0 {
			parts = append(parts, words.Count(n, noun))
		}
	}
	return words.List(parts) + "."
}

// RemarkSentences say why the first few of some lines do not decide, and count the rest.
func RemarkSentences(remarks []tester.Remark) (sentences []string) {
	const most, longest = 6, 70
	for _, remark := range lists.First(remarks, most) {
		sentences = append(sentences, fmt.Sprintf(`"%s" (line %d) %s.`, words.Clip(remark.Text, longest), remark.Line, remark.Why))
	}
	if more := len(remarks) - most; more > 0 {
		sentences = append(sentences, "And "+words.Count(more, "more line")+".")
	}
	return sentences
}

// A LineMark says what a line has to do with the verdicts. Where several apply, the greatest is shown.
type LineMark int

// The marks.
const (
	Unmarked LineMark = iota
	IgnoredMark
	GroupMark
	LostMark
	AllowsMark
	BlocksMark
)

func (m LineMark) String() string {
	return [...]string{"", "ignored", "chosen", "loses", "allows", "blocks"}[m]
}

// LineMarks marks lines by their numbers: for each case, no more than most lines with each mark.
func LineMarks(e tester.Explanation, most int) map[int]LineMark {
	marks := map[int]LineMark{}
	mark := func(as LineMark, lines ...int) {
		for _, line := range lists.First(lines, most) {
			marks[line] = max(marks[line], as)
		}
	}
	for _, remark := range e.Ignored {
		marks[remark.Line] = IgnoredMark
	}
	for _, c := range e.Cases {
		mark(GroupMark, c.Groups...)
		for _, remark := range lists.First(c.Others, most) {
			mark(LostMark, remark.Line)
		}
		if c.Rule != nil && c.Rule.Blocks() {
			mark(BlocksMark, c.Lines...)
		} else {
			mark(AllowsMark, c.Lines...)
		}
	}
	return marks
}

// A Line is a line of robots.txt in a listing.
type Line struct {
	matcher.Line
	AfterGap bool // the line before it is not listed
}

// Kind names the line's look in style.css.
func (l Line) Kind() string {
	return map[matcher.Field]string{matcher.Blank: "comment", matcher.UserAgent: "agent"}[l.Field]
}

// Excerpt lists the lines of a file whose numbers are wanted.
func Excerpt(file *matcher.File, wanted func(number int) bool) (lines []Line) {
	last := 0
	for _, line := range file.Lines {
		if wanted(line.Number) {
			lines, last = append(lines, Line{line, line.Number > last+1}), line.Number
		}
	}
	return lines
}
