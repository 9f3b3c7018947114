package sitemap

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

const namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"

// seekRoot passes over whatever a careless server prints before the sitemap.
func (m *markupReader) seekRoot(kind html.TokenType, raw []byte) error {
	if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
		prefix, name := splitName(raw)
		m.file.Format = formatOf(name)
		if m.file.Format != "" {
			m.root = name
			if declared := attribute(string(raw), strings.TrimSuffix("xmlns:"+prefix, ":")); !m.isFeed() && declared != namespace {
				m.faults.note(wrongNamespace, declared)
			}
			return nil
		}
		if name == "html" || name == "head" || name == "body" {
			return errWebPage
		}
	}
	if kind == html.DoctypeToken && bytes.Contains(bytes.ToLower(raw), []byte(" html")) {
		return errWebPage
	}
	isProlog := kind == html.CommentToken || kind == html.DoctypeToken || len(bytes.TrimSpace(raw)) == 0
	isLateDeclaration := m.skipped > 0 && bytes.HasPrefix(raw, []byte("<?xml "))
	if !isProlog || isLateDeclaration {
		m.faults[textBefore].count = 1
	}
	m.skipped += len(raw)
	if m.skipped > headBytes {
		return errOtherKind
	}
	return nil
}

func formatOf(root string) Format {
	switch root {
	case "urlset":
		return URLSet
	case "sitemapindex":
		return Index
	case "rss", "rdf":
		return RSS
	case "feed":
		return Atom
	}
	return ""
}
