package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/sitetest"
)

func TestLogs(t *testing.T) {
	const day = 24 * time.Hour
	w := newWorld(t, "logs: access.log*", "ranges: .", "crawl_every: 10d", "keep_crawls: 2", "remind_every: never", "key_pages: 1")
	dir := filepath.Dir(w.config)
	path := filepath.Join(dir, "access.log")
	w.must(os.WriteFile(filepath.Join(dir, "Googlebot.json"), []byte(`{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}`), 0o666))
	log := ""
	// days gives each of some days 20 requests, and wants news only after the last.
	days := func(n int, agent, target string, status int, want ...string) {
		t.Helper()
		for i := range n {
			for hour := range 20 {
				when := w.now.Add(time.Duration(hour) * time.Hour).Format("02/Jan/2006:15:04:05 -0700")
				log += fmt.Sprintf("192.0.2.1 - - [%s] \"GET %s HTTP/1.1\" %d 5 \"-\" %q\n", when, target, status, agent)
			}
			w.must(os.WriteFile(path, []byte(log), 0o666))
			if i < n-1 {
				w.expect(day)
			}
		}
		w.expect(day, want...)
	}

	days(10, "Googlebot", "/", 200)
	w.must(os.Rename(path, path+".1"))
	log = ""
	days(1, "Googlebot", "/", 403, "alert crawler-refused")
	days(1, "Googlebot", "/cart", 200, "recovery crawler-refused")
	w.expect(day)
	w.expect(day, "alert log-failing")
	w.expect(5 * day)
	days(1, "Googlebot", "/", 200, "recovery log-failing")
	days(3, "Firefox", "/", 200, "alert crawler-absent")
	days(32, "Firefox", "/", 200)
	days(1, "Googlebot", "/", 200, "recovery crawler-absent")

	w.must(os.WriteFile(path+".2.gz", []byte("\x1f\x8b\x08"), 0o666))
	days(2, "Googlebot", "/", 200, "alert log-failing")
	w.must(os.Remove(path + ".2.gz"))
	w.expect(time.Hour, "recovery log-failing")

	_, site := w.load()
	w.after(11 * day)
	summary, err := os.ReadFile(filepath.Join(site.Settings.Out, "summary.json"))
	w.must(err)
	sitetest.Equal(t, strings.Contains(strings.Join(strings.Fields(string(summary)), ""),
		`"hits":320,"verified":320,"impostors":0,"unverifiable":0,"violations":20,`), true)
}

func TestARefusalThatBeginsLateInABusyDay(t *testing.T) {
	for name, firstCheck := range map[string]int{"while it is watched": 0, "before the first check": 1} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "logs: access.log", "ranges: .", "key_pages: 1")
			dir, log := filepath.Dir(w.config), ""
			w.must(os.WriteFile(filepath.Join(dir, "Googlebot.json"), []byte(`{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}`), 0o666))
			for step, c := range []struct {
				requests, status int
				want             []string
			}{{900, 200, nil}, {30, 503, []string{"alert crawler-refused"}}, {3, 200, nil}, {30, 200, []string{"recovery crawler-refused"}}} {
				for i := range c.requests {
					log += fmt.Sprintf("192.0.2.1 - - [%s] \"GET /%d/%d HTTP/1.1\" %d 5 \"-\" \"Googlebot\"\n", w.now.Format("02/Jan/2006:15:04:05 -0700"), step, i, c.status)
				}
				w.must(os.WriteFile(filepath.Join(dir, "access.log"), []byte(log), 0o666))
				if step >= firstCheck {
					w.expect(10*time.Minute, c.want...)
				}
			}
		})
	}
}
