package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/net/html"

	"robotaudit/audit/browser"
)

// TestDemoOutputs holds all that the commands print and write for the demo site against testdata/golden.
func TestDemoOutputs(t *testing.T) {
	t.Parallel()
	const live = " --base-url https://oakandlinen.example"
	dir := demoFolder(t)
	for _, step := range []struct{ name, command, files string }{
		{"audit", "audit site --urls search-console.csv --out shop --junit" + live, "shop"},
		{"draft", "audit site --urls search-console.csv --out shop --robots draft.txt --agents search" + live, ""},
		{"report", "report shop --run 1 --agents Googlebot,GPTBot --format json --out again", ""},
		{"migrate", "migrate --from shop --run 1 --to launch --robots draft.txt --out move", "move"},
		{"many", "audit --config sites.yaml", "audits"},
		{"test", "test --robots site/robots.txt /cartography-prints/", ""},
		{"test-list", "test --robots site/robots.txt --urls search-console.csv", ""},
		{"lint", "lint site/robots.txt", ""},
		{"lint-json", "lint site/robots.txt --format json", ""},
		{"diff", "diff site/robots.txt draft.txt --urls search-console.csv", ""},
		{"diff-json", "diff site/robots.txt draft.txt --site shop --agents Googlebot,GPTBot --format json", ""},
		{"generate", "generate --from site/robots.txt --block ai-user,Applebot,Nobot --disallow help --signal ai-train=yes", ""},
		{"logs", "logs access.log.gz --site shop --ranges ranges --robots-since 2026-10-10", "shop"},
		{"agents", "agents Googlebot Google-Extended", ""},
	} {
		got := transcript(t, dir, step.command)
		if step.files != "" {
			got += reportsIn(t, filepath.Join(dir, step.files))
		}
		expectFile(t, filepath.Join("testdata", "golden", step.name+".txt"), timeOfDay.ReplaceAllString(got, "DATE"))
	}
}

var timeOfDay = regexp.MustCompile(`\d\d? [A-Z][a-z]+ \d{4}((,| at) \d\d:\d\d)?`)

// demoFolder holds the demo, a draft robots.txt, a relaunch that lacks a page, and a configuration.
func demoFolder(t *testing.T) string {
	const demo = "../../testdata/demo"
	dir := t.TempDir()
	draft := strings.NewReplacer("Disallow: /new/", "Disallow: /help/", "User-agent: CCBot\n", "", "ai-train=no", "ai-train=yes").
		Replace(string(contentOf(t, demo, "site", "robots.txt")))
	const sites = `sites: [{url: ./site, base_url: oakandlinen.example, policy: [{agents: ai-training, expect: blocked}]}]`
	for _, err := range []error{
		os.CopyFS(dir, os.DirFS(demo)),
		os.CopyFS(filepath.Join(dir, "launch"), os.DirFS(demo+"/site")),
		os.RemoveAll(filepath.Join(dir, "launch", "shop", "oak-table")),
		os.WriteFile(filepath.Join(dir, "draft.txt"), []byte(draft), 0o666),
		os.WriteFile(filepath.Join(dir, "sites.yaml"), []byte(sites), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func transcript(t *testing.T, dir, line string) string {
	var stdout, stderr bytes.Buffer
	command := exec.Command("robotaudit", strings.Fields(line)...)
	command.Env = append(os.Environ(), browser.Variable+"=none") // so that the outputs are the same on any machine
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("$ robotaudit %s\nexit %d\n-- stderr --\n%s-- stdout --\n%s", line, command.ProcessState.ExitCode(), &stderr, &stdout)
}

// reportsIn returns a folder's reports, with pages as their text.
func reportsIn(t *testing.T, dir string) string {
	names, err := filepath.Glob(filepath.Join(dir, "*.*"))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, name := range names {
		switch filepath.Ext(name) {
		case ".html":
			fmt.Fprintf(&all, "-- %s --\n%s\n", filepath.Base(name), textOf(contentOf(t, name)))
		case ".csv", ".json", ".xml":
			fmt.Fprintf(&all, "-- %s --\n%s", filepath.Base(name), contentOf(t, name))
		}
	}
	return all.String()
}

// textOf gives a line to each paragraph, heading and row of a page.
func textOf(page []byte) string {
	var text strings.Builder
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch token := tokens.Token(); {
		case kind == html.TextToken:
			text.WriteString(" " + strings.ReplaceAll(token.Data, "\n", " "))
		case kind == html.StartTagToken && (token.Data == "style" || token.Data == "script"):
			tokens.Next()
		case blockTag.MatchString(token.Data):
			text.WriteString("\n")
		}
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

var blockTag = regexp.MustCompile(`^(h\d|p|li|tr|dt|div|summary|title)$`)

// expectFile compares text with a file of the repository, which -update writes afresh.
func expectFile(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if changes := diff.Diff(path, contentOf(t, path), "now", []byte(text)); changes != nil {
		t.Errorf("if this change is meant, run go test ./cmd/robotaudit -run %s -update\n%s", t.Name(), changes)
	}
}
