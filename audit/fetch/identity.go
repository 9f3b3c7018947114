package fetch

import (
	"bytes"
	"io"
	"maps"
	"net/http"

	"robotaudit/audit/weburl"
)

const userAgent = "Mozilla/5.0 (compatible; " + Token + "/1.0; robots.txt audit)"

// identity says who is asking, and adds the user's headers for the audited
// origin alone. Each redirect hop is a new request, so they cannot follow one.
type identity struct {
	next    http.RoundTripper
	site    weburl.Origin
	header  http.Header
	noCache bool
}

func (i identity) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")
	kind := kindOf(request)
	if sent := kind.sent; sent != nil {
		maps.Copy(request.Header, sent.Header)
		request.Method, request.ContentLength = sent.Method, int64(len(sent.Body))
		if len(sent.Body) > 0 {
			request.Body = io.NopCloser(bytes.NewReader(sent.Body))
		}
	}
	request.Header.Set("User-Agent", userAgent)
	if originOf(request) == i.site {
		maps.Copy(request.Header, i.header)
		request.Host = i.header.Get("Host")
		// Headers copied from a browser may ask for part of a page, or for a 304, which may leave out a new noindex.
		for _, name := range []string{"If-None-Match", "If-Modified-Since", "Range"} {
			request.Header.Del(name)
		}
	}
	request.Header.Set("Accept-Encoding", "gzip")
	if kind.userAgent != "" {
		request.Header.Set("User-Agent", kind.userAgent)
	}
	if i.noCache {
		request.Header.Set("Cache-Control", "no-cache")
	}
	return i.next.RoundTrip(request)
}
