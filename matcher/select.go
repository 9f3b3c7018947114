package matcher

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Star is the token of the group for crawlers that have none of their own.
const Star = "*"

// A Crawler says which groups a crawler reads.
type Crawler struct {
	Token       string `json:"token"`
	Fallback    string `json:"fallback"` // the token that it answers to when its own is not named
	IgnoresStar bool   `json:"ignores_star"`
}

// A Selection is the part of a file that binds one crawler.
type Selection struct {
	// Token is the name that the groups were chosen by: the crawler's own, its
	// fallback or [Star]. It is empty when no group applies.
	Token  string   `json:"token"`
	Groups []*Group // more than one when the file names Token repeatedly
}

// Select finds a crawler's groups. The first token that is named at all wins,
// even with no rules, and the levels never mix (RFC 9309, section 2.2.1).
func (f *File) Select(crawler Crawler) Selection {
	tokens := []string{crawler.Token}
	if crawler.Fallback != "" {
		tokens = append(tokens, crawler.Fallback)
	}
	if !crawler.IgnoresStar {
		tokens = append(tokens, Star)
	}
	for _, token := range tokens {
		var groups []*Group
		for _, number := range f.agentLines[nameKey(token)] {
			if line := &f.Lines[number-1]; Names(line.Value, token) {
				groups = append(groups, line.Group)
			}
		}
		if groups != nil {
			return Selection{Token: token, Groups: slices.Compact(groups)}
		}
	}
	return Selection{}
}

// indexAgent files a User-agent line under every key by which it may name a token.
func (f *File) indexAgent(line Line) {
	for _, key := range slices.Compact([]string{nameKey(Token(line.Value)), nameKey(line.Value)}) {
		f.agentLines[key] = append(f.agentLines[key], line.Number)
	}
}

// nameKey returns a name's first word in lower case.
func nameKey(name string) string {
	if end := strings.IndexAny(name, afterName); end >= 0 {
		name = name[:end]
	}
	return strings.ToLower(name)
}

// afterName holds the bytes that may start a version or a remark after a name.
const afterName = "/*" + asciiSpace

// Names reports whether one of the group's User-agent lines names token.
func (g *Group) Names(token string) bool {
	return slices.ContainsFunc(g.Agents, func(line Line) bool { return Names(line.Value, token) })
}

// Names reports whether the value of a User-agent line names token.
func Names(value, token string) bool {
	if Token(token) == token {
		return strings.EqualFold(Token(value), token)
	}
	// Google's cut would turn "MJ12bot" into "MJ", so such a token is compared
	// whole, with at most a version or a remark after it.
	return hasPrefixFold(value, token) &&
		(len(value) == len(token) || strings.IndexByte(afterName, value[len(token)]) >= 0)
}

// Token returns what Google reads from the value of a User-agent line: [Star],
// or its leading letters, hyphens and underscores ("Googlebot/2.1" is "Googlebot").
func Token(value string) string {
	if rest, ok := strings.CutPrefix(value, Star); ok && (rest == "" || strings.IndexByte(asciiSpace, rest[0]) >= 0) {
		return Star
	}
	end := strings.IndexFunc(value, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_'
	})
	if end < 0 {
		return value
	}
	return value[:end]
}

// Extensions returns the lines of a field outside the standard, such as
// Content-Signal, that are in the selected groups.
func (f *File) Extensions(selection Selection, key string) []Line {
	var lines []Line
	for _, group := range selection.Groups {
		for _, line := range f.Lines[group.Agents[0].Number:] {
			if line.Group != group {
				break
			}
			if line.Field == Other && strings.EqualFold(line.Key, key) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// CrawlDelay returns the pause that the file asks of a crawler, or 0.
//
// Crawlers that honour Crawl-delay take it to end a run of User-agent lines,
// so a delay binds only the agents named since the delay before it.
func (f *File) CrawlDelay(crawler Crawler) time.Duration {
	const longest = 24 * time.Hour
	selection := f.Select(crawler)
	for _, line := range f.Extensions(selection, "Crawl-delay") {
		seconds, err := strconv.ParseFloat(strings.TrimSuffix(line.Value, "s"), 64)
		if err == nil && seconds > 0 && f.addresses(line, selection.Token) {
			return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
		}
	}
	return 0
}

// addresses reports whether token is in the run of User-agent lines nearest above a delay.
func (f *File) addresses(delay Line, token string) bool {
	inRun := false
	for _, above := range slices.Backward(f.Lines[delay.Group.Agents[0].Number-1 : delay.Number-1]) {
		switch {
		case above.Field == UserAgent && Names(above.Value, token):
			return true
		case above.Field == UserAgent:
			inRun = true
		case inRun && strings.EqualFold(above.Key, delay.Key):
			return false
		}
	}
	return false
}
