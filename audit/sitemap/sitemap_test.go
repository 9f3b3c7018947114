package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"robotaudit/audit/weburl"
)

const (
	site        = "https://example.com"
	declaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	openURLSet  = `<urlset xmlns="` + namespace + `">`
)

var served = weburl.Restore(site + "/maps/sitemap.xml")

func read(text string) File { return Read(strings.NewReader(text), served) }

func urlset(locs ...string) string {
	return openURLSet + "\n<url><loc>" + strings.Join(locs, "</loc></url>\n<url><loc>") + "</loc></url>\n</urlset>\n"
}

func pack(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

// short lists URLs in one line, those of the test site by their path.
func short(urls []weburl.URL) string {
	texts := make([]string, len(urls))
	for i, u := range urls {
		texts[i] = strings.TrimPrefix(u.String(), site)
	}
	return strings.Join(texts, " ")
}

func checkFaults(t *testing.T, file File, want ...fault) {
	t.Helper()
	if !slices.EqualFunc(file.Warnings, want, func(got string, f fault) bool { return strings.HasPrefix(got, f.explanation()) }) {
		t.Errorf("warnings are %q, want kinds %v", file.Warnings, want)
	}
}

type sample struct {
	name, text, pages string
	faults            []fault
}

func samples() []sample {
	two := urlset(site+"/a", site+"/b")
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(two) }
	declare := func(charset string) string { return `<?xml version="1.0" encoding="` + charset + `"?>` }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declare("UTF-16") + urlset(site+"/café"))
	return []sample{
		{"clean", declaration + two, "/a /b", nil},
		{"byte order mark", "\uFEFF" + declaration + two, "/a /b", nil},
		{"comments and a style sheet", declaration + `<?xml-stylesheet href="a.xsl"?><!-- <html> & --> ` + two + "<!-- cached -->", "/a /b", nil},
		{"blank lines first", "\uFEFF\n\n" + declaration + two, "/a /b", []fault{textBefore}},
		{"PHP warning first", "<br />\n<b>Warning</b>: $x in <b>/www/a.php</b><br />\n" + declaration + two, "/a /b", []fault{textBefore}},
		{"script last", two + "<script>a()</script>", "/a /b", []fault{textAfter}},
		{"two documents", two + urlset(site+"/c"), "/a /b /c", []fault{textAfter}},
		{"gzip", pack(two), "/a /b", nil},
		{"gzip twice", pack(pack(two)), "/a /b", nil},
		{"comment after gzip", pack(two) + "<!-- served from the cache -->", "/a /b", nil},
		{"references", urlset(site + "/s?a=1&amp;b=&#50;&#x26;c"), "/s?a=1&b=2&c", nil},
		{"bare ampersand", urlset(site+"/a", site+"/s?a=1&b=2&copy=3&amp=1;", site+"/b"), "/a /s?a=1&b=2&copy=3&amp=1; /b", []fault{bareAmpersand}},
		{"HTML entity", urlset(site + "/caf&eacute;"), "/caf%C3%A9", []fault{bareAmpersand}},
		{"CDATA", urlset("\n <![CDATA[" + site + "/s?a=1&b=<2>]]>\n"), "/s?a=1&b=%3C2%3E", nil},
		{"white space in loc", urlset("\n\t "+site+"/a\u00A0\r\n", site+"/b c"), "/a /b%20c", nil},
		{"comment in loc", urlset(site + "/<!-- slug -->a"), "/a", nil},
		{"entry commented out", swap("</urlset>", "<!-- <url><loc>"+site+"/c</loc></url> --></urlset>"), "/a /b", nil},
		{"control bytes", urlset(site+"/a\x00\x0B", site+"/\x1Bb"), "/a /b", []fault{badBytes}},
		{"undeclared Latin-1", urlset(site+"/caf\xE9", site+"/b"), "/caf%E9 /b", []fault{badBytes}},
		{"declared Latin-1", declare("ISO-8859-1") + urlset(site+"/caf\xE9"), "/caf%C3%A9", []fault{otherCharset}},
		{"UTF-16", utf16, "/caf%C3%A9", []fault{otherCharset}},
		{"UTF-16 in name only", declare("utf-16") + urlset(site+"/café"), "/caf%C3%A9", nil},
		{"no namespace", swap(openURLSet, "<urlset>"), "/a /b", []fault{wrongNamespace}},
		{"https namespace", swap("http://www", "https://www"), "/a /b", []fault{wrongNamespace}},
		{"prefixed", swap("</", "</sm:", "<", "<sm:", "xmlns", "xmlns:sm"), "/a /b", nil},
		{"upper case", swap("loc>", "LOC>", "urlset", "UrlSet"), "/a /b", []fault{upperCaseTag}},
		{"loc left open", swap("</loc>", ""), "/a /b", []fault{misplacedTag}},
		{"url left open", swap("</url>", ""), "/a /b", []fault{misplacedTag}},
		{"relative", urlset("/a", "b.html", "//example.com/c", "example.com/d"), "/a /maps/b.html /c /d", []fault{relativeURL}},
		{"no URLs", urlset("", "None", "{{ page.url }}", "mailto:a@example.com", "ftp://example.com/", site+"/a"), "/a", []fault{notURL}},
		{"repeats", urlset(site+"/a", site+"/a#top"), "/a /a", nil},
		{"no entries", strings.TrimSuffix(openURLSet, ">") + "/>", "", []fault{noEntries}},
		{"text", "\uFEFF" + site + "/a\r\n\r\n " + site + "/b?x=<1>\r" + site + "/c\t2027-01-01", "/a /b?x=%3C1%3E /c", nil},
		{"untidy text", "Pages\n" + site + "/a\n/b\n", "/a /b", []fault{relativeURL, notURL}},
		{"RSS", `<rss><channel><title>T</title><link>` + site + `/</link><image><link>` + site + `/logo</link></image>
			<item><title/><atom:link href="/x"/><description><![CDATA[<link>/y</link>]]></description><link>` + site + `/a</link></item>
			</channel></rss>`, "/a", nil},
		{"Atom", `<feed><link href="` + site + `/"/><entry><link rel="edit" href="` + site + `/x"/>
			<source><link href="` + site + `/y"/></source><link title='a=b' href = '` + site + `/a?b&amp;c'/></entry></feed>`, "/a?b&c", nil},
	}
}

