package main

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"robotaudit/audit/sitetest"
)

func TestCredentialsGoToTheSiteAndNowhereElse(t *testing.T) {
	t.Parallel()
	const secret = "s3cret-word"
	encoded := base64.StdEncoding.EncodeToString([]byte("ann:" + secret))
	leaks := func(text string) bool { return strings.Contains(text, secret) || strings.Contains(text, encoded) }

	other := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if leaks(fmt.Sprint(r.Header)) {
			t.Errorf("another origin got credentials with %s", r.URL)
		}
		sitetest.Pages{"/map.xml": sitetest.Sitemap("/listed"), "/listed": ""}.ServeHTTP(w, r)
	}))
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Basic "+encoded || r.Header.Get("X-Key") != secret || r.Header.Get("Cookie") != "id="+secret {
			t.Errorf("%s came without all credentials", r.URL)
		}
		sitetest.Pages{
			"/robots.txt": "Sitemap: {origin}/map.xml\n", "/map.xml": "HTTP 302\nLocation: " + other.URL + "/map.xml",
			"/": sitetest.Links("/away", "/broken"), "/away": "HTTP 302\nLocation: " + other.URL + "/listed", "/broken": "HTTP 500",
		}.ServeHTTP(w, r)
	}))
	withLogin := strings.Replace(site.URL, "//", "//ann:"+secret+"@", 1)

	out := t.TempDir()
	for _, run := range []struct {
		login     string
		arguments []string
		code      int
	}{
		{"ann:" + secret, []string{site.URL}, 0},
		{"", []string{withLogin, "--sitemap", withLogin + "/map.xml", "--format", "json"}, 0},
		{"", []string{withLogin + "x"}, 2},
		{secret, []string{site.URL}, 2},
		{"", []string{site.URL, "--header", "Bearer " + secret}, 2},
	} {
		command := exec.Command("robotaudit", append([]string{"audit", "--out", out, "--header", "X-Key: " + secret, "--cookie", "id=" + secret}, run.arguments...)...)
		command.Env = append(os.Environ(), "ROBOTAUDIT_AUTH="+run.login)
		if output, err := command.CombinedOutput(); command.ProcessState.ExitCode() != run.code || leaks(string(output)) {
			t.Errorf("%q ends with %v, and prints:\n%s", run.arguments, err, output)
		}
	}

	files, err := os.ReadDir(out)
	if err != nil || len(files) < 3 || len(other.Asked()) == 0 {
		t.Fatalf("%d files (%v), and the other origin was asked for %q", len(files), err, other.Asked())
	}
	for _, file := range files {
		if content, err := os.ReadFile(filepath.Join(out, file.Name())); err != nil || leaks(string(content)) {
			t.Errorf("%s holds a secret, or cannot be read: %v", file.Name(), err)
		}
	}
}

func TestAKeyInAnAddressIsSentAndKeptNowhere(t *testing.T) {
	t.Parallel()
	const key, mapKey, pin = "s3cret+Key/9=", "Map5ecret77", "x7k2q"
	var blocked atomic.Bool
	other := sitetest.Serve(t, sitetest.Pages{})
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		robots := "User-agent: *\nDisallow: /cart\n"
		if blocked.Load() {
			robots = "User-agent: *\nDisallow: /\n"
		}
		sitetest.Pages{
			"/robots.txt":                         robots,
			"/?bypass=" + key:                     "<title>In with " + key + "</title>" + sitetest.Links("/a?bypass="+url.QueryEscape(key), "/away"),
			"/a?bypass=" + key:                    "A page",
			"/away":                               "HTTP 302\nLocation: " + other.URL + "/?bypass=" + key,
			"/" + mapKey + "/map.xml?pin=" + pin:  "<sitemapindex><sitemap><loc>{origin}/" + mapKey + "/more.xml?pin=" + pin + "</loc></sitemap></sitemapindex>",
			"/" + mapKey + "/more.xml?pin=" + pin: sitetest.Sitemap("/listed"),
			"/listed":                             "A page",
		}.ServeHTTP(w, r)
	}))
	dir, environment := t.TempDir(), []string{"KEY=" + key, "MAP=" + site.URL + "/" + mapKey + "/map.xml?pin=" + pin}
	_, printed := auditConfig(t, dir, "sites:\n  - url: '"+site.URL+"/?bypass=${KEY}'\n    sitemaps: ['${MAP}']\n", environment...)
	for range 2 {
		monitor := exec.Command("robotaudit", "monitor", "--config", filepath.Join(dir, "sites.yaml"), "--verbose")
		monitor.Env = append(os.Environ(), environment...)
		output, _ := monitor.CombinedOutput() // the second run alerts
		printed += string(output)
		blocked.Store(true)
	}
	if asked := site.Asked(); !slices.Contains(asked, "/a?bypass="+key) || !slices.Contains(asked, "/listed") || !strings.Contains(printed, "?bypass=$(KEY)") {
		t.Errorf("the site was asked for %q, and the commands printed:\n%s", asked, printed)
	}

	keptNowhere(t, regexp.MustCompile("s3cret|"+mapKey+"|"+pin), dir, printed+fmt.Sprint(other.Asked()))
}

