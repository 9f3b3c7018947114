//go:build lab

package labtest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// robotaudit runs the program, and returns its exit code and what it printed.
func robotaudit(t *testing.T, args ...string) (code int, output string) {
	t.Helper()
	cmd := exec.Command(binary, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

// A report is an audit's folder, and its summary.json.
type report struct {
	dir      string
	Blind    string
	URLs     struct{ Fetched, Rendered int }
	Findings []struct {
		ID, Severity string
		Causes       []string
	}
}

// audit audits the site, with the change made, into dir.
func (s site) audit(t *testing.T, c change, dir string) report {
	t.Helper()
	args := []string{"audit", s.url(""), "--same-origin", "--no-browser-sandbox", "--quiet", "--out", dir}
	if s == wordpress {
		args = append(args, "--urls", clickList(t))
	}
	_ = os.Remove(filepath.Join(dir, "summary.json")) // an earlier audit's must not pass for this one's
	s.with(t, c, func() {
		// An audit that could not see the site exits with 3, and still reports.
		if code, output := robotaudit(t, args...); code != 0 && code != 3 {
			t.Fatalf("the audit exited with %d: %s", code, output)
		}
	})
	r := report{dir: dir}
	if err := json.Unmarshal(r.read(t, "summary.json"), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// ids lists the findings of one severity.
func (r report) ids(severity string) []string {
	var ids []string
	for _, f := range r.Findings {
		if f.Severity == severity {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// row returns the first row about a URL in one of the CSV files, by column, or nil.
func (r report) row(t *testing.T, file, url string) map[string]string {
	t.Helper()
	text := bytes.TrimPrefix(r.read(t, file), []byte("\ufeff"))
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		if row["url"] == url {
			return row
		}
	}
	return nil
}

func (r report) read(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(r.dir, file))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
