package fetch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"time"
)

// A Kind says how much of a response is worth having.
type Kind struct {
	MaxBytes      int64 // after decompression
	timeoutFactor float64
	htmlOnly      bool
	userAgent     string // sent in place of our own
	sent          *Sent  // nil unless a page's script makes the request

	buffer *bytes.Buffer
}

// Page reads HTML and leaves any other body on the server.
func Page() Kind { return Kind{MaxBytes: 16 << 20, timeoutFactor: 1, htmlOnly: true} }

// Text reads robots.txt and other small files, far enough past the 500 KiB
// that crawlers read to say what they miss.
func Text() Kind { return Kind{MaxBytes: 2 << 20, timeoutFactor: 1} }

// Sitemap reads a large file that a server may be slow to build.
func Sitemap() Kind { return Kind{MaxBytes: 100 << 20, timeoutFactor: 3} }

// Probe asks for a page under another crawler's User-Agent. No answer to it
// is retried, since a refusal is what it is there to find.
func Probe(userAgent string) Kind {
	kind := Page()
	kind.userAgent = userAgent
	return kind
}

// Sent is what a browser sends with a request.
type Sent struct {
	Method string
	Header http.Header
	Body   []byte
}

// Resource makes a request for a page that is being rendered, and leaves it time to go on if that hangs.
func Resource(sent Sent) Kind {
	return Kind{MaxBytes: Page().MaxBytes, timeoutFactor: 0.5, sent: &sent}
}

// Into has the body read into the caller's buffer, over whatever that holds.
func (k Kind) Into(buffer *bytes.Buffer) Kind {
	k.buffer = buffer
	return k
}

type kindKey struct{}

func kindOf(request *http.Request) Kind { return request.Context().Value(kindKey{}).(Kind) }

func withKind(ctx context.Context, kind Kind) context.Context {
	return context.WithValue(ctx, kindKey{}, kind)
}

// limiter reads each body into memory within a size and a time. So the layers
// above can retry one that was cut short, and no response holds a connection.
type limiter struct {
	next    http.RoundTripper
	timeout time.Duration
}

func (l limiter) RoundTrip(request *http.Request) (*http.Response, error) {
	kind := kindOf(request)
	ctx, cancel := context.WithTimeout(request.Context(), time.Duration(float64(l.timeout)*kind.timeoutFactor))
	defer cancel()
	response, err := l.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	if types := response.Header["Content-Type"]; len(types) > 1 { // as when a proxy adds its own; browsers take the last
		response.Header.Set("Content-Type", types[len(types)-1])
	}
	body := kind.read(response)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	response.Body = body
	return response, nil
}

// read takes as much of a body as is worth having.
func (k Kind) read(response *http.Response) *body {
	const peekBytes = 64 << 10
	succeeded := response.StatusCode/100 == 2
	isStream := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	if succeeded && (!k.htmlOnly && !isStream || MayBeHTML(response.Header)) {
		return k.readBody(response, k.MaxBytes)
	}
	if succeeded && (response.ContentLength < 0 || response.ContentLength > peekBytes) {
		return &body{ReadCloser: http.NoBody} // a download, or a stream that may never end
	}
	// A peek keeps the connection open when the body is short, and shows a
	// challenge page for what it is.
	unwanted := k.readBody(response, peekBytes)
	unwanted.cut = nil
	return unwanted
}

// MayBeHTML reports whether a response says that it is HTML, or says nothing.
func MayBeHTML(header http.Header) bool {
	mediaType, _, _ := strings.Cut(strings.ToLower(header.Get("Content-Type")), ";")
	return mediaType == "" || strings.Contains(mediaType, "html")
}

// A body is a response's content in memory.
type body struct {
	io.ReadCloser
	data []byte
	cut  error
}

func bodyOf(response *http.Response) *body { return response.Body.(*body) }

func (k Kind) readBody(response *http.Response, limit int64) *body {
	content, err := decoded(response)
	if err != nil {
		return &body{ReadCloser: http.NoBody, cut: err}
	}
	buffer := cmp.Or(k.buffer, new(bytes.Buffer))
	buffer.Reset()
	buffer.Grow(int(min(max(response.ContentLength, 0), limit)) + bytes.MinRead)
	// Past this, the buffer takes its full size in one step: doubling would leave more behind than it holds.
	const large = 8 << 20
	source := &io.LimitedReader{R: content, N: limit + 1}
	read, err := buffer.ReadFrom(io.LimitReader(source, large))
	if err == nil && read == large {
		buffer.Grow(int(source.N) + bytes.MinRead)
		_, err = buffer.ReadFrom(source)
	}
	err = mark(errDamaged, err)
	if source.N == 0 {
		buffer.Truncate(int(limit))
		err = ErrTooLarge
	}
	return &body{ReadCloser: io.NopCloser(buffer), data: buffer.Bytes(), cut: err}
}
