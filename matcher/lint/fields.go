package lint

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/signal"
)

var (
	fieldName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)
	// A standard field with something other than a colon after it.
	colonless = regexp.MustCompile(`(?i)^(user-agent|disallow|allow|sitemap)\s*(?:[;=：]\s*(\S*)|([/*]\S*|http\S+|))$`)
)

// unreadLine explains a line that Google skips.
func (s *subject) unreadLine(line matcher.Line) *fault {
	content, _, _ := strings.Cut(line.Text, "#")
	content = strings.TrimSpace(content)
	clean := withoutStrays(content)
	if clean == "" || isSignal(line.Key) {
		return nil
	}
	key, value, _ := strings.Cut(clean, ":")
	field, isNear := nearestField(key)
	if field == "" && !line.NoColon && agents.Has(s.known, line.Value) { // however it is spelt, only one field takes a crawler's name
		field, isNear = matcher.UserAgent.String(), true
	}
	lastSpace := strings.LastIndexAny(clean, " \t") + 1
	before, _ := nearestField(clean[:lastSpace])
	switch parts := colonless.FindStringSubmatch(clean); {
	case before == matcher.UserAgent.String() && !strings.Contains(clean, ":"):
		return skipped(MalformedLine, "colon", content, "it has no colon", rewritten(line, before, clean[lastSpace:]))
	case parts != nil:
		field, _ = nearestField(parts[1])
		return skipped(MalformedLine, "colon", content, "it has no colon", rewritten(line, field, parts[2]+parts[3]))
	case isNear && strings.EqualFold(strings.TrimSpace(key), field):
		return skipped(BadCharacters, "key", line.Text, "it has stray characters in it", rewritten(line, field, strings.TrimSpace(value)))
	case isNear && line.Field == matcher.Other:
		return skipped(MisspeltField, strings.ToLower(key), content, "its field is not spelt "+quote(field), rewritten(line, field, line.Value))
	case IsAddress(clean) && strings.Contains(strings.ToLower(clean), "sitemap"):
		return skipped(MalformedLine, "bare sitemap", content, "it names no field", rewritten(line, matcher.Sitemap.String(), clean))
	case line.Field == matcher.Other && !line.NoColon && fieldName.MatchString(line.Key) && !IsAddress(clean):
		return s.unsupported(line)
	case looksLikeRule(clean):
		return skipped(MalformedLine, "rule", content, `it is not in the form "Field: value"`, "")
	}
	return &fault{MalformedLine, "text", Problem{
		Severity: finding.Notice,
		Message:  quote(content) + " is neither a rule nor a comment, so crawlers skip it.",
		Fix:      `Remove it, or start it with "#".`,
	}}
}

func skipped(id, cause, text, reason, corrected string) *fault {
	return &fault{id, cause, Problem{Message: fmt.Sprintf("Crawlers skip %s, as %s.", quote(text), reason), Corrected: corrected}}
}

func looksLikeRule(text string) bool {
	text = strings.ToLower(text)
	return len(text) > 1 && text[0] == '/' && !strings.ContainsAny(text[1:2], "/*") ||
		strings.Contains(text, "disallow") || strings.Contains(text, "user-agent") || strings.Contains(text, "allow:")
}

func isSignal(key string) bool {
	return strings.EqualFold(key, signal.ContentSignal) || strings.EqualFold(key, signal.ContentUsage) || strings.EqualFold(key, signal.License)
}

// nearestField returns the field that a key is, or is a typo for.
func nearestField(key string) (string, bool) {
	key = strings.ToLower(strings.TrimSpace(key))
	for _, field := range []string{"Disallow", "Allow", "User-agent", "Sitemap", compare.CrawlDelay} {
		typos := min(len(field)/3, 2)
		if len(key) <= len(field)+typos && levenshtein.ComputeDistance(key, strings.ToLower(field)) <= typos {
			return field, key != "crawl-delay"
		}
	}
	return "", false
}

func (s *subject) unsupported(line matcher.Line) *fault {
	key := strings.ToLower(line.Key)
	found := &fault{id: UnsupportedField, cause: key}
	switch key {
	case "crawl-delay":
		if !strings.ContainsFunc(line.Value, func(r rune) bool { return r >= '0' && r <= '9' }) {
			found.cause, found.Message = "no delay", "This Crawl-delay gives no number of seconds, so it slows no crawler."
			found.Fix = "Give a number, or remove the line."
			break
		}
		found.Message = "Google, Yandex and Apple ignore Crawl-delay. It is honoured by " + List(s.honourCrawlDelay()) + "."
		found.Fix = "Nothing, if it is meant for those. Google slows down by itself when the server answers 429 or 503."
	case "noindex", "nofollow", "noarchive":
		found.Severity = finding.Warning
		found.Message = fmt.Sprintf("No search engine is known to obey %s in robots.txt; Google stopped in 2019.", line.Key)
		found.Fix = fmt.Sprintf("Put %s in the pages' robots meta tag or X-Robots-Tag header, and leave them crawlable.", key)
	case "host":
		found.Message = "No search engine reads Host; Yandex, the last, stopped in 2018."
		found.Fix = "Remove the line, and redirect the other host names to the main one."
	case "clean-param":
		found.Message = "Only Yandex reads Clean-param, to merge URLs that differ in those parameters. It blocks nothing."
		found.Fix = "Nothing, if it is meant for Yandex. Use canonical links for the others."
	default:
		found.cause = "unknown"
		found.Message = "No large search engine is known to read the field " + quote(line.Key) + "."
	}
	return found
}

func (s *subject) honourCrawlDelay() []string {
	return agents.Tokens(s.known.Where(func(a agents.Agent) bool { return a.CrawlDelay && a.Successor == "" }))
}
