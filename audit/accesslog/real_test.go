package accesslog

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"robotaudit/matcher/agents"
)

// realLog returns the text of a third party's log, which is not in the repository.
func realLog(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("ROBOTAUDIT_LOGS")
	if dir == "" {
		t.Skip("ROBOTAUDIT_LOGS is not set")
	}
	packed, err := os.ReadFile(filepath.Join(dir, name+".log.gz"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(&unpacker{in: bufio.NewReader(bytes.NewReader(packed))})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRealLogs(t *testing.T) {
	recognizer := agents.Builtin().Recognizer()
	for name, want := range map[string]struct {
		lines      int
		unreadable []int
		hits       map[string]int
	}{
		"elastic-apache-2015": {10000, []int{8899}, map[string]int{
			"Googlebot": 509 + 20, "Googlebot-Image": 13, "archive.org_bot": 171, "msnbot": 118, "Slurp": 107, "Baiduspider": 83, "Baiduspider-image": 1,
			"YandexBot": 64, "bingbot": 58, "MJ12bot": 39, "AhrefsBot": 34, "Twitterbot": 28, "YandexImages": 21, "facebookexternalhit": 14,
		}},
		"rootly-apache-2025": {4775, nil, map[string]int{
			"Googlebot": 62, "Googlebot-Image": 4, "bingbot": 41, "AhrefsBot": 18, "SemrushBot": 14, "MJ12bot": 14, "Twitterbot": 9, "OAI-SearchBot": 8,
			"Applebot": 6, "DuckDuckBot": 6, "ClaudeBot": 4, "YandexBot": 2, "PerplexityBot": 1, "PetalBot": 1, "Bytespider": 1,
		}},
		"advertools-nginx_access": {1000, nil, map[string]int{
			"Googlebot": 17, "PetalBot": 13, "Bytespider": 10, "AhrefsBot": 8, "Twitterbot": 5, "Baiduspider": 4, "YandexBot": 4, "MJ12bot": 2,
		}},
	} {
		hits := map[string]int{}
		summary, err := read(realLog(t, name), Fields{}, func(e *Entry) {
			if agent, known := recognizer.Recognize(e.UserAgent()); known && e.Client().IsValid() {
				hits[agent.Token]++
			}
		})
		if err != nil || summary.Lines != want.lines || !slices.Equal(summary.FirstUnreadable, want.unreadable) {
			t.Errorf("%s: got %+v, %v", name, summary, err)
		}
		for token, n := range want.hits {
			if hits[token] != n {
				t.Errorf("%s: %s has %d hits, want %d", name, token, hits[token], n)
			}
		}
	}
}
