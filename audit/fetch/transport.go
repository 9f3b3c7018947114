package fetch

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// transport is the bottom of the stack: net/http, over our dialer or through
// the proxy that the environment names.
type transport struct {
	direct, proxied *http.Transport
	proxyFor        func(*url.URL) (*url.URL, error)
	dialer          *dialer
}

func newTransport(ctx context.Context, options Options) *transport {
	t := &transport{dialer: newDialer(ctx, options), proxyFor: httpproxy.FromEnvironment().ProxyFunc()}
	t.direct = &http.Transport{
		TLSClientConfig:        &tls.Config{RootCAs: options.RootCAs},
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           4 * max(options.Concurrency, 64),
		MaxIdleConnsPerHost:    options.Concurrency,
		IdleConnTimeout:        time.Minute,
		TLSHandshakeTimeout:    options.Timeout,
		MaxResponseHeaderBytes: 1 << 20,
		// Without pings, every retry would go down the one connection that has died.
		HTTP2: &http.HTTP2Config{SendPingTimeout: options.Timeout / 2, PingTimeout: options.Timeout / 2},
	}
	t.proxied = t.direct.Clone()
	t.proxied.Proxy = func(request *http.Request) (*url.URL, error) { return t.proxyFor(request.URL) }
	t.direct.DialContext = t.dialer.dial
	return t
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := t.proxyFor(request.URL)
	if err != nil {
		return nil, errBadProxy // the error would quote the proxy's password
	}
	if _, pinned := t.dialer.pinned(request.URL.Hostname(), portOf(request.URL)); proxy == nil || pinned {
		return exchange(t.direct, request)
	}
	// The proxy does the dialling, so the name is all that can be checked.
	if err := t.dialer.checkName(request.Context(), request.URL.Hostname()); err != nil {
		return nil, err
	}
	if target := request.URL; target.Scheme == "http" && !strings.HasPrefix(target.Opaque, "//") {
		request = request.Clone(request.Context())
		request.URL.Opaque = "//" + target.Host + target.Opaque // a proxy needs the whole URL
	}
	return exchange(t.proxied, request)
}

func exchange(over *http.Transport, request *http.Request) (*http.Response, error) {
	response, err := over.RoundTrip(request)
	return response, mark(errExchange, err)
}

func portOf(target *url.URL) string {
	switch {
	case target.Port() != "":
		return target.Port()
	case target.Scheme == "http":
		return "80"
	}
	return "443"
}