func TestASitemapsKeyIsKeptNowhereHoweverItsAddressIsWritten(t *testing.T) {
	t.Parallel()
	for _, start := range []string{"", "/", "{origin}/"} {
		site := sitetest.Serve(t, sitetest.Pages{"/": "A page", "/map.xml?k=s3cretKey9": sitetest.Sitemap("/listed"), "/listed": "A page"})
		dir, sitemap := t.TempDir(), strings.ReplaceAll(start, "{origin}", site.URL)+"map.xml?k=${MAP}"
		_, printed := auditConfig(t, dir, "sites:\n  - url: "+site.URL+"\n    sitemaps: ['"+sitemap+"']\n", "MAP=s3cretKey9")
		if asked := site.Asked(); !slices.Contains(asked, "/listed") {
			t.Errorf("with %s the site was asked for %q", sitemap, asked)
		}
		keptNowhere(t, regexp.MustCompile("s3cret"), dir, printed)
	}
}

func TestAMistypedAddressIsRefusedWithoutItsKey(t *testing.T) {
	t.Parallel()
	output, err := exec.Command("robotaudit", "audit", "htps://127.0.0.1/a?token=s3cretKey9").CombinedOutput()
	if err == nil || !strings.Contains(string(output), `"htps://127.0.0.1/a?…" is not`) {
		t.Errorf("it ends with %v and prints:\n%s", err, output)
	}
}

func TestATypedKeyIsSentAndKeptNowhere(t *testing.T) {
	t.Parallel()
	const key, session = "s3cretKey9", "s3cretSession4"
	pages := sitetest.Pages{"/a": "A page", "/": sitetest.Links("/a")}
	old := sitetest.Serve(t, pages)
	for name, arguments := range map[string][]string{"audit": {"audit"}, "migrate": {"migrate", "--from", old.URL, "--to"}} {
		site := sitetest.Serve(t, sitetest.Pages{
			"/?token=" + key: sitetest.Links("/a?token="+key, "/a?s="+session), "/": pages["/"],
			"/a?token=" + key: "A page", "/a?s=" + session: "A page", "/a": "A page",
		})
		dir := t.TempDir()
		arguments = append(arguments, site.URL+"/?token="+key, "--cookie", "session="+session, "--out", dir)
		output, err := exec.Command("robotaudit", arguments...).CombinedOutput()
		if asked := site.Asked(); err != nil || !slices.Contains(asked, "/a?token="+key) || !slices.Contains(asked, "/a?s="+session) {
			t.Errorf("%s ends with %v, asks for %q and prints:\n%s", name, err, asked, output)
		}
		keptNowhere(t, regexp.MustCompile("s3cret"), dir, string(output))
	}
}

func TestTheCookieOfABypassLinkOpensTheSite(t *testing.T) {
	t.Parallel()
	pages := sitetest.Pages{"/?bypass=sesame": sitetest.Links("/a"), "/a": sitetest.Links("/b"), "/b": "A page", "/map.xml?pass=s3cret": sitetest.Sitemap("/c"), "/c": "A page"}
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("bypass") == "sesame" {
			w.Header().Set("Set-Cookie", "open=1; Path=/")
		} else if r.Header.Get("Cookie") != "lang=en; open=1" {
			t.Errorf("%s came with the cookies %q", r.URL, r.Header.Get("Cookie"))
		}
		pages.ServeHTTP(w, r)
	}))
	dir := t.TempDir()
	output, err := exec.Command("robotaudit", "audit", site.URL+"/?bypass=sesame", "--sitemap", "map.xml?pass=s3cret", "--cookie", "lang=en", "--out", dir).CombinedOutput()
	if asked := site.Asked(); err != nil || !slices.Contains(asked, "/b") || !slices.Contains(asked, "/c") {
		t.Errorf("it ends with %v, asks for %q and prints:\n%s", err, asked, output)
	}
	keptNowhere(t, regexp.MustCompile("sesame|s3cret"), dir, string(output))
}

func TestAURLIsJudgedWithoutItsKey(t *testing.T) {
	t.Parallel()
	const key, session = "k7Qx92mBw4Zt", "s3cretSession4"
	site := sitetest.Serve(t, sitetest.Pages{
		"/robots.txt":  "User-agent: *\nDisallow: /*?\nDisallow: /b$\n",
		"/?in=" + key:  sitetest.Links("/a?in="+key, "/b?in="+key, "/c?in="+key+"&sort=up", "/d?token="+session),
		"/a?in=" + key: `<link rel="canonical" href="/a">A page`,
		"/a":           "HTTP 401",
	})
	dir := t.TempDir()
	config := "sites:\n  - {name: %s, url: '" + site.URL + "/?in=%s', cookies: 'token=%s'}\n"
	for name, text := range map[string]string{"typed": fmt.Sprintf(config, "typed", key, session), "read": fmt.Sprintf(config, "read", "${STAGING}", "${SESSION_TOKEN}")} {
		code, printed := auditConfig(t, dir, text, "STAGING="+key, "SESSION_TOKEN="+session)
		blocked := regexp.MustCompile(`(?m)^http[^?]*`).FindAllString(string(contentOf(t, dir, "audits", name, "blocked.csv")), -1)
		slices.Sort(blocked)
		if code != 0 || !slices.Equal(slices.Compact(blocked), []string{site.URL + "/b", site.URL + "/c", site.URL + "/d"}) {
			t.Errorf("with a key that is %s, %q are blocked, the exit code is %d and the output:\n%s", name, blocked, code, printed)
		}
	}
	if asked := site.Asked(); slices.Contains(asked, "/a") {
		t.Errorf("a page's canonical was taken for another page: %q", asked)
	}
}

