package crawl

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/gocolly/colly/v2"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// load fetches and reads one page. Any goroutine may call it.
func (c *Crawler) load(ctx context.Context, address weburl.URL) *visit {
	l := c.loaders.Get().(*loader)
	defer c.loaders.Put(l)
	l.transport.address, l.collector.Context = address, ctx
	err := l.collector.Visit(address.String())
	if err == nil {
		return l.result
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without colly's spelling of the URL
	}
	problem, detail := failure(err)
	return &visit{err: err, response: store.Response{Problem: problem, Detail: detail, Fingerprint: store.Fingerprint{TextLength: store.UnknownLength}}}
}

// A loader requests pages through a colly collector, one at a time, and reads
// the status, headers and body that the collector's callback delivers.
type loader struct {
	collector *colly.Collector
	transport *pageTransport
	result    *visit
}

// newLoader takes a pool of [page.Reader], of which far fewer are busy than loaders.
func newLoader(client *fetch.Client, readers *sync.Pool) *loader {
	l := &loader{collector: &colly.Collector{}, transport: &pageTransport{client: client}}
	l.collector.Init()                 // NewCollector would read COLLY_* variables
	l.collector.AllowURLRevisit = true // the frontier knows what has been visited
	l.collector.IgnoreRobotsTxt = true // and the matcher what may be
	l.collector.ParseHTTPErrorResponse = true
	l.collector.MaxBodySize = 0 // the client limits size and time, and says when it has
	l.collector.SetRequestTimeout(0)
	l.collector.DisableCookies()
	l.collector.WithTransport(l.transport)
	l.collector.OnResponse(func(response *colly.Response) {
		reader := readers.Get().(*page.Reader)
		defer readers.Put(reader)
		l.result = read(reader, l.transport.answer(response))
	})
	return l
}

// A pageTransport sends a collector's requests through the client.
type pageTransport struct {
	client *fetch.Client
	buffer bytes.Buffer
	// address is the URL that was judged. It is requested in place of colly's
	// spelling, which turns /a%2Fb|c into /a/b%7Cc.
	address weburl.URL

	// What colly does not carry of the last answer. Given a Location it would follow
	// the redirect unjudged, and given a charset it would decode by that alone.
	location, contentType []string
	cut                   error
	challenge             string
}

func (t *pageTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	answer, err := t.client.Get(request.Context(), t.address, fetch.Page().Into(&t.buffer))
	if err != nil {
		return nil, err
	}
	header := answer.Header
	t.location, t.contentType, t.cut, t.challenge = header["Location"], header["Content-Type"], answer.Cut, answer.Challenge
	header.Del("Location")
	header.Del("Content-Type")
	return &http.Response{
		StatusCode: answer.Status, Header: header, Body: io.NopCloser(bytes.NewReader(answer.Body)),
		Uncompressed: true, // or colly would unpack whatever is named .xml.gz
	}, nil
}

// answer completes the response that colly delivered.
func (t *pageTransport) answer(response *colly.Response) *fetch.Response {
	header := *response.Headers
	header["Location"], header["Content-Type"] = t.location, t.contentType
	return &fetch.Response{URL: t.address, Status: response.StatusCode, Header: header, Body: response.Body, Cut: t.cut, Challenge: t.challenge}
}
