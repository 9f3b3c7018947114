// Package accesslog reads the access logs of web servers and CDNs. It
// recognises compression and format by content, and judges nothing.
package accesslog

import (
	"io"
	"strings"
)

const maxListed = 5 // unreadable lines whose numbers are kept

// A Reader reads one log, once.
type Reader struct {
	lines  *scanner
	parser *parser
	head   string // by which a file that is no log may be recognised
}

// A Summary says what a read met.
// Blank lines and comments are not counted, and a JSON record is one line.
type Summary struct {
	Lines           int
	Unreadable      int
	FirstUnreadable []int // the numbers in the file of the first few
	NoAgent         int   // entries with no user agent
	Internal        int   // lines about a CDN's own requests, which give no entry
	Unfinished      bool  // the log ends in part of a line, which is left for the next read
}

// NewReader begins to read a log that is plain, gzip or zstd, in UTF-8 or UTF-16.
func NewReader(in io.Reader, fields Fields) (*Reader, error) {
	text, err := textOf(in)
	if err != nil {
		return nil, err
	}
	lines := &scanner{in: text}
	if err := lines.fill(); err != nil {
		return nil, err
	}
	const headSize = 4096
	head := strings.Clone(lines.rest[:min(len(lines.rest), headSize)])
	return &Reader{lines: lines, parser: newParser(fields), head: head}, nil
}

// Read calls visit for each entry, which it reuses: keep a copy, not the pointer. A log with
// nothing of use ends in a [*NotLogError] or a [*NoAgentsError], with its summary complete.
func (r *Reader) Read(visit func(*Entry) error) (Summary, error) {
	var summary Summary
	var entry Entry
	var advice string
	for r.lines.scan() {
		line := &r.lines.line
		if r.parser.readComment(line.text) {
			continue
		}
		readable := r.parser.parse(line.text, &entry)
		// A line that was cut before its user agent can look whole.
		if line.unended && (!readable || entry.format == &r.parser.text.common) {
			summary.Unfinished = true
			break
		}
		summary.Lines++
		switch {
		case !readable:
			if summary.Unreadable++; summary.Unreadable <= maxListed {
				summary.FirstUnreadable = append(summary.FirstUnreadable, line.number)
			}
		case entry.isInternal():
			summary.Internal++
		default:
			if isAbsent(entry.values[agentField]) {
				summary.NoAgent++
				advice = entry.format.advice
			}
			if err := visit(&entry); err != nil {
				return summary, err
			}
		}
	}
	switch entries := summary.Lines - summary.Unreadable - summary.Internal; {
	case r.lines.err != nil:
		return summary, r.lines.err
	case summary.Lines == summary.Unreadable && (summary.Lines > 0 || summary.Unfinished && r.parser.columns == nil):
		return summary, notLog(r.head)
	case summary.NoAgent == entries && advice != "":
		return summary, &NoAgentsError{Advice: advice}
	}
	return summary, nil
}
