package report

import (
	"fmt"
	"strings"

	"robotaudit/audit/visits"
	"robotaudit/store"
)

// maxBars is how many bars a chart has. In a longer log, a bar is several days.
const maxBars = 120

// A visitsAxis is the time that all the crawlers' charts share. One unit across is one bar.
type visitsAxis struct {
	Bars, DaysInBar int
	Unlogged        string    // an SVG path over the bars of which the logs have no line
	Edits           []float64 // of robots.txt
	EditDays        []string
	first           store.Date
}

func axisOf(v *visits.Visits) visitsAxis {
	days := int(v.Last()-v.First()) + 1
	a := visitsAxis{DaysInBar: (days + maxBars - 1) / maxBars, first: v.First()}
	a.Bars = a.barOf(v.Last()) + 1
	for i, day := range v.Days[1:] {
		if from, to := a.barOf(v.Days[i].Day)+1, a.barOf(day.Day); from < to {
			a.Unlogged += fmt.Sprintf("M%d 0H%dV100H%[1]dz", from, to)
		}
	}
	for _, day := range v.Edits {
		if day >= v.First() && day <= v.Last() {
			a.Edits, a.EditDays = append(a.Edits, float64(day-a.first)/float64(a.DaysInBar)), append(a.EditDays, day.Label())
		}
	}
	return a
}

func (a visitsAxis) barOf(day store.Date) int { return int(day-a.first) / a.DaysInBar }

// A visitsChart is one crawler's hits over time, impostors aside, as SVG paths that are 100 units high.
type visitsChart struct {
	*visits.Crawler
	Peak                                int
	HitBars, RefusedBars, ViolationBars string // each is drawn over the one before
}

func (a visitsAxis) chartOf(crawler *visits.Crawler) visitsChart {
	chart := visitsChart{Crawler: crawler}
	hits, refused, violations := make([]int, a.Bars), make([]int, a.Bars), make([]int, a.Bars)
	for day, counts := range crawler.ByDay {
		bar := a.barOf(day)
		hits[bar], refused[bar] = hits[bar]+counts.Genuine(), refused[bar]+counts.Refused
		if !crawler.ActsForUser {
			refused[bar], violations[bar] = refused[bar]+counts.Violations, violations[bar]+counts.Violations
		}
		chart.Peak = max(chart.Peak, hits[bar])
	}
	chart.HitBars, chart.RefusedBars, chart.ViolationBars = barsOf(hits, chart.Peak), barsOf(refused, chart.Peak), barsOf(violations, chart.Peak)
	return chart
}

func barsOf(counts []int, peak int) string {
	const lowest = 5 // so that one hit shows beside thousands
	var path strings.Builder
	for i, count := range counts {
		if count > 0 {
			fmt.Fprintf(&path, "M%d.1 100v-%dh.8V100z", i, max(lowest, 100*count/peak))
		}
	}
	return path.String()
}
