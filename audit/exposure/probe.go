package exposure

import (
	"context"
	"slices"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

const (
	pagesPerProbe = 3
	maxCandidates = 500 // pages nearest the start, among which each agent's are sought

	browserVersion = "131.0.0.0" // for the strings that are published with "W.X.Y.Z"
)

// probe requests a few pages under each agent's User-Agent, each first under
// our own. An agent that could not be tried gets a row with no URL.
func (c Collector) probe(ctx context.Context, db *store.Store, run store.Run) (files []store.File, err error) {
	if len(c.Probe) == 0 {
		return nil, nil
	}
	robots, pages, err := candidates(context.WithoutCancel(ctx), db, run)
	if err != nil {
		return nil, err
	}
	pages = slices.DeleteFunc(pages, func(page weburl.URL) bool { return !c.MayFetch(page) })
	asked := map[weburl.URL]bool{}
	for _, agent := range c.Probe {
		if agent.Kind == agents.ControlToken {
			continue
		}
		open, obstacle := pagesFor(agent, robots, pages)
		if obstacle != "" {
			files = append(files, store.File{Agent: agent.Token, Detail: obstacle})
		}
		userAgent := strings.NewReplacer("W.X.Y.Z", browserVersion, "X.X.X.X", browserVersion).Replace(agent.UserAgent)
		for _, page := range open {
			if !asked[page] {
				files, asked[page] = append(files, c.request(ctx, page, "", fetch.Page())), true
			}
			files = append(files, c.request(ctx, page, agent.Token, fetch.Probe(userAgent)))
		}
	}
	return files, nil
}

// pagesFor returns the pages to request under an agent's name, or why there are none.
func pagesFor(agent agents.Agent, robots store.Robots, pages []weburl.URL) (open []weburl.URL, obstacle string) {
	switch {
	case agent.UserAgent == "":
		return nil, "no User-Agent string is published for it"
	case !robots.Outcome.Known():
		return nil, "robots.txt could not be read"
	case len(pages) == 0:
		return nil, "no page was open to robotaudit"
	}
	rules := matcher.Parse(robots.Body).Select(agent.Crawler).Compile()
	for _, page := range pages {
		if len(open) < pagesPerProbe && rules.Decide(page.Target()).Allowed() {
			open = append(open, page)
		}
	}
	if open == nil {
		return nil, "robots.txt asks it to stay out of the pages that would be tried"
	}
	return open, ""
}

// request records how a page answered. One that was never sent has no URL.
func (c Collector) request(ctx context.Context, page weburl.URL, token string, kind fetch.Kind) store.File {
	response, err := c.Client.Get(ctx, page, kind)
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

// candidates returns the home's robots.txt and the first of its pages that
// were served, or its root if pages were not crawled.
func candidates(ctx context.Context, db *store.Store, run store.Run) (robots store.Robots, pages []weburl.URL, err error) {
	files, err := db.Robots(ctx, run.ID)
	if err != nil {
		return robots, nil, err
	}
	if i := slices.IndexFunc(files, func(file store.Robots) bool { return file.Origin == run.Home }); i >= 0 {
		robots = files[i]
	}
	home := weburl.Origin(run.Home)
	served, err := firstServed(ctx, db, run.ID)
	if len(served) == 0 || err != nil {
		return robots, []weburl.URL{home.Root()}, err
	}
	for stored, err := range db.URLs(ctx, run.ID) {
		if err != nil || len(served) == 0 {
			return robots, pages, err
		}
		if address := weburl.Restore(stored.Address); served[stored.ID] && address.Origin() == home {
			pages = append(pages, address)
		}
		delete(served, stored.ID)
	}
	return robots, pages, nil
}

func firstServed(ctx context.Context, db *store.Store, run store.RunID) (map[store.URLID]bool, error) {
	served := map[store.URLID]bool{}
	for response, err := range db.Responses(ctx, run) {
		if err != nil || len(served) == maxCandidates {
			return served, err
		}
		if response.Status/100 == 2 && response.Problem == "" && strings.Contains(response.ContentType, "html") {
			served[response.URL] = true
		}
	}
	return served, nil
}
