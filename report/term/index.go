package term

import (
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/view"
)

// Index prints an index: a table for people, JSON, or index.csv.
func (s Screen) Index(index report.Index, format Format, indexPath string) error {
	return s.show(format, report.JSON(index), index.Table(), func(t *terminal) {
		var rows [][]string
		for _, brief := range index.Sites {
			row := []string{words.Clip(brief.Name, 28), brief.Status.Label(), "", "", "", ""}
			if brief.SiteCounts != nil {
				copy(row[2:], []string{words.Number(brief.Critical), words.Number(brief.Warning), words.Number(brief.Pages), view.HeatOf(brief.Google).Text})
			}
			rows = append(rows, row)
		}
		t.table([]string{"Site", "Status", "Critical", "Warnings", "Pages", "Google"}, rows, 2, 3, 4, 5)
		t.paragraph(faint, 0, "Google: the share of pages that Googlebot may crawl.")
		t.line()
		headline := index.Headline()
		t.paragraph(severityStyle(headline.Severity), 0, headline.Text)
		if headline.Detail != "" {
			t.paragraph(normal, 0, headline.Detail)
		}
		t.line("Index: ", t.styled(bold, indexPath))
	})
}
