package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	addressStart = regexp.MustCompile(`(?i)^(https?://|/|www\.|[a-z0-9.-]+\.[a-z]{2,}/)`) // a scheme, a slash or a host name
	addressEnd   = regexp.MustCompile(`(?i)(/|\.[a-z]{3,4})$`)                            // a folder or a file name
)

// findSeparator returns what stands between the cells of text, or 0 if each
// line is one cell. Addresses hold commas and semicolons too, so it is not
// enough that a character splits the lines evenly.
func findSeparator(text string) (rune, error) {
	lines := headLines(text)
	var best split
	var ambiguity error
	for _, separator := range "\t;,|" {
		s := splitAt(lines, separator)
		switch {
		case s.isTable():
			if s.even > best.even || s.even == best.even && s.width > best.width {
				best = s
			}
		case s.isAmbiguous():
			ambiguity = fmt.Errorf("in lines such as %.100q, the %q may be part of the address or start a new column: "+
				"add a first line that names the columns, either URL or URL%cClicks", lines[0], string(separator), separator)
		}
	}
	if best.separator != 0 {
		return best.separator, nil
	}
	return 0, ambiguity
}

// headLines returns the first lines that are neither blank nor a "# comment".
func headLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' && strings.IndexAny(line, "\t;,|") != 1 { // "#" also heads a column
			continue
		}
		lines = append(lines, line)
		if len(lines) == HeadRows {
			break
		}
	}
	return lines
}

// A split is what one separator makes of the first lines.
type split struct {
	separator rune
	headings  []string   // the last line of words above the first address
	rows      [][]string // the lines that hold an address
	width     int        // the commonest number of cells above one
	even      int        // how many lines have that many
	multiCell int        // how many rows have more than one cell
	certain   int        // how many of those cannot be one address
}

func splitAt(lines []string, separator rune) split {
	s := split{separator: separator}
	widths := map[int]int{}
	for _, line := range lines {
		cells, err := newRecords(line, separator).Read()
		if err != nil {
			continue
		}
		widths[len(cells)]++
		if n := widths[len(cells)]; len(cells) > 1 && n > s.even {
			s.width, s.even = len(cells), n
		}
		switch {
		case slices.ContainsFunc(cells, addressStart.MatchString):
			s.add(line, cells)
		case s.rows == nil:
			s.headings = cells
		}
	}
	return s
}

func (s *split) add(line string, cells []string) {
	s.rows = append(s.rows, cells)
	if len(cells) == 1 {
		return
	}
	s.multiCell++
	isOneAddress := addressStart.MatchString(line) && !strings.ContainsFunc(line, unicode.IsSpace) && !strings.Contains(line, `"`) &&
		!strings.HasSuffix(cells[0], "/") && cells[len(cells)-1] != "" &&
		(strings.Contains(cells[0], "=") || !slices.ContainsFunc(cells[1:], addressStart.MatchString))
	if !isOneAddress {
		s.certain++
	}
}

func (s split) isTable() bool {
	mostAreSplit := 2*s.multiCell > len(s.rows)
	switch {
	case s.even == 0:
		return false
	case s.separator == '\t' || s.rows == nil:
		return true
	case len(s.headings) > 1:
		return mostAreSplit || slices.ContainsFunc(s.headings, func(name string) bool { return strings.EqualFold(name, "URL") })
	case len(s.headings) == 1 && strings.EqualFold(s.headings[0], "URL"):
		return false
	}
	return mostAreSplit && s.certain > 0
}

// isAmbiguous reports whether every line is like "/news/story,1520". With
// "?size=10,20" or "/story,12,34.html" throughout, the numbers are the address's.
func (s split) isAmbiguous() bool {
	if s.headings != nil || len(s.rows) < 2 || s.multiCell < len(s.rows) {
		return false
	}
	doubtful := false
	for _, cells := range s.rows {
		if !slices.ContainsFunc(cells, IsNumber) {
			return false
		}
		doubtful = doubtful || !strings.Contains(cells[0], "=") && !addressEnd.MatchString(cells[len(cells)-1])
	}
	return doubtful
}
