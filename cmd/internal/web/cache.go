package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/whatif"
)

// A loaded audit is ready to be searched, and to be asked about an edit.
// Requests share it, so nothing changes it.
type loaded struct {
	*site.Site
	place
	Complete bool

	written  time.Time    // its summary's time, which tells when there is a newer audit
	rows     []searchable // those with the most clicks first
	governed urllist.List // the URLs that the home's file decides
}

// withLoaded gives a heavy handler the audit that the request's path names.
func (s *server) withLoaded(handle func(http.ResponseWriter, *http.Request, *loaded) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		audit, err := s.loadedFor(r)
		if err != nil {
			return err
		}
		return inTurn(r.Context(), s.judging, func() error { return handle(w, r, audit) })
	}
}

func (s *server) loadedFor(r *http.Request) (audit *loaded, err error) {
	at, err := s.placeOf(r)
	if err != nil {
		return nil, err
	}
	summary, err := s.folder.reported(at)
	if err != nil {
		return nil, err
	}
	err = inTurn(r.Context(), s.loading, func() (err error) {
		if last := s.cached; last == nil || last.place != at || !last.written.Equal(summary.Written) {
			s.cached = nil // so that two are never in memory at once
			s.cached, err = s.load(r.Context(), summary)
		}
		audit = s.cached
		return err
	})
	return audit, err
}

func (s *server) load(ctx context.Context, summary *reported) (*loaded, error) {
	stored, err := s.folder.openRun(ctx, summary.place)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	crawlers, err := s.Catalogue.Choose(stored.Run.Agents)
	if err != nil {
		return nil, err
	}
	judged, err := site.Load(ctx, stored.DB, stored.Run, site.Options{Catalogue: s.Catalogue, Agents: crawlers})
	if err != nil {
		return nil, err
	}
	l := &loaded{Site: judged, place: summary.place, Complete: summary.Complete, written: summary.Written}
	l.governed = urllist.List{Entries: slices.Collect(whatif.Of(judged)), HasClicks: judged.HasClicks}
	for u := range judged.URLs() {
		l.rows = append(l.rows, searchableOf(u))
	}
	if judged.HasClicks {
		slices.SortStableFunc(l.rows, func(a, b searchable) int { return cmp.Compare(b.Clicks, a.Clicks) })
	}
	return l, nil
}
