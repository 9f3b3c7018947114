// Package fetch is the one HTTP stack. Each concern is an [http.RoundTripper]
// in a file of its own, and [New] stacks them.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
)

// Token is the name under which robotaudit reads robots.txt.
const Token = "robotaudit"

// Defaults for [Options].
const (
	DefaultConcurrency = 5
	DefaultTimeout     = 20 * time.Second
)

// Options configure a [Client]. Only Site is required.
type Options struct {
	// Site is the audited origin. Credentials go to it alone, and whether it is
	// public decides whether private addresses may be reached.
	Site weburl.Origin
	// StartURI is the path and query of the start page. If it has a key, the cookies that it sets are kept.
	StartURI string

	// LiveURL is the address that Site or Folder will have once it is live.
	// Requests for that address are answered by them instead.
	LiveURL weburl.URL
	Folder  *Folder

	// OffLimits is a site that is never contacted, in any form of its address.
	OffLimits weburl.Origin
	// Former is the address that Site has moved from, which SameOrigin lets through.
	Former weburl.Origin

	SameOrigin  bool // contact no origin but Site
	NoRetry     bool // for a caller that asks again by itself
	PublicOnly  bool // contact no private address, even if Site is on one
	Concurrency int  // requests in flight to one host
	Timeout     time.Duration

	// Rate is the most requests a second to one host, 0 for no limit.
	// When it is nil, the site's Crawl-delay sets the pace.
	Rate *float64

	NoCache bool        // ask caches on the way for a new copy
	Header  http.Header // credentials and other headers for Site
	RootCAs *x509.CertPool
	Resolve map[string]netip.Addr // by host name, or by host:port
	Secrets Secrets

	network network // replaced in tests
}

// A Client fetches politely: it paces each host, retries transient failures and
// bounds every response. It is safe for concurrent use.
type Client struct {
	options   Options
	transport http.RoundTripper
	bypass    *bypass
	pacer     *pacer     // nil for a folder
	network   *transport // likewise
}

// New builds a client.
func New(ctx context.Context, options Options) *Client {
	options.Concurrency = cmp.Or(options.Concurrency, DefaultConcurrency)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	client := &Client{options: options, bypass: newBypass(options)}
	if options.Folder != nil {
		client.transport = limiter{next: options.Folder, timeout: options.Timeout}
		return client
	}

	client.network = newTransport(ctx, options)
	var stack http.RoundTripper = identity{next: client.network, site: options.Site, header: client.bypass.header, noCache: options.NoCache}
	stack = limiter{next: stack, timeout: options.Timeout}
	client.pacer = &pacer{next: stack, concurrency: options.Concurrency, rate: options.Rate, hosts: map[string]*host{}}
	client.transport = retrier{next: client.pacer}
	if options.NoRetry {
		client.transport = client.pacer
	}
	return client
}

// Close releases the client's connections, or its folder.
func (c *Client) Close() error {
	if c.network == nil {
		return c.options.Folder.root.Close()
	}
	c.network.direct.CloseIdleConnections()
	c.network.proxied.CloseIdleConnections()
	return nil
}

// Concurrency returns how many requests the client lets one host have at once.
func (c *Client) Concurrency() int { return c.options.Concurrency }

// Timeout returns how long the client waits for one response.
func (c *Client) Timeout() time.Duration { return c.options.Timeout }

