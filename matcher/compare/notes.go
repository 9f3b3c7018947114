package compare

import (
	"slices"
	"strconv"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/signal"
)

// The fields of a [Note], beside [agents.UsageToken] and those of package signal.
const (
	Sitemap    = "Sitemap"
	CrawlDelay = "Crawl-delay"
)

// SettingFields returns the fields, other than rules, that apply to the crawlers of their group.
func SettingFields() []string { return []string{CrawlDelay, signal.ContentSignal, signal.ContentUsage} }

// A Note is a change that bears on no verdict.
type Note struct {
	Field  string   `json:"field"`
	Agents []string `json:"agents,omitempty"` // empty for a line that is for everyone
	Old    string   `json:"old"`              // "" where the file does not say
	New    string   `json:"new"`
}

func notes(before, after *matcher.File, crawlers []matcher.Crawler) []Note {
	all := slices.Concat(
		listNotes(Sitemap, before.Sitemaps(), after.Sitemaps()),
		listNotes(signal.License, signal.Licences(before), signal.Licences(after)),
	)
	for _, field := range SettingFields() {
		if hasField(before, field) || hasField(after, field) {
			all = append(all, settingNotes(field, before, after, crawlers)...)
		}
	}
	return append(all, usageNotes(before, after)...)
}

func hasField(file *matcher.File, field string) bool {
	return slices.ContainsFunc(file.Lines, func(line matcher.Line) bool { return strings.EqualFold(line.Key, field) })
}

func listNotes(field string, before, after []string) []Note {
	var all []Note
	for _, value := range onlyIn(before, after) {
		all = append(all, Note{Field: field, Old: value})
	}
	for _, value := range onlyIn(after, before) {
		all = append(all, Note{Field: field, New: value})
	}
	return all
}

func onlyIn(values, others []string) []string {
	seen := map[string]bool{}
	for _, value := range others {
		seen[value] = true
	}
	var only []string
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			only = append(only, value)
		}
	}
	return only
}

func settingNotes(field string, before, after *matcher.File, crawlers []matcher.Crawler) []Note {
	var all lists.Groups[[2]string, Note]
	for _, crawler := range crawlers {
		values := [2]string{Setting(before, crawler, field), Setting(after, crawler, field)}
		if values[0] == values[1] || cameWithBlock(before.Select(crawler), after.Select(crawler)) {
			continue
		}
		note := all.At(values, Note{Field: field, Old: values[0], New: values[1]})
		note.Agents = append(note.Agents, crawler.Token)
	}
	return all.Values
}

// cameWithBlock reports whether a crawler was blocked by a new group, or
// unblocked. That it also lost or regained the general settings is not worth a note.
func cameWithBlock(before, after matcher.Selection) bool {
	return regrouped(before, after) && (BlocksAll(before) || BlocksAll(after))
}

// Setting returns what a file says to one crawler in [CrawlDelay] (seconds),
// Content-Signal or Content-Usage lines, in a spelling that is the same
// whatever their spacing and order. It returns "" if the file says nothing.
func Setting(file *matcher.File, crawler matcher.Crawler, field string) string {
	if field == CrawlDelay {
		if delay := file.CrawlDelay(crawler); delay > 0 {
			return strconv.FormatFloat(delay.Seconds(), 'f', -1, 64)
		}
		return ""
	}
	var statements []string
	for _, line := range file.Extensions(file.Select(crawler), field) {
		statements = append(statements, tidySignal(field, line.Value))
	}
	slices.Sort(statements)
	return strings.Join(slices.Compact(statements), "; ")
}

func tidySignal(field, text string) string {
	value := signal.Parse(field, text)
	slices.SortStableFunc(value.Pairs, func(a, b string) int { return strings.Compare(signal.Key(a), signal.Key(b)) })
	return strings.TrimSpace(value.Path + " " + strings.Join(value.Pairs, ", "))
}

func usageNotes(before, after *matcher.File) []Note {
	older, newer := before.Select(agents.UsageCrawler()), after.Select(agents.UsageCrawler())
	if _, outcome := UnexpectedChanges(older, newer, Expected{}); outcome == Equivalent && older.Token == newer.Token {
		return nil
	}
	return []Note{{Field: agents.UsageToken, Old: describeRules(older), New: describeRules(newer)}}
}

func describeRules(selection matcher.Selection) string {
	texts := lists.Map(selection.Rules(), (*matcher.Rule).String)
	if len(texts) == 0 && selection.Token != "" {
		return "no rules"
	}
	return strings.Join(texts, "; ")
}
