package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// The audit in use stays in memory whatever its size. Others stay within these.
const (
	maxCachedAudits = 8
	maxCachedURLs   = 1_500_000
)

// A loaded audit is ready to be searched, and to be asked about an edit.
// Requests share it, so nothing changes it.
type loaded struct {
	*site.Site
	Name     string
	Complete bool

	written  time.Time    // its summary's time, which tells when there is a newer audit
	rows     []searchable // those with the most clicks first
	governed urllist.List // the URLs that the home's file decides
}

// A cache holds the audits that were used last.
type cache struct {
	loading sync.Mutex // one at a time, which bounds memory and loads none twice
	mu      sync.Mutex
	audits  []*loaded // the last used first
}

// loadedFor returns the audit that a request's path names.
func (s *server) loadedFor(r *http.Request) (*loaded, error) {
	summary, err := s.folder.reported(r.PathValue("site"))
	if err != nil {
		return nil, err
	}
	if !s.folder.has(summary.Name, store.FileName) {
		return nil, errNoPage
	}
	return s.loaded.get(summary.Name, summary.Written, func() (*loaded, error) {
		return load(r.Context(), s.folder, summary)
	})
}

func (c *cache) get(name string, written time.Time, load func() (*loaded, error)) (*loaded, error) {
	if found := c.find(name, written); found != nil {
		return found, nil
	}
	c.loading.Lock()
	defer c.loading.Unlock()
	if found := c.find(name, written); found != nil {
		return found, nil
	}
	fresh, err := load()
	if err != nil {
		return nil, err
	}
	c.add(fresh)
	return fresh, nil
}

// find makes an audit the last used, or forgets it if it is out of date.
func (c *cache) find(name string, written time.Time) *loaded {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.audits, func(a *loaded) bool { return a.Name == name })
	if i < 0 {
		return nil
	}
	found := c.audits[i]
	if c.audits = slices.Delete(c.audits, i, i+1); !found.written.Equal(written) {
		return nil
	}
	c.audits = slices.Insert(c.audits, 0, found)
	return found
}

func (c *cache) add(fresh *loaded) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, urls := []*loaded{fresh}, len(fresh.rows)
	for _, older := range c.audits {
		if len(kept) < maxCachedAudits && urls+len(older.rows) <= maxCachedURLs {
			kept, urls = append(kept, older), urls+len(older.rows)
		}
	}
	c.audits = kept
}

func load(ctx context.Context, out folder, summary *reported) (*loaded, error) {
	stored, err := job.OpenStored(ctx, filepath.Join(string(out), summary.Name, store.FileName), 0)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	run, err := lastEnded(ctx, stored.DB)
	if err != nil {
		return nil, err
	}
	crawlers, err := agents.Choose(run.Agents)
	if err != nil {
		return nil, err
	}
	judged, err := site.Load(ctx, stored.DB, run, site.Options{Agents: crawlers})
	if err != nil {
		return nil, err
	}
	l := &loaded{Site: judged, Name: summary.Name, Complete: summary.Complete, written: summary.Written}
	l.governed = urllist.List{Entries: slices.Collect(whatif.Of(judged)), Weighted: judged.Weighted}
	for u := range judged.URLs() {
		l.rows = append(l.rows, searchableOf(u))
	}
	if judged.Weighted {
		slices.SortStableFunc(l.rows, func(a, b searchable) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	return l, nil
}

// lastEnded passes over a run that is under way or was killed, which has no reports.
func lastEnded(ctx context.Context, db *store.Store) (store.Run, error) {
	runs, err := db.Runs(ctx)
	for _, run := range slices.Backward(runs) {
		if run.Ending != store.Unfinished {
			return run, nil
		}
	}
	return store.Run{}, cmp.Or(err, errors.New("no audit of this site has ended yet: wait for it, or audit the site again"))
}
