// Package accesslog reads the access logs of web servers and CDNs. It
// recognises compression and format by content, and judges nothing.
package accesslog

import (
	"io"
	"strings"
)

const maxListed = 5 // unreadable lines whose numbers are kept

// A Summary says what a read met. Blank lines and comments are not counted, and a JSON record is one line.
type Summary struct {
	Lines           int
	Unreadable      int
	FirstUnreadable []int // the numbers in the file of the first few
	NoAgent         int   // entries with no user agent
	Internal        int   // lines about a CDN's own requests, which give no entry
	Unfinished      bool  // the log ends in part of a line, which is left out
}

// Read calls visit for each entry of a log that is plain, gzip or zstd, in UTF-8 or UTF-16. It reuses the entry, so keep
// a copy. A read that finds nothing of use ends in a [*NotLogError] or a [*NoAgentsError], with its summary complete.
func Read(in io.Reader, fields Fields, visit func(*Entry) error) (summary Summary, err error) {
	text, err := textOf(in)
	if err != nil {
		return summary, err
	}
	lines, parser := &scanner{in: text}, newParser(fields)
	if err := lines.fill(); err != nil {
		return summary, err
	}
	head := strings.Clone(lines.rest[:min(len(lines.rest), 4096)])
	var entry Entry
	var advice string
	for lines.scan() {
		line := &lines.line
		if parser.readComment(line.text) {
			continue
		}
		readable := parser.parse(line.text, &entry)
		// A line that was cut before its user agent can look whole.
		if line.unended && (!readable || entry.format == &parser.text.common) {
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
	case lines.err != nil:
		return summary, lines.err
	case summary.Lines == summary.Unreadable && (summary.Lines > 0 || summary.Unfinished && parser.columns == nil):
		return summary, notLog(head)
	case summary.NoAgent == entries && advice != "":
		return summary, &NoAgentsError{Advice: advice}
	}
	return summary, nil
}
