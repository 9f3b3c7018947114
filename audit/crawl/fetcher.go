package crawl

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"github.com/gocolly/colly/v2"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// A visit is what came of fetching one page, before its URLs have ids.
type visit struct {
	page.Page
	response store.Response
	err      error // why there was no answer
}

// redirect returns where the page sends its visitors, if anywhere.
func (v *visit) redirect() weburl.URL {
	for _, reference := range v.References {
		if reference.Relation == page.Redirect {
			return reference.URL
		}
	}
	return weburl.URL{}
}

// visit fetches a page, or learns from the server that the stored one still holds.
func (c *Crawler) visit(ctx context.Context, address weburl.URL) *visit {
	f := c.fetchers.Get().(*fetcher)
	defer c.fetchers.Put(f)
	if stored, known := c.memory.recall(ctx, address); known {
		v := f.visit(ctx, address, fetch.PageIfChanged(stored.ETag, stored.LastModified))
		if v.response.Status != http.StatusNotModified {
			return v
		}
		// A header that a 304 leaves out may be gone, or only not repeated, so
		// any difference in the headers is settled by a whole download.
		if v.response.HeaderFacts == stored.HeaderFacts {
			return c.memory.visitOf(stored)
		}
	}
	return f.visit(ctx, address, fetch.Page())
}

// A fetcher drives one colly collector, for one page at a time.
//
// It is also that collector's transport. Colly would rewrite the URL, follow
// redirects, and copy, unpack and decode the body by its own guesses, so it is
// shown only the status, and the answer stays here.
type fetcher struct {
	client    *fetch.Client
	collector *colly.Collector
	body      bytes.Buffer

	address weburl.URL
	kind    fetch.Kind
	answer  *fetch.Response
	result  *visit
}

// newFetcher takes a pool of [page.Reader], of which far fewer are busy than fetchers.
func newFetcher(client *fetch.Client, readers *sync.Pool) *fetcher {
	f := &fetcher{client: client, collector: &colly.Collector{}}
	f.collector.Init() // NewCollector would read COLLY_* variables
	f.collector.AllowURLRevisit = true
	f.collector.ParseHTTPErrorResponse = true
	f.collector.MaxBodySize = 0
	f.collector.DisableCookies()
	f.collector.SetRequestTimeout(0)
	f.collector.WithTransport(f)
	f.collector.OnResponse(func(*colly.Response) {
		reader := readers.Get().(*page.Reader)
		defer readers.Put(reader)
		f.result = read(reader, f.answer)
		f.result.response.Validators = validatorsOf(f.answer, f.result.response.Problem)
	})
	return f
}

func (f *fetcher) visit(ctx context.Context, address weburl.URL, kind fetch.Kind) *visit {
	f.address, f.kind, f.collector.Context = address, kind, ctx
	defer func() { f.answer, f.result = nil, nil }()
	if err := f.collector.Visit(address.String()); err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // without colly's spelling of the URL
		}
		problem, detail := failure(err)
		return &visit{err: err, response: store.Response{Problem: problem, Detail: detail}}
	}
	return f.result
}

func (f *fetcher) RoundTrip(request *http.Request) (_ *http.Response, err error) {
	if f.answer, err = f.client.Get(request.Context(), f.address, f.kind.Into(&f.body)); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: f.answer.Status, Header: http.Header{}, Uncompressed: true, Body: http.NoBody}, nil
}

// read turns an answer into a visit. An error page's links are not the site's.
func read(reader *page.Reader, answer *fetch.Response) *visit {
	v := &visit{response: store.Response{
		Status: answer.Status, ContentType: answer.Header.Get("Content-Type"), XRobotsTag: answer.Header["X-Robots-Tag"],
	}}
	v.response.Problem, v.response.Detail = problemWith(answer)
	if answer.Challenge != "" {
		v.response.XRobotsTag = nil // the challenge's, not the page's
		return v
	}
	if target := answer.Location(); !target.IsZero() {
		v.References = []page.Reference{{URL: target, Relation: page.Redirect}}
	}
	if !answer.OK() {
		return v
	}
	body := answer.Body
	if !fetch.MayBeHTML(answer.Header) {
		body = nil
	}
	var err error
	if v.Page, err = reader.Read(answer.URL, answer.Header, body); err != nil {
		v.response.Problem, v.response.Detail = store.CutShort, "its text could not be decoded: "+err.Error()
	}
	switch {
	case v.response.Problem != "":
	case v.TooManyLinks:
		v.response.Problem, v.response.Detail = store.TooManyLinks, "it has more links than the limit"
	case v.LinkTooLong:
		v.response.Problem, v.response.Detail = store.LinkTooLong, "it has a link longer than the limit of "+words.Count(weburl.MaxLength, "byte")
	}
	return v
}

// failure names the problem when a request got no answer.
func failure(err error) (store.Problem, string) {
	switch {
	case fetch.Refused(err):
		return store.NotContacted, fetch.Describe(err)
	case errors.Is(err, fetch.ErrRateLimited):
		return store.RateLimited, fetch.Describe(err)
	}
	return store.NoAnswer, fetch.Describe(err)
}

// problemWith names what is wrong with an answer, if anything.
func problemWith(answer *fetch.Response) (problem store.Problem, detail string) {
	switch {
	case answer.Challenge != "":
		problem = store.Challenged
	case answer.Status == http.StatusTooManyRequests:
		problem = store.RateLimited
	case answer.Failed():
		problem = store.ServerError
	case errors.Is(answer.Cut, fetch.ErrTooLarge):
		problem = store.TooLarge
	case answer.Cut != nil:
		problem = store.CutShort
	default:
		return "", ""
	}
	return problem, answer.Describe()
}
