package lint

import (
	"strconv"
	"strings"

	"robotaudit/matcher"
)

// quote sets text from the file apart, shortened, with invisible characters spelt out.
func quote(text string) string {
	const longest = 70
	if letters := []rune(text); len(letters) > longest {
		text = string(letters[:longest]) + "…"
	}
	return strconv.Quote(text)
}

func quoteRule(rule *matcher.Rule) string { return quote(rule.String()) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins crawlers' names as a sentence would, naming no more than five.
func List(tokens []string) string {
	const most = 5
	names := make([]string, 0, most)
	for i, token := range tokens {
		if i == most-1 && len(tokens) > most {
			names = append(names, count(len(tokens)-i, "other"))
			break
		}
		names = append(names, nameOf(token))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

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
