package whatif

import (
	"bytes"
	"context"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// Stored returns the URLs that [Of] would yield for a run, without loading it.
// Every URL on a site's own origins is a row of its audit, so no link need be read.
func Stored(ctx context.Context, db *store.Store, run store.Run) (list urllist.List, err error) {
	governed, err := governedOrigins(ctx, db, run)
	if err != nil {
		return list, err
	}
	count, err := db.CountURLs(ctx, run.ID)
	if err != nil {
		return list, err
	}
	byID := make([]Entry, count+1)
	for seed, err := range db.Seeds(ctx, run.ID) {
		if err != nil {
			return list, err
		}
		byID[seed.URL].Clicks += seed.Clicks
		list.HasClicks = list.HasClicks || seed.Clicks > 0
	}
	for stored, err := range db.URLs(ctx, run.ID) {
		if err != nil {
			return list, err
		}
		if address := weburl.Restore(stored.Address); governed[address.Origin()] {
			byID[stored.ID].URL = address
		}
	}
	list.Entries = slices.DeleteFunc(byID, func(entry Entry) bool { return entry.URL.IsZero() })
	return list, nil
}

func governedOrigins(ctx context.Context, db *store.Store, run store.Run) (map[weburl.Origin]bool, error) {
	files, err := db.Robots(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	home, err := db.HomeRobots(ctx, run)
	if err != nil {
		return nil, err
	}
	scope := site.ScopeOf(run)
	governed := map[weburl.Origin]bool{scope.Home: true}
	for _, robots := range files {
		if origin := weburl.Origin(robots.Origin); scope.Contains(origin) && servesSame(robots, home) {
			governed[origin] = true
		}
	}
	return governed, nil
}

func servesSame(robots, home store.Robots) bool {
	return robots.Outcome.Known() && bytes.Equal(robots.Body, home.Body)
}