func TestForms(t *testing.T) {
	for _, s := range samples() {
		t.Run(s.name, func(t *testing.T) {
			for _, file := range []File{read(s.text), Read(iotest.OneByteReader(strings.NewReader(s.text)), served)} {
				if got := short(file.Pages); got != s.pages || file.Err != nil {
					t.Errorf("pages are %q, %v; want %q", got, file.Err, s.pages)
				}
				checkFaults(t, file, s.faults...)
			}
		})
	}
}

func TestFormats(t *testing.T) {
	for text, want := range map[string]Format{
		"<urlset/>": URLSet, "<sitemapindex/>": Index, site: Text, "<rss/>": RSS, "<rdf:RDF/>": RSS, "<feed/>": Atom,
	} {
		if got := read(text); got.Format != want || got.Err != nil {
			t.Errorf("%s is %q, %v; want %q", text, got.Format, got.Err, want)
		}
	}
}

func TestIndex(t *testing.T) {
	file := read(`<sitemapindex xmlns="` + namespace + `">
		<sitemap><loc>` + site + `/a.xml</loc><lastmod>2027-01-01</lastmod></sitemap>
		<url><loc>` + site + `/b.xml.gz</loc></url></sitemapindex>`)
	if got := short(file.Sitemaps); got != "/a.xml /b.xml.gz" || file.Pages != nil {
		t.Errorf("children are %q and pages %v", got, file.Pages)
	}
	checkFaults(t, file, misplacedTag)
}

func TestExtensionsAreNotPages(t *testing.T) {
	entry := strings.ReplaceAll(`<url>
		<image:image><image:loc>@/1.jpg</image:loc></image:image>
		<image xmlns="http://www.google.com/schemas/sitemap-image/1.1"><loc>@/2.jpg</loc></image>
		<loc>@/a</loc>
		<video:video><video:thumbnail_loc>@/3.jpg</video:thumbnail_loc><video:content_loc>@/4.mp4</video:content_loc></video:video>
		<xhtml:link rel="alternate" hreflang="de" href="@/de?a&reg_id=1"/>
		<xhtml:link rel="amphtml" href="@/amp"/></url>`, "@", site)
	file := read(openURLSet + entry + entry + "</urlset>")
	got := []string{short(file.Pages), short(file.Media), short(file.Alternates)}
	if want := []string{"/a /a", "/1.jpg /2.jpg /3.jpg /4.mp4", "/de?a&reg_id=1"}; !slices.Equal(got, want) {
		t.Errorf("pages, media and alternates are %q, want %q", got, want)
	}
}

func TestWarningsCountAndQuote(t *testing.T) {
	file := Read(strings.NewReader(urlset("/a\u202E", "/b")), weburl.URL{})
	want := []string{`Entries that are not full web addresses were skipped (2 times, first "/a\u202e").`}
	if !slices.Equal(file.Warnings, want) {
		t.Errorf("warnings are %q, want %q", file.Warnings, want)
	}
}

func TestNotSitemaps(t *testing.T) {
	for text, want := range map[string]error{
		"":       errEmpty,
		" \r\n":  errEmpty,
		pack(""): errEmpty,
		"<!DOCTYPE html><title>Shop</title>\n" + site + "/a\n": errWebPage,
		"<HTML><body><urlset></urlset>":                        errWebPage,
		declaration + "<Error><Code>NoSuchKey</Code></Error>":  errOtherKind,
		"User-agent: *\nSitemap: " + site + "/s.xml\n":         errOtherKind,
		"/* a style sheet */\n":                                errOtherKind,
		`{"url": "` + site + `/"}`:                             errOtherKind,
		"\x89PNG\r\n\x1A\n\x00\x00":                            errOtherKind,
	} {
		if file := read(text); !errors.Is(file.Err, want) || file.Format != "" || file.Pages != nil || file.Warnings != nil {
			t.Errorf("%q gives %+v, want only %v", text, file, want)
		}
	}
}

