// Package tester says whether crawlers may fetch some URLs, and why.
//
// [Live] judges each URL by its own site's robots.txt, and [Against] judges all
// by one file. [Test.Explain] gives the reasons for one of them.
package tester

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit/access"
	"robotaudit/audit/fetch"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
)

const fetchesAtOnce = 16

// A Test is a list of URLs, judged.
type Test struct {
	urllist.List
	Agents []access.Agent
	Files  []robotsfile.File // in the order that the URLs need them

	Rulings []*Ruling // the distinct ones, in the order first met
	byEntry []*Ruling
}

// A Ruling is every crawler's verdict on the URLs that the same lines decide.
type Ruling struct {
	*access.Ruling
	File   *robotsfile.File
	URLs   int
	Clicks int64
}

// Against judges every URL by one file, whatever its origin.
func Against(file robotsfile.File, crawlers []agents.Agent, list urllist.List) *Test {
	return judge([]robotsfile.File{file}, crawlers, list, func(weburl.URL) int { return 0 })
}

// Live judges each URL by the file that its origin serves, as [robotsfile.Live]
// fetches it. It fails only when ctx ends.
func Live(ctx context.Context, options fetch.Options, crawlers []agents.Agent, list urllist.List) (*Test, error) {
	origins := list.Origins()
	files := make([]robotsfile.File, len(origins))
	indexOf := map[weburl.Origin]int{}
	var fetches errgroup.Group
	fetches.SetLimit(fetchesAtOnce)
	for i, origin := range origins {
		indexOf[origin] = i
		fetches.Go(func() error {
			files[i] = robotsfile.Live(ctx, origin.RobotsTxt(), options)
			return ctx.Err()
		})
	}
	if err := fetches.Wait(); err != nil {
		return nil, err
	}
	return judge(files, crawlers, list, func(u weburl.URL) int { return indexOf[u.Origin()] }), nil
}

func judge(files []robotsfile.File, crawlers []agents.Agent, list urllist.List, fileFor func(weburl.URL) int) *Test {
	t := &Test{List: list, Agents: access.Index(crawlers), Files: files, byEntry: make([]*Ruling, len(list.Entries))}
	origins := make([]*access.Origin, len(files))
	for i, file := range files {
		origins[i] = access.NewOrigin(file.Robots, t.Agents)
	}
	known := map[*access.Ruling]*Ruling{}
	for i, entry := range list.Entries {
		file := fileFor(entry.URL)
		judged := origins[file].Judge(entry.URL.Target())
		ruling := known[judged]
		if ruling == nil {
			ruling = &Ruling{Ruling: judged, File: &files[file]}
			known[judged] = ruling
			t.Rulings = append(t.Rulings, ruling)
		}
		ruling.URLs++
		ruling.Clicks += entry.Clicks
		t.byEntry[i] = ruling
	}
	return t
}

// Results yields each URL with its ruling, in the list's order.
func (t *Test) Results() iter.Seq2[urllist.Entry, *Ruling] {
	return func(yield func(urllist.Entry, *Ruling) bool) {
		for i, entry := range t.Entries {
			if !yield(entry, t.byEntry[i]) {
				return
			}
		}
	}
}
