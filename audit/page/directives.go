package page

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"robotaudit/matcher"
)

// A Directive is one instruction from a meta robots tag or an X-Robots-Tag header.
type Directive struct {
	Agent string // lower-case; empty when it addresses every crawler
	Rule  string // lower-case, such as "noindex" or "max-snippet:0"
}

// Directives are all of a page's instructions. Unlike robots.txt groups, the
// general ones and those for a named crawler add up.
type Directives []Directive

// ParseDirectives reads lines such as "noindex, nofollow" and "googlebot: nosnippet".
// A crawler's name holds to the end of its line, or to the next name.
func ParseDirectives(lines []string) Directives {
	var directives Directives
	for _, line := range lines {
		agent := ""
		for item := range strings.SplitSeq(withoutDateCommas(strings.ToLower(line)), ",") {
			name, value, hasColon := cutTrimmed(item)
			if hasColon && !takesValue(name) && isAgentName(name) {
				agent = name
				if agent == "robots" {
					agent = ""
				}
				name, value, hasColon = cutTrimmed(value)
			}
			if hasColon && takesValue(name) {
				directives = append(directives, Directive{agent, name + ":" + value})
				continue
			}
			for _, rule := range strings.FieldsFunc(name, func(r rune) bool { return r == ';' || unicode.IsSpace(r) }) {
				if isPlainRule(rule) {
					directives = append(directives, Directive{agent, rule})
				}
			}
		}
	}
	return directives
}

var (
	commaInDate = regexp.MustCompile(`(unavailable_after:[^,]*),(\s*\d)`)
	day         = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}|[a-z]{3,9} \d\d? \d{4}`)
)

// withoutDateCommas keeps "unavailable_after: wed, 21 oct 2020" in one piece.
func withoutDateCommas(line string) string { return commaInDate.ReplaceAllString(line, "$1$2") }

// Expired reports whether the day of an unavailable_after for a crawler is over. Crawlers ignore a date that they cannot read.
func (d Directives) Expired(token string, now time.Time) bool {
	return slices.ContainsFunc(d, func(directive Directive) bool {
		date, isExpiry := strings.CutPrefix(directive.Rule, "unavailable_after:")
		if !isExpiry || !directive.binds(token) {
			return false
		}
		date = strings.ReplaceAll(day.FindString(date), "-", " ")
		return slices.ContainsFunc([]string{"2006 01 02", "2 Jan 2006", "2 January 2006", "2 Jan 06", "Jan 2 2006", "January 2 2006"}, func(layout string) bool {
			last, err := time.Parse(layout, date)
			return err == nil && now.After(last.AddDate(0, 0, 1))
		})
	})
}

func (d Directive) binds(token string) bool {
	return d.Agent == "" || strings.EqualFold(d.Agent, token)
}

// Has reports whether a rule binds the crawler with this token.
func (d Directives) Has(token, rule string) bool {
	return slices.ContainsFunc(d, func(directive Directive) bool {
		return directive.binds(token) && directive.Means(rule)
	})
}

// Means reports whether the directive is rule, or a way of writing it.
func (d Directive) Means(rule string) bool {
	return d.Rule == rule ||
		d.Rule == "none" && (rule == "noindex" || rule == "nofollow") ||
		d.Rule == "max-snippet:0" && rule == "nosnippet"
}

// String returns the directive as it would be written in a header.
func (d Directive) String() string {
	if d.Agent == "" {
		return d.Rule
	}
	return d.Agent + ": " + d.Rule
}

func cutTrimmed(item string) (name, value string, hasColon bool) {
	name, value, hasColon = strings.Cut(item, ":")
	return strings.TrimSpace(name), strings.TrimSpace(value), hasColon
}

func takesValue(name string) bool {
	switch name {
	case "max-snippet", "max-image-preview", "max-video-preview", "unavailable_after", "ai-training", "ai-grounding":
		return true
	}
	return false
}

func isPlainRule(name string) bool {
	switch name {
	case "noindex", "nofollow", "none", "nosnippet", "noarchive", "nocache", "noimageindex", "noai", "noimageai":
		return true
	}
	return false
}

// isAgentName tells a crawler's name from the middle of a date, such as "25 jun 2027 15".
func isAgentName(name string) bool { return matcher.Token(name) != "" && !strings.Contains(name, " ") }

// addressesCrawler reports whether a meta tag with some other name than
// "robots" gives directives, as <meta name="googlebot" content="noindex"> does.
func addressesCrawler(name, content string) bool {
	switch name {
	case "description", "keywords", "title", "author", "referrer", "msapplication-config", "format-detection":
		return false
	}
	return isAgentName(name) && !strings.Contains(name, ":") && len(ParseDirectives([]string{content})) > 0
}
