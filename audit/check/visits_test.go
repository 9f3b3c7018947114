package check_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"robotaudit/store"
)

// requests are ten verified hits a day, from one day until another. Today is 0.
type requests struct {
	crawler, path string
	status        int
	from, to      store.Date
}

// folder returns one that holds the scene's log, and the user's word that its robots.txt has always stood.
func (s scene) folder(t *testing.T, origin string) string {
	dir := t.TempDir()
	if s.log == nil {
		return dir
	}
	var sums store.LogSums
	today := store.DateOf(time.Now())
	for _, r := range s.log {
		for day := today + r.from; day < today+r.to; day++ {
			sums.Days = append(sums.Days, store.LogDay{Day: day, LastLine: store.Time{Time: day.Start()}, Hits: 10})
			sums.Hits = append(sums.Hits, store.LogHit{Day: day, Crawler: r.crawler, URL: origin + r.path, Verification: store.Verified, Status: r.status, Hits: 10})
		}
	}
	db, err := store.Open(t.Context(), filepath.Join(dir, store.FileName))
	if err != nil {
		t.Fatal(err)
	}
	always := store.RobotsPeriod{Since: store.Time{Time: (today - 999).Start()}, Until: store.Time{Time: time.Now()}, Body: []byte(s.robots)}
	err = db.ImportLogs(t.Context(), func(i store.LogImport) error {
		return errors.Join(i.Add(t.Context(), sums), i.StateRobots(t.Context(), always))
	})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func logTrials() map[string][]trial {
	google := func(path string, status int, from, to store.Date) requests {
		return requests{"Googlebot", path, status, from, to}
	}
	usual, bing := google("/", 200, -20, 0), requests{"bingbot", "/about", 200, -20, 0}
	logged := func(log ...requests) scene {
		return scene{robots: all + "Disallow: /shop/", sitemap: []string{"/", "/about"}, log: log}
	}
	return map[string][]trial{
		"crawler-refused": {
			{"Googlebot", "critical 1", logged(google("/", 200, -20, -2), google("/", 403, -2, 0))},
			{"in an old log", "warning 1", logged(google("/", 403, -60, -30))},
			{"a crawler for training", "notice 1", logged(usual, requests{"GPTBot", "/", 403, -5, 0})},
			{"no longer", passed, logged(google("/", 403, -20, -5), google("/", 200, -5, 0))},
			{"not in an old log", notChecked, logged(google("/", 200, -60, -30))},
			{"no log", notChecked, scene{}},
			{"only 404", "critical 1", logged(google("/", 200, -20, -3), google("/", 404, -3, 0), google("/robots.txt", 200, -20, 0))},
			{"only 202, from the start", "critical 1", logged(google("/", 202, -2, 0))},
			{"only redirects", "critical 1", logged(bing, google("/", 302, -20, 0))},
			{"only redirects of late", "critical 1", logged(google("/", 200, -20, -3), google("/", 302, -3, 0))},
			{"another search crawler", "warning 1", logged(usual, requests{"Applebot", "/", 404, -3, 0})},
			{"many that are gone", passed, logged(usual, google("/a", 404, -20, 0), google("/b", 301, -20, 0), google("/api/event", 202, -20, 0))},
			{"few requests", passed, logged(bing, google("/a", 404, -1, 0))},
			{"as a day begins", passed, logged(google("/", 200, -20, -1), google("/a", 404, -1, 0), google("/b", 404, -1, 0))},
			{"the log of http", passed, logged(google("/", 301, -20, 0))},
			{"since a move to https", passed, logged(google("/", 200, -20, -5), google("/", 301, -5, 0), requests{"bingbot", "/", 301, -5, 0})},
			{"in the last hours", "warning 1", logged(append(slices.Repeat([]requests{usual}, 9), google("/about", 503, -1, 0))...)},
			{"as on every day", passed, logged(append(slices.Repeat([]requests{usual}, 9), google("/about", 503, -20, 0))...)},
		},
		"crawler-absent": {
			{"for days", "critical 1", logged(google("/", 200, -20, -5), bing)},
			{"always", "warning 1", logged(bing)},
			{"but for robots.txt", "critical 1", logged(google("/", 200, -20, -5), google("/robots.txt", 200, -20, 0))},
			{"always, but for robots.txt", "warning 1", logged(google("/robots.txt", 200, -5, 0))},
			{"as robots.txt asks", passed, scene{robots: "User-agent: bingbot\nDisallow: /\n", log: []requests{usual, {"bingbot", "/robots.txt", 200, -20, 0}}}},
			{"for a day", passed, logged(google("/", 200, -20, -1), bing)},
		},
		"robots-disobeyed": {
			{"a crawler", "warning 1", logged(usual, requests{"GPTBot", "/shop/a", 200, -5, 0})},
			{"a user's fetcher", passed, logged(usual, requests{"ChatGPT-User", "/shop/a", 200, -5, 0})},
		},
		"page-not-crawled": {
			{"that bingbot saw", "notice 1", logged(usual, bing)},
			{"fetched", passed, logged(usual, bing, google("/about", 200, -20, -19))},
		},
		"crawl-wasted": {
			{"half", "notice 1", logged(usual, google("/gone", 404, -20, 0))},
			{"little", passed, logged(usual, google("/gone", 404, -2, 0))},
		},
	}
}
