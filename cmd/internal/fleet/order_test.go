package fleet

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/config"
)

func batchOf(t *testing.T, yaml string) (*Batch, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"sites.yaml": yaml, "key.pem": "-----BEGIN EC PRIVATE KEY-----\nhunter2\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	file, err := config.Load(filepath.Join(dir, "sites.yaml"))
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

		`sites: [{url: a.example, ca_cert: key.pem}]`: "private key",
		`sites: [{url: a.example, urls: gone.csv}]`:   "there is no file",
		`sites: [{url: ., base_url: a.example}]`:      "folder of built files",
		`sites: ["${SITE}"]`:                          `give it a "name"`,
	} {
		_, err := batchOf(t, yaml)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 1") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\ngot %v, want %q", yaml, err, want)
		}
	}
}

func TestAnOrderIsExpandedOnlyOnTheWorker(t *testing.T) {
	t.Setenv("SECRET", "the submitter's")
	batch, err := batchOf(t, `
defaults: {exclude: /search}
sites:
  - {url: "${SITE}", name: shop, auth: "me:${SECRET}", headers: {Accept-Language: de}, exclude: []}
  - other.example`)
	if err != nil {
		t.Fatal(err)
	}
	sent, err := json.Marshal(batch.orders[0])
	if err != nil || strings.Contains(string(sent), "submitter") || strings.Contains(string(sent), "other.example") {
		t.Fatalf("sent %s, %v", sent, err)
	}
	var received order
	if err := json.Unmarshal(sent, &received); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"SITE": "shop.example", "SECRET": "the worker's"}
	site := newTurn(&received, func(name string) string { return env[name] }, t.TempDir(), MinSlice).site
	sitetest.Equal(t, []string{site.Server, site.Settings.Connection.Auth}, []string{"shop.example", "me:the worker's"})
	sitetest.Equal(t, len(site.Settings.Scope.Exclude), 0)
}
