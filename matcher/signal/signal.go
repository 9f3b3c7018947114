// Package signal reads the lines in which a site states how its content may be used. None blocks a fetch.
package signal

import (
	"regexp"
	"strings"

	"robotaudit/matcher"
)

// The fields of robots.txt. The first two are also response headers.
const (
	ContentSignal = "Content-Signal"
	ContentUsage  = "Content-Usage"
	License       = "License"
)

// A Value is an optional path, then a list such as "search=yes, ai-train=no".
type Value struct {
	Path  string
	Pairs []string // each "key=answer", without spaces round it
}

// Parse reads the value of a Content-Signal or Content-Usage field. The first has no strict grammar,
// so its letter case and spaces do not count.
func Parse(field, text string) (v Value) {
	if end := strings.IndexAny(text, " \t"); end > 0 && text[0] == '/' {
		v.Path, text = text[:end], text[end:]
	}
	if field == ContentSignal {
		text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	}
	for pair := range strings.SplitSeq(text, ",") {
		v.Pairs = append(v.Pairs, strings.TrimSpace(pair))
	}
	return v
}

// Key returns what a pair is about.
func Key(pair string) string {
	key, _, _ := strings.Cut(pair, "=")
	return key
}

// usageMember is one member of a Structured Fields dictionary (RFC 9651).
var usageMember = regexp.MustCompile(`^[a-z*][a-z0-9_.*-]*(=[^\s;,]+|="[^"]*")?(; *[^\s;,]+)*$`)

// Answers returns the keys that a field's value says yes or no to.
func (v Value) Answers(field string) map[string]bool {
	answers := map[string]bool{}
	for _, pair := range v.Pairs {
		if field == ContentUsage && !usageMember.MatchString(pair) {
			return nil // one fault spoils the whole dictionary
		}
		pair, _, _ = strings.Cut(pair, ";")
		key, word, _ := strings.Cut(pair, "=")
		delete(answers, key)
		if field == ContentSignal && (word == "yes" || word == "no") || field == ContentUsage && (word == "y" || word == "n") {
			answers[key] = word[0] == 'y'
		}
	}
	return answers
}

// Licences returns the values of a file's License lines.
func Licences(file *matcher.File) []string {
	var addresses []string
	for _, line := range file.Lines {
		if strings.EqualFold(line.Key, License) && line.Value != "" {
			addresses = append(addresses, line.Value)
		}
	}
	return addresses
}
