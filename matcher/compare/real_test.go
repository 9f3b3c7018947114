package compare

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/matcher"
)

// Each real file is compared with itself with one rule changed. Run with -v for the times.
func TestRealFiles(t *testing.T) {
	dir := os.Getenv("ROBOTAUDIT_CONFORMANCE")
	if dir == "" {
		t.Skip("set ROBOTAUDIT_CONFORMANCE to the folder of conformance data")
	}
	paths, err := filepath.Glob(filepath.Join(dir, "real", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no files: %v", err)
	}
	var times []time.Duration
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		before := matcher.Parse(data)
		for _, replacement := range []string{"Disallow: /*changed*/", "Allow: /*/*?*changed=*&*"} {
			after := withMiddleRule(before, replacement)
			start := time.Now()
			result := Files(before, after)
			times = append(times, time.Since(start))
			if result.Partial {
				t.Errorf("%s with %q: reached the work limit", path, replacement)
			}
			for _, crawler := range testCrawlers() {
				checkExamples(t, before, after, crawler, result)
			}
		}
	}
	slices.Sort(times)
	t.Logf("%d files: median %v, worst %v", len(paths), times[len(times)/2], times[len(times)-1])
}

func withMiddleRule(file *matcher.File, replacement string) *matcher.File {
	var texts []string
	var rules []int
	for i, line := range file.Lines {
		texts = append(texts, line.Text)
		if line.IsRule() {
			rules = append(rules, i)
		}
	}
	if rules != nil {
		texts[rules[len(rules)/2]] = replacement
	}
	return matcher.Parse([]byte(strings.Join(texts, "\n")))
}
