package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "write the generated docs and the golden files afresh")

func TestCommandReference(t *testing.T) {
	const path = "../../docs/commands.md"
	t.Setenv("TERM", "dumb") // so that no terminal's width shapes the page
	var page strings.Builder
	page.WriteString(generatedHeading(t, "Commands") + "This is what `robotaudit COMMAND --help` prints. [Outputs](outputs.md#exit-codes) has the exit codes.\n")
	eachCommand(newRoot(&console{stdout: os.Stdout}), func(command *cobra.Command) {
		if command.Hidden {
			return
		}
		fmt.Fprintf(&page, "\n## %s\n\n```text\n", strings.TrimPrefix(command.CommandPath(), "robotaudit "))
		command.SetOut(&page)
		if err := command.Help(); err != nil {
			t.Fatal(err)
		}
		page.WriteString("```\n")
	})
	expectFile(t, path, page.String())
}

var (
	continuation = regexp.MustCompile(`\\\n|\n +(--[a-z-]+ [^\s ]+ --)`)
	shownCommand = regexp.MustCompile("(?m)(?:^ +(?:[A-Z_]+=\\S+ )?|^\\$ |\\| `)robotaudit ([a-z].*?)(?: +#.*| [>|].*|` \\|.*)?$")
	shellWord    = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	placeholder  = regexp.MustCompile(` (SITE|DIR|FILE|URL|OLD|NAME|\[flags\]|\[command\])`)
)

// shownCommands returns the arguments of each command that the docs show, and
// so of each example in the help.
func shownCommands(t *testing.T) (commands [][]string) {
	t.Helper()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range shownCommand.FindAllStringSubmatch(continuation.ReplaceAllString(string(text), " $1"), -1) {
			arguments := shellWord.FindAllString(match[1], -1)
			for i, word := range arguments {
				arguments[i] = strings.Trim(word, `"'`)
			}
			if !placeholder.MatchString(" " + match[1]) {
				commands = append(commands, arguments)
			}
		}
	}
	if len(commands) < 50 {
		t.Fatalf("only %d commands were found in the docs", len(commands))
	}
	return commands
}

func TestShownCommandsAreWellFormed(t *testing.T) {
	for _, arguments := range shownCommands(t) {
		command, rest, err := newRoot(&console{stdout: os.Stdout}).Find(arguments)
		if err == nil {
			err = command.ParseFlags(rest)
		}
		if err == nil {
			err = command.ValidateArgs(command.Flags().Args())
		}
		if err != nil {
			t.Errorf("robotaudit %q: %v", arguments, err)
		}
	}
}

// isOffline reports whether a command works on files alone.
func isOffline(arguments []string) bool {
	namesSite := func(word string) bool {
		return strings.Contains(word, "example.") && !strings.HasPrefix(word, "audits/")
	}
	switch arguments[0] {
	case "agents", "report":
		return !slices.Contains(arguments, "--pdf") && !slices.Contains(arguments, "--config")
	case "audit":
		return arguments[1] == "./public"
	case "generate":
		from := slices.Index(arguments, "--from")
		return !slices.Contains(arguments, "--config") && (from < 0 || !namesSite(arguments[from+1]))
	case "test":
		robots := slices.Index(arguments, "--robots")
		return robots > 0 && !namesSite(arguments[robots+1])
	case "lint", "diff":
		return !slices.ContainsFunc(arguments, namesSite)
	}
	return false
}

func TestShownCommandsRun(t *testing.T) {
	dir := t.TempDir()
	run := func(arguments ...string) {
		command := exec.Command("robotaudit", arguments...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		if exited, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exited.ExitCode() != 1) {
			t.Errorf("robotaudit %q: %v\n%s", arguments, err, output)
		}
	}
	for _, folder := range []string{"public", "staging"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS("../../testdata/demo/site")); err != nil {
			t.Fatal(err)
		}
	}
	run("audit", "./public", "--base-url", "https://example.com")

	ran := 0
	for _, arguments := range slices.DeleteFunc(shownCommands(t), func(a []string) bool { return !isOffline(a) }) {
		for i, word := range arguments[1:] {
			content := "User-agent: *\nDisallow: /cart/\n"
			if arguments[i] == "--urls" {
				content = "https://example.com/\n"
			}
			if word == "robots.json" {
				content = `{"NewBot": {"operator": "Example"}}`
			}
			if !strings.Contains(word, "/") && slices.Contains([]string{".txt", ".json", ".csv", ".zip", ".xlsx", ".png"}, filepath.Ext(word)) {
				if err := os.WriteFile(filepath.Join(dir, word), []byte(content), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
		run(arguments...)
		ran++
	}
	if ran < 20 {
		t.Errorf("only %d of the commands in the docs were run", ran)
	}
}
