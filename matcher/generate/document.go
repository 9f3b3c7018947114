package generate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

var lineWithEnding = regexp.MustCompile(`[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+`)

// A Document is a file's exact bytes with changes marked on them. Lines are
// numbered as the matcher numbers them.
type Document struct {
	mark, newline string
	lines         []string // with their endings
	replaced      map[int]string
	inserted      map[int][]string // after the line; 0 is the top of the file
	blocks        [][]string       // for the end
}

// NewDocument starts with no change marked.
func NewDocument(text string) *Document {
	rest := strings.TrimPrefix(text, byteOrderMark)
	d := &Document{
		mark: text[:len(text)-len(rest)], newline: "\n", lines: lineWithEnding.FindAllString(rest, -1),
		replaced: map[int]string{}, inserted: map[int][]string{},
	}
	if len(d.lines) > 0 {
		d.newline = cmp.Or(endingOf(d.lines[0]), d.newline)
	}
	return d
}

func endingOf(line string) string { return line[len(strings.TrimRight(line, "\r\n")):] }

// Replace changes a line or, given no text, removes it. Its comment stays.
func (d *Document) Replace(number int, text string) { d.replaced[number] = text }

func (d *Document) isRemoved(number int) bool {
	text, ok := d.replaced[number]
	return ok && text == ""
}

// Rewrite replaces a line with text that has its own comment, if any.
func (d *Document) Rewrite(number int, text string) {
	d.lines[number-1] = text + endingOf(d.lines[number-1])
}

// InsertAfter adds lines below a line.
func (d *Document) InsertAfter(number int, lines []string) {
	d.inserted[number] = append(d.inserted[number], lines...)
}

// prepend adds lines at the top, set off by a blank one.
func (d *Document) prepend(lines []string) {
	if len(lines) > 0 {
		d.InsertAfter(0, append(slices.Clip(lines), ""))
	}
}

// appendBlock adds lines at the end, set off by a blank one.
func (d *Document) appendBlock(lines []string) {
	if len(lines) > 0 {
		d.blocks = append(d.blocks, lines)
	}
}

// String returns the file with the changes made.
func (d *Document) String() string {
	var out []string
	add := func(lines ...string) {
		for _, line := range lines {
			if last := len(out) - 1; last >= 0 && endingOf(out[last]) == "" {
				out[last] += d.newline
			}
			out = append(out, line+d.newline)
		}
	}
	add(d.inserted[0]...)
	for i, line := range d.lines {
		if edited := d.edited(i+1, line); edited != "" {
			out = append(out, edited)
		}
		add(d.inserted[i+1]...)
	}
	for _, block := range d.blocks {
		if len(out) > 0 && strings.TrimSpace(out[len(out)-1]) != "" {
			add("")
		}
		add(block...)
	}
	return d.mark + strings.Join(out, "")
}

func (d *Document) edited(number int, line string) string {
	text, ok := d.replaced[number]
	comment := strings.IndexByte(line, '#')
	switch {
	case !ok:
		return line
	case comment >= 0 && text == "":
		return line[comment:]
	case comment >= 0:
		return text + " " + line[comment:]
	case text == "":
		return ""
	}
	return text + endingOf(line)
}
