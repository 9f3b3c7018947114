// Package term writes to standard output: text for people, or JSON or CSV.
package term

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"robotaudit/audit"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/report/tabular"
)

// A Screen is where text for people goes.
type Screen struct {
	Out    io.Writer
	Width  int // 0 when Out is no terminal
	Colour bool
}

// A terminal writes to a screen. Every string that it is given is made [words.Plain].
type terminal struct {
	*bufio.Writer // keeps the first error until it is flushed
	screen        Screen
	err           error
}

// show writes a result in one of its three forms.
func (s Screen) show(format Format, json func(io.Writer) error, table tabular.Table, text func(*terminal)) error {
	switch format {
	case JSON:
		return json(s.Out)
	case CSV:
		return table.WriteCSV(s.Out)
	}
	return s.print(text)
}

func (s Screen) print(text func(*terminal)) error {
	t := &terminal{Writer: bufio.NewWriter(s.Out), screen: s}
	text(t)
	return errors.Join(t.err, t.Flush())
}

// A style is the parameters of an ANSI colour code.
type style string

const (
	normal style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "36"
)

func severityStyle(severity finding.Severity) style {
	return [...]style{green, cyan, yellow, red}[severity]
}

func (t *terminal) styled(s style, text string) string {
	text = words.Plain(text)
	if !t.screen.Colour || s == normal || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line writes one line from parts that are already styled.
func (t *terminal) line(parts ...string) { fmt.Fprintln(t, strings.Join(parts, "")) }

// paragraph writes text below an indent. It wraps only on a terminal, so that
// a script can search the output for a whole sentence.
func (t *terminal) paragraph(s style, indent int, text string) {
	t.labelled(normal, strings.Repeat(" ", indent), s, indent, text)
}

// labelled is a paragraph whose first line starts with a label in place of the indent.
func (t *terminal) labelled(labelStyle style, label string, s style, indent int, text string) {
	const widest = 110
	row := ""
	for word := range strings.FieldsSeq(text) {
		if t.screen.Width > 0 && row != "" && utf8.RuneCountInString(label+row+word) >= min(t.screen.Width, widest) {
			t.line(t.styled(labelStyle, label), t.styled(s, row))
			labelStyle, label, row = normal, strings.Repeat(" ", indent), ""
		}
		row = strings.TrimPrefix(row+" "+word, " ")
	}
	t.line(t.styled(labelStyle, label), t.styled(s, row))
}

// bullet writes an item of a list.
func (t *terminal) bullet(text string) { t.labelled(normal, "  - ", normal, 4, text) }

// headline writes a result's verdict after an empty line.
func (t *terminal) headline(h audit.Headline) {
	t.line()
	t.paragraph(severityStyle(h.Severity), 0, h.Text)
	if h.Detail != "" {
		t.paragraph(normal, 0, h.Detail)
	}
}

// table writes rows under a header, with the numbered columns aligned right.
func (t *terminal) table(header []string, rows [][]string, right ...int) {
	alignment := tw.MakeAlign(len(header), tw.AlignLeft)
	for _, column := range right {
		alignment[column] = tw.AlignRight
	}
	table := tablewriter.NewTable(t,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithAlignment(alignment),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithSymbols(tw.NewSymbols(tw.StyleRounded)))
	table.Header(plainRow(header))
	for _, row := range rows {
		t.err = errors.Join(t.err, table.Append(plainRow(row)))
	}
	t.err = errors.Join(t.err, table.Render())
}

func plainRow(row []string) []string {
	row = slices.Clone(row)
	for i := range row {
		row[i] = words.Plain(row[i])
	}
	return row
}
