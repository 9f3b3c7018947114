package page

import (
	"bytes"
	"io"
)

// A skimmer feeds a page to the tokenizer a tag at a time, and between tags
// leaves out the text and layout markup that the scanner would only discard.
// That is most of a page, and tokenizing is most of a crawl's work.
//
// It interprets nothing: at anything that it is not sure of, it stops and lets
// the tokenizer go on. A fuzz test holds the result to that of the whole page.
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

// skip moves to the next tag that may matter. The tokenizer must have used all
// that it was given, and be between elements.
func (s *skimmer) skip() {
	for {
		start := bytes.IndexByte(s.rest, '<')
		if start < 0 {
			s.rest = nil
			return
		}
		s.rest = s.rest[start:]
		length := idleTagLength(s.rest)
		if length == 0 {
			return
		}
		s.rest = s.rest[length:]
	}
}

// idleTagLength returns the length of the tag that text starts with, if it is
// plainly written and of no interest, and otherwise 0.
func idleTagLength(text []byte) int {
	start, isEnd := 1, len(text) > 1 && text[1] == '/'
	if isEnd {
		start++
	}
	end := start
	for end < len(text) && ('a' <= text[end] && text[end] <= 'z' || end > start && '0' <= text[end] && text[end] <= '9') {
		end++
	}
	if end == start || end == len(text) {
		return 0
	}
	// A name that goes on, such as "my-card", is of no interest either, unless it does so in capitals.
	name, next := text[start:end], text[end]
	if 'A' <= next && next <= 'Z' || containerOf(name) != noContainer || !isEnd && (readerOf(name) != nil || holdsRawText(name)) {
		return 0
	}
	if next == '>' {
		return end + 1
	}
	closing := bytes.IndexByte(text, '>')
	if closing < 0 || mayBeQuoted(text[:closing], '"') || mayBeQuoted(text[:closing], '\'') {
		return 0
	}
	return closing + 1
}

// mayBeQuoted reports whether tag could end inside a quoted value. It can only
// if its last quote follows an equals sign.
func mayBeQuoted(tag []byte, quote byte) bool {
	if bytes.IndexByte(tag, quote) < 0 {
		return false
	}
	before := bytes.LastIndexByte(tag, quote) - 1
	for tag[before] <= ' ' {
		before--
	}
	return tag[before] == '='
}

// holdsRawText reports whether what follows the element's start tag is text, however it looks.
func holdsRawText(name []byte) bool {
	switch string(name) {
	case "script", "style", "title", "textarea", "iframe", "noembed", "noframes", "noscript", "plaintext", "xmp":
		return true
	}
	return false
}
