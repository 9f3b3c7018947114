package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/browsertest"
	"robotaudit/audit/sitetest"
)

// descendantsOf returns the processes that descend from one.
func descendantsOf(pid string) (all []string) {
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/children") // the pattern is sound
	for _, thread := range threads {
		children, _ := os.ReadFile(thread) // none, if it has ended
		for child := range strings.FieldsSeq(string(children)) {
			all = append(append(all, child), descendantsOf(child)...)
		}
	}
	return all
}

func TestNoBrowserOutlivesAKill(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	spinning := make(chan struct{})
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/spinning" {
			close(spinning)
		}
		sitetest.Pages{"/": `<script>fetch("/spinning").then(() => { for (;;); })</script>`}.ServeHTTP(w, r)
	}))
	command := exec.Command("robotaudit", "audit", server.URL, "--out", t.TempDir(), "--no-browser-sandbox")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-spinning:
		time.Sleep(200 * time.Millisecond)
	case <-time.After(time.Minute):
	}
	statusOf := func(pid string) string {
		status, _ := os.ReadFile("/proc/" + pid + "/status") // none, once it has ended
		return string(status)
	}
	running := descendantsOf(strconv.Itoa(command.Process.Pid))
	if len(running) == 0 || slices.ContainsFunc(running, func(pid string) bool { return strings.Contains(statusOf(pid), "\nUid:\t0\t") }) {
		t.Errorf("there is no browser, or it runs as root: %v", running)
	}
	if err := command.Process.Kill(); err != nil || command.Wait() == nil {
		t.Fatalf("it was not killed: %v", err)
	}
	for end := time.Now().Add(time.Minute); len(running) > 0 && time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		running = slices.DeleteFunc(running, func(pid string) bool { return statusOf(pid) == "" || strings.Contains(statusOf(pid), "(zombie)") })
	}
	if len(running) > 0 {
		t.Errorf("processes %v are left", running)
	}
}
