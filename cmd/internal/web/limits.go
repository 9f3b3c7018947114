package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"
)

const (
	maxFormBytes   = 16 << 20
	smallFormBytes = 64 << 10

	// Requests at once. Others wait their turn.
	maxLargeForms = 3
	maxJudging    = 2
)

// inTurn does some work when a limit has room for it, unless the client has gone by then.
func inTurn(ctx context.Context, limit *semaphore.Weighted, work func() error) error {
	if err := limit.Acquire(ctx, 1); err != nil {
		return err
	}
	defer limit.Release(1)
	return work()
}

// heavy marks a handler that may keep a processor busy.
func (s *server) heavy(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return inTurn(r.Context(), s.judging, func() error { return handle(w, r) })
	}
}

// withForm reads the form for a handler. A large one is left unread until its turn, and so takes no memory.
func (s *server) withForm(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		work := func() error {
			if err := readForm(r); err != nil {
				return err
			}
			return handle(w, r)
		}
		if isSmall := r.ContentLength >= 0 && r.ContentLength <= smallFormBytes; isSmall {
			return work()
		}
		return inTurn(r.Context(), s.largeForms, work)
	}
}

func readForm(r *http.Request) error {
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(maxFormBytes)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("a form can hold at most %d MB: zip a list of URLs, or shorten it", maxFormBytes>>20)}
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return refusal{http.StatusBadRequest, "the form arrived damaged, or has too many fields: send it again"}
	}
	for field, values := range r.Form {
		size := 0
		for _, value := range values {
			size += len(value)
		}
		if most := maxBytesOf(field); size > most {
			return refusal{http.StatusRequestEntityTooLarge, "a field holds more than the " + humanize.IBytes(uint64(most)) + " that it can take: shorten it"}
		}
	}
	return nil
}

func maxBytesOf(field string) int {
	switch field {
	case "robots", "live", "replaced":
		return 4 << 20 // room for the longest file that is fetched, with longer line endings or in base64
	case "Disallow", "Allow", "GroupDisallow", "GroupAllow", "Sitemaps", "include", "exclude":
		return 256 << 10
	}
	return 16 << 10
}
