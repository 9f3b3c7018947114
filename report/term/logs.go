package term

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/check"
	"robotaudit/audit/logcount"
	"robotaudit/audit/visits"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/view"
)

// Logs are what the logs command has read.
type Logs struct {
	Totals logcount.Totals
	Visits *visits.Visits
	Audit  *audit.Result // nil if nothing was stored
	Report string        // its path
}

// Logs prints what logs show: a summary for people, their totals as JSON, or crawler-visits.csv.
func (s Screen) Logs(logs Logs, format Format) error {
	v := logs.Visits
	record := struct {
		Format int `json:"format"`
		logcount.Totals
		*visits.Summary
	}{1, logs.Totals, v.Summary()}
	return s.show(format, report.JSON(record), report.VisitsTable(v), func(t *terminal) {
		t.paragraph(faint, 0, view.LinesSentence(logs.Totals))
		t.paragraph(bold, 0, view.VisitsSentence(v))
		for _, caveat := range view.VisitCaveats(v) {
			t.paragraph(normal, 0, strings.TrimSpace(caveat.Text+" "+caveat.Hint))
		}
		t.visitsTable(v)
		forUsers, violations := lists.Partition(v.Violations, func(v *visits.Violation) bool { return v.Crawler.ActsForUser })
		if logs.Audit == nil {
			t.bullets("Refused by the server", lists.Map(v.Refusals(), visits.Refusal.Sentence))
			t.violations("Violations", violations)
		}
		t.violations("Fetched for a user, which robots.txt may not govern", forUsers)
		t.tallyLine("Visitors from AI assistants", lists.Map(v.Referrals, func(r visits.Referral) string { return r.Assistant + " " + words.Number(r.Visits) }))
		t.tallyLine("Bots that the catalogue lacks", lists.Map(v.UnknownBots, func(b visits.UnknownBot) string { return b.Name + " " + words.Number(b.Hits) }))
		if r := logs.Audit; r != nil {
			t.findings(slices.DeleteFunc(slices.Clone(r.Findings), func(f check.Finding) bool { return !f.AboutLogs() }), 0, r.Site.Home.Name)
			t.line()
			t.line("Report: ", t.styled(bold, logs.Report))
		}
	})
}

func (t *terminal) visitsTable(v *visits.Visits) {
	const most = 25
	if len(v.Crawlers) == 0 {
		return
	}
	t.line()
	numbers := func(counts ...int) []string { return lists.Map(counts, words.Number) }
	rows := lists.Map(lists.First(v.Crawlers, most), func(c *visits.Crawler) []string {
		return slices.Concat([]string{c.Token}, numbers(c.Hits, c.Verified, c.Impostors, c.Unverifiable), []string{view.Violations(c)}, numbers(c.BlockedNow, c.Refused))
	})
	t.table([]string{"Crawler", "Hits", "Verified", "Impostors", "Unverifiable", "Violations", "Blocked now", "Refused"}, rows, 1, 2, 3, 4, 5, 6, 7)
	if more := len(v.Crawlers) - most; more > 0 {
		t.paragraph(faint, 0, "And "+words.Number(more)+" more, which --format json lists.")
	}
}

func (t *terminal) violations(heading string, violations []*visits.Violation) {
	t.bullets(heading, lists.Map(violations, func(v *visits.Violation) string { return fmt.Sprintf("Line %d: %s", v.Rule.Line, v.Sentence()) }))
}

func (t *terminal) bullets(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	t.line()
	t.paragraph(bold, 0, heading)
	listed := lists.ExcerptOf(items, 10)
	for _, item := range listed.Shown {
		t.bullet(item)
	}
	if listed.More > 0 {
		t.paragraph(faint, 4, "And "+words.Number(listed.More)+" more.")
	}
}

func (t *terminal) tallyLine(label string, counts []string) {
	if len(counts) > 0 {
		t.line()
		t.labelled(bold, label+": ", normal, 2, words.List(counts)+".")
	}
}
