// Package urllist reads a list of URLs exactly as it was typed or exported:
// plain text, CSV, TSV, xlsx, a Search Console zip or a sitemap. Clicks or views
// are kept as weights. Its size limits are those of packages sheet and sitemap.
package urllist

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/sitemap"
	"robotaudit/audit/weburl"
)

// NoWeights is the [Options.WeightColumn] that reads the URLs alone.
const NoWeights = "none"

// Errors that a caller can follow with a hint about its own flags.
var (
	ErrNoURLs = errors.New("no URLs found")
	ErrColumn = errors.New("no such column")
	ErrWeight = errors.New("not a clear whole number")
	ErrIndex  = errors.New("a sitemap index lists other sitemaps, not pages")

	ErrWhichURLs   = errors.New("it is not clear which column is the list of URLs")
	ErrWhichWeight = errors.New("it is not clear which column holds the clicks")
)

// Options say how to read a list. A column is given by its heading or by its
// number from 1; left empty, it is found by its heading and content.
type Options struct {
	Base         weburl.URL // the site that the list is about, and that bare paths are on
	URLColumn    string
	WeightColumn string
}

// site returns the site that the list is about, or "" if the command has none.
func (o Options) site() weburl.Origin {
	if o.Base.IsZero() || o.Base.Origin() == weburl.NoOrigin {
		return ""
	}
	return o.Base.Origin()
}

// A List holds each URL once, in the order first met.
type List struct {
	Entries   []Entry
	HasClicks bool
	Import    ImportSummary
}

// An Entry is a URL and the sum of its rows' weights: 0 in a list with none.
type Entry struct {
	URL    weburl.URL
	Clicks int64
}

// Of returns a list of URLs that were given one by one.
func Of(urls ...weburl.URL) List {
	var b builder
	for _, u := range urls {
		b.add(u, 0)
	}
	return b.list()
}

// Origins returns the origins of the list's URLs, in the order first met.
func (l List) Origins() []weburl.Origin {
	var origins []weburl.Origin
	met := map[weburl.Origin]bool{}
	for _, entry := range l.Entries {
		if origin := entry.URL.Origin(); !met[origin] {
			met[origin] = true
			origins = append(origins, origin)
		}
	}
	return origins
}

// Read reads a list. It fails unless it finds a URL.
func Read(data []byte, options Options) (List, error) {
	if isXMLSitemap(data) {
		return readSitemap(data, options.Base)
	}
	sheets, err := sheet.Read(data)
	if err != nil {
		return List{}, err
	}
	layout, err := findLayout(sheets, options)
	if err != nil {
		return List{}, err
	}
	return layout.read()
}

// isXMLSitemap leaves out text sitemaps, which are plain lists like any other.
func isXMLSitemap(data []byte) bool {
	format := sitemap.Read(bytes.NewReader(data[:min(len(data), 16<<10)]), weburl.URL{}).Format
	return format != "" && format != sitemap.Text
}

func readSitemap(data []byte, base weburl.URL) (List, error) {
	file := sitemap.Read(bytes.NewReader(data), base)
	switch {
	case file.Err != nil:
		return List{}, fmt.Errorf("the sitemap is %w", file.Err)
	case len(file.Sitemaps) > 0:
		return List{}, fmt.Errorf("%w: give one of the files that it lists, such as %s", ErrIndex, file.Sitemaps[0])
	}
	b := builder{summary: ImportSummary{Sitemap: true, Rows: len(file.Pages), Notes: file.Warnings}}
	for _, u := range file.Pages {
		b.add(u, 0)
	}
	return b.finish()
}

func (l *layout) read() (List, error) {
	b := &builder{summary: l.summary()}
	for row, err := range l.rows() {
		if err != nil {
			return List{}, err
		}
		if err := l.readRow(b, row); err != nil {
			return List{}, fmt.Errorf("row %d: %w", row.Number, err)
		}
	}
	return b.finish()
}

func (l *layout) readRow(b *builder, row sheet.Row) error {
	cell, summary := row.Cell(l.index), &b.summary
	u, err := ParseAddress(cell, l.baseOf(row))
	if errors.Is(err, weburl.ErrNeedsBase) {
		return fmt.Errorf("%.100q is %w", cell, err)
	}
	if err != nil && isComment(row) || l.isHeading(row) {
		return nil
	}
	summary.Rows++
	if err != nil {
		summary.skip(err, row.Number, cell)
		return nil
	}
	if width := len(l.headings.Cells); width > 1 && l.sheet.Overflows(row, width) {
		return fmt.Errorf("it has more cells than there are headings: put quotation marks round any address or number that holds a %q",
			string(l.sheet.Separator))
	}
	weight, given, err := l.weights.read(row.Cell(l.weight))
	if err != nil {
		return fmt.Errorf("in %s, %w", summary.WeightColumn, err)
	}
	if !given && l.weight != noColumn {
		summary.Weightless++
	}
	if strings.Contains(unwrap(cell), " ") {
		summary.Spaced++
	}
	b.add(u, weight)
	return nil
}

// A Set holds each URL once, in the order first met, with the sum of its clicks. The zero Set is empty.
type Set struct {
	Entries []Entry
	indexOf map[weburl.URL]int32
}

// Add reports whether the entry's URL is new.
func (s *Set) Add(entry Entry) bool {
	if i, met := s.indexOf[entry.URL]; met {
		s.Entries[i].Clicks += entry.Clicks
		return false
	}
	if s.indexOf == nil {
		s.indexOf = map[weburl.URL]int32{}
	}
	s.indexOf[entry.URL], s.Entries = int32(len(s.Entries)), append(s.Entries, entry)
	return true
}

// A builder gathers entries, merging the rows of one URL.
type builder struct {
	urls    Set
	summary ImportSummary
}

func (b *builder) add(u weburl.URL, weight int64) {
	if !b.urls.Add(Entry{URL: u, Clicks: weight}) {
		b.summary.Merged++
	}
}

func (b *builder) list() List {
	return List{Entries: b.urls.Entries, HasClicks: b.summary.WeightColumn != "", Import: b.summary}
}

func (b *builder) finish() (List, error) {
	if len(b.urls.Entries) == 0 {
		return List{}, fmt.Errorf("%w. %s", ErrNoURLs, b.list().Summary())
	}
	return b.list(), nil
}
