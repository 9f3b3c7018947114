package generate

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/signal"
)

// Signals state preferences about AI use, and block no fetch. They are written as a
// Content-Signal line; Training also as the shared training token's group.
type Signals struct {
	Search, AIInput, Training Preference
	ContentUsage              bool   // write the draft Content-Usage line as well
	Licence                   string // the address of an RSL licence
}

// A Preference is what a site states about one use of its content.
type Preference string

// The preferences.
const (
	NotStated Preference = ""
	Yes       Preference = "yes"
	No        Preference = "no"
)

// A setting is a line of a group that is not a rule.
type setting struct {
	audience
	field  string
	values []string // a number of seconds, or "key=value" pairs
}

func (r *request) addSignals(s Signals) (err error) {
	stated := setting{audience: audience{everyone: true}, field: signal.ContentSignal}
	usage := setting{audience: stated.audience, field: signal.ContentUsage}
	for _, use := range []struct {
		preference          Preference
		signalKey, usageKey string
	}{{s.Search, "search", "search"}, {s.AIInput, "ai-input", ""}, {s.Training, "ai-train", "train-ai"}} {
		if use.preference == NotStated {
			continue
		}
		if use.preference != Yes && use.preference != No {
			return fmt.Errorf("%q is not an answer for %s: give yes or no", use.preference, use.signalKey)
		}
		stated.values = append(stated.values, use.signalKey+"="+string(use.preference))
		if s.ContentUsage && use.usageKey != "" {
			usage.values = append(usage.values, use.usageKey+"="+string(use.preference[:1]))
		}
	}
	r.settings = append(r.settings, slices.DeleteFunc([]setting{stated, usage}, func(s setting) bool { return s.values == nil })...)
	r.licences, err = cleanAddresses([]string{s.Licence})
	if err != nil || s.Training == NotStated {
		return err
	}
	token, _ := r.known.Lookup(agents.UsageToken)
	r.named = append(r.named, token)
	return r.require(audience{agents: []agents.Agent{token}}, Statement{Allowed: s.Training == Yes})
}

// settingsFor returns the values that a crawler should get, by field.
func (r *request) settingsFor(file *matcher.File, crawler matcher.Crawler) map[string][]string {
	wanted := map[string][]string{}
	for _, s := range r.settings {
		general := s.everyone && !crawler.IgnoresStar && wanted[s.field] == nil
		if s.names(crawler.Token) || general && (s.field != compare.CrawlDelay || !hasOwnDelay(file, crawler)) {
			wanted[s.field] = s.values
		}
	}
	return wanted
}

// hasOwnDelay reports whether a crawler was given a delay other than the general one.
func hasOwnDelay(file *matcher.File, crawler matcher.Crawler) bool {
	delay := file.CrawlDelay(crawler)
	return delay > 0 && delay != file.CrawlDelay(matcher.Crawler{Token: matcher.Star})
}

// siteWideLines returns a crawler's lines of one field, but for those limited to a path.
func siteWideLines(file *matcher.File, crawler matcher.Crawler, field string) []matcher.Line {
	return slices.DeleteFunc(file.Extensions(file.Select(crawler), field), func(line matcher.Line) bool {
		return strings.HasPrefix(line.Value, "/")
	})
}

// currentValues returns what a file says to a crawler now, in the form of setting.values.
func currentValues(file *matcher.File, crawler matcher.Crawler, field string) []string {
	if field == compare.CrawlDelay {
		return filled([]string{compare.Setting(file, crawler, field)})
	}
	var values []string
	for _, line := range siteWideLines(file, crawler, field) {
		values = append(values, filled(signal.Parse(field, line.Value).Pairs)...)
	}
	return values
}

// merged returns the current values with the wanted ones put in. Preferences
// with other keys stay.
func merged(field string, current, wanted []string) []string {
	if field == compare.CrawlDelay {
		return wanted
	}
	values := slices.Clone(current)
	for _, pair := range wanted {
		stated := false
		for i, old := range values {
			if strings.EqualFold(signal.Key(old), signal.Key(pair)) {
				values[i], stated = pair, true
			}
		}
		if !stated {
			values = append(values, pair)
		}
	}
	return values
}

// set plans the lines that give a crawler the wanted values of one field.
func (e *edit) set(file *matcher.File, crawler matcher.Crawler, field string, wanted []string) {
	current := currentValues(file, crawler, field)
	values := merged(field, current, wanted)
	if slices.Equal(values, current) {
		return
	}
	text := field + ": " + strings.Join(values, ", ")
	for _, line := range siteWideLines(file, crawler, field) {
		e.replaced[line.Number], text = text, ""
	}
	if text != "" {
		e.addedSettings = append(e.addedSettings, text)
	}
}
