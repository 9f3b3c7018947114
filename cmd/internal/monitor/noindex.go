package monitor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/site"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// forgetPagesAfter is how long a page that crawls no longer read is remembered, at the least.
const forgetPagesAfter = 30 * 24 * time.Hour

// comparePages finds the pages that were once read without a noindex and now have
// one. A page that this crawl did not read stays as it was.
func (sc *siteCheck) comparePages(ctx context.Context, s *site.Site) error {
	known, err := sc.knownPages(ctx)
	if err != nil {
		return err
	}
	var fresh, old []*site.URL
	for page := range s.Pages() {
		address := page.Address.String()
		was, isKnown := known[address]
		switch noindex := page.Noindex(s.Engines); {
		case page.Answer == nil || page.Answer.Problem != "" && !page.OK():
		case !page.OK():
			delete(known, address)
		case isKnown || !noindex:
			known[address] = store.KnownPage{URL: address, Read: store.Time{Time: sc.now}, Noindex: noindex}
			if noindex && was.Noindex {
				old = append(old, page)
			} else if noindex {
				fresh = append(fresh, page)
			}
		}
	}
	sc.keepPages(known)
	sc.observe(topic{Kind: notify.Noindex}, noindexItem(sc.update.Pages, fresh, old), fresh != nil)
	return nil
}

func noindexItem(known []store.KnownPage, fresh, old []*site.URL) notify.Item {
	var detail notify.Detail
	for _, pages := range [][]*site.URL{fresh, old} {
		slices.SortStableFunc(pages, func(a, b *site.URL) int { return cmp.Compare(b.Clicks, a.Clicks) })
		for _, page := range pages {
			detail.Clicks += page.Clicks
			detail.Examples = lists.First(append(detail.Examples, page.Address.String()), maxExamples)
		}
	}
	for _, page := range known {
		if page.Noindex {
			detail.URLs++
		}
	}
	if detail.URLs == 0 {
		return notify.Item{}
	}
	detail.Summary = words.Count(detail.URLs, "page") + " that could be indexed now " + words.Agree(detail.URLs, "has", "have") + " a noindex"
	if len(fresh) > 0 && len(fresh) < detail.URLs {
		detail.Summary += ", " + words.Number(len(fresh)) + " of them since the last crawl"
	}
	detail.Summary += "."
	return notify.Item{Severity: finding.Critical, Title: words.Count(detail.URLs, "page") + " newly noindex", Details: []notify.Detail{detail}}
}

func (sc *siteCheck) knownPages(ctx context.Context) (map[string]store.KnownPage, error) {
	known := map[string]store.KnownPage{}
	for page, err := range sc.db.KnownPages(ctx) {
		if err != nil {
			return nil, err
		}
		if sc.now.Sub(page.Read.Time) < forgetPagesAfter+2*sc.site.Settings.Monitor.CrawlEvery {
			known[page.URL] = *page
		}
	}
	return known, nil
}

func (sc *siteCheck) keepPages(known map[string]store.KnownPage) {
	sc.update.Pages = slices.AppendSeq([]store.KnownPage{}, maps.Values(known))
	slices.SortFunc(sc.update.Pages, func(a, b store.KnownPage) int { return strings.Compare(a.URL, b.URL) })
}
