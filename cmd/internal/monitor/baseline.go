package monitor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/exposure"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// A baseline is the crawl over whose URLs files are compared, and what crawls have shown to be normal.
type baseline struct {
	Run      store.RunID `json:"Run"`
	Previous store.RunID `json:"Previous"`
	Valid    bool        `json:"Sound"` // it saw the site; if not, it only stands in for one that does
	Crawled  time.Time   `json:"Crawled"`
	Counts   store.Day   `json:"Counts"`

	Settings    store.Settings                       `json:"Settings"`
	Listed      tracked[int]                         `json:"Listed"` // pages in sitemaps
	Preferences map[string]*tracked[exposure.Answer] `json:"Wishes"` // by id
}

// A tracked is what a value should be, and what it last was.
type tracked[T any] struct {
	Normal T `json:"Normal"`
	Last   T `json:"Last"`
}

// rejudge judges the baseline under the files as last seen.
func (w *siteCheck) rejudge(ctx context.Context) error {
	run, err := w.db.LatestRun(ctx, store.Filter{ID: w.Baseline.Run})
	if w.Baseline.Run == 0 || errors.Is(err, store.ErrNoRun) {
		return nil
	}
	if err == nil {
		w.judged, err = w.job.Judge(ctx, w.db, run, w.seen()...)
	}
	return err
}

// adopt makes a crawl the baseline.
func (w *siteCheck) adopt(result *audit.Result) {
	w.Baseline.Previous, w.Baseline.Run, w.judged = w.Baseline.Run, result.Site.Run.ID, result
	w.followOrigins(result.Site)
	w.review(result, true)
}

// review takes in the baseline, judged after a crawl or under new files.
func (w *siteCheck) review(result *audit.Result, crawled bool) {
	w.reviewFindings(result, crawled)
	w.comparePreferences(result.Exposure.Preferences, crawled)
	w.Baseline.Counts = count(result, w.now)
	w.update.Days = append(w.update.Days, w.Baseline.Counts)
}

func count(result *audit.Result, now time.Time) store.Day {
	s := result.Site
	day := store.Day{Date: store.Time{Time: now.UTC().Truncate(24 * time.Hour)}, Pages: result.Counts.Pages, Blocked: s.Tally(s.Engines[0]).Blocked}
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			mayTrain := func(a access.Agent) bool {
				return a.Purpose == agents.AITraining && ruling.Verdict(a) == access.Allowed
			}
			if slices.ContainsFunc(s.Agents, mayTrain) {
				day.Exposed += ruling.Pages
			}
		}
	}
	return day
}

// comparePreferences finds the preferences that changed in headers, tags and well-known
// files. One that changed with no crawl did so in robots.txt, and has been told.
func (w *siteCheck) comparePreferences(stated []exposure.Preference, crawled bool) {
	if w.Baseline.Preferences == nil {
		w.Baseline.Preferences = map[string]*tracked[exposure.Answer]{}
	}
	wishes, grew := w.Baseline.Preferences, false
	for _, p := range stated {
		switch wish := wishes[p.ID]; {
		case p.Answer == exposure.NotChecked, wish != nil && wish.Last == p.Answer:
		case wish == nil || !crawled:
			wishes[p.ID] = &tracked[exposure.Answer]{p.Answer, p.Answer}
		default:
			wish.Last, grew = p.Answer, grew || p.Answer != wish.Normal
		}
	}
	var details []notify.Detail
	for _, id := range slices.Sorted(maps.Keys(wishes)) {
		if wish := wishes[id]; wish.Last != wish.Normal {
			details = append(details, notify.Detail{Summary: restatement(exposure.Label(id), string(wish.Normal), string(wish.Last))})
		}
	}
	w.observe(topic{Kind: notify.Preferences}, preferencesItem(details), grew)
}

// observe raises the fault that an item describes, or clears it if the item has no details.
func (w *siteCheck) observe(about topic, item notify.Item, grew bool) {
	if item.Details == nil {
		w.clear(about)
		return
	}
	wasThere := w.incident(about) != nil && w.incident(about).present()
	if i := w.raise(about, item); grew && wasThere {
		i.worsen(item)
	}
}

func listedPages(s *site.Site) (pages int) {
	for _, sitemap := range s.Sitemaps {
		pages += sitemap.Listed
	}
	return pages
}

func readEverySitemap(s *site.Site) bool {
	return s.Run.Ending == store.Finished && !slices.ContainsFunc(s.Sitemaps, func(m site.Sitemap) bool { return m.Problem.Transient() })
}

// collapsed reports whether the sitemaps have lost all their pages, or over half and more than a few.
func (b baseline) collapsed(s *site.Site) bool {
	const few = 5
	now, was := listedPages(s), b.Listed.Normal
	return reflect.DeepEqual(b.Settings, s.Run.Settings) && 2*now < was && (now == 0 || was-now > few)
}

func (w *siteCheck) compareSitemaps(s *site.Site) {
	listed, about := &w.Baseline.Listed, topic{Kind: notify.SitemapCollapsed}
	listed.Last = listedPages(s)
	if !w.Baseline.collapsed(s) {
		listed.Normal, w.Baseline.Settings = listed.Last, s.Run.Settings
		w.clear(about)
		return
	}
	details := []notify.Detail{{
		Summary: fmt.Sprintf("They list %s, down from %s.", words.Count(listed.Last, "page"), words.Number(listed.Normal)),
		URLs:    listed.Normal - listed.Last,
	}}
	for _, sitemap := range s.Sitemaps {
		if sitemap.Problem != "" {
			details = append(details, notify.Detail{Summary: sitemap.URL + " cannot be read: " + sitemap.Detail + "."})
		}
	}
	w.raise(about, withDetails(notify.Item{Severity: finding.Warning, Title: "The sitemaps have collapsed"}, details))
}

func (w *siteCheck) acceptPages(ctx context.Context) error {
	w.Baseline.Listed.Normal = w.Baseline.Listed.Last
	for _, wish := range w.Baseline.Preferences {
		wish.Normal = wish.Last
	}
	known, err := w.knownPages(ctx)
	maps.DeleteFunc(known, func(_ string, page store.KnownPage) bool { return page.Noindex })
	w.keepPages(known)
	return err
}
