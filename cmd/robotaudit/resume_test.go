//go:build unix

package main

import (
	"database/sql"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"robotaudit/audit/sitetest"
)

// A disruptedAudit is a site that something happens to while it is audited, and the audit's folder.
type disruptedAudit struct {
	*testing.T
	server  *sitetest.Server
	out     string
	process atomic.Pointer[os.Process]
	trouble atomic.Pointer[func(page int, r *http.Request)]
	want    string // urls.csv after an unbroken run
}

const ordealPages = 400

// newDisruptedAudit serves a tree of pages, with blocked ones, orphans and a calendar.
func newDisruptedAudit(t *testing.T) *disruptedAudit {
	t.Parallel()
	o := &disruptedAudit{T: t, out: t.TempDir()}
	o.server = sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		kind, number, _ := strings.Cut(r.URL.Path[1:], "/")
		n, _ := strconv.Atoi(number)
		switch kind {
		case "p":
			if trouble := o.trouble.Load(); trouble != nil {
				(*trouble)(n, r)
			}
			content := "<title>" + strings.Repeat("words ", 80) + "</title>" + sitetest.Links("/closed/"+number)
			if 2*n <= ordealPages {
				content += sitetest.Links(strconv.Itoa(2*n), strconv.Itoa(2*n+1))
			}
			sitetest.Answer(w, r, content)
		case "year":
			sitetest.Answer(w, r, sitetest.Links(strconv.Itoa(n+1)))
		default:
			sitetest.Pages{
				"/": sitetest.Links("/p/1", "/year/2020"), "/orphan": "",
				"/robots.txt": "User-agent: *\nDisallow: /closed/\n", "/sitemap.xml": sitetest.Sitemap("/orphan", "/p/300"),
			}.ServeHTTP(w, r)
		}
	}))
	o.audit(0)
	o.want, o.out = o.read("urls.csv"), t.TempDir()
	return o
}

// at makes something happen when a page is asked for, in place of any earlier trouble.
func (o *disruptedAudit) at(page int, happen func(*http.Request)) {
	o.trouble.Store(new(func(asked int, r *http.Request) {
		if asked == page {
			happen(r)
		}
	}))
}

// signal returns trouble that signals the audit, and leaves the request unanswered.
func (o *disruptedAudit) signal(signal os.Signal) func(*http.Request) {
	return func(r *http.Request) {
		if err := o.process.Load().Signal(signal); err != nil {
			o.Error(err)
		}
		<-r.Context().Done()
	}
}

func (o *disruptedAudit) command(flags ...string) *exec.Cmd {
	return exec.Command("robotaudit", append([]string{"audit", o.server.URL, "--out", o.out, "--pattern-limit", "10"}, flags...)...)
}

// audit runs the program, checks its exit code (-1 if killed) and returns all that it printed.
func (o *disruptedAudit) audit(code int, flags ...string) string {
	o.Helper()
	return o.run(code, o.command(flags...))
}

func (o *disruptedAudit) run(code int, command *exec.Cmd) string {
	o.Helper()
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		o.Fatal(err)
	}
	o.process.Store(command.Process)
	if err := command.Wait(); command.ProcessState.ExitCode() != code {
		o.Fatalf("%v, want exit code %d:\n%s", err, code, &output)
	}
	return strings.Join(strings.Fields(output.String()), " ")
}

func (o *disruptedAudit) read(name string) string {
	o.Helper()
	content, err := os.ReadFile(filepath.Join(o.out, name))
	if err != nil {
		o.Fatal(err)
	}
	return string(content)
}

func (o *disruptedAudit) expect(text, part string) {
	o.Helper()
	if !strings.Contains(text, part) {
		o.Errorf("%q is missing from:\n%s", part, text)
	}
}

// resume ends the trouble, and checks that going on gives the rows of an unbroken run.
func (o *disruptedAudit) resume() {
	o.Helper()
	o.trouble.Store(nil)
	o.expect(o.audit(0, "--resume"), "resuming the audit")
	sitetest.Equal(o, slices.Sorted(strings.Lines(o.read("urls.csv"))), slices.Sorted(strings.Lines(o.want)))

	db, err := sql.Open("sqlite", filepath.Join(o.out, "audit.db"))
	if err != nil {
		o.Fatal(err)
	}
	defer db.Close()
	var health string
	if err := db.QueryRow(`PRAGMA integrity_check`).Scan(&health); err != nil || health != "ok" {
		o.Errorf("the integrity check says %q, %v", health, err)
	}
}

func TestResumeAfterKills(t *testing.T) {
	o := newDisruptedAudit(t)
	for _, kill := range []struct {
		page  int
		after time.Duration // long enough for a batch to be stored, or not
	}{{3, 0}, {40, time.Second}, {130, 0}, {260, time.Second}, {ordealPages, 0}} {
		o.at(kill.page, func(r *http.Request) {
			time.Sleep(kill.after)
			o.signal(os.Kill)(r)
		})
		o.audit(-1, "--resume")
	}
	before := len(o.server.Asked())
	o.resume()
	if slices.Contains(o.server.Asked()[before:], "/p/1") || o.read("urls.csv") != o.want {
		t.Error("stored pages were fetched again, or the rows are in another order")
	}
}

func TestResumeAfterCtrlC(t *testing.T) {
	o := newDisruptedAudit(t)
	o.at(100, o.signal(os.Interrupt))
	o.expect(o.audit(3), "The audit was interrupted")
	o.expect(o.read("summary.json"), `"complete": false`)
	o.expect(o.read("urls.csv"), "/p/50,page,link,200")
	o.resume()
}

func TestResumeAfterMaxTime(t *testing.T) {
	o := newDisruptedAudit(t)
	o.at(100, func(r *http.Request) { <-r.Context().Done() })
	o.expect(o.audit(0, "--max-time", "2s"), "The time limit ended the audit")
	o.expect(o.read("summary.json"), `"complete": false`)
	o.resume()
}

func TestResumeAfterMaxPages(t *testing.T) {
	o := newDisruptedAudit(t)
	o.expect(o.audit(0, "--max-pages", "50"), "50 fetched")
	o.expect(o.audit(2, "--resume", "--fetch-blocked"), "repeat them to resume it")
	o.resume()
}

func TestResumeAfterLostConnections(t *testing.T) {
	o := newDisruptedAudit(t)
	o.at(10, func(*http.Request) { panic(http.ErrAbortHandler) })
	o.expect(o.audit(0), "1 page could not be read in full: the server closed the connection early")
	o.resume()
}

func TestResumeAfterAFullDisk(t *testing.T) {
	o := newDisruptedAudit(t)
	o.audit(0, "--no-crawl")
	earlier := o.read("urls.csv")
	// No file may pass 300 KiB, which the database's log soon would.
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 600 && exec "$@"`, "sh"}, o.command().Args...)...)
	o.expect(o.run(3, limited), "make room on the disk")
	sitetest.Equal(t, o.read("urls.csv"), earlier)
	o.resume()
}

func TestASecondRunOnOneFolderStops(t *testing.T) {
	o := newDisruptedAudit(t)
	o.at(100, func(*http.Request) {
		second := o.command()
		output, err := second.CombinedOutput()
		if o.expect(string(output), "is in use by another robotaudit run"); second.ProcessState.ExitCode() != 3 {
			t.Errorf("the second run ends with %v", err)
		}
	})
	o.audit(0)
	sitetest.Equal(t, o.read("urls.csv"), o.want)
}
