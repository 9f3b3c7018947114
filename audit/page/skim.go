package page

import (
	"bytes"
	"io"
)

const (
	maxKnownTags  = 1 << 14
	maxKnownBytes = 512 // of one tag
)

// A skimmer feeds a page to the tokenizer a tag at a time, and holds back the
// tags that the tokenizer has read before. A site's pages are nearly all
// template, and tokenizing it again for each would be most of a crawl's work.
//
// It parses nothing itself. A fuzz test checks that the result equals that of the whole page.
type skimmer struct {
	rest  []byte
	known map[string]*tag // by the exact bytes; nil to hold nothing back
}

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

// next returns the text up to a tag, and that tag if it is known. The
// tokenizer must have used all that it was given, and be between elements.
func (s *skimmer) next() (text []byte, known *tag) {
	start := bytes.IndexByte(s.rest, '<')
	if start < 0 || s.known == nil {
		return nil, nil
	}
	text, s.rest = s.rest[:start], s.rest[start:]
	length := bytes.IndexByte(s.rest[:min(len(s.rest), maxKnownBytes)], '>') + 1
	known = s.known[string(s.rest[:length])]
	if known != nil {
		s.rest = s.rest[length:]
	}
	return text, known
}

// remember keeps a tag for next, unless the tokenizer must see it to read what follows.
func (s *skimmer) remember(text string, t *tag) {
	if s.known == nil || t.opensRawText || len(text) > maxKnownBytes {
		return
	}
	if len(s.known) == maxKnownTags {
		clear(s.known)
	}
	s.known[text] = t
}
