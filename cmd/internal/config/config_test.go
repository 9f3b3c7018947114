package config_test

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"robotaudit/audit/accesslog"
	"robotaudit/audit/fetch"
	"robotaudit/audit/policy"
	"robotaudit/audit/render"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/report"
	"robotaudit/store"
)

func load(t *testing.T, name, text string) (*config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return config.Load(path, agents.Builtin(), "")
}

func env(pairs ...string) config.Env {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func expand(t *testing.T, name, text string, variables ...string) config.Portfolio {
	t.Helper()
	c, err := load(t, name, text)
	if err != nil {
		t.Fatal(err)
	}
	portfolio, err := c.Expand(env(variables...))
	if err != nil {
		t.Fatal(err)
	}
	return portfolio
}

func namesOf(p config.Portfolio) (names []string) {
	for _, entry := range p.Entries {
		names = append(names, entry.Name)
	}
	return names
}

func TestASiteLaysItsSettingsOverTheDefaults(t *testing.T) {
	p := expand(t, "c.yaml", `
out: reports
parallel: 3
defaults:
  agents: [search, ai]
  max_pages: 50,000
  fetch_blocked: yes
  exclude: [/tmp/]
  rate: 2
  xlsx: true
notify:
  - {type: slack, url: "${NOT_NEEDED_FOR_AN_AUDIT}"}
sites:
  - url: staging.example.com
    name: Café shop
    base_url: https://example.com
    auth: 007:${PASSWORD}
    headers: &token {X-Token: "${TOKEN}"}
    cookies: a=$${literal}
    agents: GPTBot
    robots: launch.txt
    urls: lists/clicks.csv
    url_column: 2
    weight_column: Clicks
    sitemaps: /map.xml
    fetch_blocked: false
    no_crawl: true
    same_origin: true
    probe: true
    fresh: true
    include: /blog/
    exclude: []
    max_pages: ${PAGES}
    max_time: 10m
    pattern_limit: 9
    concurrency: 2
    rate: 0
    timeout: 5s
    ca_cert: ca.pem
    resolve: staging.example.com:203.0.113.7
    fail_on: warning
    junit: true
    pdf: true
  - example.org
  - &net
    url: example.net
    headers: *token
  - <<: *net
    url: example.net/blog/
    headers:
      - A: 1
      - "B: 2"
`, "PASSWORD", "p#ss", "TOKEN", "t0ken\n", "PAGES", "12")
	dir := filepath.Dir(p.Out)
	if filepath.Base(p.Out) != "reports" || !filepath.IsAbs(dir) || p.Parallel != 3 {
		t.Errorf("out %q, parallel %d", p.Out, p.Parallel)
	}
	byDefault := func(address string, headers ...string) settings.Site {
		return settings.Site{
			Address: address, Agents: []string{"search", "ai"}, MaxPages: 50000, Scope: store.Settings{FetchBlocked: true, Exclude: []string{"/tmp/"}},
			Connection: settings.Connection{Options: fetch.Options{Rate: new(2.0)}, Headers: headers}, Report: report.Options{XLSX: true},
		}
	}
	want := []settings.Site{{
		Address: "staging.example.com", BaseURL: weburl.Restore("https://example.com/"), Agents: []string{"GPTBot"}, Robots: filepath.Join(dir, "launch.txt"),
		List:  settings.List{File: filepath.Join(dir, "lists", "clicks.csv"), URLColumn: "2", WeightColumn: "Clicks"},
		Scope: store.Settings{NoCrawl: true, SameOrigin: true, Sitemaps: []string{"/map.xml"}, Include: []string{"/blog/"}},
		Connection: settings.Connection{
			Options: fetch.Options{
				Concurrency: 2, Rate: new(0.0), Timeout: 5 * time.Second, NoCache: true,
				Resolve: map[string]netip.Addr{"staging.example.com": netip.MustParseAddr("203.0.113.7")},
			},
			Auth: "007:p#ss", Headers: []string{"X-Token: t0ken"}, Cookies: []string{"a=${literal}"}, CACert: filepath.Join(dir, "ca.pem"),
		},
		MaxPages: 12, PatternLimit: 9, MaxTime: 10 * time.Minute, Probe: true,
		Report: report.Options{XLSX: true, JUnit: true, PDF: true, FailOn: finding.Warning},
	}, byDefault("example.org"), byDefault("example.net", "X-Token: t0ken"), byDefault("example.net/blog/", "A: 1", "B: 2")}
	ignored := cmp.Options{
		cmpopts.IgnoreTypes(policy.Policy{}, agents.Catalogue{}, settings.Monitor{}, render.Options{}), cmpopts.IgnoreUnexported(fetch.Options{}, accesslog.Fields{}),
		cmpopts.EquateComparable(weburl.URL{}, netip.Addr{}),
	}
	for i, entry := range p.Entries {
		if diff := cmp.Diff(want[i], entry.Settings, ignored); diff != "" || entry.Err != nil {
			t.Errorf("site %d: %v\n%s", i+1, entry.Err, diff)
		}
	}
	if diff := cmp.Diff([]string{"Café shop", "example.org", "example.net", "example.net_blog"}, namesOf(p)); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesAreRefusedWithTheirLine(t *testing.T) {
	const site = "sites:\n  - url: example.com\n"
	for text, want := range map[string]string{
		"":                                     `write "sites:"`,
		"- example.com":                        `write "sites:"`,
		"sites:\n":                             "there is no site",
		"sites: example.com":                   "line 1: a list belongs here",
		"brand: Acme\n" + site:                 `line 1: "key: value" pairs belong here`,
		site + "---\n" + site:                  "line 4: a second document",
		site + "    max-pages: 5":              `line 3: unknown key "max-pages": did you mean "max_pages"?`,
		site + "    frobnicate: 5":             `line 3: unknown key "frobnicate": remove it`,
		site + "max_pages: 5":                  `line 3: unknown key "max_pages" here: it belongs under "defaults"`,
		site + "    url: example.org":          `line 3: "url" is given twice`,
		site + "\tname: x":                     "line 3: YAML does not allow a tab",
		site + "    max_pages: 1.5":            `line 3: "1.5" is not usable here: give a whole number`,
		site + "    max_pages: -1":             "line 3: ",
		site + "    max_pages: [1]":            "line 3: one value belongs here",
		site + "    timeout: 30":               "line 3: \"30\" is not usable here: give a length of time with its unit",
		site + "    auth: *hunter2":            "line 3: a value starts with *",
		site + "defaults: {1: 2, pdf: true}":   `line 3: unknown key "1"`,
		site + "    <<: {url: example.org}":    `line 3: put "<<" first`,
		site + "    rate: NaN":                 "line 3: ",
		site + "    pdf: maybe":                "line 3: \"maybe\" is not usable here: give true or false",
		site + "    exclude: blog":             "line 3: \"blog\" is not usable here: give a pattern",
		site + "    agents: [GPT-Bot]":         "line 3: \"GPT-Bot\" names no known crawler: did you mean GPTBot?",
		site + "    robots: '-'":               "line 3: a configuration cannot read standard input",
		site + "    auth: hunter2":             "line 3: give the login as user:password",
		site + "    auth: ${A:-b}":             `line 3: "${" must start a variable's name`,
		site + "    name: ../up":               "line 3: \"../up\" is not usable",
		site + "    name: Index.html":          "line 3: ",
		site + "    name: nul":                 "line 3: ",
		site + "  - name: other":               `line 3: a site has no "url"`,
		site + "  - url: http://EXAMPLE.com":   "line 3: this site would share a folder with the one on line 2",
		site + "brand:\n  color: #0b5fff":      `line 4: "color" has no value`,
		site + "out: ${NOWHERE}":               "line 3: the environment variable NOWHERE is not set",
		site + "defaults: {auth: 'a:hunter2'}": `line 3: unknown key "auth" here: it belongs under the one site`,
		site + "defaults: {headers: [x]}":      `line 3: unknown key "headers" here`,
		site + "defaults: {cookies: [x]}":      `line 3: unknown key "cookies" here`,
		site + "notify: [{type: fax, url: x}]": "line 3: \"fax\" is not usable",
		site + "notify: [{type: slack}]":       "line 3: each entry under \"notify\" needs",

		site + "    accept: [{id: orphans}]":                                                                           "line 3: \"orphans\" is not usable here: give a finding's id",
		site + "    accept: [{id: orphan-page, until: 01/02/2027}]":                                                    "line 3: \"01/02/2027\" is not usable here: give a date",
		site + "    accept: [{id: orphan-page, until: 2027-02-30}]":                                                    "line 3: ",
		site + "    policy: [{agents: ai}]":                                                                            "line 3: each policy statement needs",
		site + "    policy: [{agents: ai, expect: closed}]":                                                            "line 3: \"closed\" is not usable here: give allowed or blocked",
		site + "    policy: [{agents: ai, paths: [], expect: blocked}]":                                                "line 3: a path is empty",
		site + "    policy: [{agents: ai, paths: blog/, expect: blocked}]":                                             "line 3: \"blog/\" is not usable here: give a path",
		site + "    policy:\n    - {agents: GPTBot, paths: /a/, expect: allowed}\n    - {agents: ai, expect: blocked}": "line 4: the statement on line 5 says the opposite",
	} {
		c, err := load(t, "c.yaml", text)
		if err == nil {
			var p config.Portfolio
			p, err = c.Expand(env())
			if err == nil {
				err = p.Entries[0].Err
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestASitesOwnTroubleStaysWithIt(t *testing.T) {
	p := expand(t, "c.yaml", `
sites:
  - {url: a.example, auth: "${UNSET}"}
  - {url: b.example, max_pages: "${SECRET}"}
  - {url: "ftp://${SECRET}"}
  - {url: d.example}
`, "SECRET", "hunter2")
	for i, want := range []string{"line 3: the environment variable UNSET is not set", `line 4: "${SECRET}" is not usable`, `line 5: "ftp://${SECRET}" is not`} {
		if err := p.Entries[i].Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if got := namesOf(p); p.Entries[3].Err != nil || !slices.Equal(got, []string{"a.example", "b.example", "site-3", "d.example"}) {
		t.Errorf("names %q, error %v", got, p.Entries[3].Err)
	}
}

func TestASecretIsOnlyEverAValue(t *testing.T) {
	loaded, err := load(t, "c.yaml", "sites:\n  - url: example.com\n    auth: u:${SECRET}.\n")
	if err != nil {
		t.Fatal(err)
	}
	// As it would reach a worker on another machine.
	var c config.Config
	if sent, err := json.Marshal(loaded); err != nil || json.Unmarshal(sent, &c) != nil {
		t.Fatalf("%s: %v", sent, err)
	}
	pieces := rapid.SampledFrom([]string{"\n  - url: other.example\n", `"`, "${SECRET}", "$1", " #", ": ", "*a", "}", "é"})
	rapid.Check(t, func(t *rapid.T) {
		secret := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "secret"), "")
		p, err := c.Expand(env("SECRET", secret))
		if err != nil || len(p.Entries) != 1 || p.Entries[0].Settings.Connection.Auth != "u:"+secret+"." {
			t.Fatalf("%+v, %v", p, err)
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const yaml = "sites:\r\n  - example.com\r\n  - url: https://shop.example.org/\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(yaml)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"bom.yaml":       "\uFEFF" + yaml,
		"pasted.yaml":    strings.ReplaceAll(yaml, " ", "\u00A0"),
		"notepad.yml":    wide,
		"sites.yaml.txt": "---\n" + yaml,
		"unfilled.yaml":  "defaults:\n  policy:\n  accept:\n" + yaml + "    policy:\n    accept: ~\n",
		"sites.json":     `{"sites": [{"url": "example.com"}, {"url": "shop.example.org"}]}`,
		"plain":          "# clients\nExample.com\n\nhttps://shop.example.org/\nexample.com\n",
		"clients.csv":    "Client;Website;Clicks\nA;example.com;n/a\nB;shop.example.org;1.5\n",
	} {
		if p := expand(t, name, text); !slices.Equal(namesOf(p), []string{"example.com", "shop.example.org"}) || p.Notes != nil {
			t.Errorf("%s: sites %q, notes %q", name, namesOf(p), p.Notes)
		}
	}
}

func TestAListSaysWhatItLeftOut(t *testing.T) {
	p := expand(t, "list.txt", "example.com\nexample com\nhttp://example.com\n")
	if notes := strings.Join(p.Notes, "\n"); len(p.Entries) != 1 || !strings.Contains(notes, `"example com"`) || !strings.Contains(notes, "http://example.com/") {
		t.Errorf("sites %q, notes %s", namesOf(p), notes)
	}
}

func TestAnAcceptanceHoldsUntilADayHoweverThatIsWritten(t *testing.T) {
	for _, day := range []string{"2027-06-01", "2027/6/1", "01.06.2027", "1 Jun 2027", "1 June 2027"} {
		options, err := expectations(t, "defaults:\n  accept:\n  - id: orphan-page\n    note:\n    until: "+day)
		if err != nil || !options.Accept[0].Until.Equal(time.Date(2027, time.June, 1, 0, 0, 0, 0, time.Local)) {
			t.Errorf("%s: %v, %v", day, options.Accept, err)
		}
	}
}

func TestAnAcceptanceCanBeForSomeURLs(t *testing.T) {
	const site = "sites:\n  - url: example.com\n    accept:\n      - id: page-not-indexable\n        urls: "
	p := expand(t, "sites.yaml", site+"[/old/, 'https://example.com/a?b']")
	if got := p.Entries[0].Settings.Policy.Accept[0].URLs; !slices.Equal(got, []string{"/old/", "/a?b$"}) {
		t.Errorf("got %q", got)
	}
	for _, unusable := range []string{"[]", "''", "old"} {
		c, err := load(t, "sites.yaml", site+unusable)
		if err == nil {
			_, err = c.Expand(env())
		}
		if err == nil {
			t.Errorf("%s was taken", unusable)
		}
	}
}
