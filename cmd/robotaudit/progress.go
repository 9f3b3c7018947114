package main

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/words"
)

// A board shows many audits at once: a line as each ends and, on a terminal,
// a bar for each that is running.
type board struct {
	messages io.Writer
	bars     *mpb.Progress
	sites    int
	ended    atomic.Int64
}

func (c *console) newBoard(sites int) *board {
	switch {
	case c.quiet:
		return &board{messages: io.Discard, bars: mpb.New(mpb.WithOutput(nil)), sites: sites}
	case width(c.stderr) == 0:
		return &board{messages: c.stderr, bars: mpb.New(mpb.WithOutput(nil)), sites: sites}
	}
	bars := mpb.New(mpb.WithOutput(c.stderr), mpb.WithWidth(20))
	return &board{messages: bars, bars: bars, sites: sites}
}

func (b *board) say(message string) { fmt.Fprintln(b.messages, "robotaudit:", words.Plain(message)) }

func (b *board) watch(name string) (job.Console, func(audit.SiteRow)) {
	state := func(s decor.Statistics) string {
		if s.Total == 0 {
			return "waiting for an answer"
		}
		return words.Number(s.Current) + " of " + words.Count(s.Total, "page")
	}
	bar := b.bars.AddBar(0, // with no total, it does not complete by itself
		mpb.PrependDecorators(decor.Name(fmt.Sprintf("%-24.24s", name))),
		mpb.AppendDecorators(decor.Elapsed(decor.ET_STYLE_MMSS), decor.Name("  "), decor.Any(state)))
	console := job.Console{
		Say: func(message string) { b.say(name + ": " + message) },
		Progress: func(p crawl.Progress) {
			bar.SetTotal(int64(p.Fetched+p.Queued), false)
			bar.SetCurrent(int64(p.Fetched))
		},
	}
	return console, func(row audit.SiteRow) {
		b.say(fmt.Sprintf("%d of %d done: %s, %s", b.ended.Add(1), b.sites, name, row.Status.Label()))
		bar.Abort(true)
	}
}
