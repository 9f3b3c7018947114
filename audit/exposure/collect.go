package exposure

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// The well-known files.
const (
	guidePath = "/llms.txt"
	tdmPath   = "/.well-known/tdmrep.json"
)

// A Collector makes the requests that a crawl leaves out, and stores their
// answers so that [Of] needs no network.
type Collector struct {
	Client   *fetch.Client
	MayFetch func(weburl.URL) bool // for robotaudit
	Probe    []agents.Agent        // whose User-Agent strings to borrow
}

// Collect adds to a run whose crawl is over. When ctx ends it stores what it has and returns nil.
func (c Collector) Collect(ctx context.Context, db *store.Store, run store.Run) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // a stopped run is no failure
	}
	var files []store.File
	for _, path := range []string{guidePath, tdmPath} {
		if file := c.wellKnown(ctx, weburl.Origin(run.Home).At(path)); ctx.Err() == nil {
			files = append(files, file)
		}
	}
	probed, err := c.probe(ctx, db, run)
	if err != nil {
		return err
	}
	writer := db.Writer(run.ID)
	return errors.Join(writer.Write(store.Batch{Files: append(files, probed...)}), writer.Wait())
}

// wellKnown follows redirects itself, since robots.txt must allow each hop.
func (c Collector) wellKnown(ctx context.Context, address weburl.URL) store.File {
	const mostHops = 5
	file := store.File{URL: address.String(), Detail: "robots.txt does not let robotaudit fetch it"}
	for hops := 0; hops <= mostHops && ctx.Err() == nil && c.MayFetch(address); hops++ {
		response, err := c.Client.Get(ctx, address, fetch.Text())
		if err != nil {
			return store.File{URL: file.URL, Detail: fetch.Describe(err)}
		}
		if address = c.Client.Live(response.Location()); address.IsZero() {
			return declaration(file.URL, response)
		}
		file.Detail = "it redirects to " + address.String() + ", which was not followed"
	}
	return file
}

func declaration(address string, response *fetch.Response) store.File {
	file := store.File{URL: address, Status: response.Status}
	switch {
	case !response.OK(), response.Challenge != "", response.Cut != nil && !errors.Is(response.Cut, fetch.ErrTooLarge):
		file.Detail = response.Describe()
	case !strings.HasPrefix(http.DetectContentType(response.Body), "text/html"): // a catch-all page declares nothing
		file.Body = response.Body
	}
	return file
}
