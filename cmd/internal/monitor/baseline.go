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
	Valid    bool        `json:"Sound"` // it saw the site; if not, it is used only until one does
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
func (sc *siteCheck) rejudge(ctx context.Context) error {
	run, err := sc.db.LatestRun(ctx, store.Filter{ID: sc.Baseline.Run})
	if sc.Baseline.Run == 0 || errors.Is(err, store.ErrNoRun) {
		return nil
	}
	if err == nil {
		sc.judged, err = sc.job.Judge(ctx, sc.db, run, sc.seen()...)
	}
	return err
}

// adopt makes a crawl the baseline.
func (sc *siteCheck) adopt(result *audit.Result) {
	sc.Baseline.Previous, sc.Baseline.Run, sc.judged = sc.Baseline.Run, result.Site.Run.ID, result
	sc.followOrigins(result.Site)
	sc.review(result, true)
}

// review updates the incidents and counts from the baseline, judged after a crawl or under new files.
func (sc *siteCheck) review(result *audit.Result, crawled bool) {
	sc.reviewFindings(result, crawled)
	sc.comparePreferences(result.Exposure.Preferences, crawled)
	sc.Baseline.Counts = count(result, sc.now)
	sc.update.Days = append(sc.update.Days, sc.Baseline.Counts)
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
// files. One that changed with no crawl did so in robots.txt, and has been reported.
func (sc *siteCheck) comparePreferences(stated []exposure.Preference, crawled bool) {
	if sc.Baseline.Preferences == nil {
		sc.Baseline.Preferences = map[string]*tracked[exposure.Answer]{}
	}
	preferences, grew := sc.Baseline.Preferences, false
	for _, p := range stated {
		switch preference := preferences[p.ID]; {
		case p.Answer == exposure.NotChecked, preference != nil && preference.Last == p.Answer:
		case preference == nil || !crawled:
			preferences[p.ID] = &tracked[exposure.Answer]{p.Answer, p.Answer}
		default:
			preference.Last, grew = p.Answer, grew || p.Answer != preference.Normal
		}
	}
	var details []notify.Detail
	for _, id := range slices.Sorted(maps.Keys(preferences)) {
		if preference := preferences[id]; preference.Last != preference.Normal {
			details = append(details, notify.Detail{Summary: restatement(exposure.Label(id), string(preference.Normal), string(preference.Last))})
		}
	}
	sc.observe(topic{Kind: notify.Preferences}, preferencesItem(details), grew)
}

// observe raises the fault that an item describes, or clears it if the item has no details.
func (sc *siteCheck) observe(about topic, item notify.Item, grew bool) {
	if item.Details == nil {
		sc.clear(about)
		return
	}
	wasThere := sc.incident(about) != nil && sc.incident(about).present()
	if i := sc.raise(about, item); grew && wasThere {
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

func (sc *siteCheck) compareSitemaps(s *site.Site) {
	listed, about := &sc.Baseline.Listed, topic{Kind: notify.SitemapCollapsed}
	listed.Last = listedPages(s)
	if !sc.Baseline.collapsed(s) {
		listed.Normal, sc.Baseline.Settings = listed.Last, s.Run.Settings
		sc.clear(about)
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
	sc.raise(about, withDetails(notify.Item{Severity: finding.Warning, Title: "The sitemaps have collapsed"}, details))
}

func (sc *siteCheck) acceptPages(ctx context.Context) error {
	sc.Baseline.Listed.Normal = sc.Baseline.Listed.Last
	for _, preference := range sc.Baseline.Preferences {
		preference.Normal = preference.Last
	}
	known, err := sc.knownPages(ctx)
	maps.DeleteFunc(known, func(_ string, page store.KnownPage) bool { return page.Noindex })
	sc.keepPages(known)
	return err
}
