package audit_test

import (
	"os"
	"path/filepath"
	"testing"

	"robotaudit/audit"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// BenchmarkJudge judges a stored audit, and writes no report.
func BenchmarkJudge(b *testing.B) {
	dir := os.Getenv("ROBOTAUDIT_BENCH_AUDIT")
	if dir == "" {
		b.Skip("set ROBOTAUDIT_BENCH_AUDIT to the folder of an audit")
	}
	db, err := store.OpenReadOnly(b.Context(), filepath.Join(dir, store.FileName))
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	runs, err := db.Runs(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	for _, list := range []string{"core", "all"} {
		b.Run(list, func(b *testing.B) {
			chosen, err := agents.Builtin().Choose(list)
			for err == nil && b.Loop() {
				_, err = audit.Judge(b.Context(), db, runs[0], audit.JudgeOptions{Catalogue: agents.Builtin(), Agents: chosen})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
