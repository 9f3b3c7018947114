package visits

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"robotaudit/audit/logcount"
	"robotaudit/audit/site"
	"robotaudit/store"
)

// A URL is one that crawlers asked for, on any form of the site's address. Impostors are left out.
type URL struct {
	Target                     string
	Audited                    *site.URL // nil if the audit did not find it
	Hits                       int
	Googlebot, Bingbot, AIHits int32 // small, as there may be millions of URLs
	Last                       store.Date
	Status                     int32 // on that day, the lowest

	recentSearchHits int32
	firstServed      store.Date // 0 if it never was
}

// A pageTally gathers what is to be compared with an audit.
type pageTally struct {
	lastDay store.Date
	urls    map[string]*URL // by target
	taken   map[crawlerFolder]int
}

type crawlerFolder struct {
	crawler *Crawler
	folder  string
}

func newPageTally() *pageTally {
	return &pageTally{urls: map[string]*URL{}, taken: map[crawlerFolder]int{}}
}

func (p *pageTally) add(crawler *Crawler, target string, hit *store.LogHit) {
	u := p.urls[target]
	if u == nil {
		u = &URL{Target: strings.Clone(target)}
		p.urls[u.Target] = u
	}
	hits := int32(hit.Hits)
	u.Hits += hit.Hits
	if hit.Day > u.Last || hit.Day == u.Last && int32(hit.Status) < u.Status {
		u.Last, u.Status = hit.Day, int32(hit.Status)
	}
	if logcount.IsServed(hit.Status) && (u.firstServed == 0 || hit.Day < u.firstServed) {
		u.firstServed = hit.Day
	}
	switch {
	case crawler.Agent.Purpose.IsAI():
		u.AIHits += hits
		if logcount.IsServed(hit.Status) {
			p.taken[crawlerFolder{crawler, logcount.Folder(u.Target)}] += hit.Hits
		}
		return
	case crawler.Token == googlebot:
		u.Googlebot += hits
	case crawler.Token == bingbot:
		u.Bingbot += hits
	default:
		return
	}
	if hit.Day > p.lastDay-RecentDays {
		u.recentSearchHits += hits
	}
}

// An unfetched is a page that can be indexed, and that Googlebot never asked for.
type unfetched struct {
	page  *site.URL
	isOld bool // it is known to have been there for long enough
}

// compare joins the URLs of the logs to the audit's. older are those of an earlier audit.
func (v *Visits) compare(pages *pageTally, older map[string]bool) {
	existedBy := v.existedBy()
	for page := range v.audited.URLs() {
		if !v.audited.Owns(page) {
			continue
		}
		u := cmp.Or(pages.urls[logcount.Redact(page.Address.Target())], &URL{})
		if u.Audited == nil || page.Ruling.Origin == v.audited.Home {
			u.Audited = page
		}
		if u.Googlebot == 0 && page.Type == site.Page && v.audited.Indexability(page) == site.Indexable {
			v.unfetched = append(v.unfetched, unfetched{page, older[page.Address.String()] || u.firstServed != 0 && u.firstServed < existedBy})
		}
	}
	v.URLs = slices.AppendSeq(make([]*URL, 0, len(pages.urls)), maps.Values(pages.urls))
	slices.SortFunc(v.URLs, func(a, b *URL) int {
		return cmp.Or(cmp.Compare(b.Hits, a.Hits), strings.Compare(a.Target, b.Target))
	})
}

// NotAudited returns the pages that the server still gave to crawlers of late, and that the audit did not find.
// A tagged or sorted view is no page of its own.
func (v *Visits) NotAudited() (urls []*URL) {
	for _, u := range v.URLs {
		if u.Audited != nil || !logcount.IsServed(int(u.Status)) || !v.IsRecent(u.Last) || !logcount.IsPage(u.Target) {
			continue
		}
		if page := (site.URL{Address: v.audited.Home.Name.At(u.Target)}); !page.IsView() {
			urls = append(urls, u)
		}
	}
	return urls
}

// Waste is the recent hits of Googlebot and bingbot on pages that cannot be indexed.
type Waste struct {
	Hits, Of int         // of all their recent hits on pages
	Kinds    []WasteKind // the greatest first
}

// A WasteKind is the waste on pages of one state.
type WasteKind struct {
	State site.Indexability
	Hits  int
	URLs  []*URL
}

// Predicate says what such pages do. It is empty for a state that is no waste:
// hits on blocked pages are either from before the block, or violations.
func (k WasteKind) Predicate() string {
	return [site.States]string{
		site.Failing: "fail", site.Redirected: "redirect", site.NotFound: "are not found", site.Noindex: "have a noindex",
		site.Canonicalized: "name another as canonical", site.Empty: "are empty",
	}[k.State]
}

// Waste sorts the hits by the state that their pages have now.
func (v *Visits) Waste() (waste Waste) {
	var kinds [site.States]WasteKind
	for _, u := range v.URLs {
		isPage := u.Audited != nil && u.Audited.Type == site.Page || u.Audited == nil && logcount.IsPage(u.Target)
		if u.recentSearchHits > 0 && isPage {
			state := v.stateOf(u)
			kinds[state] = WasteKind{state, kinds[state].Hits + int(u.recentSearchHits), append(kinds[state].URLs, u)}
		}
	}
	for _, kind := range kinds {
		if waste.Of += kind.Hits; kind.Predicate() != "" {
			waste.Hits, waste.Kinds = waste.Hits+kind.Hits, append(waste.Kinds, kind)
		}
	}
	slices.SortStableFunc(waste.Kinds, func(a, b WasteKind) int { return b.Hits - a.Hits })
	return waste
}

// stateOf goes by the log's last status where the audit has no answer, or was itself turned away.
func (v *Visits) stateOf(u *URL) site.Indexability {
	if page := u.Audited; page != nil && v.audited.Indexability(page) != site.Unchecked {
		if page.Answer == nil || page.Answer.Status != http.StatusForbidden && page.Answer.Status != http.StatusUnauthorized {
			return v.audited.Indexability(page)
		}
	}
	switch status := int(u.Status); {
	case status/100 == 3 && !logcount.IsServed(status):
		return site.Redirected
	case status == http.StatusNotFound, status == http.StatusGone:
		return site.NotFound
	case status/100 == 5:
		return site.Failing
	}
	return site.Unchecked
}

// ShowsUnfetched reports whether the log can show which pages Googlebot passes over.
func (v *Visits) ShowsUnfetched() bool {
	return v.ShowsAbsence() && len(v.Days) > EnoughDays && v.Crawler(googlebot).Genuine() > 0
}

// existedBy returns the day before which a page must have been there, for Googlebot to have had time.
func (v *Visits) existedBy() store.Date { return v.Days[max(0, len(v.Days)-EnoughDays)].Day }

// Unfetched returns the wanted pages that Googlebot never asked for, though they were there and can
// be indexed, and counts those that may be newer than the log. It needs [Visits.ShowsUnfetched].
func (v *Visits) Unfetched(wants func(*site.URL) bool) (pages []*site.URL, mayBeNew int) {
	for _, u := range v.unfetched {
		switch {
		case !wants(u.page):
		case u.isOld:
			pages = append(pages, u.page)
		default:
			mayBeNew++
		}
	}
	return pages, mayBeNew
}
