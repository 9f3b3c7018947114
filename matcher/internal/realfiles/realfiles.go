// Package realfiles gives tests the robots.txt files of real sites, which are
// third-party data and kept outside the repository.
package realfiles

import (
	"iter"
	"os"
	"path/filepath"
	"testing"
)

// All yields each file's name and bytes, or skips the test if they are not at hand.
func All(t *testing.T) iter.Seq2[string, []byte] {
	t.Helper()
	dir := os.Getenv("ROBOTAUDIT_CONFORMANCE")
	if dir == "" {
		t.Skip("set ROBOTAUDIT_CONFORMANCE to the folder of conformance data")
	}
	paths, err := filepath.Glob(filepath.Join(dir, "real", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no real files in %s: %v", dir, err)
	}
	return func(yield func(string, []byte) bool) {
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !yield(filepath.Base(path), data) {
				return
			}
		}
	}
}
