package page

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"robotaudit/matcher"
)

// scan reads a page in its encoding. Like a browser, it starts over
// if the page turns out to be in another than its first 1,024 bytes suggested.
func (r *Reader) scan(body []byte, contentType string) (*scanner, error) {
	isXML := strings.Contains(strings.ToLower(contentType), "+xml")
	first, firstName, certain := charset.DetermineEncoding(body, contentType)
	scanned, err := r.scanAs(body, first, firstName, isXML)
	if err != nil || certain {
		return scanned, err
	}
	text := body[max(0, slices.IndexFunc(body, func(c byte) bool { return c >= utf8.RuneSelf })):]
	signs := append([]byte(scanned.declaration()), text[:min(len(text), 1024)]...)
	second, secondName, _ := charset.DetermineEncoding(signs, "")
	if secondName == firstName {
		return scanned, nil
	}
	return r.scanAs(body, second, secondName, isXML)
}

func (r *Reader) scanAs(body []byte, pageEncoding encoding.Encoding, name string, isXML bool) (_ *scanner, err error) {
	if name != "utf-8" {
		if body, err = pageEncoding.NewDecoder().Bytes(body); err != nil {
			return nil, err
		}
	}
	scanned := r.scanner.scan(&skimmer{rest: bytes.TrimPrefix(body, []byte("\ufeff"))}, isXML)
	if !strings.HasPrefix(name, "utf-") { // UTF-16 pages too send their queries as UTF-8
		for i, link := range scanned.links {
			scanned.links[i].href = encodeQuery(link.href, pageEncoding)
		}
	}
	return scanned, nil
}

var declaredEncoding = regexp.MustCompile(`(?i)(?:charset|^<\?xml.*encoding)\s*=\s*["']?([\w.:-]+)`)

// declaredIn returns the encoding that a meta tag's content or an XML declaration names.
func declaredIn(text string) string {
	if match := declaredEncoding.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// declaration returns the page's own word on its encoding, wherever it stood, as a meta tag.
func (s *scanner) declaration() string {
	if s.isXML {
		return `<meta charset="` + cmp.Or(s.xmlCharset, "utf-8") + `">`
	}
	return `<meta charset="` + cmp.Or(s.charset, s.xmlCharset) + `">`
}

// encodeQuery escapes a link's query in the page's own encoding, as browsers
// do; the path is always UTF-8.
func encodeQuery(href string, pageEncoding encoding.Encoding) string {
	before, query, hasQuery := strings.Cut(href, "?")
	if !hasQuery {
		return href
	}
	encoded, err := pageEncoding.NewEncoder().String(query)
	if err != nil {
		return href
	}
	// The encoder writes a character that it lacks as "&#8364;", which must stay one value.
	return before + "?" + matcher.Escape(characterReference.ReplaceAllString(encoded, "%26%23$1%3B"))
}

var characterReference = regexp.MustCompile(`&#(\d+);`)
