package page

import (
	"bytes"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"robotaudit/audit/weburl"
)

const (
	maxTextBytes = 512
	maxMetaTags  = 32
	whiteSpace   = " \t\n\f\r"
)

// A rawLink is a reference before it is resolved, since the base element may come later.
type rawLink struct {
	href     string
	relation Relation
}

// A scanner makes one pass over a page's tags, building no tree.
type scanner struct {
	Page
	base  string
	links []rawLink

	isXML               bool
	inBody              bool
	charset, xmlCharset string // as a meta tag and an XML declaration name them

	tokenizer *html.Tokenizer
	seen      map[string]uint16 // a bit for each relation
	tag       tag               // the latest
	text      []byte
	heading   []byte // the first, as written
	crcTable  *crc32.Table
	headings  int
	within    [containers]int // how deep in each
}

// scan reads a page in place of the last one, whose memory it reuses.
func (s *scanner) scan(source io.Reader, isXML bool) *scanner {
	const manyLinks = 1024 // a map that large is slow to clear
	if clear(s.seen); s.seen == nil || len(s.links) > manyLinks {
		s.seen = map[string]uint16{}
	}
	*s = scanner{
		tokenizer: html.NewTokenizer(source), isXML: isXML, crcTable: crc32.MakeTable(crc32.Castagnoli),
		seen: s.seen, links: s.links[:0], text: s.text[:0], heading: s.heading[:0],
	}
	s.tokenizer.AllowCDATA(isXML)
	for {
		switch kind := s.tokenizer.Next(); kind {
		case html.ErrorToken: // the end: reading from memory cannot fail
			s.Heading = oneLine(html.UnescapeString(string(s.heading)))
			s.TextLength, s.TextCRC = visibleBytes(s.text), crc32.Checksum(s.text, s.crcTable)
			return s
		case html.CommentToken:
			if raw := s.tokenizer.Raw(); !s.inBody && bytes.HasPrefix(raw, []byte("<?xml ")) {
				s.xmlCharset = declaredIn(string(raw))
			}
		case html.TextToken:
			if s.within[title] > 0 && s.within[svg]+s.within[template] == 0 && s.Title == "" {
				s.Title = oneLine(string(s.tokenizer.Text()))
			}
			if s.within[code] > 0 {
				s.readCode(s.tokenizer.Raw())
			}
			s.takeText(s.tokenizer.Raw())
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			s.tag.readToken(s.tokenizer, kind)
			s.take(&s.tag)
			if page, skims := source.(*skimmer); skims && !s.tag.opensRawText() && len(s.tokenizer.Buffered()) == 0 {
				page.rest = s.skim(page.rest)
			}
		}
	}
}

// takeText gathers what a visitor would read, and the first heading.
func (s *scanner) takeText(text []byte) {
	if len(text) == 0 || s.isUnseen() || s.within[code]+s.within[title] > 0 {
		return
	}
	s.text = append(s.text, text...)
	s.inBody = s.inBody || visibleBytes(text) > 0
	if s.within[heading] > 0 && s.headings == 1 {
		s.heading = append(s.heading, text[:min(len(text), maxTextBytes-len(s.heading))]...)
	}
}

// visibleBytes counts those that are not white space. Five passes by the library are faster than one by a loop.
func visibleBytes(text []byte) int {
	count := len(text)
	for _, space := range []byte(whiteSpace) {
		count -= bytes.Count(text, []byte{space})
	}
	return count
}

// isUnseen reports whether the scanner is in a part of the page that a browser does not show.
func (s *scanner) isUnseen() bool { return s.within[noscript]+s.within[template] > 0 }

func (s *scanner) take(t *tag) {
	// Googlebot runs scripts, so a tracking pixel in <noscript> does not end the head for it.
	s.inBody = s.inBody || t.startsBody() && !s.isUnseen()
	if !t.isInert() {
		s.takeElement(t)
	}
}

func (s *scanner) takeElement(t *tag) {
	// In HTML, the slash of <script/> or <title/> means nothing.
	closed := t.kind == html.SelfClosingTagToken && (s.isXML || s.within[svg] > 0 || t.container == svg)
	switch {
	case t.isEnd() && t.container == template && s.within[template] == 0:
		s.within[shadowRoot] = max(0, s.within[shadowRoot]-1)
		return
	case t.isEnd():
		s.within[t.container] = max(0, s.within[t.container]-1)
		return
	case t.container == template && t.shadowRoot != "" && s.within[template] == 0:
		s.within[shadowRoot]++
	case !closed:
		s.within[t.container]++
	}
	if t.container == heading && !s.isUnseen() {
		s.headings++
	}
	s.HasMedia = s.HasMedia || t.has(isMedia) && !s.isUnseen()
	// Left alone, the tokenizer would take what follows as text, and the links there would be lost.
	if closed || t.container == noscript {
		s.tokenizer.NextIsNotRawText()
	}
	// A template is a script's raw material, not content.
	if t.read != nil && s.within[template] == 0 {
		t.read(s, &t.attributes)
	}
}

func (s *scanner) add(href string, relation Relation) {
	href = weburl.WithoutFragment(href)
	seen := s.seen[href]
	if strings.TrimSpace(href) == "" || seen&(1<<relation) != 0 {
		return
	}
	if len(s.links) == MaxReferences {
		s.TooManyLinks = true
		return
	}
	s.seen[href] = seen | 1<<relation
	s.links = append(s.links, rawLink{href, relation})
}

func appendFew(list []string, item string) []string {
	if len(list) == maxMetaTags || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// oneLine folds white space and cuts text to a length worth keeping.
func oneLine(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
}
