package report

import (
	"fmt"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/audit/visits"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
)

const (
	busiestCharted   = 10
	maxVisitRows     = 15
	maxVisitExamples = 8
)

// A visitsSection is a site's logs as report.html draws them.
type visitsSection struct {
	*visits.Visits
	Axis visitsAxis
	page *page
}

// VisitsSection returns nil if no logs were imported.
func (p *page) VisitsSection() *visitsSection {
	if p.Visits == nil {
		return nil
	}
	return &visitsSection{p.Visits, axisOf(p.Visits), p}
}

// Sentence says how much the logs hold.
func (s *visitsSection) Sentence() string { return view.VisitsSentence(s.Visits) }

// Caveats say what they cannot show.
func (s *visitsSection) Caveats() []view.Caveat { return view.VisitCaveats(s.Visits) }

// Charts are those of the crawlers with most hits, and of every AI crawler and search engine.
func (s *visitsSection) Charts() []visitsChart {
	charted, _ := lists.Partition(s.Crawlers, s.isCharted)
	return lists.Map(charted, s.Axis.chartOf)
}

func (s *visitsSection) isCharted(c *visits.Crawler) bool {
	return slices.Contains(lists.First(s.Crawlers, busiestCharted), c) || c.Agent.Purpose.IsAI() || c.IsEngine()
}

// Uncharted names the other crawlers, with their hits.
func (s *visitsSection) Uncharted() string {
	_, others := lists.Partition(s.Crawlers, s.isCharted)
	return words.Series(lists.Map(others, func(c *visits.Crawler) string { return c.Token + " (" + words.Number(c.Hits) + ")" }))
}

// TopSections says where most of an operator's fetches went.
func (s *visitsSection) TopSections(operator *visits.Operator) string {
	const most = 3
	var shares []string
	for _, section := range lists.First(operator.Sections(), most) {
		if section.Taken() > 0 {
			shares = append(shares, sectionName(section.Name)+"\u00a0"+words.Percent(section.Taken(), operator.Taken()))
		}
	}
	return words.Series(shares)
}

// Ratio says how many fetches an operator made for each visitor that it sent.
func (s *visitsSection) Ratio(operator *visits.Operator) string {
	switch ratio := float64(operator.Taken()) / float64(operator.Visitors); {
	case operator.Taken() == 0 || operator.Visitors == 0:
		return "–"
	case ratio < 10:
		return fmt.Sprintf("%.1f", ratio)
	default:
		return words.Number(int(ratio + 0.5))
	}
}

// A violationRow is a violation, with links to its line and to the URL that was asked for most.
type violationRow struct {
	*visits.Violation
	Line, Example link
}

// ViolationRows are those of the fetchers that act for a user, or else of the other crawlers.
func (s *visitsSection) ViolationRows(forUser bool) (rows lists.Excerpt[violationRow]) {
	for _, v := range s.Violations {
		switch {
		case v.Crawler.ActsForUser != forUser:
		case len(rows.Shown) == maxVisitRows:
			rows.More++
		default:
			row := violationRow{v, link{Text: fmt.Sprintf("Line %d at the time", v.Rule.Line)}, s.page.link(weburl.Restore(v.Addresses()[0]))}
			if v.Standing != nil {
				row.Line = s.page.lineLink(s.page.Site.Home, v.Standing.Line)
			}
			rows.Shown = append(rows.Shown, row)
		}
	}
	return rows
}

// Refused are the crawlers that the server ever refused.
func (s *visitsSection) Refused() []*visits.Crawler {
	refused, _ := lists.Partition(s.Crawlers, func(c *visits.Crawler) bool { return c.Refused > 0 })
	return refused
}

// unfetchedPages are the pages that Googlebot passed over, and a count of those that may be too new to say.
type unfetchedPages struct {
	lists.Excerpt[*site.URL]
	MayBeNew int
}

// UnfetchedPages needs [visits.Visits.ShowsUnfetched].
func (s *visitsSection) UnfetchedPages() unfetchedPages {
	pages, mayBeNew := s.Unfetched(s.page.Impact.Wants)
	return unfetchedPages{lists.ExcerptOf(pages, maxVisitExamples), mayBeNew}
}

// Audit returns the audit that the logs are compared with.
func (s *visitsSection) Audit() *page { return s.page }

// NotAuditedURLs are the pages that only the logs have, those with most hits first.
func (s *visitsSection) NotAuditedURLs() lists.Excerpt[*visits.URL] {
	return lists.ExcerptOf(s.NotAudited(), maxVisitExamples)
}

// FrequentBots are the unknown bots with most hits.
func (s *visitsSection) FrequentBots() lists.Excerpt[visits.UnknownBot] {
	return lists.ExcerptOf(s.UnknownBots, maxVisitExamples)
}

// Link shows a URL of the logs.
func (s *visitsSection) Link(u *visits.URL) link {
	return s.page.link(s.page.Site.Home.Name.At(u.Target))
}
