package compare

import (
	"slices"
	"strconv"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// Crawlers returns the crawlers that the files can tell apart: first
// [matcher.Star], for those that they do not name, then each that they name,
// then each in the catalogue that falls back on a named one.
func Crawlers(known agents.Catalogue, files ...*matcher.File) []matcher.Crawler {
	names := append([]string{matcher.Star}, agentNames(files, func(value string) string { return Name(known, value) })...)
	for _, agent := range known {
		hasGroup := func(f *matcher.File) bool {
			token := f.Select(agent.Crawler).Token
			return token != "" && token != matcher.Star
		}
		if slices.ContainsFunc(files, hasGroup) {
			names = append(names, agent.Token)
		}
	}
	return distinctCrawlers(known, names)
}

// Name returns the crawler that the value of a User-agent line is meant for,
// or "" if it names none: "MJ12bot" for "MJ12bot/1.4", where Google reads "MJ".
func Name(known agents.Catalogue, value string) string {
	token := matcher.Token(value)
	if agents.Has(known, token) || token == matcher.Star {
		return token
	}
	return wholeName(value)
}

// wholeName drops a version, or a remark as in "ltx71 - (http://ltx71.com/)".
func wholeName(value string) string {
	if name, _, remarked := strings.Cut(value, " ("); remarked {
		value = strings.TrimSuffix(name, " -")
	}
	if end := strings.IndexAny(value, "/*"); end >= 0 {
		value = value[:end]
	}
	return strings.TrimSpace(value)
}

// accidentalNames returns the names that lines give only by accident, such as "MJ".
// They would clutter a list of changes, but "equivalent" must hold for them too.
func accidentalNames(known agents.Catalogue, files ...*matcher.File) []matcher.Crawler {
	return distinctCrawlers(known, agentNames(files, func(value string) string {
		if token := matcher.Token(value); token != Name(known, value) {
			return token
		}
		if whole := wholeName(value); whole != Name(known, value) {
			return whole
		}
		return ""
	}))
}

func agentNames(files []*matcher.File, read func(value string) string) []string {
	var names []string
	for _, file := range files {
		for _, group := range file.Groups {
			for _, line := range group.Agents {
				names = append(names, read(line.Value))
			}
		}
	}
	return names
}

func distinctCrawlers(known agents.Catalogue, names []string) []matcher.Crawler {
	var crawlers []matcher.Crawler
	seen := map[string]bool{"": true, agents.UsageToken: true}
	for _, name := range names {
		if key := strings.ToLower(name); !seen[key] {
			seen[key] = true
			agent, _ := known.Lookup(name)
			crawlers = append(crawlers, agent.Crawler)
		}
	}
	return crawlers
}

// An audience is the crawlers that read the same groups in both files.
type audience struct {
	tokens        []string
	before, after matcher.Selection
	regrouped     bool
}

func audiences(before, after *matcher.File, crawlers []matcher.Crawler) []audience {
	type key struct {
		before, after string
		regrouped     bool
	}
	var all lists.Groups[key, audience]
	for _, crawler := range crawlers {
		a := audience{before: before.Select(crawler), after: after.Select(crawler)}
		a.regrouped = regrouped(a.before, a.after)
		group := all.At(key{GroupsKey(a.before), GroupsKey(a.after), a.regrouped}, a)
		group.tokens = append(group.tokens, crawler.Token)
	}
	return all.Values
}

// regrouped reports whether a crawler gained or lost a group that is not for everyone.
func regrouped(before, after matcher.Selection) bool {
	return strings.Trim(before.Token, matcher.Star) != strings.Trim(after.Token, matcher.Star)
}

// GroupsKey returns a map key that is equal for selections of the same groups of one file.
func GroupsKey(selection matcher.Selection) string {
	var key []byte
	for _, group := range selection.Groups {
		key = append(strconv.AppendInt(key, int64(group.Agents[0].Number), 10), ',')
	}
	return string(key)
}

// Readers are the crawlers that read the same groups of a file.
type Readers struct {
	matcher.Selection
	Crawlers []matcher.Crawler
}

// ReadersOf sorts the [Crawlers] of a file by the groups that they read. Where
// so many share long groups in different ways that judging each would take
// minutes, it returns the first of them and [ErrUndecided].
func ReadersOf(known agents.Catalogue, file *matcher.File) ([]Readers, error) {
	const mostRules = 500_000
	var all lists.Groups[string, Readers]
	rules := 0
	for _, crawler := range Crawlers(known, file) {
		selection := file.Select(crawler)
		readers := all.At(GroupsKey(selection), Readers{Selection: selection})
		if readers.Crawlers == nil {
			rules += len(selection.Rules())
		}
		if rules > mostRules {
			return all.Values[:len(all.Values)-1], ErrUndecided
		}
		readers.Crawlers = append(readers.Crawlers, crawler)
	}
	return all.Values, nil
}
