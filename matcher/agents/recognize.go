package agents

import (
	"regexp"
	"slices"
	"strings"
)

// A Recognizer names the agent that a User-Agent header claims to be.
// A call takes microseconds, so a reader of logs should remember its answers.
type Recognizer struct {
	agents  []Agent  // longest token first
	names   []string // their tokens in lower case
	address *regexp.Regexp
}

// Recognizer returns a [Recognizer] of the catalogue's agents.
func (c Catalogue) Recognizer() Recognizer {
	r := Recognizer{
		agents:  slices.Clone(c),
		address: regexp.MustCompile(`(https?://|www\.)[^\s;,()]+`),
	}
	slices.SortStableFunc(r.agents, func(a, b Agent) int { return len(b.Token) - len(a.Token) })
	for _, agent := range r.agents {
		r.names = append(r.names, strings.ToLower(agent.Token))
	}
	return r
}

// Recognize returns the agent with the longest token that the header has as a
// whole name. An unknown variant, such as Googlebot-Mobile, gives its family.
// The agent may be a [ControlToken], which no true request names.
func (r Recognizer) Recognize(header string) (Agent, bool) {
	header = strings.ToLower(header)
	// A URL may be another crawler's page: AdIdxBot gives bingbot's.
	text := r.address.ReplaceAllString(header, ";")
	i := slices.IndexFunc(r.names, func(name string) bool { return hasName(text, name) })
	if i < 0 {
		// The Internet Archive's crawlers go by several names, and share a URL that ends in their token.
		url := r.address.FindString(header)
		i = slices.Index(r.names, url[strings.LastIndexByte(url, '/')+1:])
	}
	if i < 0 {
		return Agent{}, false
	}
	return r.agents[i], true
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
