package page

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"iter"
	"strings"
)

// licenceSignal starts the signal of an RSL licence. Its address follows, unless it is in the page.
const licenceSignal = "license: "

func (s *scanner) frame(tag *attributes) { s.add(tag.src, Link) }

func (s *scanner) input(tag *attributes) {
	s.HasPassword = s.HasPassword || hasWord(tag.kind, "password")
}

func (s *scanner) baseElement(tag *attributes) {
	if s.within[svg]+s.within[shadowRoot] == 0 {
		s.base = cmp.Or(s.base, tag.href)
	}
}

func (s *scanner) anchor(tag *attributes) {
	if hasWord(tag.rel, "nofollow", "sponsored", "ugc") {
		s.add(tag.href, NofollowLink)
	} else {
		s.add(tag.href, Link)
	}
}

func (s *scanner) link(tag *attributes) {
	if relation, found := tag.annotation(); found && !s.inBody { // or anyone who can post a comment could plant one
		s.add(tag.href, relation)
	}
	switch {
	case hasWord(tag.rel, "stylesheet", "modulepreload"), hasWord(tag.rel, "preload") && hasWord(tag.as, "style", "script"):
		s.add(tag.href, Resource)
	case hasWord(tag.rel, "icon", "apple-touch-icon"):
		s.add(tag.href, Media)
	case hasWord(tag.rel, "next", "prev"):
		s.add(tag.href, Link)
	case tag.namesLicence():
		s.Signals = appendFew(s.Signals, licenceSignal+oneLine(tag.href))
	}
}

// annotation tells a canonical or a translation, in a link element or a Link header.
// Google takes no canonical that is for one language, medium or type.
func (a *attributes) annotation() (_ Relation, found bool) {
	if a.hreflang != "" {
		return Alternate, hasWord(a.rel, "alternate")
	}
	return Canonical, hasWord(a.rel, "canonical") && a.lang+a.media+a.kind == ""
}

func (a *attributes) namesLicence() bool {
	return hasWord(a.rel, "license") && a.isRSL() && a.href != ""
}

func (a *attributes) isRSL() bool {
	return strings.HasPrefix(strings.ToLower(a.kind), "application/rsl+xml")
}

// script passes over data, templates and the scripts that a consent tool holds back, none of which a browser loads.
func (s *scanner) script(tag *attributes) {
	switch kind := strings.ToLower(strings.TrimSpace(tag.kind)); {
	case tag.isRSL():
		s.Signals = appendFew(s.Signals, licenceSignal)
	case kind == "", strings.HasSuffix(kind, "module"), strings.Contains(kind, "javascript"), strings.Contains(kind, "ecmascript"):
		s.HasScript = true
		file, _, _ := strings.Cut(tag.src, "?")
		s.noteScript(file[strings.LastIndexByte(file, '/')+1:]) // its folder is spelt differently from each page
		if !tag.noModule {
			s.add(tag.src, Resource)
		}
	}
}

// noteScript adds to the checksum in a way that the order of the scripts does not change.
func (s *scanner) noteScript(name string) { s.ScriptCRC += crc32.Checksum([]byte(name), s.crcTable) }

// readCode sets a page apart from its like if a script in it speaks of indexing or of leaving.
func (s *scanner) readCode(text []byte) {
	for _, sign := range []string{"noindex", "location.replace", "location.href"} {
		if bytes.Contains(text, []byte(sign)) {
			s.noteScript(sign)
		}
	}
}

func (s *scanner) media(tag *attributes) {
	s.add(tag.src, Media)
	s.add(cmp.Or(tag.poster, tag.data), Media)
	for candidate := range srcsetURLs(tag.srcset) {
		s.add(candidate, Media)
	}
}

func (s *scanner) meta(tag *attributes) {
	name, content := strings.ToLower(oneLine(tag.name)), oneLine(tag.content)
	switch {
	case name == "robots" || hasWord(tag.httpEquiv, "x-robots-tag"):
		s.MetaRobots = appendFew(s.MetaRobots, content)
	case tag.charset != "", hasWord(tag.httpEquiv, "content-type"):
		s.charset = cmp.Or(s.charset, declaredIn("charset="+tag.charset), declaredIn(content))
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

// hasWord reports whether a space-separated attribute holds one of the words.
func hasWord(attribute string, words ...string) bool {
	for field := range strings.FieldsSeq(attribute) {
		for _, word := range words {
			if strings.EqualFold(field, word) {
				return true
			}
		}
	}
	return false
}

// srcsetURLs yields a srcset's addresses. Each runs to the next white space,
// so it may hold commas; its descriptor runs to the next comma.
func srcsetURLs(srcset string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			srcset = strings.TrimLeft(srcset, whiteSpace+",")
			if len(srcset) == 0 {
				return
			}
			end := strings.IndexAny(srcset, whiteSpace)
			if end < 0 {
				end = len(srcset)
			}
			address := strings.TrimRight(srcset[:end], ",")
			if !yield(address) {
				return
			}
			_, srcset, _ = strings.Cut(srcset[len(address):], ",")
		}
	}
}
