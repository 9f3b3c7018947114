package agents

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/matcher/lists"
)

// A Recognizer names the agent that a User-Agent header claims to be.
// A call takes microseconds, so a reader of logs should remember its answers.
type Recognizer struct {
	checked, unchecked []name // longest first
	address            *regexp.Regexp
}

type name struct {
	text  string // the token in lower case
	agent *Agent
}

// Recognizer returns a [Recognizer] of the catalogue's agents.
func (c Catalogue) Recognizer() Recognizer {
	names := lists.Map(c, func(agent Agent) name { return name{strings.ToLower(agent.Token), &agent} })
	slices.SortStableFunc(names, func(a, b name) int { return len(b.text) - len(a.text) })
	r := Recognizer{address: regexp.MustCompile(`(https?://|www\.)[^\s;,()]+`)}
	r.unchecked, r.checked = lists.Partition(names, func(n name) bool { return n.agent.Evidence == Unchecked })
	return r
}

// Recognize returns the agent with the longest token that the header has as a
// whole name. An unknown variant, such as Googlebot-Mobile, gives its family.
// The agent may be a [ControlToken], which no true request names.
func (r Recognizer) Recognize(header string) (Agent, bool) {
	header = strings.ToLower(header)
	// A URL may be another crawler's page: AdIdxBot gives bingbot's.
	text := r.address.ReplaceAllString(header, ";")
	if i := slices.IndexFunc(r.checked, func(n name) bool { return hasName(text, n.text) }); i >= 0 {
		return *r.checked[i].agent, true
	}
	// The Internet Archive's crawlers go by several names, and share a URL that ends in their token.
	url := r.address.FindString(header)
	if agent, found := named(r.checked, url[strings.LastIndexByte(url, '/')+1:]); found {
		return agent, true
	}
	// Unchecked names include "Spider" and "Code", so one must be all that a part has before its version.
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ';' || c == '(' || c == ')' }) {
		product, _, _ := strings.Cut(strings.TrimSpace(part), "/")
		if agent, found := named(r.unchecked, product); found {
			return agent, true
		}
	}
	return Agent{}, false
}

func named(names []name, text string) (Agent, bool) {
	if i := slices.IndexFunc(names, func(n name) bool { return n.text == text }); i >= 0 {
		return *names[i].agent, true
	}
	return Agent{}, false
}

// hasName reports whether the name stands in the text by itself: not in a
// longer word, a host or a mail address, and not as in "like Googlebot".
func hasName(text, name string) bool {
	for start := 0; ; start++ {
		found := strings.Index(text[start:], name)
		if found < 0 {
			return false
		}
		start += found
		before, after := text[:start], text[start+len(name):]
		joinedBefore := before != "" && (isWordByte(before[len(before)-1]) || strings.ContainsAny(before[len(before)-1:], "-.@"))
		joinedAfter := after != "" && (isWordByte(after[0]) || after[0] == '@' || len(after) > 1 && after[0] == '.' && isWordByte(after[1]))
		if !joinedBefore && !joinedAfter && !strings.HasSuffix(strings.TrimRight(before, " +"), "like") {
			return true
		}
	}
}

func isWordByte(b byte) bool { return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '_' }
