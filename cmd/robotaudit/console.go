package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"
	xterm "golang.org/x/term"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
	"robotaudit/report/term"
	"robotaudit/report/view"
)

// A console is the command's streams. Results go to stdout. Messages go to
// stderr in one form: the program's name, lower case, the problem, the fix.
type console struct {
	stdin, stdout, stderr *os.File
	catalogue             agents.Catalogue // complete only once the flags are read
	catalogFile           string
	running               bool // the command line was accepted
	quiet                 bool
	format                term.Format // of results

	mu      sync.Mutex
	showing bool // a progress line is on the screen
}

// width returns the width of a terminal, or 0 for anything else.
func width(stream *os.File) int {
	columns, _, err := xterm.GetSize(int(stream.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return 0
	}
	return columns
}

func (c *console) addFormatFlag(flags *pflag.FlagSet) {
	c.format = term.Table
	flags.Var(&c.format, "format", "what goes to standard output: table, json or csv")
}

// showsResult is false under --quiet, unless --format asks for data.
func (c *console) showsResult() bool { return !c.quiet || c.format != term.Table }

func (c *console) screen() term.Screen { return screenOn(c.stdout) }

func screenOn(stream *os.File) term.Screen {
	columns := width(stream)
	return term.Screen{Out: stream, Width: columns, Colour: columns > 0 && os.Getenv("NO_COLOR") == ""}
}

func (c *console) forJob() job.Console {
	started := time.Now()
	return job.Console{Stdin: c.stdin, Say: c.say, Status: c.status, Progress: func(p crawl.Progress) {
		c.status(fmt.Sprintf("%s found, %s, %s to go (%s)",
			words.Count(p.Found, "URL"), view.Fetched(p.Fetched, p.Rendered), words.Number(p.Queued+p.ToRender), time.Since(started).Round(time.Second)))
	}}
}

// say tells the user something, unless they asked for quiet.
func (c *console) say(message string) {
	if !c.quiet {
		c.print(message)
	}
}

// complain prints an error on one line, if it has anything to say.
func (c *console) complain(err error) {
	if errors.Is(err, audit.ErrNeedsBaseURL) {
		err = fmt.Errorf("%w, with --base-url https://example.com", err)
	}
	if err != nil && err.Error() != "" {
		c.print(job.Explain(err))
	}
}

func (c *console) print(message string) {
	c.status("")
	fmt.Fprintln(c.stderr, "robotaudit:", words.Plain(message))
}

// status replaces the progress line, which only a terminal gets. "" clears it.
func (c *console) status(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if columns := width(c.stderr); columns > 0 && !c.quiet && (line != "" || c.showing) {
		fmt.Fprintf(c.stderr, "\r%.*s\x1b[K", columns-1, words.Plain(line))
		c.showing = line != ""
	}
}

// sayIfMixed points out that one file is about to judge the URLs of several origins.
func (c *console) sayIfMixed(list urllist.List) {
	origins := slices.DeleteFunc(list.Origins(), func(origin weburl.Origin) bool { return origin == weburl.NoOrigin })
	if len(origins) > 1 {
		c.say(fmt.Sprintf("judging every URL by the same rules, although %s and %s each have a robots.txt of their own", origins[0], origins[1]))
	}
}

// sayCaveats prints the files' caveats, for output that has no place for them.
func (c *console) sayCaveats(files ...robotsfile.File) {
	for _, file := range files {
		if caveats := file.Caveats(); caveats != nil {
			c.say(file.Name + ": " + strings.Join(caveats, " "))
		}
	}
}
