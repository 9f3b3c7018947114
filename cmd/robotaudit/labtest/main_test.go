//go:build lab

package labtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"robotaudit/audit/browser"
)

const scripts = "../../../testdata/lab"

// Inside the namespaces, these name the sites' folder and the program under test.
var (
	labDir = os.Getenv("LAB")
	binary = os.Getenv("LAB_BINARY")
)

// unshare gives a command no network but loopback, and its own mounts. When
// the command ends, however it ends, the kernel kills all that it started.
var unshare = []string{"--net", "--mount", "--pid", "--mount-proc", "--kill-child"}

// TestMain runs twice: as go test started it, and then as the first process of
// the lab's namespaces, where it runs the tests.
func TestMain(m *testing.M) {
	if os.Getpid() == 1 && binary != "" {
		os.Exit(m.Run())
	}
	if err := runInLab(); err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func runInLab() error {
	if err := checkMachine(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	dir, err := os.MkdirTemp("", "labtest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	sites, program := filepath.Join(dir, "sites"), filepath.Join(dir, "robotaudit")
	if err := os.Mkdir(sites, 0o700); err != nil {
		return err
	}
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", program, "..").CombinedOutput(); err != nil {
		return fmt.Errorf("building robotaudit: %w\n%s", err, out)
	}

	tests := exec.CommandContext(ctx, "unshare", unshare...)
	tests.Args = append(tests.Args, filepath.Join(scripts, "enter.sh"))
	tests.Args = append(tests.Args, os.Args...)
	tests.Env = append(os.Environ(), "LAB="+sites, "LAB_BINARY="+program, browser.Variable+"=none") // rendering would treble the time, so it has a test of its own
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

// checkMachine names what the lab needs and does not have.
func checkMachine() error {
	list, err := os.ReadFile(filepath.Join(scripts, "packages.txt"))
	if err != nil {
		return err
	}
	var missing []string
	for name := range strings.FieldsSeq(string(list)) {
		status, err := exec.Command("dpkg-query", "--show", "--showformat=${db:Status-Status}", name).Output()
		if err != nil || string(status) != "installed" {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("these Debian packages are not installed: %s", strings.Join(missing, " "))
	}
	if os.Geteuid() != 0 {
		return errors.New("root is needed, to make namespaces and to read DokuWiki's files")
	}
	if out, err := exec.Command("unshare", append(unshare, "true")...).CombinedOutput(); err != nil {
		return fmt.Errorf("namespaces are not permitted here: %w\n%s", err, out)
	}
	return nil
}
