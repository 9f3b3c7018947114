package exposure

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/page"
	"robotaudit/audit/site"
)

// usageMember is one member of a Structured Fields dictionary (RFC 9651).
var usageMember = regexp.MustCompile(`^[a-z*][a-z0-9_.*-]*(=[^\s;,]+|="[^"]*")?(; *[^\s;,]+)*$`)

// parseSignal reads the value of a Content-Signal or Content-Usage line or
// header: an optional path, then a list such as "search=yes, ai-train=no".
func parseSignal(signal, value, source string) (path string, wishes []wish) {
	if end := strings.IndexAny(value, " \t"); end > 0 && value[0] == '/' {
		path, value = value[:end], value[end:]
	}
	answers := map[string]Answer{"y": Yes, "n": No}
	if signal == contentSignal { // unlike Content-Usage, it has no strict grammar
		answers, value = map[string]Answer{"yes": Yes, "no": No}, strings.ToLower(strings.Join(strings.Fields(value), ""))
	}
	stated := map[string]Answer{}
	for member := range strings.SplitSeq(value, ",") {
		if member = strings.TrimSpace(member); signal == contentUsage && !usageMember.MatchString(member) {
			return path, nil // one fault spoils the whole dictionary
		}
		member, _, _ = strings.Cut(member, ";")
		key, answer, _ := strings.Cut(member, "=")
		stated[key] = answers[answer]
	}
	for topic := range topicCount {
		if question := topic.question(); question.signal == signal && stated[question.key] != "" {
			wishes = append(wishes, wish{topic, stated[question.key], source})
		}
	}
	return path, wishes
}

// reservation reads TDMRep's one value, in which 1 reserves the right to mine.
func reservation(value string) Answer { return map[string]Answer{"1": No, "0": Yes}[value] }

// wishesOn returns what a page states in its own headers and tags.
func wishesOn(traits *site.Traits) (wishes []wish) {
	for _, signal := range traits.Signals {
		switch name, value, _ := strings.Cut(signal, ": "); name {
		case "content-signal":
			_, stated := parseSignal(contentSignal, value, "a response header")
			wishes = append(wishes, stated...)
		case "content-usage":
			_, stated := parseSignal(contentUsage, value, "a response header")
			wishes = append(wishes, stated...)
		case "license":
			wishes = append(wishes, wish{licence, Yes, "a link to " + value})
		case "tdm-reservation":
			if answer := reservation(value); answer != "" { // the meta tag comes last, and overrides the header
				wishes = append(without(wishes, mining), wish{mining, answer, "a meta tag or header"})
			}
		}
	}
	for _, directive := range traits.Directives {
		wishes = append(wishes, wishesIn(directive)...)
	}
	return wishes
}

func wishesIn(directive page.Directive) (wishes []wish) {
	source := "a meta tag or header"
	if directive.Agent != "" {
		source += " for " + directive.Agent
	}
	name, value, _ := strings.Cut(directive.Rule, ":")
	for topic := range topicCount {
		switch question := topic.question(); {
		case question.place != onPages:
		case directive.Means(question.key), name == question.key && strings.HasPrefix(value, "disallow"):
			wishes = append(wishes, wish{topic, No, source})
		case name == question.key && value == "allow":
			wishes = append(wishes, wish{topic, Yes, source})
		}
	}
	return wishes
}

func without(wishes []wish, t topic) []wish {
	return slices.DeleteFunc(wishes, func(w wish) bool { return w.topic == t })
}
