package sitemap

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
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

	entry       entry
	inExtension bool // inside an image, a video or a feed entry's source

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
	if m.entry.name != "" || m.role != noRole {
		m.faults.note(unfinished, cmp.Or(m.entry.address, string(m.address)))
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
	if m.role != noRole && bytes.Contains(raw, []byte("&")) {
		raw = []byte(unescape(string(raw)))
	}
	m.text(raw)
	return nil
}

func (m *markupReader) isFeed() bool { return m.file.Format == RSS || m.file.Format == Atom }

// splitName returns a raw tag's prefix and local name, in lower case.
func splitName(raw []byte) (prefix, name string) {
	switch written := tagName(raw); string(written) { // nearly every tag is one of these, and they need no memory
	case "url":
		return "", "url"
	case "loc":
		return "", "loc"
	default:
		name = strings.ToLower(string(written))
	}
	if prefix, local, found := strings.Cut(name, ":"); found {
		return prefix, local
	}
	return "", name
}

func (m *markupReader) text(text []byte) {
	if m.role == noRole {
		m.otherText(text)
	} else if len(m.address) <= 2*weburl.MaxLength { // any longer is refused anyway
		m.address = append(m.address, text...)
	}
}

func (m *markupReader) tag(kind html.TokenType, raw []byte) error {
	prefix, name := splitName(raw)
	if m.role != noRole { // an address holds no tags, so any tag ends it
		if kind != html.EndTagToken || name == m.entry.name {
			m.faults.note(misplacedTag, string(raw))
		}
		role, address := m.role, string(m.address)
		m.role, m.address = noRole, m.address[:0]
		if err := m.found(role, address); err != nil {
			return err
		}
	}
	if len(raw) > len(name)+len("</>") {
		m.noteSwallowed(raw)
	}
	var err error
	if kind != html.EndTagToken {
		err = m.start(prefix, name, raw, kind == html.SelfClosingTagToken)
	}
	if kind != html.StartTagToken && err == nil {
		err = m.end(name)
	}
	return err
}

func (m *markupReader) start(prefix, name string, raw []byte, empty bool) error {
	switch {
	case name == m.root:
		m.closed = false
	case m.isEntry(prefix, name):
		if err := m.openEntry(name, raw); err != nil {
			return err
		}
	case isExtension(name):
		m.inExtension = true
		return nil
	case m.entry.name == "" && !m.isFeed() && !m.closed && prefix == "" && name != "loc":
		m.faults.note(misplacedTag, string(raw))
		return nil
	case name == "link" && (m.file.Format == URLSet || m.file.Format == Atom):
		return m.link(string(raw))
	case empty:
		return nil
	default:
		m.role = m.roleOf(prefix, name)
		if m.role == noRole {
			return nil
		}
	}
	if !m.isFeed() && !bytes.HasSuffix(tagName(raw), []byte(name)) {
		m.faults.note(upperCaseTag, string(tagName(raw)))
	}
	return nil
}

func (m *markupReader) end(name string) error {
	switch {
	case name == m.root:
		if m.entry.name != "" {
			m.faults.note(misplacedTag, "<"+m.entry.name+">")
		}
		m.closed = true
		return m.closeEntry()
	case name == m.entry.name:
		return m.closeEntry()
	case isExtension(name):
		m.inExtension = false
	}
	return nil
}

func isExtension(name string) bool { return name == "image" || name == "video" || name == "source" }

// roleOf says what the text of an element is.
func (m *markupReader) roleOf(prefix, name string) role {
	switch {
	case m.isFeed():
		inEntry := m.entry.name != ""
		if prefix == "" && !m.inExtension && (name == "link" && inEntry || name == "loc" && !inEntry) {
			return page
		}
	case name == "thumbnail_loc" || name == "content_loc" || name == "player_loc":
		return media
	case name != "loc":
	case m.inExtension || prefix == "image":
		return media
	case m.file.Format == Index || m.entry.name == "sitemap":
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
	case m.entry.name == "" || m.inExtension || rel != "" && !strings.EqualFold(rel, "alternate"):
		return nil
	case m.file.Format == Atom:
		return m.found(page, attribute(tag, "href"))
	case attribute(tag, "hreflang") != "":
		return m.add(alternate, attribute(tag, "href"))
	}
	return nil
}
