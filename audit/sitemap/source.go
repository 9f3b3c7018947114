package sitemap

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is how far into a file the sitemap itself must have begun.
const headBytes = 64 << 10

var (
	errBytes  = fmt.Errorf("%w: it holds more than %d MB", ErrTooLarge, MaxBytes>>20)
	errToken  = fmt.Errorf("%w: one tag or line runs past %d MB", ErrTooLarge, MaxTokenBytes>>20)
	errLayers = fmt.Errorf("%w: it is compressed more than %d times over", ErrTooLarge, MaxLayers)

	declaredCharset = regexp.MustCompile(`<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
)

// read reads a stream from which some layers of gzip have been taken already.
func (c *collector) read(r io.Reader, layers int) error {
	// Every layer is metered: an outer one can be huge and still yield nothing.
	metered := &meter{r: r}
	content, head := peek(metered)
	if !bytes.HasPrefix(head, []byte("\x1F\x8B")) {
		err := c.readUnpacked(content, head)
		if metered.count > ProtocolBytes {
			c.faults.note(tooManyBytes, "")
		}
		return err
	}
	inner, err := gzip.NewReader(content)
	switch {
	case err != nil:
		return err
	case layers == MaxLayers:
		return errLayers
	}
	return c.read(inner, layers+1)
}

// readUnpacked converts content to UTF-8, and reads it as XML or as plain text.
func (c *collector) readUnpacked(content io.Reader, head []byte) error {
	decoder, charsetName := decoderFor(head)
	if charsetName != "" {
		c.faults.note(otherCharset, charsetName)
	}
	text, head := peek(transform.NewReader(content, decoder))
	if isMarkup(head) {
		return c.readMarkup(text)
	}
	return c.readText(text)
}

// peek returns the start of a stream without consuming it. The streams here
// repeat their error, so one that shortens the head is met again by the reader.
func peek(r io.Reader) (io.Reader, []byte) {
	buffered := bufio.NewReaderSize(r, headBytes)
	head, _ := buffered.Peek(headBytes)
	return buffered, head
}

// decoderFor goes by the byte order mark, and then by the XML declaration.
func decoderFor(head []byte) (transform.Transformer, string) {
	if _, name, marked := charset.DetermineEncoding(head[:min(len(head), 3)], ""); marked {
		return unicode.BOMOverride(transform.Nop), strings.TrimPrefix(name, "utf-8")
	}
	if match := declaredCharset.FindSubmatch(head[:min(len(head), 1024)]); match != nil {
		// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
		if encoding, name := charset.Lookup(string(match[1])); encoding != nil && !strings.HasPrefix(name, "utf-") {
			return encoding.NewDecoder(), string(match[1])
		}
	}
	return transform.Nop, ""
}

func isMarkup(head []byte) bool {
	return !bytes.HasPrefix(bytes.TrimSpace(head), []byte("http")) && bytes.Contains(head, []byte("<"))
}

// A meter counts the bytes of a stream and ends it at [MaxBytes].
type meter struct {
	r     io.Reader
	count int
	err   error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.err == nil {
		n, m.err = m.r.Read(p)
		m.count += n
		if m.count > MaxBytes {
			m.err = errBytes
		}
	}
	return n, m.err
}
