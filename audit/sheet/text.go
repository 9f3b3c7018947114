package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 1 << 20

var (
	errNotText = errors.New("it is not text that can be read: save it as CSV UTF-8 or xlsx")
	controls   = regexp.MustCompile(`[\x00-\x08\x0E-\x1F]+`)
)

// Decode returns text as UTF-8 with one kind of line ending.
func Decode(data []byte) (string, error) {
	if !utf8.Valid(data) {
		var err error
		if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
			return "", damaged(err)
		}
	}
	text := strings.TrimPrefix(string(data), "\uFEFF")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

func readText(name string, data []byte) (Sheet, error) {
	text, err := Decode(data)
	if err != nil {
		return Sheet{}, err
	}
	const sniffed = 512
	switch kind, _, _ := strings.Cut(http.DetectContentType([]byte(text[:min(len(text), sniffed)])), ";"); kind {
	case "text/html", "text/xml":
		return Sheet{}, errors.New("it is a web page or XML, not a table: save it as CSV UTF-8 or xlsx")
	case "application/pdf", "image/png", "image/jpeg":
		return Sheet{}, errNotText
	}
	if isBinary(text) {
		return Sheet{}, errNotText
	}
	for line := range strings.Lines(text) {
		if len(line) > maxLineBytes {
			return Sheet{}, fmt.Errorf("%w: a line runs past %d MB; put each address on a line of its own", ErrTooLarge, maxLineBytes>>20)
		}
	}
	separator, err := findSeparator(text)
	if separator == 0 {
		return Sheet{Name: name, raw: plainRows(text)}, err
	}
	return Sheet{Name: name, Separator: separator, raw: separatedRows(text, separator)}, nil
}

// isBinary tells a file that is not text, which has control characters from its
// first cell on or several to a line, from a table with a stray one in a note.
func isBinary(text string) bool {
	const headBytes, mostInLine = 4096, 4
	head := text[:min(len(text), headBytes)]
	found := controls.FindAllStringIndex(head, -1)
	return found != nil && !strings.ContainsAny(head[:found[0][0]], "\n\t;,|") || len(found) > mostInLine*(strings.Count(head, "\n")+1)
}

// plainRows yields each line as one cell.
func plainRows(text string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !yield(Row{Number: number, Cells: []string{unquote(line)}}, nil) {
				return
			}
		}
	}
}

// unquote undoes the quoting that a spreadsheet gives a cell with a comma.
func unquote(line string) string {
	if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
		return strings.ReplaceAll(line[1:len(line)-1], `""`, `"`)
	}
	return line
}

func separatedRows(text string, separator rune) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		records := newRecords(text, separator)
		for {
			start := records.InputOffset()
			cells, err := records.Read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Row{}, damaged(err))
				}
				return
			}
			number, _ := records.FieldPos(0)
			if swallowsLines(text[start:records.InputOffset()], separator) {
				err = fmt.Errorf(`row %d has a quotation mark (") that is not closed: remove it`, number)
			}
			if !yield(Row{Number: number, Cells: cells}, err) {
				return
			}
		}
	}
}

func newRecords(text string, separator rune) *csv.Reader {
	records := csv.NewReader(strings.NewReader(text))
	records.Comma = separator
	records.FieldsPerRecord = -1
	records.LazyQuotes = true
	records.TrimLeadingSpace = separator != '\t' // it would take empty cells too
	return records
}

// swallowsLines reports whether a record spans lines only because of a stray
// quotation mark. Forgiving that one would lose rows unnoticed.
func swallowsLines(record string, separator rune) bool {
	if !strings.Contains(strings.TrimSpace(record), "\n") {
		return false
	}
	strict := newRecords(record, separator)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err != nil
}