func TestTheMonitorSeesALossBehindLinksThatRepeatAKey(t *testing.T) {
	t.Parallel()
	var hidden atomic.Bool
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hidden.Load() && r.URL.Path != "/" {
			w.Header().Set("X-Robots-Tag", "noindex")
		}
		sitetest.Pages{"/?preview=sesame": sitetest.Links("/a?preview=sesame", "/b?preview=sesame"), "/a?preview=sesame": "A page", "/b?preview=sesame": "Another"}.ServeHTTP(w, r)
	}))
	config := filepath.Join(t.TempDir(), "sites.yaml")
	if err := os.WriteFile(config, []byte("sites:\n  - {render: off, url: '"+site.URL+"/?preview=${WORD}'}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var printed string
	for range 3 {
		monitor := exec.Command("robotaudit", "monitor", "--config", config)
		monitor.Env = append(os.Environ(), "WORD=sesame")
		output, _ := monitor.CombinedOutput() // a later run alerts
		printed += string(output)
		hidden.Store(true)
	}
	if !strings.Contains(printed, "2 pages newly noindex") {
		t.Errorf("the monitor printed:\n%s", printed)
	}
}

// keptNowhere looks for a secret in some output, and in the names and contents of a folder's files.
func keptNowhere(t *testing.T, leak *regexp.Regexp, dir, output string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (leak.MatchString(path) || !entry.IsDir() && leak.Match(contentOf(t, path))) {
			t.Errorf("%s holds a secret", path)
		}
		return err
	})
	if err != nil || leak.MatchString(output) {
		t.Errorf("%v; the output is:\n%s", err, output)
	}
}

func TestAShortKeyIsKnownByItsVariablesName(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve(t, sitetest.Pages{
		"/robots.txt":          "User-agent: *\nDisallow: /*/e\n",
		"/sesame/en/?pin=4q7x": sitetest.Links("/sesame/en/a?pin=4q7x", "/sesame/b?pin=4q7x", "/c?preview=sesame&v=v1-4q7x"),
		"/sesame/b?pin=4q7x":   "A page",
	})
	dir := t.TempDir()
	_, printed := auditConfig(t, dir, "sites:\n  - {fetch_blocked: true, url: '"+site.URL+"/${PREVIEW_KEY}/${LOCALE}/?pin=${PIN}'}\n", "PREVIEW_KEY=sesame", "LOCALE=en", "PIN=4q7x")
	if !slices.Contains(site.Asked(), "/sesame/b?pin=4q7x") {
		t.Errorf("the site was asked for %q", site.Asked())
	}
	keptNowhere(t, regexp.MustCompile("sesame|4q7x"), dir, printed)
	blocked, err := filepath.Glob(filepath.Join(dir, "audits", "*", "blocked.csv"))
	if err != nil || len(blocked) != 1 || !strings.Contains(string(contentOf(t, blocked[0])), "/$(PREVIEW_KEY)/en/a?pin=$(PIN)") {
		t.Errorf("%q does not list the blocked page: %v", blocked, err)
	}
}

func TestAWordFromTheEnvironmentChangesNoVerdict(t *testing.T) {
	t.Parallel()
	const key = "Zq7xSecret+a/b=="
	site := sitetest.Serve(t, sitetest.Pages{
		"/robots.txt":      "User-agent: *\nDisallow: /prod\nDisallow: /*?shelf=prod\n",
		"/?env=production": sitetest.Links("/production/a", "/b?shelf=production", "/c?back="+url.QueryEscape("/?k="+url.QueryEscape(key))),
	})
	dir := t.TempDir()
	auditConfig(t, dir, "sites:\n  - {name: s, url: '"+site.URL+"/?env=${ENV}', headers: 'X-Key: ${KEY}'}\n", "ENV=production", "KEY="+key)
	blocked, urls := string(contentOf(t, dir, "audits", "s", "blocked.csv")), string(contentOf(t, dir, "audits", "s", "urls.csv"))
	if !strings.Contains(blocked, "/production/a") || !strings.Contains(blocked, "/b?shelf=production") || strings.Contains(urls, "Zq7x") || strings.Contains(urls, "env=production") {
		t.Errorf("blocked:\n%s\nall:\n%s", blocked, urls)
	}
}
