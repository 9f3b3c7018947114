package fetch

import (
	"context"
	"net/http"
	"sync"

	"robotaudit/audit/weburl"
)

// A bypass is a link with a key in it. Holding pages and previews answer one with a cookie, and only that opens the other pages.
type bypass struct {
	mutex  sync.Mutex
	link   weburl.URL  // zero if there is none, and once it has been opened
	header http.Header // of every request to the site
}

func newBypass(options Options) *bypass {
	b := &bypass{header: options.Header.Clone()}
	if b.header == nil {
		b.header = http.Header{}
	}
	if HasPlaceholder([]byte(options.StartURI)) {
		b.link = options.Secrets.reveal(options.Site.At(options.StartURI), options.LiveURL.Origin())
	}
	return b
}

// open must come before each request to the site. It asks for the link until that has been answered.
func (b *bypass) open(ctx context.Context, transport http.RoundTripper) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.link.IsZero() {
		return nil
	}
	response, err := transport.RoundTrip(newRequest(withKind(ctx, Page()), b.link)) //nolint:bodyclose // in memory
	if err != nil {
		return err
	}
	later := http.Request{Header: b.header}
	for _, cookie := range response.Cookies() {
		later.AddCookie(cookie)
	}
	b.link = weburl.URL{}
	return nil
}
