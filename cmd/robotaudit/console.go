package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	xterm "golang.org/x/term"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
	"robotaudit/report/term"
)

// A console is the command's streams. Results go to stdout. Messages go to
// stderr in one voice: the program's name, lower case, the problem, the fix.
type console struct {
	stdin, stdout, stderr *os.File
	catalogue             agents.Catalogue
	running               bool // the command line was accepted
	quiet                 bool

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

func (c *console) screen() term.Screen { return screenOn(c.stdout) }

func screenOn(stream *os.File) term.Screen {
	columns := width(stream)
	return term.Screen{Out: stream, Width: columns, Colour: columns > 0 && os.Getenv("NO_COLOR") == ""}
}

func (c *console) forJob() job.Console {
	started := time.Now()
	return job.Console{Stdin: c.stdin, Say: c.say, Progress: func(p crawl.Progress) {
		c.status(fmt.Sprintf("%s found, %s fetched, %s to go (%s)",
			words.Count(p.Found, "URL"), words.Number(p.Fetched), words.Number(p.Queued), time.Since(started).Round(time.Second)))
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
