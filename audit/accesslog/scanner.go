package accesslog

import (
	"errors"
	"io"
	"strings"
)

// MaxLine is the length in bytes past which a line or JSON record is unreadable.
const MaxLine = 128 << 10

const blockSize = 8 * MaxLine

// A line is a line of text, or a JSON object that does not have one to itself.
type line struct {
	text    string // empty if it is too long
	number  int
	unended bool // the log ends before it does
}

// A scanner cuts a log into lines. It reads blocks into strings, so that a
// line and its fields cost no allocation.
type scanner struct {
	line line
	err  error

	in       io.Reader
	rest     string // read, and not yet scanned
	atEnd    bool   // rest is all that is left
	newlines int    // before rest
}

// fill makes rest longer than any readable line, if the log has that much left.
func (s *scanner) fill() error {
	if s.atEnd || len(s.rest) > MaxLine {
		return nil
	}
	var block strings.Builder
	block.Grow(blockSize)
	block.WriteString(s.rest)
	_, err := io.CopyN(&block, s.in, int64(blockSize-len(s.rest)))
	if s.rest = block.String(); !strings.Contains(s.rest, "\n") {
		s.rest = strings.ReplaceAll(s.rest, "\r", "\n")
	}
	if s.atEnd = errors.Is(err, io.EOF); s.atEnd {
		return nil
	}
	return err
}

func (s *scanner) skip(n int) { s.rest = s.rest[n:] }

// scan finds the next line that is not blank.
func (s *scanner) scan() bool {
	inArray := false
	for {
		if s.err = s.fill(); s.err != nil || s.rest == "" {
			return false
		}
		switch c := s.rest[0]; {
		case c == '\n':
			s.newlines++
		case c == ',' || c == ']' || c == '[' && opensArray(s.rest):
			inArray = c != ']'
		case strings.HasPrefix(s.rest, "\uFEFF"):
			s.skip(2)
		case c > ' ':
			s.line = line{number: s.newlines + 1}
			if c != '{' || !s.scanObject(inArray) {
				s.scanLine()
			}
			return s.err == nil
		}
		s.skip(1)
	}
}

func opensArray(text string) bool {
	text = strings.TrimLeft(text[1:min(len(text), 80)], " \t\r\n")
	return text == "" || text[0] == '{' || text[0] == ']'
}

func (s *scanner) scanLine() {
	end := strings.IndexByte(s.rest, '\n')
	tooLong := false
	for end < 0 && !s.atEnd && s.err == nil {
		tooLong = true
		s.skip(len(s.rest))
		s.err = s.fill()
		end = strings.IndexByte(s.rest, '\n')
	}
	if s.line.unended = end < 0; s.line.unended {
		end = len(s.rest)
	}
	if !tooLong && end <= MaxLine {
		s.line.text = strings.TrimSpace(s.rest[:end])
	}
	if !s.line.unended {
		s.newlines++
		end++
	}
	s.skip(end)
}

// scanObject takes an object that is indented or in an array, up to its closing brace.
func (s *scanner) scanObject(inArray bool) bool {
	if !inArray && !strings.HasPrefix(s.rest, "{\n") && !strings.HasPrefix(s.rest, "{\r\n") {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < min(len(s.rest), MaxLine); i++ {
		switch c := s.rest[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '\n' && quoted:
			return false
		case c == '{' && !quoted:
			depth++
		case c == '}' && !quoted:
			if depth--; depth == 0 {
				s.line.text = s.rest[:i+1]
				s.newlines += strings.Count(s.line.text, "\n")
				s.skip(i + 1)
				return true
			}
		}
	}
	if s.line.unended = len(s.rest) <= MaxLine; s.line.unended {
		s.skip(len(s.rest))
	}
	return s.line.unended
}
