package web

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/report/view"
)

// A text box cannot hold a file's bytes: it changes line endings, and takes
// only Unicode. So what comes back from one is compared with what went in.

const byteOrderMark = "\uFEFF"

var lineEnding = regexp.MustCompile(`\r\n?|\n`)

// inBox returns a file as a text box holds it. A byte order mark is left out,
// since a line typed above that unseen character would spoil the first one.
func inBox(file string) string {
	text := strings.ToValidUTF8(strings.TrimPrefix(file, byteOrderMark), "\uFFFD")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return strings.ReplaceAll(text, "\x00", "\uFFFD")
}

// fromBox returns the file that a text box holds. It is the original if
// nothing was edited; otherwise each untouched line keeps its bytes.
func fromBox(typed string, original []byte) []byte {
	typed = inBox(typed)
	if typed == inBox(string(original)) {
		return original
	}
	source, marked := strings.CutPrefix(string(original), byteOrderMark)
	altered := map[string][]string{} // by what the box shows for them
	for _, line := range lineEnding.Split(source, -1) {
		if shown := inBox(line); shown != line {
			altered[shown] = append(altered[shown], line)
		}
	}
	edited := strings.Split(typed, "\n")
	for i, line := range edited {
		if queue := altered[line]; len(queue) > 0 {
			edited[i], altered[line] = queue[0], queue[1:]
		}
	}
	if marked {
		edited[0] = byteOrderMark + edited[0]
	}
	return []byte(strings.Join(edited, cmp.Or(lineEnding.FindString(source), "\n")))
}

// draftOf returns the file in a text box, and whether it differs from the original.
func draftOf(typed string, original robotsfile.File) (draft robotsfile.File, edited bool) {
	body := fromBox(typed, original.Robots.Body)
	if bytes.Equal(body, original.Robots.Body) {
		return original, false
	}
	return robotsfile.Given("the file in the box", body), true
}

// A difference is what an edit does, as a page shows it.
type difference struct {
	view.DiffView
	Tone            string
	Changes, Shifts lists.Excerpt[view.Effect]
	Notes           lists.Excerpt[string]
}

func differenceOf(edit *whatif.Edit) *difference {
	const examples = 10
	diff := view.DiffOf(edit, examples)
	d := &difference{DiffView: diff, Changes: fewOf(diff.Changes), Shifts: fewOf(diff.Shifts), Notes: fewOf(diff.Notes)}
	switch {
	case diff.EnginesLose && (edit.Impact == nil || edit.Impact.Blocked.URLs > 0):
		d.Tone = finding.Critical.String()
	case edit.Outcome == compare.Equivalent:
		d.Tone = "clear"
	case diff.EnginesLose || edit.Outcome == compare.Undecided || edit.Partial:
		d.Tone = finding.Warning.String()
	default:
		d.Tone = finding.Notice.String()
	}
	return d
}
