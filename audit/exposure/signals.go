package exposure

import (
	"slices"
	"strings"

	"robotaudit/audit/page"
	"robotaudit/audit/site"
	"robotaudit/matcher/signal"
)

// parseSignal reads the value of a Content-Signal or Content-Usage line or header.
func parseSignal(field, text, source string) (path string, wishes []wish) {
	value := signal.Parse(field, text)
	answers := value.Answers(field)
	for topic := range topicCount {
		if yes, stated := answers[topic.question().key]; stated && topic.question().signal == field {
			wishes = append(wishes, wish{topic, map[bool]Answer{true: Yes, false: No}[yes], source})
		}
	}
	return value.Path, wishes
}

// reservation reads TDMRep's one value, in which 1 reserves the right to mine.
func reservation(value string) Answer { return map[string]Answer{"1": No, "0": Yes}[value] }

// wishesOn returns what a page states in its own headers and tags.
func wishesOn(traits *site.Traits) (wishes []wish) {
	for _, line := range traits.Signals {
		switch name, value, _ := strings.Cut(line, ": "); name {
		case "content-signal":
			_, stated := parseSignal(signal.ContentSignal, value, "a response header")
			wishes = append(wishes, stated...)
		case "content-usage":
			_, stated := parseSignal(signal.ContentUsage, value, "a response header")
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
