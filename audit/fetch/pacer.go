package fetch

import (
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"robotaudit/audit/weburl"
)

// MaxRetryAfter is the longest pause that a host can ask for and still be waited for.
const MaxRetryAfter = 2 * time.Minute

// pacer gives each host its own connections and pace, so that a slow host
// holds up no other.
type pacer struct {
	next        http.RoundTripper
	concurrency int
	rate        *float64

	mu    sync.Mutex
	hosts map[string]*host
}

func (p *pacer) host(name string) *host {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.hosts[name]
	if h == nil {
		h = &host{slots: make(chan struct{}, p.concurrency)}
		if p.rate != nil && *p.rate > 0 {
			h.minInterval = time.Duration(float64(time.Second) / *p.rate)
		}
		p.hosts[name] = h
	}
	return h
}

func (p *pacer) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, host := request.Context(), p.host(request.URL.Host)
	select {
	case host.slots <- struct{}{}:
		defer func() { <-host.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if canary := host.canary(); canary != nil {
		// Many failures in a row may be one broken section of a healthy site.
		response, err := p.send(host, canary.WithContext(withKind(ctx, Page()))) //nolint:bodyclose // in memory
		if err != nil || isOverloaded(response) || isGatewayError(response) {
			host.giveUp()
		}
	}
	return p.send(host, request)
}

func (p *pacer) send(host *host, request *http.Request) (*http.Response, error) {
	started, err := host.wait(request.Context())
	if err != nil {
		return nil, err
	}
	response, err := p.next.RoundTrip(request)
	switch {
	case request.Context().Err() != nil || isFinal(err): // says nothing about the host's health
	case err != nil || isGatewayError(response):
		host.failed(started, 0, ErrHostDown)
	case isOverloaded(response):
		host.failed(started, RetryAfter(response), ErrRateLimited)
	default:
		host.answered(request, time.Since(started))
	}
	return response, err
}

func isOverloaded(response *http.Response) bool {
	status := response.StatusCode
	return (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable) && challenger(response) == ""
}

// isGatewayError reports whether a CDN or a proxy answered for a server that it cannot reach.
func isGatewayError(response *http.Response) bool {
	status := response.StatusCode
	return status == http.StatusBadGateway || status == http.StatusGatewayTimeout || status >= 521 && status <= 524 // Cloudflare's own
}

// RetryAfter reads both forms of the header (RFC 9110, section 10.2.3).
func RetryAfter(response *http.Response) time.Duration {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 { // chat services give fractions
		return time.Duration(min(seconds, math.MaxUint32) * float64(time.Second))
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The server's own clock is the one that the date was counted from.
	if now, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		return date.Sub(now)
	}
	return time.Until(date)
}

// ObeysCrawlDelay reports whether Crawl-delay sets this client's pace. It does
// not when the user chose a rate, or when there is no server, only a folder.
func (c *Client) ObeysCrawlDelay() bool { return c.pacer != nil && c.options.Rate == nil }

// SetCrawlDelay keeps requests to an origin's host at least delay apart.
func (c *Client) SetCrawlDelay(origin weburl.Origin, delay time.Duration) {
	if served, err := c.servedAt(origin.Root()); err == nil && c.ObeysCrawlDelay() {
		c.pacer.host(served.Origin().Host()).raiseMinInterval(delay)
	}
}

// Interval returns the least time between two requests to an origin's host.
func (c *Client) Interval(origin weburl.Origin) time.Duration {
	served, err := c.servedAt(origin.Root())
	if err != nil || c.pacer == nil {
		return 0
	}
	h := c.pacer.host(served.Origin().Host())
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.minInterval
}
