// Package page reads from a response what an audit needs: where it leads, what
// it depends on, and what it asks of crawlers.
package page

import (
	"errors"
	"net/http"
	"path"
	"strings"

	"robotaudit/audit/weburl"
)

// MaxReferences is how many different URLs are taken from one page.
const MaxReferences = 25_000

// maxReferenceBytes bounds those URLs together, since a long base lengthens each.
const maxReferenceBytes = 8 << 20

// A Relation says how a page refers to a URL.
type Relation uint8

// The relations.
const (
	Link Relation = iota
	NofollowLink
	Alternate // hreflang
	Canonical
	Redirect
	Resource    // CSS or JavaScript
	Media       // an image, audio or video
	LinkedMedia // the same, behind a link instead of on the page
)

// A Reference is a URL that a page names.
type Reference struct {
	URL      weburl.URL
	Relation Relation
}

// A Page is what a response says.
type Page struct {
	Title       string
	Heading     string // the first h1
	TextLength  int    // bytes of visible text, without white space
	TextCRC     uint32
	References  []Reference // in document order
	MetaRobots  []string    // in the form of X-Robots-Tag: see [Directives]
	Signals     []string    // preferences about AI use, as "name: value"
	HasScript   bool
	ScriptCRC   uint32 // the same for pages that load the same scripts
	HasMedia    bool   // it shows an image, a recording or a frame
	HasPassword bool

	TooManyLinks bool
	LinkTooLong  bool

	referenceBytes int
}

// A Reader reads one page after another, reusing its memory.
// The zero Reader is ready, for one goroutine at a time.
type Reader struct{ scanner scanner }

// Read reads a response's headers and its HTML, of which there may be none.
func (r *Reader) Read(at weburl.URL, header http.Header, body []byte) (Page, error) {
	scanned, err := r.scan(body, header.Get("Content-Type"))
	if err != nil {
		return Page{}, err
	}
	page := scanned.Page
	page.References = make([]Reference, 0, len(scanned.links))
	page.readHeader(at, header)
	base, err := at.Resolve(scanned.base)
	if err != nil {
		base = at // as a browser does
	}
	for _, link := range scanned.links {
		page.add(base, link.href, link.relation)
	}
	return page, nil
}

func (p *Page) add(base weburl.URL, href string, relation Relation) {
	target, err := base.Resolve(href)
	if errors.Is(err, weburl.ErrTooLong) {
		p.LinkTooLong = true
	}
	if err != nil { // mailto: and the like, or nothing that a crawler could request
		return
	}
	p.referenceBytes += len(target.String())
	if p.referenceBytes > maxReferenceBytes {
		p.TooManyLinks = true
		return
	}
	if relation <= NofollowLink && isMediaFile(target.Path()) {
		relation = LinkedMedia
	}
	p.References = append(p.References, Reference{URL: target, Relation: relation})
}

// isMediaFile spots a link straight to a picture or a recording. A colon marks
// a wiki's page about one, such as "File:Oak.jpg".
func isMediaFile(urlPath string) bool {
	switch strings.ToLower(path.Ext(urlPath)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg", ".ico", ".mp3", ".mp4", ".webm":
		return !strings.Contains(path.Base(urlPath), ":")
	}
	return false
}
