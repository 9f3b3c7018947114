package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"robotaudit/audit/fetch"
)

// A service that asks for fewer requests is waited for this often, and this long.
const (
	maxWaits = 3
	maxWait  = 10 * time.Second
)

func (c *Channel) post(ctx context.Context, m Message) error {
	body, err := payload(c.Service, m)
	if err != nil {
		return err
	}
	address := *c.URL
	if c.Service == Discord { // which otherwise reports success before it knows
		query := address.Query()
		query.Set("wait", "true")
		address.RawQuery = query.Encode()
	}
	// Following a redirect would turn the POST into a GET, and lose the message unseen.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return request(ctx, &client, http.MethodPost, &address, body)
}

// Ping tells a service that watches scheduled jobs that this one ran.
func Ping(ctx context.Context, address *url.URL) error {
	return request(ctx, &http.Client{Timeout: timeout}, http.MethodGet, address, nil)
}

func request(ctx context.Context, client *http.Client, method string, address *url.URL, body []byte) error {
	for waits := 0; ; waits++ {
		r, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
		if err != nil {
			return errors.New("its address is not usable")
		}
		r.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {fetch.Token}}
		response, err := client.Do(r)
		if err != nil {
			return errors.New(fetch.Describe(errors.Unwrap(err))) // the outer error holds the address
		}
		_ = response.Body.Close() // unread, as it may repeat the address
		wait := cmp.Or(fetch.RetryAfter(response), time.Second)
		if response.StatusCode != http.StatusTooManyRequests || waits == maxWaits || wait > maxWait {
			return statusError(response.StatusCode)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func statusError(status int) error {
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w with %s", ErrRejected, fetch.StatusText(status))
	case status == http.StatusTooManyRequests, status >= 500:
		return errors.New("it answers " + fetch.StatusText(status))
	}
	return errors.New("it answers " + fetch.StatusText(status) + ", so check its address")
}
