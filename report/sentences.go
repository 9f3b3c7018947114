package report

import (
	"fmt"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const dateLayout = "2 January 2006"

func date(t time.Time) string { return t.Local().Format(dateLayout) }

// circumstances say how the run differs from a plain audit of the live site.
func circumstances(r *audit.Result) (notes []string) {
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
	if unjudged := notContacted(s); unjudged > 0 {
		notes = append(notes, words.Count(unjudged, "URL")+" on origins that were not contacted "+words.Agree(unjudged, "has", "have")+" no verdict.")
	}
	return notes
}

func notContacted(s *site.Site) (urls int) {
	for _, origin := range s.Origins {
		if pages, assets := origin.Counts(); origin.Robots.Outcome == store.RobotsNotContacted {
			urls += pages + assets
		}
	}
	return urls
}

// changeSentences say what differs from the last audit, if there was one.
func changeSentences(r *audit.Result) (news []string) {
	c := r.Changes
	if c == nil || r.NotSeenReason != "" {
		return nil
	}
	if c.Robots != nil {
		edit := "robots.txt was edited: "
		if r.Site.Home.Robots.Outcome == store.RobotsSupplied {
			edit = "The supplied robots.txt differs from that audit's: "
		}
		news = append(news, edit+impactClause(c.Robots.Impact.Blocked.URLs, c.Robots.Impact.Opened.URLs)+".")
	}
	for _, kind := range []struct {
		label    string
		findings []audit.FindingSummary
	}{{"New", c.New}, {"Resolved", c.Resolved}} {
		for _, finding := range kind.findings {
			news = append(news, kind.label+": "+finding.Title+".")
		}
	}
	for _, finding := range c.Resized {
		news = append(news, fmt.Sprintf("%s: %s, from %s.", finding.Title, words.Number(finding.Count), words.Number(finding.Was)))
	}
	if was := c.Earlier.URLs.Pages; was != r.Counts.Pages {
		news = append(news, fmt.Sprintf("%s found, against %s.", words.Count(r.Counts.Pages, "page"), words.Number(was)))
	}
	if news == nil {
		return []string{"No rule, finding or page count has changed."}
	}
	return news
}

// impactClause says how many real URLs an edit blocks and opens.
func impactClause(blocked, opened int) string {
	var effects []string
	if blocked > 0 {
		effects = append(effects, "blocks "+words.Count(blocked, "URL"))
	}
	if opened > 0 {
		effects = append(effects, "opens "+words.Count(opened, "URL"))
	}
	if effects == nil {
		return "it changes no verdict on the URLs found"
	}
	return "it " + strings.Join(effects, " and ") + " for at least one crawler"
}
