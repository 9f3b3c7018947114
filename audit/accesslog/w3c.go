package accesslog

import (
	"slices"
	"strings"
)

// columns are what a #Fields line says of the lines after it.
type columns struct {
	format format
	fields []field // for each column; fieldCount for one that is not read
}

// readComment reports whether a line is a comment, and takes in a #Fields line.
func (p *parser) readComment(line string) bool {
	if !strings.HasPrefix(line, "#") {
		return false
	}
	if list, found := strings.CutPrefix(line, "#Fields:"); found {
		usual := iis()
		if strings.Contains(list, "x-edge-") || strings.Contains(list, "x-host-header") {
			usual = cloudFront()
		}
		p.columns = newColumns(p.fields.over(usual), strings.Fields(list))
	}
	return true
}

// newColumns returns nil for headings that do not describe requests.
func newColumns(format format, headings []string) *columns {
	c := &columns{format, slices.Repeat([]field{fieldCount}, len(headings))}
	for f, names := range format.names {
		for _, name := range names {
			if i := slices.IndexFunc(headings, func(heading string) bool { return strings.EqualFold(heading, name) }); i >= 0 {
				c.fields[i] = field(f)
				break
			}
		}
	}
	if !slices.Contains(c.fields, targetField) || !slices.Contains(c.fields, statusField) {
		return nil
	}
	return c
}

func (p *parser) parseColumns(line string, e *Entry) bool {
	if p.columns == nil {
		return false
	}
	separator := " "
	if strings.Contains(line, "\t") {
		separator = "\t"
	}
	if strings.Count(line, separator) != len(p.columns.fields)-1 {
		return false
	}
	*e = Entry{format: &p.columns.format}
	for _, f := range p.columns.fields {
		var value string
		if value, line, _ = strings.Cut(line, separator); f != fieldCount {
			e.values[f] = value
		}
	}
	return p.finish(e)
}
