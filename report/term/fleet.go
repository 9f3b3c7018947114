package term

import (
	"io"

	"robotaudit/report/tabular"
)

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
