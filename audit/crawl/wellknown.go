package crawl

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// The well-known files.
const (
	LLMsPath   = "/llms.txt"
	TDMRepPath = "/.well-known/tdmrep.json"
)

// FetchExtras follows [Crawler.Run] with the requests that are no part of the crawl:
// the well-known files and the probes. When ctx ends it stores what it has and returns nil.
func (c *Crawler) FetchExtras(ctx context.Context) error {
	var files []store.File
	for _, path := range []string{LLMsPath, TDMRepPath} {
		if file := c.wellKnown(ctx, c.scope.Home.At(path)); ctx.Err() == nil {
			files = append(files, file)
		}
	}
	files = append(files, c.probe(ctx)...)
	return errors.Join(c.writer.Write(store.Batch{Files: files}), c.writer.Wait())
}

// wellKnown follows redirects itself, since robots.txt must allow each hop.
func (c *Crawler) wellKnown(ctx context.Context, address weburl.URL) store.File {
	const mostHops = 5
	file := store.File{URL: address.String(), Detail: "robots.txt does not let robotaudit fetch it"}
	for hops := 0; hops <= mostHops && ctx.Err() == nil && c.MayFetch(address); hops++ {
		response, err := c.client.Get(ctx, address, fetch.Text())
		if err != nil {
			return store.File{URL: file.URL, Detail: fetch.Describe(err)}
		}
		if address = c.client.Live(response.Location()); address.IsZero() {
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
