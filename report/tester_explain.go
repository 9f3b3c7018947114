package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/tester"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

func (t *terminal) explanation(e tester.Explanation) {
	t.line(t.styled(bold, e.URL.Shown()))
	t.line(t.styled(faint, "Judged by "+e.File.Name))
	t.caveats("", *e.File)
	for _, c := range e.Cases {
		t.line()
		t.verdictCase(c, len(e.File.Lines) > 0)
	}
	if len(e.Ignored) > 0 {
		t.line()
		t.remarks("Ignored  ", e.Ignored)
	}
	const mostMarks = 6 // so that an excerpt stays short
	t.excerpt(e.File.Lines, LineMarks(e, mostMarks))
}

const caseIndent = len("allowed  ")

func (t *terminal) verdictCase(c tester.Case, hasFile bool) {
	t.labelled(verdictStyle(c.Verdict), c.Verdict.String()+"  ", bold, caseIndent, strings.Join(agents.Tokens(c.Agents), ", "))
	if !hasFile {
		return
	}
	t.labelled(faint, "  Group  ", normal, caseIndent, c.WhyGroup())
	if c.Basis != tester.NoGroup {
		t.labelled(faint, "  Rule   ", normal, caseIndent, c.WhyRule())
	}
	t.remarks("  Also   ", c.Others)
	if caution := c.Caution(); caution != "" {
		t.labelled(faint, "  Note   ", normal, caseIndent, caution)
	}
}

func (t *terminal) remarks(label string, remarks []tester.Remark) {
	for _, sentence := range RemarkSentences(remarks) {
		t.labelled(faint, label, normal, caseIndent, sentence)
		label = strings.Repeat(" ", caseIndent)
	}
}

// RemarkSentences say why the first few of some lines do not decide, and count the rest.
func RemarkSentences(remarks []tester.Remark) (sentences []string) {
	const most, longest = 6, 70
	for _, remark := range lists.First(remarks, most) {
		sentences = append(sentences, fmt.Sprintf(`"%s" (line %d) %s.`, shorten(remark.Text, longest), remark.Line, remark.Why))
	}
	if more := len(remarks) - most; more > 0 {
		sentences = append(sentences, "And "+words.Count(more, "more line")+".")
	}
	return sentences
}

// A LineMark says what a line has to do with the verdicts. A greater one says more.
type LineMark int

const (
	unmarked LineMark = iota
	ignoredMark
	groupMark
	lostMark
	allowsMark
	blocksMark
)

func (m LineMark) String() string {
	return [...]string{"", "ignored", "chosen", "loses", "allows", "blocks"}[m]
}

// LineMarks marks lines by their numbers: for each case, up to most of one kind.
func LineMarks(e tester.Explanation, most int) map[int]LineMark {
	marks := map[int]LineMark{}
	mark := func(as LineMark, lines ...int) {
		for _, line := range lists.First(lines, most) {
			marks[line] = max(marks[line], as)
		}
	}
	for _, remark := range e.Ignored {
		marks[remark.Line] = ignoredMark
	}
	for _, c := range e.Cases {
		mark(groupMark, c.Groups...)
		for _, remark := range lists.First(c.Others, most) {
			mark(lostMark, remark.Line)
		}
		if c.Rule != nil && c.Rule.Blocks() {
			mark(blocksMark, c.Lines...)
		} else {
			mark(allowsMark, c.Lines...)
		}
	}
	return marks
}

// excerpt prints a short file whole, and of a long one the lines that matter.
func (t *terminal) excerpt(lines []matcher.Line, marks map[int]LineMark) {
	const short, margin = 30, len("> 00000  ")
	shown := slices.DeleteFunc(slices.Clone(lines), func(line matcher.Line) bool {
		n := line.Number
		return len(lines) > short && marks[n] <= ignoredMark && max(marks[n-1], marks[n+1]) < allowsMark
	})
	if len(shown) == 0 {
		return
	}
	t.line()
	digits, last := len(strconv.Itoa(shown[len(shown)-1].Number)), 0
	gapBefore := func(number int) {
		if number > last+1 {
			t.line(t.styled(faint, fmt.Sprintf("  %*s", digits, "⋮")))
		}
		last = number
	}
	for _, line := range shown {
		gapBefore(line.Number)
		mark := marks[line.Number]
		text := fmt.Sprintf("%c %*d  %s", " x ->>"[mark], digits, line.Number, shorten(line.Text, max(t.screen.Width, 80)-margin))
		t.line(t.styled([...]style{normal, faint, bold, normal, green, red}[mark], strings.TrimRight(text, " ")))
	}
	gapBefore(len(lines) + 1)
	t.line(t.styled(faint, "(> decides, - does not decide, x is ignored)"))
}
