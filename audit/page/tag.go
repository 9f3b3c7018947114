package page

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// A tag is a start or end tag, as far as it matters here.
type tag struct {
	kind         html.TokenType
	container    container
	isMedia      bool
	opensRawText bool                        // what follows is text, however it looks
	read         func(*scanner, *attributes) // nil for a tag of no interest
	attributes   *attributes
}

// A container is an element whose content is read differently.
type container uint8

const (
	noContainer container = iota
	svg
	noscript
	template
	code // a script or a style
	title
	heading
	containers
)

// attributes are those that some reader uses, empty when absent.
type attributes struct {
	href, src, srcset, poster string
	rel, as, hreflang, kind   string
	name, content, httpEquiv  string
}

// readTag takes the tokenizer's current token, which is a tag of this kind.
func readTag(tokenizer *html.Tokenizer, kind html.TokenType) *tag {
	name, hasAttributes := tokenizer.TagName()
	t := &tag{kind: kind, container: containerOf(name)}
	if kind == html.EndTagToken {
		return t
	}
	t.opensRawText, t.isMedia = opensRawText(name), isMedia(name)
	t.read = readerOf(name)
	if t.read == nil {
		return t
	}
	for t.attributes = new(attributes); hasAttributes; {
		var key, value []byte
		key, value, hasAttributes = tokenizer.TagAttr()
		if field := t.attributes.field(key); field != nil {
			*field = string(value)
		}
	}
	return t
}

func containerOf(name []byte) container {
	switch string(name) {
	case "svg":
		return svg
	case "noscript":
		return noscript
	case "template":
		return template
	case "script", "style":
		return code
	case "title":
		return title
	case "h1":
		return heading
	}
	return noContainer
}

func opensRawText(name []byte) bool {
	switch string(name) {
	case "script", "style", "title", "textarea", "iframe", "noembed", "noframes", "noscript", "plaintext", "xmp":
		return true
	}
	return false
}

func isMedia(name []byte) bool {
	switch string(name) {
	case "img", "video", "audio", "svg", "canvas", "object", "embed", "frame", "iframe":
		return true
	}
	return false
}

func (a *attributes) field(key []byte) *string {
	switch string(key) {
	case "href":
		return &a.href
	case "src":
		return &a.src
	case "srcset":
		return &a.srcset
	case "poster":
		return &a.poster
	case "rel":
		return &a.rel
	case "as":
		return &a.as
	case "hreflang":
		return &a.hreflang
	case "type":
		return &a.kind
	case "name":
		return &a.name
	case "content":
		return &a.content
	case "http-equiv":
		return &a.httpEquiv
	}
	return nil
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
	const space = " \t\n\f\r"
	return func(yield func(string) bool) {
		for {
			srcset = strings.TrimLeft(srcset, space+",")
			if len(srcset) == 0 {
				return
			}
			end := strings.IndexAny(srcset, space)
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
