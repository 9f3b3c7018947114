package fleet

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/config"
	"robotaudit/matcher/agents"
)

func batchOf(t *testing.T, yaml string) (*Batch, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"sites.yaml": yaml, "key.pem": "-----BEGIN EC PRIVATE KEY-----\nhunter2\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	file, err := config.Load(filepath.Join(dir, "sites.yaml"), agents.Builtin(), "")
	if err != nil {
		t.Fatal(err)
	}
	return NewBatch(file, Monitor, "")
}

func TestWhatCannotBeQueuedIsRefused(t *testing.T) {
	const secret, site = "write ${NAME} in its place", "\nsites: [a.example]"
	for yaml, want := range map[string]string{
		`sites: [{url: a.example, auth: "me:hunter2"}]`:                       secret,
		`sites: [{url: a.example, auth: "${USER}:hunter2"}]`:                  secret,
		`sites: [{url: a.example, auth: "me:$${hunter2}"}]`:                   secret,
		`sites: [{url: a.example, headers: {Authorization: Bearer hunter2}}]`: secret,
		`sites: [{url: a.example, headers: "Cookie: a=${A}; b=hunter2"}]`:     secret,
		`sites: [{url: a.example, cookies: ["a=${A}", "b=hunter2"]}]`:         secret,
		`sites: ["https://me:hunter2@a.example"]`:                             secret,
		`sites: ["me:hunter2@a.example"]`:                                     secret,
		`defaults: {sitemaps: "https://me:hunter2@a.example/s.xml"}` + site:   secret,
		`defaults: {robots: "https://me:hunter2@a.example/"}` + site:          secret,
		`notify: [{type: slack, url: "https://a.example/hunter2"}]` + site:    secret,

		`notify: [{type: email, url: "smtp://a.example", from: a@a.example, to: a@a.example, user: me, password: hunter2}]` + site: secret,

		`notify: [{type: slack, url: "${HOOK}", ca_cert: key.pem}]` + site: "private key",

		`sites: [{url: a.example, ca_cert: key.pem}]`: "private key",
		`sites: [{url: a.example, urls: gone.csv}]`:   "there is no file",
		`sites: [{url: ., base_url: a.example}]`:      "folder of built files",
		`sites: [{url: a.example, logs: key.pem}]`:    "sends no logs",
		`sites: ["${SITE}"]`:                          `give it a "name"`,
	} {
		_, err := batchOf(t, yaml)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 1") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\ngot %v, want %q", yaml, err, want)
		}
	}
}

func TestAJobSpecIsExpandedOnlyOnTheWorker(t *testing.T) {
	t.Setenv("SECRET", "the submitter's")
	batch, err := batchOf(t, `
defaults: {exclude: /search}
sites:
  - {url: "${SITE}", name: shop, auth: "me:${SECRET}", headers: {Accept-Language: de}, exclude: []}
  - other.example`)
	if err != nil {
		t.Fatal(err)
	}
	sent, err := json.Marshal(batch.specs[0])
	if err != nil || strings.Contains(string(sent), "submitter") || strings.Contains(string(sent), "other.example") {
		t.Fatalf("sent %s, %v", sent, err)
	}
	received, err := parseJobSpec(sent, agents.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"SITE": "shop.example", "SECRET": "the worker's"}
	site := newAttempt(received, func(name string) string { return env[name] }, t.TempDir(), MinSlice).site
	sitetest.Equal(t, []string{site.Server, site.Settings.Connection.Auth}, []string{"shop.example", "me:the worker's"})
	sitetest.Equal(t, len(site.Settings.Scope.Exclude), 0)
}

// The fixture is a job as the first release queued it.
func TestAJobOfFormat1KeepsItsSettings(t *testing.T) {
	stored, err := os.ReadFile("testdata/format1_job.json")
	if err != nil {
		t.Fatal(err)
	}
	job, err := parseJobSpec(stored, agents.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"HOOK": "https://hooks.example/1", "SECRET": "s3cret"}
	work := newAttempt(job, func(name string) string { return env[name] }, t.TempDir(), MinSlice)
	if work.site.Err != nil {
		t.Fatal(work.site.Err)
	}
	s := work.site.Settings
	sitetest.Equal(t,
		fmt.Sprintln(work.site.Name, work.site.Address, work.site.Server, s.Connection.Auth, s.Connection.Headers, *s.Connection.Rate),
		"shop https://shop.example/ staging.shop.example me:s3cret [Accept-Language: de] 0.5\n")
	sitetest.Equal(t,
		fmt.Sprintln(s.MaxPages, s.Scope.Exclude, s.List.File, s.List.URLColumn, len(job.Files), s.Report.XLSX, s.Report.JUnit, s.Report.Brand.Name),
		"500 [] sites.yaml Page 1 true true Acme\n")
	sitetest.Equal(t,
		fmt.Sprintln(s.Policy.Statements[0].Paths, s.Policy.Accept[0].ID, work.site.Settings.Monitor.CrawlEvery, work.site.Settings.Monitor.Mute, work.monitor.Channels[0].URL, work.monitor.ReportURL),
		"[/blog/] orphan-page 6h0m0s [newly-opened] https://hooks.example/1 https://reports.example/\n")
}
