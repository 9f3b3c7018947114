package render

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/network"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A load answers one page's requests.
type load struct {
	*Renderer
	job          Job
	calls        *cache        // a page that polls gets its first answer again
	slots        chan struct{} // fewer than the host's, so that a page whose requests hang leaves some to the others
	lacksTracker atomic.Bool   // a script was refused that the page may count on

	mu       sync.Mutex
	result   Result
	requests map[weburl.URL]Request
	origins  map[weburl.Origin]bool
	fetched  int
	reloads  int
	open     int  // requests that are yet to be answered
	active   bool // there was a request for something new since the last call of takeActivity
}

func newLoad(r *Renderer, job Job) *load {
	return &load{
		Renderer: r, job: job, calls: newCache(), requests: map[weburl.URL]Request{}, origins: map[weburl.Origin]bool{},
		slots: make(chan struct{}, max(1, r.client.Concurrency()-1)),
	}
}

// A browserRequest is a request as the browser made it.
type browserRequest struct {
	fetch.Sent
	address  weburl.URL
	wantedAs network.ResourceType
	isPage   bool // it would replace the page itself
}

// answer returns what to give the browser, or nil to fail the request.
func (l *load) answer(ctx context.Context, a browserRequest) *fetch.Response {
	if a.isPage {
		return l.answerPage(ctx, a)
	}
	kind, matters := kindOf(a, l.job.Address.Origin())
	matters = matters && (!isReport(a) || l.mayPost(a.address))
	if !matters && a.wantedAs == network.ResourceTypeScript {
		l.lacksTracker.Store(true)
	}
	if !matters || !l.note(Request{URL: a.address, Kind: kind}) {
		return nil
	}
	if kind == Media {
		return placeholder(a.wantedAs)
	}
	err := l.permit(ctx, a)
	if errors.Is(err, ErrBlocked) {
		l.note(Request{URL: a.address, Kind: kind, Blocked: true})
		return nil
	}
	var response *fetch.Response
	if err == nil {
		response, err = l.get(ctx, a, kind)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		l.trouble(store.Withheld, a, "the page ran out of time")
		return nil
	case err != nil:
		l.trouble(store.Withheld, a, fetch.Describe(err))
		return nil
	case response.Cut != nil, response.Challenge != "", response.Status == http.StatusTooManyRequests:
		l.trouble(store.Withheld, a, response.Describe())
		return nil
	case response.Status == http.StatusForbidden: // it may be only we who are turned away
		l.trouble(store.Withheld, a, response.Describe())
	case response.Status >= 400:
		l.trouble(store.RequestFailed, a, response.Describe())
	}
	return response
}

// permit takes a preflight for the request that it asks about. We send no POST unasked, as it may change something.
func (l *load) permit(ctx context.Context, a browserRequest) error {
	if err := l.count(a.address.Origin()); err != nil {
		return err
	}
	if err := l.job.Permit(ctx, a.address); err != nil {
		return err
	}
	method := a.Method
	if method == http.MethodOptions {
		method = a.Header.Get("Access-Control-Request-Method")
	}
	if method == http.MethodGet || method == http.MethodHead || method == http.MethodPost && l.mayPost(a.address) {
		return nil
	}
	return errors.New("robotaudit sends no such request unasked")
}

// answerPage serves the page, and takes a script's wish for any other as a redirect.
func (l *load) answerPage(ctx context.Context, a browserRequest) *fetch.Response {
	const mostReloads = 2
	l.mu.Lock()
	document := l.result.Document
	isOther := document != nil && a.address != l.job.Address
	if isOther && a.Method == http.MethodGet && l.result.Redirect.IsZero() {
		l.result.Redirect = a.address
	}
	isRefused := isOther || a.Method != http.MethodGet || l.reloads > mostReloads
	l.reloads++
	l.mu.Unlock()
	if isRefused {
		return nil
	}
	if document != nil {
		return document
	}
	document, err := l.client.Get(ctx, l.job.Address, fetch.Page())
	switch {
	case err != nil:
		l.trouble(store.NotRendered, a, fetch.Describe(err))
	case !document.OK(), document.Cut != nil, document.Challenge != "":
		l.trouble(store.NotRendered, a, document.Describe())
	default:
		l.mu.Lock()
		defer l.mu.Unlock()
		l.result.Document = document
		return document
	}
	return nil
}

