package whatif_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
)

func TestReplayAgreesWithJudgingEachURL(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := func(letters string) string {
		text := "/"
		for range random.IntN(4) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	file := func() *matcher.File {
		var text strings.Builder
		for _, agent := range []string{"*", "a", "b"}[random.IntN(2) : 2+random.IntN(2)] {
			text.WriteString("User-agent: " + agent + "\n")
			for range 1 + random.IntN(3) {
				text.WriteString([]string{"Allow: ", "Disallow: "}[random.IntN(2)] + path("xy*") + "\n")
			}
		}
		return matcher.Parse([]byte(text.String()))
	}
	crawlers := []matcher.Crawler{{Token: "a"}, {Token: "b"}, {Token: "c", Fallback: "a"}}
	for range 300 {
		before, after := file(), file()
		var urls []whatif.Entry
		for range 30 {
			urls = append(urls, whatif.Entry{URL: weburl.Origin("https://example.com").At(path("xy")), Clicks: random.Int64N(100)})
		}
		impact := whatif.Replay(before, after, crawlers, slices.Values(urls))
		for allowed, got := range map[bool]whatif.Count{true: impact.Allowed, false: impact.Blocked} {
			var clicks []int64
			var sum int64
			for _, entry := range urls {
				if slices.ContainsFunc(crawlers, func(c matcher.Crawler) bool {
					allows := func(f *matcher.File) bool { return f.Select(c).Compile().Decide(entry.URL.Target()).Allowed() }
					return allows(before) != allowed && allows(after) == allowed
				}) {
					clicks, sum = append(clicks, entry.Clicks), sum+entry.Clicks
				}
			}
			if got.URLs != len(clicks) || got.Clicks != sum || got.URLs > 0 && got.Examples[0].Clicks != slices.Max(clicks) {
				t.Fatalf("got %+v, want URLs with the clicks %v", got, clicks)
			}
		}
	}
}
