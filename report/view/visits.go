package view

import (
	"fmt"
	"strings"

	"robotaudit/audit/logcount"
	"robotaudit/audit/visits"
	"robotaudit/matcher/words"
)

// LinesSentence says what became of the lines that were read.
func LinesSentence(totals logcount.Totals) string {
	parts := []string{"Read " + words.Count(totals.Lines, "line")}
	add := func(lines int, what string) {
		if lines > 0 {
			parts = append(parts, words.Number(lines)+" "+what)
		}
	}
	add(totals.Repeated, "counted before")
	add(totals.Foreign, "for other hosts")
	add(totals.Unreadable, "unreadable")
	return strings.Join(parts, "; ") + "."
}

// Violations is a crawler's count for a table: in brackets if it acts for a user, and a dash if no hit could be judged.
func Violations(c *visits.Crawler) string {
	switch {
	case c.Unjudged > 0 && c.Unjudged == c.Genuine():
		return "–"
	case c.ActsForUser && c.Violations > 0:
		return "(" + words.Number(c.Violations) + ")"
	}
	return words.Number(c.Violations)
}

// VisitsSentence says how much the logs hold.
func VisitsSentence(v *visits.Visits) string {
	days := words.Agree(len(v.Days), "", "on "+words.Count(len(v.Days), "day")+", ")
	return fmt.Sprintf("%s by %s %s%s.", words.Count(v.Total().Hits, "hit"), words.Count(len(v.Crawlers), "crawler"), days, visits.Period(v.First(), v.Last()))
}

// A Caveat is what the logs cannot show, and what whoever imported them can do about it.
type Caveat struct{ Text, Hint string }

// VisitCaveats returns those that apply.
func VisitCaveats(v *visits.Visits) (caveats []Caveat) {
	total := v.Total()
	if v.BehindCDN() {
		caveat := Caveat{Text: "This is the log of a server behind a CDN. It lacks what the CDN served from its cache or refused, so counts are too low, and " +
			"it cannot show that a crawler stayed away. The CDN's own logs have it all."}
		if total.Unverifiable > total.Verified {
			caveat.Hint = "To verify more hits behind a CDN, log X-Forwarded-For."
		}
		caveats = append(caveats, caveat)
	}
	if v.LooksProxied() {
		caveats = append(caveats, Caveat{
			Text: "No hit at all came from a crawler's own address, so the log may hold a proxy's addresses, and the impostors may be real crawlers.",
			Hint: "Behind a proxy, log X-Forwarded-For, and import again with --trusted-proxy and --replace.",
		})
	}
	if len(v.LaterKnown) > 0 {
		caveats = append(caveats, Caveat{
			Text: "Hits by " + words.List(v.LaterKnown) + " were imported before the catalogue had the name, and are left out.",
			Hint: "To count a crawler that was added to the catalogue, import the logs again with --replace.",
		})
	}
	if total.Unjudged > 0 {
		caveats = append(caveats, Caveat{
			Text: fmt.Sprintf("%s (%s) %s from days or hosts whose robots.txt is not known, so %s not judged. The file is known between audits, and while the site is monitored.",
				words.Count(total.Unjudged, "hit"), words.Percent(total.Unjudged, total.Hits), words.Agree(total.Unjudged, "is", "are"), words.Agree(total.Unjudged, "it is", "they are")),
			Hint: "If today's robots.txt has stood for longer, import the logs with --robots-since DATE.",
		})
	}
	return caveats
}
