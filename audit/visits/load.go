package visits

import (
	"context"
	"fmt"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Load judges all of a site's imported logs beside an audit. It returns nil if there are none,
// or the audit is of a staging host, whose pages and rules the crawlers never saw.
func Load(ctx context.Context, db *store.Store, audited *site.Site) (*Visits, error) {
	if audited.Run.Kind == store.Staging {
		return nil, nil
	}
	periods, err := db.RobotsPeriods(ctx)
	if err != nil {
		return nil, err
	}
	var current []store.Robots
	for _, origin := range audited.Origins {
		if origin == audited.Home || origin.Own && origin.Known() {
			current = append(current, origin.Robots)
		}
	}
	t := newTally(audited.Catalogue, periods, current)
	t.pages = newPageTally()
	if err := t.read(ctx, db, 0); err != nil || len(t.days) == 0 {
		return nil, err
	}
	v := t.Visits()
	v.audited, v.Edits, v.Operators = audited, t.history.edits(audited.Home.Name), t.operators(audited)
	older, err := urlsKnownBy(ctx, db, v.existedBy())
	v.compare(t.pages, older)
	return v, err
}

// LoadSince judges the imported logs from a day on, under today's robots.txt alone.
func LoadSince(ctx context.Context, db *store.Store, day store.Date, catalogue agents.Catalogue, robots store.Robots) (*Visits, error) {
	t := newTally(catalogue, nil, []store.Robots{robots})
	err := t.read(ctx, db, day)
	return t.Visits(), err
}

func (t *Tally) read(ctx context.Context, db *store.Store, since store.Date) error {
	sums, hits, err := db.LogsSince(ctx, since)
	if err != nil || len(sums.Days) == 0 {
		return err
	}
	t.Add(sums)
	if t.pages != nil {
		t.pages.lastDay = sums.Days[len(sums.Days)-1].Day
	}
	for hit, err := range hits {
		if err != nil {
			return fmt.Errorf("reading the imported logs: %w", err)
		}
		t.addHit(hit)
	}
	return nil
}

// urlsKnownBy returns the URLs of the last audit of the live site before a day.
func urlsKnownBy(ctx context.Context, db *store.Store, day store.Date) (map[string]bool, error) {
	runs, err := db.Runs(ctx)
	known := map[string]bool{}
	for _, run := range slices.Backward(runs) {
		if run.Kind == store.Live && run.Started.Before(day.Start()) {
			return known, db.Read(ctx, run.ID, store.Reader{URL: func(u *store.URL) { known[u.Address] = true }})
		}
	}
	return known, err
}
