package fetch

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"
)

const (
	minBackoff = 50 * time.Millisecond
	maxBackoff = 2 * time.Second

	// After this many rounds of failure in a row, the host is asked for a page
	// that it served before. If that fails too, it is given up.
	roundsBeforeCanary = 10
	maxCanaries        = 20
)

// A host is the state of one server: how fast it may be asked, and how it is coping.
type host struct {
	slots chan struct{}

	mu          sync.Mutex
	minInterval time.Duration // the least gap between requests: --rate or Crawl-delay
	backoff     time.Duration // a gap that grows under strain and fades after it
	lastStart   time.Time
	pausedTo    time.Time

	recent, usual time.Duration // response times: a moving average, and the lowest that it has lately been

	lastGood   *http.Request
	lastFailed time.Time
	rounds     int // of failure in a row; requests that fail together are one
	canaries   int
	lastCause  error // the kind of the last failure
	givenUp    bool
}

// wait blocks until the next request may start, and returns that time.
func (h *host) wait(ctx context.Context) (time.Time, error) {
	for {
		now := time.Now()
		remaining, err := h.claim(now)
		if err != nil || remaining <= 0 {
			return now, err
		}
		if err := sleep(ctx, remaining); err != nil {
			return now, err
		}
	}
}

// claim records the start of a request if one is due, and otherwise says how long to wait.
func (h *host) claim(now time.Time) (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.givenUp {
		return 0, h.lastCause
	}
	remaining := h.pausedTo.Sub(now)
	if gap := max(h.minInterval, h.backoff); gap > 0 {
		remaining = max(remaining, h.lastStart.Add(gap).Sub(now))
	}
	if remaining <= 0 {
		h.lastStart = now
	}
	return remaining, nil
}

func (h *host) raiseMinInterval(gap time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.minInterval = max(h.minInterval, gap)
}

func (h *host) answered(request *http.Request, took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.rounds = 0
	if kindOf(request).sent == nil { // a script's request may not bear repeating
		h.lastGood = request
	}

	if h.recent == 0 {
		h.recent, h.usual = took, took
	}
	// One very slow page is that page's fault, so its weight is capped.
	h.recent += (min(took, 4*h.recent+minBackoff) - h.recent) / 4
	// The usual time drifts up, so a site that is simply slow is not held back for ever.
	h.usual = min(h.recent, h.usual+(h.recent-h.usual)/64)

	if strained := h.recent > 3*h.usual+200*time.Millisecond; strained {
		h.backoff = max(h.backoff, min(h.recent/2, maxBackoff))
		return
	}
	h.backoff = h.backoff * 9 / 10
	if h.backoff < minBackoff/10 {
		h.backoff = 0
	}
}

func (h *host) failed(started time.Time, asked time.Duration, cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.givenUp {
		return
	}
	now := time.Now()
	h.lastCause, h.givenUp = cause, asked > MaxRetryAfter
	if started.After(h.lastFailed) {
		h.lastFailed = now
		h.rounds++
		// One lost connection is chance; a refusal, or a second loss, is strain.
		if errors.Is(cause, ErrRateLimited) || h.rounds > 1 {
			h.backoff = min(max(2*h.backoff, minBackoff), maxBackoff)
			asked = max(asked, min(4*h.backoff, maxBackoff))
		}
	}
	if until := now.Add(asked); until.After(h.pausedTo) {
		h.pausedTo = until
	}
}

// canary returns a request that once succeeded, when it is time to try it again.
func (h *host) canary() *http.Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rounds < roundsBeforeCanary || h.givenUp {
		return nil
	}
	h.canaries++
	h.rounds = 0
	h.givenUp = h.lastGood == nil || h.canaries > maxCanaries
	if h.givenUp {
		return nil
	}
	return h.lastGood
}

func (h *host) giveUp() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.givenUp = true
}
