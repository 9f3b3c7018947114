package page

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	maxTextBytes = 512
	maxMetaTags  = 32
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
	seen      map[rawLink]bool
	heading   []byte // the first, as written
	crcTable  *crc32.Table
	headings  int
	within    [containers]int // how deep in each
}

// scan reads a page in place of the last one, whose memory it reuses.
func (s *scanner) scan(source *skimmer, isXML bool) *scanner {
	const manyLinks = 1024 // a map that large is slow to clear
	if clear(s.seen); s.seen == nil || len(s.links) > manyLinks {
		s.seen = map[rawLink]bool{}
	}
	*s = scanner{
		tokenizer: html.NewTokenizer(source), isXML: isXML, crcTable: crc32.MakeTable(crc32.Castagnoli),
		seen: s.seen, links: s.links[:0], heading: s.heading[:0],
	}
	s.tokenizer.AllowCDATA(isXML)
	for {
		switch kind := s.tokenizer.Next(); kind {
		case html.ErrorToken: // the end: reading from memory cannot fail
			s.Heading = oneLine(html.UnescapeString(string(s.heading)))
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
			text := string(s.tokenizer.Raw())
			t := readTag(s.tokenizer, kind)
			source.remember(text, t)
			s.take(t)
			if t.opensRawText || len(s.tokenizer.Buffered()) > 0 {
				continue
			}
			s.skim(source)
		}
	}
}

// skim takes text and known tags until it comes to a tag that the tokenizer must read.
func (s *scanner) skim(source *skimmer) {
	for {
		text, known := source.next()
		s.takeText(text)
		if known == nil {
			return
		}
		s.take(known)
	}
}

// takeText counts what a visitor would read, and gathers the first heading.
func (s *scanner) takeText(text []byte) {
	if len(text) == 0 || s.isUnseen() || s.within[code]+s.within[title] > 0 {
		return
	}
	visible := 0
	for _, c := range text {
		if c > ' ' {
			visible++
		}
	}
	s.TextLength, s.TextCRC = s.TextLength+visible, crc32.Update(s.TextCRC, s.crcTable, text)
	s.inBody = s.inBody || visible > 0
	if s.within[heading] > 0 && s.headings == 1 {
		s.heading = append(s.heading, text[:min(len(text), maxTextBytes-len(s.heading))]...)
	}
}

// isUnseen reports whether the scanner is in a part of the page that a browser does not show.
func (s *scanner) isUnseen() bool { return s.within[noscript]+s.within[template] > 0 }

func (s *scanner) take(t *tag) {
	// Googlebot runs scripts, so a tracking pixel in <noscript> does not end the head for it.
	s.inBody = s.inBody || t.startsBody && !s.isUnseen()
	// In HTML, the slash of <script/> or <title/> means nothing.
	closed := t.kind == html.SelfClosingTagToken && (s.isXML || s.within[svg] > 0 || t.container == svg)
	switch {
	case t.kind == html.EndTagToken && t.container == template && s.within[template] == 0:
		s.within[shadowRoot] = max(0, s.within[shadowRoot]-1)
		return
	case t.kind == html.EndTagToken:
		s.within[t.container] = max(0, s.within[t.container]-1)
		return
	case t.container == template && t.attributes.shadowRoot != "" && s.within[template] == 0:
		s.within[shadowRoot]++
	case !closed:
		s.within[t.container]++
	}
	if t.container == heading && !s.isUnseen() {
		s.headings++
	}
	s.HasMedia = s.HasMedia || t.isMedia && !s.isUnseen()
	// Left alone, the tokenizer would take what follows as text, and the links there would be lost.
	if closed || t.container == noscript {
		s.tokenizer.NextIsNotRawText()
	}
	// A template is a script's raw material, not content.
	if t.read != nil && s.within[template] == 0 {
		t.read(s, t.attributes)
	}
}

func (s *scanner) add(href string, relation Relation) {
	href, _, _ = strings.Cut(href, "#")
	if strings.TrimSpace(href) == "" || s.seen[rawLink{href, relation}] {
		return
	}
	if len(s.links) == MaxReferences {
		s.TooManyLinks = true
		return
	}
	link := rawLink{href, relation}
	s.seen[link] = true
	s.links = append(s.links, link)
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
