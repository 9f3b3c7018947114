// Package view holds the wording and the view models that reports, the terminal and the web pages share.
package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// DateLayout is how reports write a day.
const DateLayout = "2 January 2006"

// Date returns a day as reports give it.
func Date(t time.Time) string { return t.Local().Format(DateLayout) }

// NotLive labels a result that is not of the live site as it is, and is empty for one that is.
func NotLive(r *audit.Result) string {
	var labels []string
	if r.Site.Run.Kind != store.Live {
		labels = append(labels, map[store.Kind]string{store.Staging: "read from staging", store.Folder: "read from a folder"}[r.Site.Run.Kind])
	}
	if r.Site.Home.Robots.Outcome == store.RobotsSupplied {
		labels = append(labels, "under a draft robots.txt")
	}
	return strings.Join(labels, ", ")
}

// Circumstances say how the run differs from a plain audit of the live site.
func Circumstances(r *audit.Result) (notes []string) {
	s, settings := r.Site, r.Site.Run.Settings
	if s.Scope.Home != s.Scope.Start {
		notes = append(notes, fmt.Sprintf("%s redirects to %s, which was audited.", s.Scope.Start, s.Scope.Home))
	}
	if s.Run.Kind != store.Live {
		notes = append(notes, fmt.Sprintf("Pages were read from %s, not from the live site.", s.Run.Source))
	}
	if s.Home.Robots.Outcome == store.RobotsSupplied {
		notes = append(notes, "Verdicts are for a supplied robots.txt, not the live one.")
	}
	if len(settings.Include) > 0 {
		notes = append(notes, "Only pages matching "+words.List(settings.Include)+" were audited.")
	}
	if len(settings.Exclude) > 0 {
		notes = append(notes, "URLs matching "+words.List(settings.Exclude)+" were left out.")
	}
	notes = append(notes, RenderingNotes(s)...)
	notContacted := 0
	var silent []string
	for _, origin := range s.Origins {
		if pages, assets := origin.Counts(); origin.Robots.Outcome == store.RobotsNotContacted {
			notContacted += pages + assets
		} else if assets > 0 && !origin.Known() && !origin.Own {
			silent = append(silent, origin.Name.Host())
		}
	}
	if notContacted > 0 {
		notes = append(notes, words.Count(notContacted, "URL")+" on origins that were not contacted "+words.Agree(notContacted, "has", "have")+" no verdict.")
	}
	if silent != nil {
		notes = append(notes, "Files on "+words.List(silent)+" have no verdict, as robots.txt could not be read there.")
	}
	return notes
}

// ChangeSentences say what differs from the last audit, if there was one.
func ChangeSentences(r *audit.Result) (sentences []string) {
	c := r.Changes
	if c == nil || r.NotSeenReason != "" {
		return nil
	}
	if c.Robots != nil {
		edit := "robots.txt was edited: "
		if r.Site.Home.Robots.Outcome == store.RobotsSupplied {
			edit = "The supplied robots.txt differs from that audit's: "
		}
		if effect := blocksAndAllows(c.Robots.Impact.Blocked.URLs, c.Robots.Impact.Allowed.URLs, "URL"); effect != "" {
			sentences = append(sentences, edit+"it "+effect+" for at least one crawler.")
		} else {
			sentences = append(sentences, edit+"it changes no verdict on the URLs found.")
		}
	}
	if lost := r.Impact.Regressed; lost != nil {
		when := "then"
		if day := Date(c.Baseline.Started.Time); c.Baseline.ID != 0 && day != Date(c.Since) {
			when = "on " + day
		}
		sentences = append(sentences, fmt.Sprintf("%s that %s fine %s %s a problem now, such as %s.", words.Count(len(lost), "page"),
			words.Agree(len(lost), "was", "were"), when, words.Agree(len(lost), "has", "have"), ShownOn(r.Site.Home.Name, lost[0].Address)))
	}
	for _, finding := range c.New {
		sentences = append(sentences, "New: "+finding.Title+".")
	}
	resolved := "Resolved: "
	if r.Site.Home.Robots.Outcome == store.RobotsSupplied {
		resolved = "Resolved in the draft: "
	}
	for _, finding := range c.Resolved {
		sentences = append(sentences, resolved+finding.Title+".")
	}
	for _, finding := range c.Resized {
		sentences = append(sentences, fmt.Sprintf("%s: %s, from %s.", finding.Title, words.Number(finding.Count), words.Number(finding.Was)))
	}
	if c.IsUnlike {
		which := map[bool]string{true: "This audit ran the pages' scripts and that one did not", false: "That audit ran the pages' scripts and this one did not"}
		sentences = append(sentences, which[r.Site.RanScripts()]+", so their findings are not compared.")
	} else if was := c.Earlier.URLs.Pages; was != r.Counts.Pages {
		sentences = append(sentences, fmt.Sprintf("%s found, against %s.", words.Count(r.Counts.Pages, "page"), words.Number(was)))
	}
	if sentences == nil {
		return []string{"No rule, finding or page count has changed."}
	}
	return sentences
}

// blocksAndAllows reads as "blocks 2 URLs and allows 1 URL". It leaves out a count of 0.
func blocksAndAllows(blocked, allowed int, noun string) string {
	var effects []string
	if blocked > 0 {
		effects = append(effects, "blocks "+words.Count(blocked, noun))
	}
	if allowed > 0 {
		effects = append(effects, "allows "+words.Count(allowed, noun))
	}
	return words.List(effects)
}

// Extent says how much a finding concerns, with the clicks at stake.
func Extent(finding check.Finding) string {
	if finding.Clicks == 0 {
		return finding.Extent()
	}
	return finding.Extent() + ", " + words.Count(finding.Clicks, "click")
}

// An AgentGroup is the agents of one purpose that have the same tally.
type AgentGroup struct {
	Purpose agents.Purpose
	Tokens  []string
	access.Tally
}

// AgentGroups returns the chosen crawlers by purpose, and by their access to the site's own pages.
func AgentGroups(r *audit.Result) []AgentGroup {
	var groups lists.Groups[string, AgentGroup]
	content := r.Site.Content()
	for _, agent := range r.Site.Agents {
		tally := content.Access(agent)
		group := groups.At(fmt.Sprint(agent.Purpose, tally), AgentGroup{Purpose: agent.Purpose, Tally: tally})
		group.Tokens = append(group.Tokens, agent.Token)
	}
	slices.SortStableFunc(groups.Values, func(a, b AgentGroup) int { return a.Purpose.Compare(b.Purpose) })
	return groups.Values
}

// A Heat is a cell of the heat map.
type Heat struct{ Level, Text string }

// HeatOf says how much of a tally is allowed.
func HeatOf(tally access.Tally) Heat {
	judged := tally.Allowed + tally.Blocked
	switch {
	case judged == 0:
		return Heat{"unknown", "Unknown"}
	case tally.Allowed == 0 && tally.Unknown == 0:
		return Heat{"0", "None"}
	case tally.Allowed == tally.Total():
		return Heat{"4", "All"}
	}
	return Heat{strconv.Itoa(1 + 3*tally.Allowed/tally.Total()), words.Percent(tally.Allowed, tally.Total())}
}

// Indexability names a page's state, and is empty for an asset.
func Indexability(s *site.Site, u *site.URL) string {
	if u.Type != site.Page {
		return ""
	}
	return s.Indexability(u).String()
}

// ShownOn gives an address of one origin by its path alone.
func ShownOn(origin weburl.Origin, address weburl.URL) string {
	if address.Origin() == origin {
		return address.RequestURI()
	}
	return address.String()
}
