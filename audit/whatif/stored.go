package whatif

import (
	"bytes"
	"context"
	"iter"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// Of yields the URLs of a site that the file of its home governs. That is the
// home's own, and those of its other forms that serve the same bytes.
func Of(s *site.Site) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		governed := access.PerRuling(func(r *access.Ruling) bool {
			return r.Origin == s.Home || r.Origin.Own && servesSame(r.Origin.Robots, s.Home.Robots)
		})
		for u := range s.URLs() {
			if governed(u.Ruling) && !yield(Entry{URL: u.Address, Clicks: u.Clicks}) {
				return
			}
		}
	}
}

// Stored returns the URLs that [Of] would yield for a run, without loading it.
// Every URL on a site's own origins is a row of its audit, so no link need be read.
func Stored(ctx context.Context, db *store.Store, run store.Run) (list urllist.List, err error) {
	home, err := db.HomeRobots(ctx, run)
	if err != nil {
		return list, err
	}
	count, err := db.CountURLs(ctx, run.ID)
	if err != nil {
		return list, err
	}
	scope, byID := site.ScopeOf(run), make([]Entry, count+1)
	governed := map[weburl.Origin]bool{scope.Home: true}
	err = db.Read(ctx, run.ID, store.Reader{
		Robots: func(robots *store.Robots) {
			if origin := weburl.Origin(robots.Origin); scope.Contains(origin) && servesSame(*robots, home) {
				governed[origin] = true
			}
		},
		URL: func(stored *store.URL) {
			if address := weburl.Restore(stored.Address); governed[address.Origin()] {
				byID[stored.ID].URL = address
			}
		},
		Seed: func(seed *store.Seed) {
			byID[seed.URL].Clicks += seed.Clicks
			list.HasClicks = list.HasClicks || seed.Clicks > 0
		},
	})
	if err != nil {
		return list, err
	}
	list.Entries = slices.DeleteFunc(byID, func(entry Entry) bool { return entry.URL.IsZero() })
	return list, nil
}

func servesSame(robots, home store.Robots) bool {
	return robots.Outcome.Known() && bytes.Equal(robots.Body, home.Body)
}
