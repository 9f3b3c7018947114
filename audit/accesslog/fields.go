package accesslog

import (
	"fmt"
	"slices"
	"strings"
)

type field int

const (
	timeField field = iota
	dateField       // where the time has none
	clientField
	forwardedField
	hostField
	methodField
	targetField // a path, an absolute URL or a request line
	queryField  // where the target has none
	statusField
	agentField
	referrerField
	idField
	fieldCount
)

// fieldNames are what users call the fields, in the order of their constants.
const fieldNames = "time, date, client, forwarded, host, method, target, query, status, agent, referrer, id"

const fieldsExample = "time=ts,client=ip,target=req.url,status=code,agent=req.ua"

// Fields are where a user's log keeps fields under names of its own. They are
// tried before each format's usual names. The zero value maps none.
type Fields struct{ names names }

// ParseFields reads pairs such as "time=ts,agent=req.ua". On the right is a
// JSON key, with dots for nested ones (a gjson path), or a W3C column.
func ParseFields(text string) (Fields, error) {
	var fields Fields
	for _, pair := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		name, key, _ := strings.Cut(pair, "=")
		name, key = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(key)
		f := slices.Index(strings.Split(fieldNames, ", "), name)
		switch {
		case key == "":
			return Fields{}, fmt.Errorf("%q maps no field: write pairs, as in %s", pair, fieldsExample)
		case f < 0:
			return Fields{}, fmt.Errorf("%q is not a field: on the left of = goes one of %s", name, fieldNames)
		case fields.names[f] != nil:
			return Fields{}, fmt.Errorf("%s is mapped twice", name)
		}
		fields.names[f] = []string{key}
	}
	return fields, nil
}

// over returns a format with the user's names before its own.
func (f Fields) over(usual format) format {
	for i := range usual.names {
		usual.names[i] = slices.Concat(f.names[i], usual.names[i])
	}
	return usual
}
