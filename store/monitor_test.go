package store

import (
	"path/filepath"
	"testing"
)

func TestDeleteRunLeavesNoRowOfIt(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for range 2 {
		var run Run
		if err := s.StartRun(t.Context(), &run); err != nil {
			t.Fatal(err)
		}
		one := Batch{URLs: []URL{{}}, Robots: []Robots{{}}, Sitemaps: []Sitemap{{}}, Responses: []Response{{}}, Limits: []Limit{{}}}
		if err := s.Writer(run.ID).write(one); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.DeleteRun(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	tables, err := collect(scan(t.Context(), s.db, func(name *string) []any { return []any{name} }, `
		SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'run_id'`))
	if err != nil || len(tables) == 0 {
		t.Fatal(tables, err)
	}
	for _, name := range tables {
		var left int
		if err := s.db.QueryRow("SELECT count(*) FROM " + name + " WHERE run_id = 1").Scan(&left); err != nil || left > 0 {
			t.Errorf("%s has %d rows of the run, %v", name, left, err)
		}
	}
	if files, err := s.Robots(t.Context(), 2); err != nil || len(files) != 1 {
		t.Errorf("the other run has %d files, %v", len(files), err)
	}
}
