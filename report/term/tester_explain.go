package term

import (
	"fmt"
	"strconv"
	"strings"

	"robotaudit/audit/tester"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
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
	t.excerpt(e.File.File, view.LineMarks(e, mostMarks))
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
	for _, sentence := range view.RemarkSentences(remarks) {
		t.labelled(faint, label, normal, caseIndent, sentence)
		label = strings.Repeat(" ", caseIndent)
	}
}

// excerpt prints a short file whole, and of a long one the lines that matter.
func (t *terminal) excerpt(file *matcher.File, marks map[int]view.LineMark) {
	const short, margin = 30, len("> 00000  ")
	shown := view.Excerpt(file, func(n int) bool {
		return len(file.Lines) <= short || marks[n] > view.IgnoredMark || max(marks[n-1], marks[n+1]) >= view.AllowsMark
	})
	if len(shown) == 0 {
		return
	}
	t.line()
	last := shown[len(shown)-1].Number
	digits := len(strconv.Itoa(last))
	gap := t.styled(faint, fmt.Sprintf("  %*s", digits, "⋮"))
	for _, line := range shown {
		if line.AfterGap {
			t.line(gap)
		}
		mark := marks[line.Number]
		text := fmt.Sprintf("%c %*d  %s", " x ->>"[mark], digits, line.Number, words.Clip(line.Text, max(t.screen.Width, 80)-margin))
		t.line(t.styled([...]style{normal, faint, bold, normal, green, red}[mark], strings.TrimRight(text, " ")))
	}
	if last < len(file.Lines) {
		t.line(gap)
	}
	t.line(t.styled(faint, "(> decides, - does not decide, x is ignored)"))
}
