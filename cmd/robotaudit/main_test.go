package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"robotaudit/audit/sitetest"
)

// TestMain puts the program on PATH as "robotaudit", for scripts and for Go tests.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"robotaudit": main}) }

func TestScripts(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repository)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"serve": serveFolder, "exits": exits},
	})
}

// serveFolder is "serve DIR NAME": it serves the script's files under DIR, in
// the form of [sitetest.Pages], at $NAME, whose host and port are $NAME_HOST.
// A folder's page is its index.html.
func serveFolder(ts *testscript.TestScript, _ bool, arguments []string) {
	dir := ts.MkAbs(arguments[0])
	server := sitetest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path
		if strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			sitetest.Answer(w, r, string(content))
		} else {
			http.NotFound(w, r)
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv(arguments[1], server.URL)
	ts.Setenv(arguments[1]+"_HOST", server.Listener.Addr().String())
}

// exits is "exits CODE PROGRAM ARGUMENTS...": exec, with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	code := 0
	err := ts.Exec(arguments[1], arguments[2:]...)
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != arguments[0] {
		ts.Fatalf("exit code %d, want %s", code, arguments[0])
	}
}
