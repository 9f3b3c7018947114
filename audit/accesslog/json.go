package accesslog

import (
	"strings"

	"github.com/tidwall/gjson"
)

func (p *parser) parseJSON(record string, e *Entry) bool {
	if !gjson.Valid(record) {
		return false
	}
	if strings.HasPrefix(record, `{"log":"`) { // Docker's own file, which wraps each line
		return p.parse(strings.TrimSpace(gjson.Get(record, "log").Str), e)
	}
	for range p.json {
		if p.parseAs(&p.json[p.recent], record, e) {
			return true
		}
		p.recent = (p.recent + 1) % len(p.json)
	}
	return false
}

func (p *parser) parseAs(format *format, record string, e *Entry) bool {
	*e = Entry{format: format, record: record}
	for _, f := range [...]field{statusField, targetField, timeField} {
		var found bool
		if e.values[f], found = lookUp(record, format.names[f]); !found {
			return false
		}
	}
	e.values[dateField], _ = lookUp(record, format.names[dateField])
	e.values[agentField], _ = lookUp(record, format.names[agentField])
	return p.finish(e)
}

// lookUp returns the text or number at the first of the paths that has one.
func lookUp(record string, paths []string) (value string, found bool) {
	for _, path := range paths {
		result := gjson.Get(record, path)
		if result.IsArray() { // of a header's values
			result = result.Get("0")
		}
		switch result.Type {
		case gjson.String:
			return result.Str, true
		case gjson.Number:
			return result.Raw, true
		}
	}
	return "", false
}
