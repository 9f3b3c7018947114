package page

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"

	"golang.org/x/net/html"
)

// A skimmer feeds a page to the tokenizer a tag at a time, so that the scanner can take the plain
// markup between without it. That is nearly all of a page, and several times faster.
// A fuzz test checks that the result equals the tokenizer's for the whole page.
type skimmer struct{ rest []byte }

func (s *skimmer) Read(buffer []byte) (int, error) {
	if len(s.rest) == 0 {
		return 0, io.EOF
	}
	chunk := s.rest[:min(len(s.rest), len(buffer))]
	if end := bytes.IndexByte(chunk, '>'); end >= 0 {
		chunk = chunk[:end+1]
	}
	s.rest = s.rest[len(chunk):]
	return copy(buffer, chunk), nil
}

// skim takes text and plain tags, and returns source from the first thing that the tokenizer must read.
func (s *scanner) skim(source []byte) (rest []byte) {
	for {
		if len(source) == 0 || source[0] != '<' {
			start := bytes.IndexByte(source, '<')
			if start < 0 {
				return source
			}
			s.takeText(source[:start])
			source = source[start:]
		}
		if length := inertLength(source); length > 0 && s.inBody {
			source = source[length:]
			continue
		}
		name, rest, plain := s.tag.readPlain(source)
		if !plain {
			return source
		}
		if s.tag.opensRawText() {
			length, plain := plainCode(rest, name)
			if !plain || s.tag.container != code || s.tag.kind != html.StartTagToken {
				return source
			}
			s.readCode(rest[:length])
			rest = rest[length:]
		}
		s.take(&s.tag)
		source = rest
	}
}

// inertLength measures the tag that source starts with, if that means nothing in the body and surely ends at the first '>'.
func inertLength(source []byte) int {
	start := len("<")
	if len(source) > start && source[start] == '/' {
		start++
	}
	name, rest := cutName(source[start:])
	if len(name) == 0 || len(rest) == 0 || name[0] < 'a' || !elementOf(name).isInert() {
		return 0
	}
	if rest[0] == '>' {
		return start + len(name) + 1
	}
	// With no apostrophe about, a quotation mark that follows no equals sign or space leaves no value open.
	end := indexEither(rest, '>', '\'')
	if end < 2 || rest[0] != ' ' || rest[end] != '>' || rest[end-1] != '"' || rest[end-2] == '=' || rest[end-2] <= ' ' {
		return 0
	}
	return start + len(name) + end + 1
}

// indexEither looks at eight bytes at a time, and so not at the last few.
func indexEither(text []byte, a, b byte) int {
	const each = 0x0101010101010101
	for i := 0; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		x, y := word^(each*uint64(a)), word^(each*uint64(b))
		if found := ((x-each)&^x | (y-each)&^y) & (0x80 * each); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	return -1
}

// readPlain reads the tag that source starts with, if its names are in lower case and its values mean what they say.
func (t *tag) readPlain(source []byte) (name, rest []byte, plain bool) {
	kind, rest := html.StartTagToken, source[len("<"):]
	if len(rest) > 0 && rest[0] == '/' {
		kind, rest = html.EndTagToken, rest[1:]
	}
	if name, rest = cutName(rest); len(name) == 0 || name[0] < 'a' {
		return nil, nil, false
	}
	t.begin(kind, name)
	for len(rest) > 1 && isSpace(rest[0]) && kind == html.StartTagToken {
		var key, value []byte
		if key, rest = cutName(rest[1:]); len(key) == 0 {
			continue
		}
		if value, rest, plain = cutValue(rest); !plain {
			return nil, nil, false
		}
		if t.hasAttributes() {
			if t.field(key) != nil && !isLiteral(value) {
				return nil, nil, false
			}
			t.set(key, value)
		}
	}
	if len(rest) > 0 && rest[0] == '/' && kind == html.StartTagToken {
		t.kind, rest = html.SelfClosingTagToken, rest[1:]
	}
	if len(rest) == 0 || rest[0] != '>' {
		return nil, nil, false
	}
	return name, rest[1:], true
}

func cutName(source []byte) (name, rest []byte) {
	for i, c := range source {
		if ('a' > c || c > 'z') && ('0' > c || c > ':') && c != '-' {
			return source[:i], source[i:]
		}
	}
	return source, nil
}

// cutValue takes what follows an attribute's name: nothing, or an equals sign and a value.
func cutValue(source []byte) (value, rest []byte, plain bool) {
	if len(source) < 2 || source[0] != '=' {
		return nil, source, true
	}
	if quote := source[1]; quote == '"' || quote == '\'' {
		source = source[2:]
		end := bytes.IndexByte(source, quote)
		if end < 0 {
			return nil, nil, false
		}
		return source[:end], source[end+1:], true
	}
	end := bytes.IndexAny(source, whiteSpace+">")
	if end < 2 || source[end-1] == '/' {
		return nil, nil, false
	}
	return source[1:end], source[end:], true
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// isLiteral reports whether a value needs no decoding. An empty one hides any later value of its attribute.
func isLiteral(value []byte) bool {
	return len(value) > 0 && bytes.IndexByte(value, '&') < 0 && bytes.IndexByte(value, '\r') < 0 && bytes.IndexByte(value, 0) < 0
}

// plainCode measures a script or a style, if the first end tag in it is its own and no comment hides that.
func plainCode(source, name []byte) (length int, plain bool) {
	text, after, found := bytes.Cut(source, []byte("</"))
	after, isOwn := bytes.CutPrefix(after, name)
	return len(text), found && isOwn && bytes.HasPrefix(after, []byte(">")) && !bytes.Contains(text, []byte("<!--"))
}
