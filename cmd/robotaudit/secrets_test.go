package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
