package crawl

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// The well-known files.
const (
	LLMsPath   = "/llms.txt"
	TDMRepPath = "/.well-known/tdmrep.json"
)

// FetchExtras follows [Crawler.Run] with the requests that are no part of the crawl:
// the spot checks, the well-known files and the probes. When ctx ends it stores what it has and returns nil.
func (c *Crawler) FetchExtras(ctx context.Context) error {
	checks := c.spotChecks(ctx)
	var files []store.File
	for _, path := range []string{LLMsPath, TDMRepPath} {
		if file := c.wellKnown(ctx, c.scope.Home.At(path)); ctx.Err() == nil {
			files = append(files, file)
		}
	}
	files = append(files, c.probe(ctx)...)
	return errors.Join(c.writer.Write(store.Batch{Files: files, SpotChecks: checks}), c.writer.Wait())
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
		address = c.client.Live(response.Location())
		if address.IsZero() {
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

const (
	pagesPerProbe      = 3
	maxProbeCandidates = 500 // pages nearest the start, among which each agent's are sought

	browserVersion = "131.0.0.0" // for the strings that are published with "W.X.Y.Z"
)

// probe requests a few pages under each agent's User-Agent, each first under
// our own. An agent that could not be tried gets a row with no URL.
func (c *Crawler) probe(ctx context.Context) (files []store.File) {
	pages := c.served
	if pages == nil { // they were not crawled
		pages = []weburl.URL{c.scope.Home.Root()}
	}
	pages = slices.DeleteFunc(pages, func(page weburl.URL) bool { return !c.MayFetch(page) })
	asked := map[weburl.URL]bool{}
	for _, agent := range c.Probe {
		if agent.Kind == agents.ControlToken {
			continue
		}
		allowed, obstacle := pagesFor(agent, c.origins[c.scope.Home], pages)
		if obstacle != "" {
			files = append(files, store.File{Agent: agent.Token, Detail: obstacle})
		}
		userAgent := strings.NewReplacer("W.X.Y.Z", browserVersion, "X.X.X.X", browserVersion).Replace(agent.UserAgent)
		for _, page := range allowed {
			if !asked[page] {
				files, asked[page] = append(files, c.probeOnce(ctx, page, "", fetch.Page())), true
			}
			files = append(files, c.probeOnce(ctx, page, agent.Token, fetch.Probe(userAgent)))
		}
	}
	return files
}

// pagesFor returns the pages to request under an agent's name, or why there are none.
func pagesFor(agent agents.Agent, home *origin, pages []weburl.URL) (allowed []weburl.URL, obstacle string) {
	switch {
	case agent.UserAgent == "":
		return nil, "no User-Agent string is published for it"
	case home == nil || !home.robots.Outcome.Known():
		return nil, "robots.txt could not be read"
	case len(pages) == 0:
		return nil, "no page was allowed for robotaudit"
	}
	rules := home.file.Select(agent.Crawler).Compile()
	for _, page := range pages {
		if len(allowed) < pagesPerProbe && rules.Decide(page.Target()).Allowed() {
			allowed = append(allowed, page)
		}
	}
	if allowed == nil {
		return nil, "robots.txt asks it to stay out of the pages that would be tried"
	}
	return allowed, ""
}

// probeOnce records how a page answered. One that was never sent has no URL.
func (c *Crawler) probeOnce(ctx context.Context, page weburl.URL, token string, kind fetch.Kind) store.File {
	response, err := c.client.Get(ctx, page, kind)
	switch {
	case err != nil && ctx.Err() != nil:
		return store.File{Agent: token, Detail: "the audit stopped first"}
	case fetch.GivenUp(err):
		return store.File{Agent: token, Detail: fetch.Describe(err)}
	case err != nil:
		return store.File{URL: page.String(), Agent: token, Detail: fetch.Describe(err)}
	}
	file := store.File{URL: page.String(), Agent: token, Status: response.Status}
	if response.Status >= 400 || response.Challenge != "" {
		file.Detail = response.Describe()
	}
	return file
}
