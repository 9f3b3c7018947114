package page

import (
	"bytes"
	"io"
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
	hasBase   bool
	hasTitle  bool
	within    [containers]int // how deep in each
}

// A container is an element whose content is read differently.
type container int

const (
	noContainer container = iota
	svg
	noscript
	template
	containers
)

func containerOf(name []byte) container {
	switch string(name) {
	case "svg":
		return svg
	case "noscript":
		return noscript
	case "template":
		return template
	}
	return noContainer
}

func scan(document []byte) *scanner {
	source := &skimmer{rest: document}
	return scanFrom(source, source.skip)
}

// scanFrom calls skip whenever the tokenizer is between elements with nothing left to read.
func scanFrom(source io.Reader, skip func()) *scanner {
	s := &scanner{tokenizer: html.NewTokenizer(source), seen: make(map[rawLink]bool, 128), links: make([]rawLink, 0, 128)}
	for {
		between := false
		switch token := s.tokenizer.Next(); token {
		case html.ErrorToken: // the end: reading from memory cannot fail
			return s
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := s.tokenizer.TagName()
			between = !holdsRawText(name)
			s.startTag(name, token == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := s.tokenizer.TagName()
			in := containerOf(name)
			between, s.within[in] = true, max(0, s.within[in]-1)
		}
		if between && len(s.tokenizer.Buffered()) == 0 {
			skip()
		}
	}
}

func (s *scanner) startTag(name []byte, selfClosing bool) {
	in := containerOf(name)
	if !selfClosing {
		s.within[in]++
	}
	// Left alone, the tokenizer takes what follows <noscript>, or <style/> in
	// a drawing, as text, and the links there would be lost.
	if in == noscript || selfClosing && s.within[svg] > 0 {
		s.tokenizer.NextIsNotRawText()
	}
	// A template is a script's raw material, not content.
	if read := readerOf(name); read != nil && s.within[template] == 0 {
		read(s, s.attributes())
	}
}

// readerOf returns the method that reads an element, or nil if it is of no interest.
func readerOf(name []byte) func(*scanner, attributes) {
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
	case "title":
		return (*scanner).title
	}
	return nil
}

func (s *scanner) frame(tag attributes) { s.add(tag.src, Link) }

func (s *scanner) input(tag attributes) {
	s.HasPassword = s.HasPassword || hasWord(tag.kind, "password")
}

func (s *scanner) baseElement(tag attributes) {
	if tag.href != nil && !s.hasBase {
		s.base, s.hasBase = string(tag.href), true
	}
}

func (s *scanner) title(attributes) {
	if !s.hasTitle && s.within[svg] == 0 && s.tokenizer.Next() == html.TextToken {
		s.Title, s.hasTitle = oneLine(string(s.tokenizer.Text())), true
	}
}

func (s *scanner) anchor(tag attributes) {
	if hasWord(tag.rel, "nofollow", "sponsored", "ugc") {
		s.add(tag.href, NofollowLink)
	} else {
		s.add(tag.href, Link)
	}
}

func (s *scanner) link(tag attributes) {
	switch {
	case hasWord(tag.rel, "stylesheet", "modulepreload"), hasWord(tag.rel, "preload") && hasWord(tag.as, "style", "script"):
		s.add(tag.href, Resource)
	case hasWord(tag.rel, "icon", "apple-touch-icon"):
		s.add(tag.href, Media)
	case hasWord(tag.rel, "canonical"):
		s.add(tag.href, Canonical)
	case hasWord(tag.rel, "alternate") && tag.hreflang != nil:
		s.add(tag.href, Alternate)
	case hasWord(tag.rel, "next", "prev"):
		s.add(tag.href, Link)
	case hasWord(tag.rel, "license") && hasWord(tag.kind, "application/rsl+xml"):
		s.Signals = appendFew(s.Signals, "license: "+oneLine(string(tag.href)))
	}
}

func (s *scanner) script(tag attributes) {
	s.HasScript = s.HasScript || !bytes.Contains(tag.kind, []byte("json"))
	s.add(tag.src, Resource)
}

func (s *scanner) media(tag attributes) {
	s.add(tag.src, Media)
	s.add(tag.poster, Media)
	for candidate := range srcsetURLs(tag.srcset) {
		s.add(candidate, Media)
	}
}

func (s *scanner) meta(tag attributes) {
	name, content := strings.ToLower(oneLine(string(tag.name))), oneLine(string(tag.content))
	switch {
	case name == "robots" || hasWord(tag.httpEquiv, "x-robots-tag"):
		s.MetaRobots = appendFew(s.MetaRobots, content)
	case name == "tdm-reservation":
		s.Signals = appendFew(s.Signals, name+": "+content)
	case addressesCrawler(name, content):
		s.MetaRobots = appendFew(s.MetaRobots, name+": "+content)
	case hasWord(tag.httpEquiv, "refresh") && s.within[noscript] == 0:
		if href, ok := refreshTarget(string(tag.content)); ok {
			s.add([]byte(href), Redirect)
		}
	}
}

func (s *scanner) add(href []byte, relation Relation) {
	href, _, _ = bytes.Cut(href, []byte("#"))
	if len(bytes.TrimSpace(href)) == 0 || s.seen[rawLink{string(href), relation}] {
		return
	}
	if len(s.links) == MaxReferences {
		s.TooManyLinks = true
		return
	}
	link := rawLink{string(href), relation}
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