// A Response is what a server answered to one request.
type Response struct {
	URL    weburl.URL
	Status int
	Header http.Header
	Body   []byte
	Cut    error // why Body is not whole: [ErrTooLarge], a timeout or a lost connection

	// Challenge names the bot protection that answered in the site's place.
	Challenge string
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// Failed reports whether the server said that it could not answer just now.
func (r *Response) Failed() bool { return r.Status == http.StatusTooManyRequests || r.Status >= 500 }

// Location returns where a redirect leads. It is zero for any other response,
// and for a redirect to something that is no web address.
func (r *Response) Location() weburl.URL {
	redirects := []int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
	location := r.Header.Get("Location")
	if !slices.Contains(redirects, r.Status) || location == "" {
		return weburl.URL{}
	}
	// Browsers send a header's bytes back as they came, UTF-8 or not.
	target, _ := r.URL.Resolve(matcher.Escape(location)) // zero on failure, as documented
	return target
}

// Get requests one URL and follows no redirect.
func (c *Client) Get(ctx context.Context, address weburl.URL, kind Kind) (*Response, error) {
	served, err := c.servedAt(address)
	if err == nil && served.Origin() == c.options.Site {
		err = c.bypass.open(ctx, c.transport)
	}
	if err != nil {
		return nil, err
	}
	served = c.options.Secrets.reveal(served, address.Origin())
	response, err := c.transport.RoundTrip(newRequest(withKind(ctx, kind), served)) //nolint:bodyclose // in memory
	if err != nil {
		return nil, err
	}
	body := bodyOf(response)
	answer := &Response{
		URL: address, Status: response.StatusCode, Header: response.Header,
		Body: body.data, Cut: body.cut, Challenge: challenger(response),
	}
	c.options.Secrets.concealIn(answer)
	return answer, nil
}

// Follow requests a URL and follows up to limit redirects, which it counts.
// Past the limit, it returns the redirect that it did not follow.
func (c *Client) Follow(ctx context.Context, address weburl.URL, kind Kind, limit int) (*Response, int, error) {
	for hops := 0; ; hops++ {
		response, err := c.Get(ctx, address, kind)
		if err != nil {
			return nil, hops, err
		}
		address = response.Location()
		if address.IsZero() || hops == limit {
			return response, hops, nil
		}
	}
}

// Live returns a URL as an audit knows it: with no secret in it, and, if it is
// on the staging host, at the address that it will have once it is live.
func (c *Client) Live(address weburl.URL) weburl.URL {
	if !c.options.LiveURL.IsZero() && c.IsStaging(address.Origin()) {
		address = address.On(c.options.LiveURL.Origin())
	}
	return c.options.Secrets.concealURL(address)
}

// AsLive returns a text with the live address wherever it names the staging host, also as JSON escapes that.
func (c *Client) AsLive(text []byte) []byte {
	staging, live := c.options.Site, c.options.LiveURL.Origin()
	if !c.IsStaging(staging) {
		return text
	}
	escaped := func(origin weburl.Origin) []byte { return []byte(strings.ReplaceAll(string(origin), "/", `\/`)) }
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte(staging), []byte(live)), escaped(staging), escaped(live))
}

// IsStaging reports whether an origin stands in for the live one. That includes the http form
// of an https host, which is what a server behind a proxy takes its own address to be.
func (c *Client) IsStaging(origin weburl.Origin) bool {
	staging, live := c.options.Site, c.options.LiveURL.Origin()
	if live == "" || origin == live {
		return false
	}
	return origin == staging || staging.Scheme() == "https" && origin.Host() == staging.Host() && origin.Site() != live.Site()
}

// servedAt returns where a request for address really goes.
func (c *Client) servedAt(address weburl.URL) (weburl.URL, error) {
	options := &c.options
	// Every form of the live name counts, so that nothing meant for staging
	// reaches production through a link to its http or www form.
	if !options.LiveURL.IsZero() && address.Origin().Site() == options.LiveURL.Origin().Site() {
		return address.On(options.Site), nil
	}
	confined := options.SameOrigin || options.Folder != nil || address.Origin().Site() == options.OffLimits.Site()
	if confined && address.Origin() != options.Site && address.Origin().Site() != options.Former.Site() {
		return weburl.URL{}, ErrOtherOrigin
	}
	return address, nil
}

// newRequest asks for exactly the URL that was judged. Left to itself,
// net/url would escape some paths again and refuse others.
func newRequest(ctx context.Context, address weburl.URL) *http.Request {
	origin := address.Origin()
	path, query, hasQuery := strings.Cut(address.RequestURI(), "?")
	target := &url.URL{Scheme: origin.Scheme(), Host: origin.Host(), Opaque: path, RawQuery: query, ForceQuery: hasQuery}
	if strings.HasPrefix(path, "//") { // would be taken for a host
		target.Opaque = "//" + target.Host + path
	}
	return (&http.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}).WithContext(ctx)
}

func originOf(request *http.Request) weburl.Origin {
	return weburl.Origin(request.URL.Scheme + "://" + request.URL.Host)
}
