package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
	"robotaudit/audit/visits"
)

// TestRealLogs holds three real sites' logs to counts that were made by other means.
func TestRealLogs(t *testing.T) {
	dir := os.Getenv("ROBOTAUDIT_LOGS")
	if dir == "" {
		t.Skip("ROBOTAUDIT_LOGS names no folder of real logs")
	}
	t.Parallel()
	for _, c := range []struct {
		file              string
		lines, unreadable int
		google            [3]int // with its variants: verified, impostors, unverifiable
		hits              map[string]int
	}{
		{"elastic-apache-2015", 10_000, 1, [3]int{539, 0, 3}, map[string]int{
			"Googlebot": 509 + 20, "Googlebot-Image": 13, "archive.org_bot": 171, "msnbot": 118, "Slurp": 107, "Baiduspider": 83, "Baiduspider-image": 1,
			"YandexBot": 64, "bingbot": 58, "MJ12bot": 39, "AhrefsBot": 34, "Twitterbot": 28, "YandexImages": 21, "facebookexternalhit": 14,
		}},
		{"rootly-apache-2025", 4775, 0, [3]int{31, 0, 35}, map[string]int{
			"Googlebot": 62, "Googlebot-Image": 4, "bingbot": 41, "AhrefsBot": 18, "SemrushBot": 14, "MJ12bot": 14, "Twitterbot": 9, "OAI-SearchBot": 8,
			"Applebot": 6, "DuckDuckBot": 6, "ClaudeBot": 4, "YandexBot": 2, "PerplexityBot": 1, "PetalBot": 1, "Bytespider": 1,
		}},
		{"advertools-nginx_access", 1000, 0, [3]int{17, 0, 0}, map[string]int{
			"Googlebot": 17, "PetalBot": 13, "Bytespider": 10, "AhrefsBot": 8, "Twitterbot": 5, "Baiduspider": 4, "YandexBot": 4, "MJ12bot": 2,
		}},
	} {
		output, err := exec.Command("robotaudit", "logs", filepath.Join(dir, c.file+".log.gz"),
			"--robots", os.DevNull, "--ranges", filepath.Join(dir, "ranges"), "--format", "json").Output()
		var got struct {
			Lines, Unreadable int
			visits.Summary
		}
		if err != nil || json.Unmarshal(output, &got) != nil {
			t.Fatalf("%s: %v\n%s", c.file, err, output)
		}
		hits, google := map[string]int{}, [3]int{}
		for _, crawler := range got.Crawlers {
			if c.hits[crawler.Token] > 0 {
				hits[crawler.Token] = crawler.Hits
			}
			if strings.HasPrefix(crawler.Token, "Googlebot") {
				google = [3]int{google[0] + crawler.Verified, google[1] + crawler.Impostors, google[2] + crawler.Unverifiable}
			}
		}
		sitetest.Equal(t, hits, c.hits)
		sitetest.Equal(t, google, c.google)
		sitetest.Equal(t, []int{got.Lines, got.Unreadable}, []int{c.lines, c.unreadable})
	}
}
