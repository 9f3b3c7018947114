package compare

import (
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/internal/realfiles"
)

// Each real file is compared with itself with one rule changed. Run with -v for the times.
func TestRealFiles(t *testing.T) {
	var times []time.Duration
	for name, data := range realfiles.All(t) {
		before := matcher.Parse(data)
		for _, replacement := range []string{"Disallow: /*changed*/", "Allow: /*/*?*changed=*&*"} {
			after := withMiddleRule(before, replacement)
			start := time.Now()
			result := Files(agents.Builtin(), before, after)
			times = append(times, time.Since(start))
			if result.Partial {
				t.Errorf("%s with %q: reached the work limit", name, replacement)
			}
			for _, crawler := range testCrawlers() {
				checkExamples(t, before, after, crawler, result)
			}
		}
	}
	slices.Sort(times)
	t.Logf("median %v, worst %v", times[len(times)/2], times[len(times)-1])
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
