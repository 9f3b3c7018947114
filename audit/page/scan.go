package page

import (
	"cmp"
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

	tokenizer *html.Tokenizer
	seen      map[rawLink]bool
	heading   []byte // the first, as written
	crcTable  *crc32.Table
	headings  int
	within    [containers]int // how deep in each
}

// scan reads a page in place of the last one, whose memory it reuses.
func (s *scanner) scan(source *skimmer) *scanner {
	const manyLinks = 1024 // a map that large is slow to clear
	if clear(s.seen); s.seen == nil || len(s.links) > manyLinks {
		s.seen = map[rawLink]bool{}
	}
	*s = scanner{tokenizer: html.NewTokenizer(source), seen: s.seen, links: s.links[:0], heading: s.heading[:0], crcTable: crc32.MakeTable(crc32.Castagnoli)}
	for {
		switch kind := s.tokenizer.Next(); kind {
		case html.ErrorToken: // the end: reading from memory cannot fail
			s.Heading = oneLine(html.UnescapeString(string(s.heading)))
			return s
		case html.TextToken:
			if s.within[title] > 0 && s.within[svg]+s.within[template] == 0 && s.Title == "" {
				s.Title = oneLine(string(s.tokenizer.Text()))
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
	if s.within[heading] > 0 && s.headings == 1 {
		s.heading = append(s.heading, text[:min(len(text), maxTextBytes-len(s.heading))]...)
	}
}

// isUnseen reports whether the scanner is in a part of the page that a browser does not show.
func (s *scanner) isUnseen() bool { return s.within[noscript]+s.within[template] > 0 }

func (s *scanner) take(t *tag) {
	switch t.kind {
	case html.EndTagToken:
		s.within[t.container] = max(0, s.within[t.container]-1)
		return
	case html.StartTagToken:
		s.within[t.container]++
	}
	if t.container == heading && !s.isUnseen() {
		s.headings++
	}
	s.HasMedia = s.HasMedia || t.isMedia && !s.isUnseen()
	// Left alone, the tokenizer takes what follows <noscript>, or <style/> in
	// a drawing, as text, and the links there would be lost.
	if t.container == noscript || t.kind == html.SelfClosingTagToken && s.within[svg] > 0 {
		s.tokenizer.NextIsNotRawText()
	}
	// A template is a script's raw material, not content.
	if t.read != nil && s.within[template] == 0 {
		t.read(s, t.attributes)
	}
}

// readerOf returns the method that reads an element, or nil if it is of no interest.
func readerOf(name []byte) func(*scanner, *attributes) {
	switch string(name) {
	case "a", "area":
		return (*scanner).anchor
	case "frame", "iframe":
		return (*scanner).frame
	case "link":
		return (*scanner).link
	case "script":
		return (*scanner).script
	case "img", "source", "video", "audio":
		return (*scanner).media
	case "meta":
		return (*scanner).meta
	case "input":
		return (*scanner).input
	case "base":
		return (*scanner).baseElement
	}
	return nil
}

func (s *scanner) frame(tag *attributes) { s.add(tag.src, Link) }

func (s *scanner) input(tag *attributes) {
	s.HasPassword = s.HasPassword || hasWord(tag.kind, "password")
}

func (s *scanner) baseElement(tag *attributes) {
	s.base = cmp.Or(s.base, tag.href)
}

func (s *scanner) anchor(tag *attributes) {
	if hasWord(tag.rel, "nofollow", "sponsored", "ugc") {
		s.add(tag.href, NofollowLink)
	} else {
		s.add(tag.href, Link)
	}
}

func (s *scanner) link(tag *attributes) {
	switch {
	case hasWord(tag.rel, "stylesheet", "modulepreload"), hasWord(tag.rel, "preload") && hasWord(tag.as, "style", "script"):
		s.add(tag.href, Resource)
	case hasWord(tag.rel, "icon", "apple-touch-icon"):
		s.add(tag.href, Media)
	case hasWord(tag.rel, "canonical"):
		s.add(tag.href, Canonical)
	case hasWord(tag.rel, "alternate") && tag.hreflang != "":
		s.add(tag.href, Alternate)
	case hasWord(tag.rel, "next", "prev"):
		s.add(tag.href, Link)
	case hasWord(tag.rel, "license") && hasWord(tag.kind, "application/rsl+xml"):
		s.Signals = appendFew(s.Signals, "license: "+oneLine(tag.href))
	}
}

func (s *scanner) script(tag *attributes) {
	s.HasScript = s.HasScript || !strings.Contains(tag.kind, "json")
	s.add(tag.src, Resource)
}

func (s *scanner) media(tag *attributes) {
	s.add(tag.src, Media)
	s.add(tag.poster, Media)
	for candidate := range srcsetURLs(tag.srcset) {
		s.add(candidate, Media)
	}
}

func (s *scanner) meta(tag *attributes) {
	name, content := strings.ToLower(oneLine(tag.name)), oneLine(tag.content)
	switch {
	case name == "robots" || hasWord(tag.httpEquiv, "x-robots-tag"):
		s.MetaRobots = appendFew(s.MetaRobots, content)
	case name == "tdm-reservation":
		s.Signals = appendFew(s.Signals, name+": "+content)
	case addressesCrawler(name, content):
		s.MetaRobots = appendFew(s.MetaRobots, name+": "+content)
	case hasWord(tag.httpEquiv, "refresh") && s.within[noscript] == 0:
		if href, ok := refreshTarget(tag.content); ok {
			s.add(href, Redirect)
		}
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
