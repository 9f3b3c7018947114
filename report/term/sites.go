package term

import (
	"io"

	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/tabular"
	"robotaudit/report/view"
)

// Index prints an index: a table for people, JSON, or index.csv.
func (s Screen) Index(index report.Index, format Format, indexPath string) error {
	return s.show(format, report.JSON(index), index.Table(), func(t *terminal) {
		var rows [][]string
		for _, site := range index.Sites {
			row := []string{words.Clip(site.Name, 28), site.Status.Label(), "", "", "", ""}
			if site.SiteCounts != nil {
				copy(row[2:], []string{words.Number(site.Critical), words.Number(site.Warning), words.Number(site.Pages), view.HeatOf(site.Google).Text})
			}
			rows = append(rows, row)
		}
		t.table([]string{"Site", "Status", "Critical", "Warnings", "Pages", "Google"}, rows, 2, 3, 4, 5)
		t.paragraph(faint, 0, "Google: the share of pages that Googlebot may crawl.")
		t.headline(index.Headline())
		t.line("Index: ", t.styled(bold, indexPath))
	})
}

// Jobs prints a fleet's jobs: as JSON or a table, or for people as counts by task and notes on single jobs.
func (s Screen) Jobs(format Format, json func(io.Writer) error, table tabular.Table, counts [][]string, notes []string) error {
	return s.show(format, json, table, func(t *terminal) {
		if counts == nil {
			t.line("Nothing has been submitted.")
			return
		}
		t.table([]string{"Task", "Waiting", "Running", "Done", "Failed"}, counts, 1, 2, 3, 4)
		for _, note := range notes {
			t.paragraph(normal, 0, note)
		}
	})
}
