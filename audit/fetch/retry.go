package fetch

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const (
	maxAttempts = 3
	firstRetry  = 200 * time.Millisecond
)

// retrier repeats a request after a transient failure.
type retrier struct{ next http.RoundTripper }

func (r retrier) RoundTrip(request *http.Request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := r.next.RoundTrip(request)
		if attempt >= attemptsFor(response, err) || !kindOf(request).bearsRepeating(err) {
			return response, err
		}
		if err := sleep(request.Context(), firstRetry<<(attempt-1)); err != nil {
			return nil, err
		}
	}
}

// bearsRepeating is false for a probe that was answered, and for a script's request that hung or may have changed something.
func (k Kind) bearsRepeating(err error) bool {
	if k.sent != nil {
		return k.sent.Method != http.MethodPost && !errors.Is(err, context.DeadlineExceeded)
	}
	return err != nil || k.userAgent == ""
}

// attemptsFor returns how many attempts a request deserves, given its last result.
func attemptsFor(response *http.Response, err error) int {
	if err == nil {
		err = bodyOf(response).cut
	}
	switch {
	case isFinal(err):
		return 1
	case errors.Is(err, context.DeadlineExceeded):
		return 2 // each costs a whole timeout
	case err != nil:
		return maxAttempts
	case challenger(response) != "" || RetryAfter(response) > MaxRetryAfter:
		return 1
	case response.StatusCode == http.StatusTooManyRequests:
		return 2 * maxAttempts // the pacer is finding the rate that the server accepts
	case response.StatusCode >= 500 || response.StatusCode == http.StatusRequestTimeout:
		return maxAttempts
	}
	return 1
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
