package lint

import (
	"strconv"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// quote sets text from the file apart, shortened, with invisible characters spelt out.
func quote(text string) string {
	const longest = 70
	return strconv.Quote(words.Clip(text, longest))
}

func quoteRule(rule *matcher.Rule) string { return quote(rule.String()) }

// List joins crawlers' names, as a file gives them, into a sentence.
func List(tokens []string) string { return words.List(lists.Map(tokens, nameOf)) }

func nameOf(token string) string {
	switch quoted := quote(token); {
	case token == matcher.Star:
		return "every crawler without a group of its own"
	case quoted != `"`+token+`"`:
		return quoted
	}
	return token
}

// rewritten returns a line with another field and value, and its own comment.
func rewritten(line matcher.Line, field, value string) string {
	text := strings.TrimSpace(field + ": " + value)
	if _, comment, found := strings.Cut(line.Text, "#"); found {
		text += " #" + comment
	}
	return text
}

// eachOnItsLine returns one line of a field for each value.
func eachOnItsLine(field matcher.Field, values []string) string {
	return field.String() + ": " + strings.Join(values, "\n"+field.String()+": ")
}
