package matcher

import (
	"slices"
	"strings"
)

// A Field says what a line is to a crawler.
type Field uint8

// The kinds of line. Only UserAgent, Allow and Disallow bear on verdicts.
const (
	Blank     Field = iota // empty, or only a comment
	Malformed              // has content, but no "field: value" shape
	UserAgent
	Allow
	Disallow
	Sitemap
	Other // well formed and unknown to Google: Crawl-delay, Host, Content-Signal
)

// String returns the field's standard spelling, or "" if it has none.
func (f Field) String() string {
	return [Other + 1]string{UserAgent: "User-agent", Allow: "Allow", Disallow: "Disallow", Sitemap: "Sitemap"}[f]
}

// A Line is one line of a file, with what the parser forgave in it.
type Line struct {
	Number int    // from 1
	Text   string // as served, without the line ending
	Field  Field
	Key    string // as written
	Value  string // as written, without the comment
	Group  *Group // the group that it belongs to; nil above the first

	Misspelt bool // the key is one that only Google's leniency accepts
	NoColon  bool // white space took the place of the colon
	Cut      bool // the end was lost to a size limit or a NUL byte
}

// IsRule reports whether the line is an Allow or a Disallow.
func (l Line) IsRule() bool { return l.Field == Allow || l.Field == Disallow }

// Ignored reports whether the line says something that Google does not act on.
func (l Line) Ignored() bool {
	return l.Field == Malformed || l.Field == Other || l.IsRule() && l.Group == nil
}

const (
	maxLineBytes = 16_663
	asciiSpace   = " \t\n\v\f\r"
)

func parseLine(number int, text string) Line {
	line := Line{Number: number, Text: text}
	content, _, _ := strings.Cut(text[:min(len(text), maxLineBytes)], "\x00")
	content, _, commented := strings.Cut(content, "#")
	line.Cut = !commented && len(content) < len(text)
	content = strings.Trim(content, asciiSpace)
	if content == "" {
		return line
	}

	key, value, hasColon := strings.Cut(content, ":")
	if !hasColon {
		key, value = twoWords(content)
	}
	key = strings.Trim(key, asciiSpace)
	if key == "" {
		line.Field = Malformed
		return line
	}
	line.Key, line.Value, line.NoColon = key, strings.Trim(value, asciiSpace), !hasColon
	line.Field = fieldOf(key)
	line.Misspelt = line.Field != Other && !strings.EqualFold(key, line.Field.String())
	return line
}

// twoWords splits content that has exactly two words, and gives "" for any other.
func twoWords(content string) (first, second string) {
	words := strings.FieldsFunc(content, func(r rune) bool { return r == ' ' || r == '\t' })
	if len(words) != 2 {
		return "", ""
	}
	return words[0], words[1]
}

// fieldOf knows a key by how it starts, misspellings included, as Google does.
func fieldOf(key string) Field {
	startsWith := func(spellings ...string) bool {
		return slices.ContainsFunc(spellings, func(s string) bool { return hasPrefixFold(key, s) })
	}
	switch {
	case startsWith("disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"):
		return Disallow
	case startsWith("allow"):
		return Allow
	case startsWith("user-agent", "useragent", "user agent"):
		return UserAgent
	case startsWith("sitemap", "site-map"):
		return Sitemap
	}
	return Other
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
