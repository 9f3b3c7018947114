package accesslog

import (
	"strconv"
	"strings"
	"time"

	"robotaudit/matcher/lists"
)

// A parser turns lines into entries. Each line may be in another format.
type parser struct {
	fields  Fields
	text    textFormats
	json    []format
	recent  int      // the index in json of the last record's format
	columns *columns // of the last #Fields line
	clock   clock
	latest  time.Time // a line dated after it is a broken clock's, and would make every true line look old
}

func newParser(fields Fields) *parser {
	return &parser{fields: fields, text: newTextFormats(), json: lists.Map(jsonFormats(), fields.over), latest: time.Now().AddDate(1, 0, 0)}
}

// parse reports whether the line is a request, and if so fills the entry.
func (p *parser) parse(line string, e *Entry) bool {
	if strings.HasPrefix(line, "{") {
		return p.parseJSON(line, e)
	}
	if p.parseColumns(line, e) || p.parseCombined(line, e) || p.parseALB(line, e) {
		return true
	}
	record := strings.Index(line, `{"`) // after a prefix from syslog or Docker
	return record >= 0 && p.parseJSON(line[record:], e)
}

// finish reads the time and status, without which a line is no request.
func (p *parser) finish(e *Entry) (ok bool) {
	if e.Time, ok = p.clock.parse(e.values[dateField], e.values[timeField]); !ok || e.Time.After(p.latest) {
		return false
	}
	if isAbsent(e.values[statusField]) {
		return true
	}
	status, err := strconv.Atoi(strings.TrimSuffix(e.values[statusField], ".0")) // as exports from data tools have it
	e.Status = max(status, 0)
	return err == nil && status < 1000
}
