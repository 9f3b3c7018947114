package main

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"robotaudit/audit/sitetest"
)

func TestALoginGoesToOneSiteOnly(t *testing.T) {
	var leaked atomic.Bool
	live := sitetest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Header.Get("Cookie")+r.Header.Get("X-Key") != "" {
			leaked.Store(true)
		}
	})).URL
	staging := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /\n")
	})).URL

	for _, c := range []struct {
		password, arguments string
		code                int
		says                string
	}{
		{"secret", "lint STAGING", 1, "blocks-everything"},
		{"secret", "test STAGING/a STAGING/b", 1, "2 blocked"},
		{"secret", "test --robots STAGING LIVE/a", 1, "blocked"},
		{"secret", "test LIVE/a STAGING/a", 2, "--login-for"},
		{"secret", "test LIVE/a STAGING/a --login-for STAGING", 1, "1 allowed, 1 blocked"},
		{"secret", "diff LIVE STAGING", 2, "--login-for"},
		{"secret", "diff LIVE STAGING --login-for STAGING", 1, "Newly blocked"},
		{"secret", "diff LIVE LIVE --login-for STAGING", 2, "no robots.txt is read from"},
		{"wrong", "test STAGING/a", 3, "the login was refused"},
		{"wrong", "lint STAGING", 3, "the login was refused"},
	} {
		arguments := strings.Fields(strings.NewReplacer("LIVE", live, "STAGING", staging).Replace(c.arguments))
		command := exec.Command("robotaudit", append(arguments, "--cookie", "a=b", "--header", "X-Key: k")...)
		command.Env = append(os.Environ(), "ROBOTAUDIT_AUTH=me:"+c.password)
		output, _ := command.CombinedOutput() // the exit code is checked
		if code := command.ProcessState.ExitCode(); code != c.code || !strings.Contains(string(output), c.says) || leaked.Load() {
			t.Errorf("%s: exit code %d, leaked %t; want %d and %q in\n%s", c.arguments, code, leaked.Load(), c.code, c.says, output)
		}
	}
}
