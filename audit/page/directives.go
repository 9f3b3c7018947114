package page

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
)

// A Directive is one instruction from a meta robots tag or an X-Robots-Tag header.
type Directive struct {
	Agent string // lower-case; empty when it addresses every crawler
	Rule  string // such as "noindex" or "max-snippet:0"; lower-case, but for a date
}

// Directives are all of a page's instructions. Unlike robots.txt groups, the
// general ones and those for a named crawler add up.
type Directives []Directive

const (
	expiry  = "unavailable_after"
	weekday = `(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,\s*`
)

var leadingWeekday = regexp.MustCompile(`(?i)^` + weekday)

// item matches a rule with its value, a crawler's name with its colon, or a word.
// A date runs on past the commas that follow its weekday or come before a number.
var item = regexp.MustCompile(`(?i)(` + expiry + `)\s*:\s*((?:` + weekday + `)?(?:[^,;]|,\s*\d)*)` +
	`|(max-snippet|max-image-preview|max-video-preview|ai-training|ai-grounding)\s*[:=]\s*([\w-]*)` +
	`|([\w.*-]+)\s*(:?)`)

// ParseDirectives reads lines such as "noindex, nofollow" and "googlebot: nosnippet".
// A crawler's name holds to the end of its line, or to the next name.
func ParseDirectives(lines []string) (directives Directives) {
	for _, line := range lines {
		agent := ""
		for _, match := range item.FindAllStringSubmatch(line, -1) {
			date, setting, word, isName := strings.TrimSpace(match[2]), match[3], strings.ToLower(match[5]), match[6] != ""
			switch {
			case date != "":
				directives = append(directives, Directive{agent, expiry + ":" + date})
			case setting != "":
				directives = append(directives, Directive{agent, strings.ToLower(setting + ":" + match[4])})
			case isPlainRule(word):
				directives = append(directives, Directive{agent, word})
			case isName && (word == "robots" || word == matcher.Star):
				agent = ""
			case isName:
				agent = word
			}
		}
	}
	return directives
}

func isPlainRule(name string) bool {
	switch name {
	case "noindex", "nofollow", "none", "nosnippet", "noarchive", "nocache", "noimageindex", "noai", "noimageai":
		return true
	}
	return false
}

// Has reports whether a rule binds a crawler.
func (d Directives) Has(crawler agents.Agent, rule string) bool {
	return slices.ContainsFunc(d, func(directive Directive) bool { return directive.Means(rule) && directive.Binds(crawler) })
}

// Expired reports whether an unavailable_after for a crawler has passed. Crawlers ignore a date that they cannot read.
func (d Directives) Expired(crawler agents.Agent, now time.Time) bool {
	return slices.ContainsFunc(d, func(directive Directive) bool {
		date, isExpiry := strings.CutPrefix(directive.Rule, expiry+":")
		if !isExpiry || !directive.Binds(crawler) {
			return false
		}
		last, err := dateparse.ParseIn(leadingWeekday.ReplaceAllString(date, ""), time.UTC)
		if !strings.Contains(date, ":") { // a day with no time lasts to its end
			last = last.AddDate(0, 0, 1)
		}
		return err == nil && now.After(last)
	})
}

// Binds reports whether the directive addresses a crawler: as one of all, by its name, or by its family's.
func (d Directive) Binds(crawler agents.Agent) bool {
	return d.Agent == "" || strings.EqualFold(d.Agent, crawler.Token) || strings.EqualFold(d.Agent, crawler.Family)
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

// addressesCrawler reports whether a meta tag with some other name than
// "robots" gives directives, as <meta name="googlebot" content="noindex"> does.
func addressesCrawler(name, content string) bool {
	switch name {
	case "", "viewport", "description", "keywords", "title", "author", "referrer", "msapplication-config", "format-detection":
		return false
	}
	return crawlerName.MatchString(name) && len(ParseDirectives([]string{content})) > 0
}

var crawlerName = regexp.MustCompile(`^[\w.-]+$`)