func numbered(n int) []string {
	urls := make([]string, n)
	for i := range urls {
		urls[i] = fmt.Sprintf("%s/products/%d/details", site, i+1)
	}
	return urls
}

func TestCutOffKeepsWholeEntries(t *testing.T) {
	reset := errors.New("connection reset")
	urls := numbered(2000)
	markup, text := urlset(urls...), strings.Join(urls, "\n")
	for _, into := range []int{-3, 0, 25, len(urls[1000]), len(urls[1000]) + len("</loc>")} {
		cut := markup[:strings.Index(markup, urls[1000])+into]
		if file := read(cut); len(file.Pages) != 1000 || !errors.Is(file.Err, ErrCutOff) {
			t.Errorf("ending in %q: %d pages, %v", cut[len(cut)-20:], len(file.Pages), file.Err)
		}
	}
	for _, whole := range []string{markup, text} {
		cut := strings.NewReader(whole[:strings.Index(whole, urls[1000])+25])
		if file := Read(io.MultiReader(cut, iotest.ErrReader(reset)), served); len(file.Pages) != 1000 || !errors.Is(file.Err, reset) {
			t.Errorf("%s: %d pages, %v", file.Format, len(file.Pages), file.Err)
		}
		packed := pack(whole)
		file := read(packed[:len(packed)/2])
		if n := len(file.Pages); n == 0 || file.Pages[n-1].String() != urls[n-1] || !errors.Is(file.Err, ErrCutOff) {
			t.Errorf("half a gzip of %s: %d pages, %v", file.Format, n, file.Err)
		}
	}
	if file := Read(iotest.ErrReader(reset), served); !errors.Is(file.Err, reset) {
		t.Errorf("a failed read is reported as %v", file.Err)
	}
}

func TestPastTheProtocolLimits(t *testing.T) {
	checkFaults(t, read(urlset(numbered(ProtocolEntries)...)))
	padding := strings.Repeat("<!--"+strings.Repeat(" ", 1<<20)+"-->", ProtocolBytes>>20)
	file := read(urlset(numbered(ProtocolEntries+1)...) + padding)
	if len(file.Pages) != ProtocolEntries+1 || file.Err != nil {
		t.Errorf("read %d pages, %v", len(file.Pages), file.Err)
	}
	checkFaults(t, file, tooManyEntries, tooManyBytes)
}

// endless returns a gzip that unpacks to start and then 1 GB of unit.
func endless(start, unit string) io.Reader {
	return strings.NewReader(pack(start) + strings.Repeat(pack(strings.Repeat(unit, 1<<20/len(unit))), 1024))
}

func TestPastOurLimits(t *testing.T) {
	first := openURLSet + "<url><loc>" + site + "/a</loc></url>"
	deep := weburl.Restore(site + strings.Repeat("/folder", 1000) + "/")
	for name, c := range map[string]struct {
		r    io.Reader
		want error
	}{
		"one text":      {endless(first+"<url><loc>", "a"), errToken},
		"one tag":       {endless(first+"<url ", "a=b "), errToken},
		"one line":      {endless(site+"/a\n", "a"), errToken},
		"nesting":       {endless(first, "<a>"+strings.Repeat(" ", 1000)), errBytes},
		"entries":       {endless(site+"/a\n", "/a\n"), errBytes},
		"empty entries": {endless(first, "<loc></loc>"), errEntries},
	} {
		if file := Read(c.r, deep); !errors.Is(file.Err, c.want) || !errors.Is(file.Err, ErrTooLarge) || short(file.Pages[:1]) != "/a" {
			t.Errorf("%s: stopped with %v, want %v", name, file.Err, c.want)
		}
	}
	if file := read(pack(pack(pack(pack(first))))); !errors.Is(file.Err, errLayers) {
		t.Errorf("four layers of gzip give %v", file.Err)
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range samples() {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := read(text)
		urls := slices.Concat(file.Pages, file.Sitemaps, file.Alternates, file.Media)
		if file.Format == "" && (file.Err == nil || len(urls) > 0) {
			t.Fatalf("no format, yet %+v", file)
		}
		for _, u := range urls {
			if u.IsZero() || !strings.HasPrefix(u.Target(), "/") {
				t.Fatalf("%q is no URL", u)
			}
		}
		if warnings := strings.Join(file.Warnings, ""); hasBadBytes([]byte(warnings)) || strings.Contains(warnings, "\n") {
			t.Fatalf("warnings are not plain text: %q", warnings)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.ReplaceAll(urlset(numbered(ProtocolEntries)...), "</loc>", "</loc><lastmod>2027-01-01</lastmod>")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		read(text)
	}
}
