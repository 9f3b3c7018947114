package page

import "golang.org/x/net/html"

// A tag is a start or end tag, as far as it matters here.
type tag struct {
	kind html.TokenType
	element
	attributes // stale unless the tag hasAttributes
}

// An element is what a tag's name means.
type element struct {
	read      func(*scanner, *attributes) // nil if its attributes are of no interest
	container container
	traits    traits
}

type traits uint8

const (
	isMedia traits = 1 << iota
	fitsHead
	endsHead  // even as an end tag
	isRawText // its content is text, however it looks
)

func (e *element) has(some traits) bool { return e.traits&some != 0 }

// isInert reports whether the element can do no more than end the head.
func (e element) isInert() bool {
	return e.container == noContainer && e.read == nil && !e.has(isMedia|isRawText)
}

// A container is an element whose content is read differently.
type container uint8

const (
	noContainer container = iota
	svg
	noscript
	template
	shadowRoot // a template that is shown in place
	code       // a script, a style, or what stands in for a frame
	title
	heading
	containers
)

// attributes are those that some reader uses, empty when absent.
type attributes struct {
	href, src, srcset, poster string
	rel, as, hreflang, kind   string
	name, content, httpEquiv  string
	data, charset, shadowRoot string
	lang, media, anchor       string
	noModule                  bool
}

func elementOf(name []byte) element {
	switch string(name) {
	case "a", "area":
		return element{read: (*scanner).anchor}
	case "img", "image", "video", "audio", "embed", "object":
		return element{read: (*scanner).media, traits: isMedia}
	case "source":
		return element{read: (*scanner).media}
	case "canvas":
		return element{traits: isMedia}
	case "svg":
		return element{container: svg, traits: isMedia}
	case "frame":
		return element{read: (*scanner).frame, traits: isMedia}
	case "iframe":
		return element{read: (*scanner).frame, container: code, traits: isMedia | isRawText}
	case "input":
		return element{read: (*scanner).input}
	case "h1":
		return element{container: heading}
	case "noembed":
		return element{container: code, traits: isRawText}
	case "textarea", "plaintext", "xmp":
		return element{traits: isRawText}
	case "body", "br":
		return element{traits: endsHead}
	case "html":
		return element{traits: fitsHead | endsHead}
	case "head", "basefont", "bgsound":
		return element{traits: fitsHead}
	case "base":
		return element{read: (*scanner).baseElement, traits: fitsHead}
	case "link":
		return element{read: (*scanner).link, traits: fitsHead}
	case "meta":
		return element{read: (*scanner).meta, traits: fitsHead}
	case "script":
		return element{read: (*scanner).script, container: code, traits: fitsHead | isRawText}
	case "style", "noframes":
		return element{container: code, traits: fitsHead | isRawText}
	case "title":
		return element{container: title, traits: fitsHead | isRawText}
	case "noscript":
		return element{container: noscript, traits: fitsHead}
	case "template":
		return element{container: template, traits: fitsHead}
	}
	return element{}
}

// begin makes t a new tag, whose attributes are yet to be set.
func (t *tag) begin(kind html.TokenType, name []byte) {
	t.kind, t.element = kind, elementOf(name)
	if t.hasAttributes() {
		t.attributes = attributes{}
	}
}

// readToken makes t the tokenizer's current token, which is a tag of this kind.
func (t *tag) readToken(tokenizer *html.Tokenizer, kind html.TokenType) {
	name, more := tokenizer.TagName()
	t.begin(kind, name)
	for more && t.hasAttributes() {
		var key, value []byte
		key, value, more = tokenizer.TagAttr()
		t.set(key, value)
	}
}

func (t *tag) isEnd() bool { return t.kind == html.EndTagToken }

func (t *tag) hasAttributes() bool { return (t.read != nil || t.container == template) && !t.isEnd() }

func (t *tag) opensRawText() bool { return t.has(isRawText) && !t.isEnd() }

func (t *tag) startsBody() bool {
	if t.isEnd() {
		return t.has(endsHead)
	}
	return !t.has(fitsHead)
}

// set keeps the first of a repeated attribute, as browsers do.
func (a *attributes) set(key, value []byte) {
	if field := a.field(key); field != nil && *field == "" {
		*field = string(value)
	}
	a.noModule = a.noModule || string(key) == "nomodule"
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
	case "data":
		return &a.data
	case "charset":
		return &a.charset
	case "shadowrootmode":
		return &a.shadowRoot
	case "lang":
		return &a.lang
	case "media":
		return &a.media
	case "anchor":
		return &a.anchor
	}
	return nil
}
