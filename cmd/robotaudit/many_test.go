package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/sitetest"
)

// auditConfig audits the sites of a configuration into dir/audits.
func auditConfig(t *testing.T, dir, text string, environment ...string) (code int, printed string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "sites.yaml"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("robotaudit", "audit", "--config", filepath.Join(dir, "sites.yaml"))
	command.Env = append(os.Environ(), environment...)
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), string(output)
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// indexRows returns index.csv with each cell under its heading.
func indexRows(t *testing.T, out string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(contentOf(t, out, "index.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, heading := range records[0] {
			row[heading] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// smallSite has a home page that links to some others, all in its sitemap.
func smallSite(pages int, robots string) sitetest.Pages {
	site, paths := sitetest.Pages{"/robots.txt": robots + "\nSitemap: {origin}/sitemap.xml\n"}, []string{"/"}
	for i := 1; i < pages; i++ {
		paths = append(paths, fmt.Sprintf("/p/%d", i))
		site[paths[i]] = sitetest.Links("/")
	}
	site["/"], site["/sitemap.xml"] = sitetest.Links(paths...), sitetest.Sitemap(paths...)
	return site
}

func TestFortySitesOfWhichThreeAreDown(t *testing.T) {
	dir, text := t.TempDir(), "sites:\n"
	robots := []string{"User-agent: *\nDisallow:", "User-agent: *\nDisallow: /p/", "User-agent: GPTBot\nDisallow: /"}
	for i := range 37 {
		text += fmt.Sprintf("- {name: s%d, url: %q}\n", i, sitetest.Serve(t, smallSite(i+2, robots[i%3])).URL)
	}
	hanging := sitetest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	failing := sitetest.Serve(t, sitetest.Pages{"/robots.txt": "HTTP 503\n\n"})
	dead := sitetest.Serve(t, smallSite(2, robots[0]))
	deadEntry := fmt.Sprintf("- {name: dead, url: %q}\n", dead.URL)
	if code, printed := auditConfig(t, dir, "sites:\n"+deadEntry); code != 0 { // leaves yesterday's all-clear in its folder
		t.Fatalf("exit code %d\n%s", code, printed)
	}
	dead.Close()
	text += deadEntry + fmt.Sprintf("- {name: hanging, url: %q, timeout: 200ms}\n- {name: failing, url: %q}\n", hanging.URL, failing.URL)

	code, printed := auditConfig(t, dir, text)
	out := filepath.Join(dir, "audits")
	rows, page := indexRows(t, out), string(contentOf(t, out, "index.html"))
	if code != 3 || len(rows) != 40 || !strings.Contains(page, "3 could not be checked, 12 have critical problems and 25 are clear") {
		t.Fatalf("exit code %d, %d rows\n%s", code, len(rows), printed)
	}
	for i, down := range []struct{ name, cause, report string }{{"dead", "refused", ""}, {"hanging", "too long to answer", ""}, {"failing", "503", "failing/report.html"}} {
		row := rows[i]
		if row["name"] != down.name || row["status"] != "not-checked" || !strings.Contains(row["problem"], down.cause) || row["report"] != down.report || row["pages"] != "" {
			t.Errorf("row %d: %v", i, row)
		}
	}
	if strings.Contains(page, "dead/report.html") {
		t.Error("the index leads to an old report")
	}
	for at, row := range rows[3:] {
		i, _ := strconv.Atoi(row["name"][1:])
		var summary audit.Summary
		if err := json.Unmarshal(contentOf(t, out, row["name"], "summary.json"), &summary); err != nil {
			t.Fatal(err)
		}
		pages := strconv.Itoa(i + 2)
		want := [][]string{{"clear", pages, pages, pages}, {"critical", pages, "1", "1"}, {"clear", pages, pages, "0"}}[i%3]
		got := []string{row["status"], row["pages"], row["google_allowed"], row["GPTBot"]}
		if !slices.Equal(got, want) || summary.URLs.Pages != i+2 || summary.Site != row["site"] || (at < 12) != (i%3 == 1) {
			t.Errorf("row %d is %v, want %v", at+3, row, want)
		}
		if !strings.Contains(page, `href="`+row["report"]+`"`) {
			t.Errorf("the index does not lead to %s", row["report"])
		}
	}
}

func TestEachSiteGetsOnlyItsOwnCredentials(t *testing.T) {
	var mu sync.Mutex
	seen := map[string]bool{}
	listen := func(name string, site sitetest.Pages) string {
		return sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			mu.Lock()
			seen[fmt.Sprintf("%s:%s,%s,%s", name, password, r.Header.Get("X-Token"), r.Header.Get("Cookie"))] = true
			mu.Unlock()
			site.ServeHTTP(w, r)
		})).URL
	}
	public := listen("public", smallSite(3, ""))
	private := smallSite(3, "")
	private["/p/1"] = `<img src="` + public + `/logo.png">`
	dir := t.TempDir()
	code, printed := auditConfig(t, dir, fmt.Sprintf(`sites:
- {url: %q, name: private, auth: "me:${PASSWORD}", headers: ["X-Token: ${TOKEN}"], cookies: "id=${TOKEN}"}
- {url: %q, name: public}
- {url: %[2]q, name: broken, urls: "${TOKEN}.csv"}`, listen("private", private), public),
		"PASSWORD=secret-1", "TOKEN=secret-2", "ROBOTAUDIT_AUTH=me:secret-3")
	if len(seen) != 2 || !seen["private:secret-1,secret-2,id=secret-2"] || !seen["public:,,"] {
		t.Errorf("the servers saw %v", seen)
	}
	if code != 3 || strings.Contains(printed, "secret-") || !strings.Contains(printed, "${TOKEN}.csv") || !strings.Contains(printed, "ROBOTAUDIT_AUTH is not used") {
		t.Errorf("exit code %d\n%s", code, printed)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "audits", "*", "*"))
	for _, file := range append(files, filepath.Join(dir, "audits", "index.html"), filepath.Join(dir, "audits", "index.csv")) {
		if bytes.Contains(contentOf(t, file), []byte("secret-")) {
			t.Errorf("%s holds a secret", file)
		}
	}
}

func TestEntriesOnOneHostRunOneAtATimeAndOthersDoNot(t *testing.T) {
	var inFlight, overlaps atomic.Int64
	site, otherBegan := smallSite(5, ""), make(chan struct{})
	shared := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		overlaps.Add(inFlight.Add(1) - 1)
		select {
		case <-otherBegan: // which never comes if sites run one by one
		case <-r.Context().Done():
		}
		time.Sleep(5 * time.Millisecond)
		inFlight.Add(-1)
		site.ServeHTTP(w, r)
	}))
	begin := sync.OnceFunc(func() { close(otherBegan) })
	other := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		begin()
		site.ServeHTTP(w, r)
	}))
	code, printed := auditConfig(t, t.TempDir(), fmt.Sprintf(`defaults: {concurrency: 1}
sites: [{name: a, url: %q}, {name: b, url: %[1]q}, {name: c, url: %[1]q}, {name: d, url: %q}]`, shared.URL, other.URL))
	if code != 0 || overlaps.Load() != 0 {
		t.Errorf("exit code %d, %d requests overlapped\n%s", code, overlaps.Load(), printed)
	}
}
