package web

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
)

const password = "a long password"

func TestOnlyItsOwnUserIsAnswered(t *testing.T) {
	s, site := start(t, Access{}), sitetest.Serve(t, shop())
	for host, want := range map[string]int{
		"localhost:1": 200, "LOCALHOST": 200, "[::1]:1": 200, "other.test": 403, "localhost.other.test": 403, "127.0.0.1.other.test:1": 403,
	} {
		if got := s.do(http.MethodGet, "/audits", "", "Host", host).status; got != want {
			t.Errorf("Host %s: status %d, want %d", host, got, want)
		}
	}
	form := url.Values{"url": {site.URL}, "do": {"test"}, "site": {site.URL}}
	for _, path := range []string{"/test", "/audits"} {
		for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "https://other.test"} {
			if got := s.post(path, form, name, value).status; got != http.StatusForbidden {
				t.Errorf("%s with %s: status %d", path, name, got)
			}
		}
		if policy := s.get(path + "?" + form.Encode()).header.Get("Content-Security-Policy"); policy != pagePolicy {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
	if asked := site.Asked(); len(asked) > 0 {
		t.Errorf("a GET or another site's form fetched %v", asked)
	}
	s.post("/test", url.Values{"robots": {strings.Repeat("a", maxFormBytes)}}).says("#reason", "at most 16 MB")
	s.post("/", url.Values{"Disallow": {strings.Repeat("/\n", 1<<20)}}).says("#reason", "more than the 256 KiB")
	s.post("/test", url.Values{"live": {`{"Origin":"x"}`}}).says("#reason", "open the tester afresh")
}

func TestSharingNeedsAPassword(t *testing.T) {
	loopback := net.IPv6loopback
	for _, c := range []struct {
		Access
		usable bool
	}{
		{Access{Address: loopback}, true},
		{Access{}, false}, // every interface
		{Access{Address: net.IPv4zero, Password: "short"}, false},
		{Access{Address: net.IPv4zero, Password: password}, true},
		{Access{Address: loopback, Hosts: []string{"audits.test"}}, false},
		{Access{Address: loopback, Hosts: []string{"https://audits.test"}, Password: password}, false},
	} {
		if err := c.Check(); (err == nil) != c.usable {
			t.Errorf("%+v: %v", c.Access, err)
		}
	}
	s := start(t, Access{Hosts: []string{"audits.test"}, Password: password})
	page := s.do(http.MethodGet, "/", "", "Host", "audits.test").says("h1", "Write")
	cookie, _, _ := strings.Cut(page.header.Get("Set-Cookie"), ";")
	s.password = password + "!"
	if got := s.do(http.MethodGet, "/", "", "Cookie", cookie).status; got != http.StatusUnauthorized {
		t.Errorf("a wrong password with the cookie: status %d", got)
	}
}

func TestASharedServerFetchesNothingPrivateUnlessAllowed(t *testing.T) {
	site := sitetest.Serve(t, shop())
	form := url.Values{"url": {site.URL + "/cart/"}, "do": {"test"}, "site": {site.URL}}
	access := Access{Hosts: []string{"audits.test"}, Password: password}
	s := start(t, access)
	s.post("/test", form).says(".case h3", "unknown").says("#verdicts", "private address")
	s.ended(s.post("/audits", form)).says("#audit", "private address")
	if asked := site.Asked(); len(asked) > 0 {
		t.Errorf("it fetched %v", asked)
	}
	access.AllowPrivate = true
	start(t, access).post("/test", form).says(".case h3", "blocked")
}

func TestOnlyReportsAreServed(t *testing.T) {
	s := start(t, Access{})
	page := s.ended(s.post("/audits", url.Values{"site": {sitetest.Serve(t, shop()).URL}}))
	dir, outside := filepath.Join(s.out, filepath.Base(page.path)), filepath.Dir(s.out)
	written, err := filepath.Glob(filepath.Join(dir, "[a-z]*"))
	must(t, err)
	for _, path := range written {
		if name := filepath.Base(path); (s.get(page.path+"/file/"+name).status == http.StatusOK) == (strings.HasPrefix(name, "audit.db") || name == savedFormFile) {
			t.Errorf("%s is served, or not, wrongly", name)
		}
	}
	if policy := s.get(page.path + "/file/report.html").header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "sandbox") {
		t.Errorf("the report has the policy %q", policy)
	}

	must(t, os.WriteFile(filepath.Join(outside, "report.pdf"), []byte("private"), 0o600))
	must(t, os.Symlink(filepath.Join(outside, "report.pdf"), filepath.Join(dir, "report.pdf")))
	must(t, os.Symlink(outside, filepath.Join(s.out, "linked.test")))
	for _, path := range []string{
		page.path + "/file/report.pdf", page.path + "/file/..%2F..%2Freport.pdf", "/audits/%2E%2E/file/report.pdf", "/audits/linked.test/file/report.pdf",
		"/audits/%2E%2E/urls", "/web.html",
	} {
		if got := s.get(path).status; got != http.StatusNotFound {
			t.Errorf("%s: status %d", path, got)
		}
	}
	for _, name := range []string{"..", ".", "a/b", "linked.test"} {
		if dir, err := folder(s.out).dirFor(name); err == nil {
			t.Errorf("an audit of %q would be written to %s", name, dir)
		}
	}
}

func TestASiteIsNeverAFolder(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com": "example.com/", "public": "https://public/", "example.com/../../x": "example.com/x", "example.com/@me": "example.com/@me",
		"": "", ".": "", "../site": "", "/srv/site": "", "file:///srv": "", "https://me:secret@example.com": "",
	} {
		if got, _, _ := siteIn(typed); got != want {
			t.Errorf("%q is audited as %q, want %q", typed, got, want)
		}
	}
}
