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
		run, err := s.StartRun(t.Context(), Run{})
		if err != nil {
			t.Fatal(err)
		}
		one := Batch{
			URLs: []URL{{}}, Seeds: []Seed{{}}, Robots: []Robots{{}}, Sitemaps: []Sitemap{{}}, Responses: []Response{{}},
			Staged: []Staged{{}}, Files: []File{{}}, Limits: []Limit{{}}, SpotChecks: []SpotCheck{{}}, Renderings: []Rendering{{}}, Templates: []Template{{}},
		}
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
		if runs := s.value(t, "SELECT group_concat(run_id) FROM "+name); runs != "2" {
			t.Errorf("%s has rows of the runs %q, want only the second's", name, runs)
		}
	}
}
