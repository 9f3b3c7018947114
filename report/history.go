package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"robotaudit/report/view"
	"robotaudit/store"
)

// The size of a chart, in its own units.
const chartWidth, chartHeight = 400.0, 100.0

// A timeline is a monitored site's history as report.html draws it.
type timeline struct {
	Charts   []chart
	From, To string
	Home     string
	Versions []store.Version // newest first
}

// A chart is one count over time, drawn against the count of all pages.
type chart struct {
	Title             string
	First, Last, Most int
	Part, Whole       string // the points of two polygons
}

// Timeline returns the site's history, or nil if it is not monitored.
func (p *page) Timeline() *timeline {
	if len(p.History.Versions) == 0 {
		return nil
	}
	t := &timeline{Home: string(p.Site.Home.Name), Versions: slices.Clone(p.History.Versions)}
	slices.Reverse(t.Versions)
	if days := p.History.Days; len(days) > 1 {
		t.From, t.To = days[0].Date.Format(view.DateLayout), days[len(days)-1].Date.Format(view.DateLayout)
		t.Charts = []chart{
			chartOf("Pages blocked for Google", days, func(d store.Day) int { return d.Blocked }),
			chartOf("Pages allowed for any AI training crawler", days, func(d store.Day) int { return d.Exposed }),
		}
	}
	return t
}

func chartOf(title string, days []store.Day, count func(store.Day) int) chart {
	c := chart{Title: title, First: count(days[0]), Last: count(days[len(days)-1]), Most: 1}
	for _, day := range days {
		c.Most = max(c.Most, day.Pages)
	}
	c.Part, c.Whole = steps(days, c.Most, count), steps(days, c.Most, func(d store.Day) int { return d.Pages })
	return c
}

// steps outlines the area under a count, which holds from each day until the next that has one.
func steps(days []store.Day, most int, count func(store.Day) int) string {
	span := days[len(days)-1].Date.Sub(days[0].Date.Time) + 24*time.Hour
	var points strings.Builder
	y := chartHeight
	for _, day := range days {
		x, before := chartWidth*float64(day.Date.Sub(days[0].Date.Time))/float64(span), y
		y = chartHeight * (1 - float64(count(day))/float64(most))
		fmt.Fprintf(&points, "%.1f,%.1f %.1f,%.1f ", x, before, x, y)
	}
	return points.String() + fmt.Sprintf("%.0f,%.1f %.0f,%.0f", chartWidth, y, chartWidth, chartHeight)
}
