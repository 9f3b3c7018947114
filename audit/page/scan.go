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

	tokenizer  *html.Tokenizer
	seen       map[rawLink]bool
	hasBase    bool
	hasTitle   bool
	inSVG      int
	inNoscript int
	inTemplate int
}

func scan(document io.Reader) *scanner {
	s := &scanner{tokenizer: html.NewTokenizer(document), seen: make(map[rawLink]bool, 128)}
	for {
		switch token := s.tokenizer.Next(); token {
		case html.ErrorToken: // the end: reading from memory cannot fail
			return s
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startTag(token == html.SelfClosingTagToken)
		case html.EndTagToken:
			s.endTag()
		}
	}
}

// nesting returns the counter for an element whose content is read differently.
func (s *scanner) nesting(name []byte) *int {
	switch string(name) {
	case "svg":
		return &s.inSVG
	case "noscript":
		return &s.inNoscript
	case "template":
		return &s.inTemplate
	}
	return nil
}

func (s *scanner) endTag() {
	if s.inSVG+s.inNoscript+s.inTemplate == 0 {
		return
	}
	name, _ := s.tokenizer.TagName()
	if depth := s.nesting(name); depth != nil && *depth > 0 {
		*depth--
	}
}

func (s *scanner) startTag(selfClosing bool) {
	name, _ := s.tokenizer.TagName()
	depth := s.nesting(name)
	if depth != nil && !selfClosing {
		*depth++
	}
	// Left alone, the tokenizer takes what follows <noscript>, or <style/> in
	// a drawing, as text, and the links there would be lost.
	if depth != nil || selfClosing && s.inSVG > 0 {
		s.tokenizer.NextIsNotRawText()
	}
	if s.inTemplate == 0 { // a template is a script's raw material, not content
		s.element(name)
	}
}

func (s *scanner) element(name []byte) {
	switch string(name) {
	case "a", "area":
		s.anchor(s.attributes())
	case "frame", "iframe":
		s.add(s.attributes().src, Link)
	case "link":
		s.link(s.attributes())
	case "script":
		s.script(s.attributes())
	case "img", "source", "video", "audio":
		s.media(s.attributes())
	case "meta":
		s.meta(s.attributes())
	case "input":
		s.HasPassword = s.HasPassword || bytes.EqualFold(s.attributes().kind, []byte("password"))
	case "base":
		if href := s.attributes().href; href != nil && !s.hasBase {
			s.base, s.hasBase = string(href), true
		}
	case "title":
		if !s.hasTitle && s.inSVG == 0 && s.tokenizer.Next() == html.TextToken {
			s.Title, s.hasTitle = oneLine(string(s.tokenizer.Text())), true
		}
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
	case hasWord(tag.httpEquiv, "refresh") && s.inNoscript == 0:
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
