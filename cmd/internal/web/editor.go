package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"robotaudit/audit/robotsfile"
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
	if len(original) == 0 {
		return []byte(typed)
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

// The buttons beside the box. Typing presses none, and so contacts no site.
const (
	pressedTest    = "test"    // read the live file, unless the box holds a file that is not from the URL's site
	pressedCompare = "compare" // read the live file, and leave the box alone
	pressedRead    = "read"    // put the original file in the box
	pressedRestore = "restore" // put back the draft that the original replaced
)

// An editor is the text box, and the drafts that it held before they were replaced.
type editor struct {
	Box      string
	Replaced []replacedDraft // the next to come back is first
}

type replacedDraft struct {
	Text string `json:"text"`
	Site string `json:"site,omitempty"` // the origin whose file it was made from
}

func editorIn(form url.Values) (editor, error) {
	e := editor{Box: inBox(form.Get("robots"))}
	if json.Unmarshal([]byte(cmp.Or(form.Get("replaced"), "[]")), &e.Replaced) != nil {
		return e, refusal{http.StatusBadRequest, "the form's earlier drafts are damaged: open the page afresh, in a new tab"}
	}
	return e, nil
}

// CarriedDrafts returns the replaced drafts for the form to send back, as many as its field can take.
func (e editor) CarriedDrafts() (string, error) {
	for drafts := e.Replaced; len(drafts) > 0; drafts = drafts[:len(drafts)-1] {
		if carried, err := json.Marshal(drafts); err != nil || len(carried) <= maxBytesOf("replaced") {
			return string(carried), err
		}
	}
	return "", nil
}

// replace puts a text in the box, and sets aside any work of the user's that was there.
func (e *editor) replace(text string, original robotsfile.File) {
	e.Replaced, e.Box = append(e.workOtherThan(text, original), e.Replaced...), text
}

// restore brings back the next draft, and returns its site. Work that was in the box goes last, so that each comes round.
func (e *editor) restore(original robotsfile.File) (site string) {
	if len(e.Replaced) == 0 {
		return ""
	}
	next := e.Replaced[0]
	e.Replaced, e.Box = append(e.Replaced[1:], e.workOtherThan(next.Text, original)...), inBox(next.Text)
	return next.Site
}

// workOtherThan returns the draft in the box, or nothing if it holds no work that a text would cost.
func (e *editor) workOtherThan(text string, original robotsfile.File) []replacedDraft {
	if e.Box == text || e.Box == inBox(string(original.Robots.Body)) || strings.TrimSpace(e.Box) == "" {
		return nil
	}
	return []replacedDraft{{e.Box, original.Robots.Origin}}
}

// lacksEnd reports whether a draft was made from a copy that lacks the end of its file.
func lacksEnd(draft, original robotsfile.File) bool { return original.IsCut() && draft.Overflow != "" }

// sendDraft never lets part of a file pass for the whole.
func sendDraft(w http.ResponseWriter, draft, original robotsfile.File) error {
	if lacksEnd(draft, original) {
		return refusal{http.StatusConflict, "this copy lacks the end of the file, so it cannot be downloaded: take the file from " + original.Name}
	}
	sendRobots(w, draft.Robots.Body)
	return nil
}
