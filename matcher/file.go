// Package matcher reads robots.txt as Google's reference parser does and
// decides which URLs a crawler may fetch. It uses no network and no database.
//
// [Parse] accepts any bytes and returns a [File]. [File.Select] finds the
// groups that bind one [Crawler], and [Selection.Compile] turns them into
// [Rules], which give a [Match] for a path. [AgentRules] do that for many
// crawlers at once. None of these changes once built, so goroutines share them.
package matcher

import (
	"iter"
	"strings"
)

// MaxBytes is how much of a file crawlers read (RFC 9309, section 2.5).
const MaxBytes = 500 << 10

// A File is a parsed robots.txt.
type File struct {
	Lines    []Line // Lines[i].Number is i+1
	Groups   []*Group
	Overflow string // the text past MaxBytes, which crawlers never read

	agentLines map[string][]int // line numbers by [nameKey]: files name thousands of agents
}

// A Group is a run of User-agent lines and the rules below them.
type Group struct {
	Agents []Line
	Rules  []*Rule
}

// Parse reads a robots.txt. It cannot fail: crawlers skip what they cannot
// use, and each [Line] records what became of it.
func Parse(data []byte) *File {
	read := min(len(data), MaxBytes)
	file := &File{Overflow: string(data[read:]), agentLines: map[string][]int{}}
	var group *Group
	for text := range splitLines(trimByteOrderMark(string(data[:read]))) {
		line := parseLine(len(file.Lines)+1, text)
		// Only a rule ends a run of User-agent lines: a blank line or a
		// Crawl-delay between two of them leaves both in one group.
		if line.Field == UserAgent && (group == nil || len(group.Rules) > 0) {
			group = &Group{}
			file.Groups = append(file.Groups, group)
		}
		line.Group = group
		switch {
		case line.Field == UserAgent:
			group.Agents = append(group.Agents, line)
			file.indexAgent(line)
		case line.IsRule() && group != nil:
			group.Rules = append(group.Rules, newRule(line))
		}
		file.Lines = append(file.Lines, line)
	}
	if read < len(data) && !strings.ContainsAny(string(data[read-1:read+1]), "\r\n") {
		file.Lines[len(file.Lines)-1].Cut = true
	}
	return file
}

// Sitemaps returns the values of the Sitemap lines, which belong to no group.
func (f *File) Sitemaps() []string {
	var addresses []string
	for _, line := range f.Lines {
		if line.Field == Sitemap && line.Value != "" {
			addresses = append(addresses, line.Value)
		}
	}
	return addresses
}

// trimByteOrderMark drops a UTF-8 byte order mark, or as much of one as there is.
func trimByteOrderMark(text string) string {
	const mark = "\xEF\xBB\xBF"
	return text[commonPrefix(text, mark):]
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// splitLines yields lines ended by LF, CR or CRLF.
func splitLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				end = len(text)
			}
			if !yield(text[:end]) {
				return
			}
			text = strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
		}
	}
}
