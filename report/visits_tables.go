package report

import (
	"strconv"

	"robotaudit/audit"
	"robotaudit/audit/visits"
	"robotaudit/matcher/lists"
	"robotaudit/report/tabular"
	"robotaudit/report/view"
)

// visitTables are the tables of a site's access logs, if it has any.
func visitTables(r *audit.Result) []tabular.Table {
	v := r.Visits
	if v == nil {
		return nil
	}
	return []tabular.Table{VisitsTable(v), violationsTable(v), crawledTable(r), exchangeTable(v), unknownBotsTable(v)}
}

// visitFiles are their files, which must not outlast them.
func visitFiles() []string {
	return lists.Map(visitTables(&audit.Result{Visits: &visits.Visits{}}), func(t tabular.Table) string { return t.Name + ".csv" })
}

func numbers[N int | int32](counts ...N) []string {
	return lists.Map(counts, func(n N) string { return strconv.Itoa(int(n)) })
}

// VisitsTable is crawler-visits.csv.
func VisitsTable(v *visits.Visits) tabular.Table {
	header := []string{"day", "crawler", "operator", "purpose", "hits", "verified", "impostors", "unverifiable", "violations", "blocked_now", "unjudged", "refused"}
	return tabular.Table{Name: "crawler-visits", Header: header, Numeric: header[4:], Rows: func(add tabular.AddRow) {
		for _, day := range v.Days {
			for _, crawler := range v.Crawlers {
				if c := crawler.ByDay[day.Day]; c != nil {
					add(append([]string{day.Day.String(), crawler.Token, crawler.Agent.Operator, string(crawler.Agent.Purpose)},
						numbers(c.Hits, c.Verified, c.Impostors, c.Unverifiable, c.Violations, c.BlockedNow, c.Unjudged, c.Refused)...)...)
				}
			}
		}
	}}
}

func violationsTable(v *visits.Visits) tabular.Table {
	header := []string{"crawler", "acts_for_user", "url", "rule", "line", "hits", "verified"}
	return tabular.Table{Name: "violations", Header: header, Numeric: header[4:], Rows: func(add tabular.AddRow) {
		for _, violation := range v.Violations {
			for _, url := range violation.Addresses() {
				hits := violation.URLs[url]
				add(append([]string{violation.Crawler.Token, strconv.FormatBool(violation.Crawler.ActsForUser), url, violation.Rule.String()},
					numbers(violation.Rule.Line, hits.Hits, hits.Verified)...)...)
			}
		}
	}}
}

func crawledTable(r *audit.Result) tabular.Table {
	header := []string{"url", "in_audit", "indexability", "last_day", "last_status", "hits", "googlebot", "bingbot", "ai"}
	return tabular.Table{Name: "crawled-urls", Header: header, Numeric: header[4:], Rows: func(add tabular.AddRow) {
		for _, u := range r.Visits.URLs {
			state := ""
			if u.Audited != nil {
				state = view.Indexability(r.Site, u.Audited)
			}
			add(append([]string{r.Site.Home.Name.At(u.Target).String(), strconv.FormatBool(u.Audited != nil), state, u.Last.String()},
				numbers(u.Status, int32(u.Hits), u.Googlebot, u.Bingbot, u.AIHits)...)...)
		}
	}}
}

func exchangeTable(v *visits.Visits) tabular.Table {
	header := []string{"operator", "section", "ai_training", "ai_search", "ai_user", "visitors"}
	return tabular.Table{Name: "ai-visits", Header: header, Numeric: header[2:], Rows: func(add tabular.AddRow) {
		for _, operator := range v.Operators {
			for _, section := range operator.Sections() {
				add(append([]string{operator.Name, section.Name}, numbers(section.Training, section.Search, section.OnRequest, section.Visitors)...)...)
			}
		}
	}}
}

func unknownBotsTable(v *visits.Visits) tabular.Table {
	header := []string{"name", "hits"}
	return tabular.Table{Name: "unknown-bots", Header: header, Numeric: header[1:], Rows: func(add tabular.AddRow) {
		for _, bot := range v.UnknownBots {
			add(bot.Name, strconv.Itoa(bot.Hits))
		}
	}}
}
