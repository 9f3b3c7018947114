package term

import (
	"fmt"
	"io"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/tester"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
)

// Test prints verdicts: one URL's with their reasons, or more as a table.
func (s Screen) Test(test *tester.Test, format Format) error {
	return s.show(format, func(w io.Writer) error { return writeVerdictsJSON(w, test) }, verdictsTable(test), func(t *terminal) {
		if len(test.Entries) == 1 {
			t.explanation(test.Explain(0))
		} else {
			t.verdictTable(test)
			t.verdictSummary(test)
		}
	})
}

func verdictStyle(verdict access.Verdict) style { return [...]style{yellow, green, red}[verdict] }

func (t *terminal) verdictSummary(test *tester.Test) {
	const mostBlocks = 10
	t.line()
	t.paragraph(bold, 0, tallySentence(test))
	blocks := test.Blocks()
	for _, block := range lists.First(blocks, mostBlocks) {
		t.bullet(blockSentence(test, block))
	}
	if more := len(blocks) - mostBlocks; more > 0 {
		t.paragraph(faint, 2, "And "+words.Number(more)+" more; --format csv gives every verdict.")
	}
	for _, file := range test.Files {
		t.caveats(file.Name+": ", file)
	}
}

func blockSentence(test *tester.Test, block tester.Block) string {
	text := fmt.Sprintf(`"%s" (%s) blocks %s`, block.Rule, words.Lines(block.Lines), view.URLsAndClicks(block.URLs, block.Clicks, test.HasClicks))
	if len(test.Files) > 1 {
		text += " on " + block.File.Robots.Origin
	}
	if len(block.Agents) < len(test.Agents) {
		text += " for " + words.List(block.Agents)
	}
	return text + "."
}

func (t *terminal) caveats(label string, file robotsfile.File) {
	if caveats := file.Caveats(); caveats != nil {
		t.paragraph(yellow, 0, label+strings.Join(caveats, " "))
	}
}

func tallySentence(test *tester.Test) string {
	tally, whom, blocked := test.Tally(), test.Agents[0].Token, " blocked"
	if len(test.Agents) > 1 {
		whom = words.Count(len(test.Agents), "crawler")
		if tally.Blocked > 0 {
			blocked += " for at least one"
		}
	}
	text := words.Count(tally.Total(), "URL") + " for " + whom + ": " + words.Number(tally.Allowed) + " allowed, " + words.Number(tally.Blocked) + blocked
	if tally.Unknown > 0 {
		text += ", " + words.Number(tally.Unknown) + " unknown"
	}
	return text + "."
}
