// Package sitemap reads one sitemap file in any form that search engines take:
// XML, an index, plain text, RSS or Atom, packed with gzip or not. It streams,
// uses no network, goes by the bytes rather than by names or headers, and reads
// past the faults that real files have, with a warning for each kind.
package sitemap

import (
	"errors"
	"io"

	"robotaudit/audit/weburl"
)

// The limits of sitemaps.org. A file past them is still read, with a warning.
const (
	ProtocolEntries = 50_000
	ProtocolBytes   = 50 << 20
)

// Past these limits, reading stops with [ErrTooLarge].
const (
	MaxEntries    = 1_000_000 // addresses of every kind, usable or not
	MaxBytes      = 100 << 20 // after unpacking
	MaxTokenBytes = 2 << 20   // one tag, run of text or line
	MaxLayers     = 3         // of gzip
)

// Reasons why a file was not read to its end, for [errors.Is].
var (
	ErrNotSitemap = errors.New("not a sitemap")
	ErrTooLarge   = errors.New("too large to read in full")
	ErrCutOff     = errors.New("cut off before its end")
)

// A Format is a kind of sitemap.
type Format string

// The formats that are read.
const (
	URLSet Format = "urlset"
	Index  Format = "index"
	Text   Format = "text"
	RSS    Format = "rss"
	Atom   Format = "atom"
)

// A File is what one sitemap lists, in its own order.
type File struct {
	Format     Format       // empty when it is no sitemap at all
	Pages      []weburl.URL // as listed, repeats included
	Alternates []weburl.URL // hreflang targets, each once
	Media      []weburl.URL // image and video files, each once
	Sitemaps   []weburl.URL // the children of an index
	Warnings   []string     // a sentence for the site's owner on each kind of fault
	Err        error        // why reading stopped early; what came before is kept
}

// Read reads a sitemap. Relative entries start from at, the address that the
// file was served from; when that is zero they are skipped, with a warning.
func Read(r io.Reader, at weburl.URL) File {
	c := newCollector(at)
	c.file.Err = c.read(r, 0)
	if errors.Is(c.file.Err, io.ErrUnexpectedEOF) {
		c.file.Err = ErrCutOff
	}
	if c.file.Format == "" {
		return File{Err: c.file.Err}
	}
	switch {
	case c.listed > ProtocolEntries:
		c.faults.note(tooManyEntries, "")
	case c.listed == 0 && c.file.Err == nil:
		c.faults.note(noEntries, "")
	}
	c.file.Warnings = c.faults.sentences()
	return c.file
}
