package term

import (
	"path/filepath"
	"slices"
	"strings"

	"robotaudit/audit/migrate"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/view"
)

// Migration prints a migration whose reports are in dir: a summary for people, migration.json or migration.csv.
func (s Screen) Migration(r *migrate.Result, format Format, dir string) error {
	return s.show(format, report.MigrationJSON(r), report.MigrationTable(r), func(t *terminal) {
		t.line(t.styled(bold, view.MigrationName(r)))
		t.paragraph(faint, 0, strings.Join(slices.Concat(r.Notes, view.RenderingNotes(r.New.Site)), " "))
		t.headline(r.Headline())
		for _, reason := range r.Reasons {
			t.bullet(reason)
		}
		t.line()
		t.outcomeTable(r)
		t.findings(r.Findings, len(r.Accepted), r.New.Site.Home.Name)
		t.line()
		for _, sentence := range slices.Concat(view.SuggestionSentences(r), view.RobotsSentences(r), view.CrawlerSentences(r), r.Hints) {
			t.paragraph(normal, 0, sentence)
		}
		t.line("Report: ", t.styled(bold, filepath.Join(dir, report.MigrationFile)))
	})
}

func (t *terminal) outcomeTable(r *migrate.Result) {
	header, right := []string{"Outcome", "Old URLs", "Clicks", "Share of clicks"}, []int{1, 2, 3}
	if !r.HasClicks {
		header, right = []string{"Outcome", "Old URLs", "Share"}, right[:2]
	}
	var rows [][]string
	for _, outcome := range view.Outcomes(r) {
		amount := r.ByOutcome[outcome]
		row := []string{string(outcome), words.Number(amount.URLs)}
		if r.HasClicks {
			row = append(row, words.Number(amount.Clicks))
		}
		rows = append(rows, append(row, r.Share(amount)))
	}
	t.table(header, rows, right...)
}
