package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"

	"robotaudit/audit/weburl"
)

// A markupReader reads the XML formats with an HTML tokenizer, since
// encoding/xml stops at the first stray byte even when it is not strict.
// It keeps no stack of elements, so nesting costs nothing.
type markupReader struct {
	*collector
	root   string // the root element's name; empty until it is met
	closed bool   // the root element has ended

	skipped int // bytes before the root element

	entry       string // the open url, sitemap, item or entry element
	pagesBefore int    // len(file.Pages) when it opened
	inExtension bool   // inside an image, a video or a feed entry's source

	role    role // of the address that is being read
	address []byte
}

func (c *collector) readMarkup(r io.Reader) error {
	tokens := html.NewTokenizer(r)
	tokens.AllowCDATA(true)
	tokens.SetMaxBuf(MaxTokenBytes)
	m := markupReader{collector: c}
	for {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return m.finish(tokens.Err())
		}
		tokens.NextIsNotRawText() // <title> and <script> are elements like any other
		if err := m.token(kind, tokens.Raw()); err != nil {
			return err
		}
	}
}

func (m *markupReader) finish(err error) error {
	if m.entry != "" {
		m.file.Pages = m.file.Pages[:m.pagesBefore]
	}
	switch {
	case errors.Is(err, html.ErrBufferExceeded):
		return errToken
	case m.closed && errors.Is(err, gzip.ErrHeader): // a cache's comment, added after packing
		return nil
	case !errors.Is(err, io.EOF):
		return err
	case m.root == "":
		return errOtherKind
	case !m.closed:
		return ErrCutOff
	}
	return nil
}

func (m *markupReader) token(kind html.TokenType, raw []byte) error {
	if m.root == "" {
		if err := m.seekRoot(kind, raw); err != nil || m.root == "" {
			return err
		}
	} else if m.closed && kind != html.CommentToken && m.faults[textAfter].count == 0 && len(bytes.TrimSpace(raw)) > 0 {
		m.faults.note(textAfter, string(raw))
	}
	if m.faults[badBytes].count == 0 && hasBadBytes(raw) {
		m.faults.note(badBytes, "")
	}
	if kind == html.CommentToken || kind == html.DoctypeToken {
		return nil
	}
	if data, isCDATA := bytes.CutPrefix(raw, []byte("<![CDATA[")); isCDATA {
		m.text(bytes.TrimSuffix(data, []byte("]]>")))
		return nil
	}
	if hasBareAmpersand(raw) {
		m.faults.note(bareAmpersand, string(raw))
	}
	if kind != html.TextToken {
		return m.tag(kind, raw)
	}
	if m.role != noRole {
		m.text([]byte(unescape(string(raw))))
	}
	return nil
}

func (m *markupReader) isFeed() bool { return m.file.Format == RSS || m.file.Format == Atom }

// splitName returns a raw tag's prefix and local name, in lower case.
func splitName(raw []byte) (prefix, name string) {
	name = strings.ToLower(string(tagName(raw)))
	if prefix, local, found := strings.Cut(name, ":"); found {
		return prefix, local
	}
	return "", name
}

func (m *markupReader) text(text []byte) {
	if m.role != noRole && len(m.address) <= 2*weburl.MaxLength { // any longer is refused anyway
		m.address = append(m.address, text...)
	}
}

func (m *markupReader) tag(kind html.TokenType, raw []byte) error {
	prefix, name := splitName(raw)
	if m.role != noRole { // an address holds no tags, so any tag ends it
		if kind != html.EndTagToken || name == m.entry {
			m.faults.note(misplacedTag, string(raw))
		}
		role := m.role
		m.role = noRole
		if err := m.add(role, string(m.address)); err != nil {
			return err
		}
	}
	var err error
	if kind != html.EndTagToken {
		err = m.start(prefix, name, raw, kind == html.SelfClosingTagToken)
	}
	if kind != html.StartTagToken {
		m.end(name)
	}
	return err
}

func (m *markupReader) start(prefix, name string, raw []byte, empty bool) error {
	switch {
	case name == m.root:
		m.closed = false
	case m.isEntry(prefix, name):
		if m.entry != "" || !m.isFeed() && (name == "sitemap") != (m.file.Format == Index) {
			m.faults.note(misplacedTag, string(raw))
		}
		m.entry, m.pagesBefore, m.inExtension = name, len(m.file.Pages), false
	case isExtension(name):
		m.inExtension = true
		return nil
	case name == "link" && (m.file.Format == URLSet || m.file.Format == Atom):
		return m.link(string(raw))
	case empty:
		return nil
	default:
		m.role, m.address = m.roleOf(prefix, name), m.address[:0]
		if m.role == noRole {
			return nil
		}
	}
	if !m.isFeed() && !bytes.HasSuffix(tagName(raw), []byte(name)) {
		m.faults.note(upperCaseTag, string(tagName(raw)))
	}
	return nil
}

func (m *markupReader) end(name string) {
	switch {
	case name == m.root:
		m.entry, m.closed = "", true
	case name == m.entry:
		m.entry = ""
	case isExtension(name):
		m.inExtension = false
	}
}

func (m *markupReader) isEntry(prefix, name string) bool {
	if m.isFeed() {
		return name == "item" || name == "entry"
	}
	return name == "sitemap" || name == "url" && prefix != "image"
}

func isExtension(name string) bool { return name == "image" || name == "video" || name == "source" }

// roleOf says what the text of an element is.
func (m *markupReader) roleOf(prefix, name string) role {
	switch {
	case m.isFeed():
		if name == "link" && prefix == "" && m.entry != "" && !m.inExtension {
			return page
		}
	case name == "thumbnail_loc" || name == "content_loc" || name == "player_loc":
		return media
	case name != "loc":
	case m.inExtension || prefix == "image":
		return media
	case m.file.Format == Index || m.entry == "sitemap":
		return child
	default:
		return page
	}
	return noRole
}

// link reads an hreflang link, or the link of an Atom entry to its page.
func (m *markupReader) link(tag string) error {
	rel := attribute(tag, "rel")
	switch {
	case m.entry == "" || m.inExtension || rel != "" && !strings.EqualFold(rel, "alternate"):
		return nil
	case m.file.Format == Atom:
		return m.add(page, attribute(tag, "href"))
	case attribute(tag, "hreflang") != "":
		return m.add(alternate, attribute(tag, "href"))
	}
	return nil
}