// kindOf returns false for a request that adds no content, which Googlebot drops too.
func kindOf(a browserRequest, page weburl.Origin) (_ Kind, matters bool) {
	if isTracker(a.address, page) || isPrefetch(a.Header) || a.Header.Get("Accept") == "text/event-stream" {
		return 0, false
	}
	switch a.wantedAs {
	case network.ResourceTypeScript:
		return Script, true
	case network.ResourceTypeStylesheet:
		return Style, true
	case network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia:
		return Media, true
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight:
		return Call, true
	case network.ResourceTypeDocument: // another site's frame is no part of the page
		return Call, a.address.Origin().Related(page)
	case network.ResourceTypeOther: // a worker's script, or an icon
		return Script, !strings.HasPrefix(a.Header.Get("Accept"), "image/")
	}
	return 0, false
}

// note records a request, and reports whether it is within the limit.
func (l *load) note(request Request) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, isKnown := l.requests[request.URL]
	if !isKnown && len(l.requests) == maxFiles {
		return request.Kind != Media // others have a limit of their own
	}
	l.active = l.active || !isKnown && request.Kind != Media
	if !isKnown || request.Blocked {
		l.requests[request.URL] = request
	}
	return true
}

// placeholder stands in for a picture, so that a script that waits for one goes on.
func placeholder(wantedAs network.ResourceType) *fetch.Response {
	if wantedAs != network.ResourceTypeImage {
		return nil
	}
	return &fetch.Response{
		Status: http.StatusOK, Header: http.Header{"Content-Type": {"image/svg+xml"}, "Access-Control-Allow-Origin": {"*"}},
		Body: []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="64" height="48" viewBox="0 0 1 1" preserveAspectRatio="none"><path d="M0 0h1v1H0" fill="#ddd"/></svg>`),
	}
}

// count refuses a request that is past the page's limits.
func (l *load) count(origin weburl.Origin) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fetched++
	if len(l.origins) < maxHosts {
		l.origins[origin] = true
	}
	if l.fetched > MaxRequests || !l.origins[origin] {
		return fmt.Errorf("the page went past the limit of %d requests, to %d hosts", MaxRequests, maxHosts)
	}
	return nil
}

// get shares scripts and styles among all pages, as Googlebot does.
func (l *load) get(ctx context.Context, a browserRequest, kind Kind) (*fetch.Response, error) {
	from, key := l.cache, a.address.String()+" "+a.Header.Get("Origin")
	if kind == Call {
		from, key = l.calls, fmt.Sprint(a.Method, a.address, a.Header, sha256.Sum256(a.Body))
	}
	return from.get(ctx, key, func() (*fetch.Response, error) {
		l.slots <- struct{}{}
		defer func() { <-l.slots }()
		return l.client.Get(ctx, a.address, fetch.Resource(a.Sent))
	})
}

// opened counts a request as begun, or with -1 as answered.
func (l *load) opened(n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open += n
}

// takeActivity reports whether the page has asked for anything new since the last call, or still waits for an answer.
func (l *load) takeActivity() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	was := l.active || l.open > 0
	l.active = false
	return was
}

// allowance is how long the page may take, which grows with each request at a slow pace.
func (l *load) allowance() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return min(l.client.Timeout()+time.Duration(l.Tabs()*(1+l.fetched))*l.client.Interval(l.job.Address.Origin()), maxWait)
}

// soFar returns a copy of the result, with the requests made until now.
func (l *load) soFar() *Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	result := l.result
	result.Requests = slices.SortedFunc(maps.Values(l.requests), func(a, b Request) int { return strings.Compare(a.URL.String(), b.URL.String()) })
	return &result
}
