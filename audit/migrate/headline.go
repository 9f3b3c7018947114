package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

// Headline is the decision in words.
func (r *Result) Headline() audit.Headline {
	switch {
	case r.Decision == NoGo && r.Plan.Verify:
		return audit.Headline{Severity: finding.Critical, Text: "No-go: the live site needs fixing now.", Detail: r.atRisk()}
	case r.Decision == NoGo:
		return audit.Headline{Severity: finding.Critical, Text: "No-go: this is not ready to launch.", Detail: r.atRisk()}
	case r.Decision == Unknown:
		return audit.Headline{Severity: finding.Warning, Text: "No verdict: not everything could be checked.", Detail: r.atRisk()}
	}
	text, warnings := "Go: "+r.grounds(), 0
	for _, f := range r.Findings {
		if f.Severity >= finding.Warning {
			warnings++
		}
	}
	if warnings > 0 {
		text += ", with " + words.Count(warnings, "finding") + " to read first"
	}
	return audit.Headline{Text: text + ".", Detail: r.atRisk() + r.unproven()}
}

// grounds says what a go rests on.
func (r *Result) grounds() string {
	var grounds []string
	if r.Lost.URLs > 0 {
		grounds = append(grounds, "the losses are within your limits")
	}
	if r.Unserved > 0 {
		are := words.Agree(r.Unserved, "is", "are")
		grounds = append(grounds, fmt.Sprintf("once %s that %s not served yet %[2]s in place", words.Count(r.Unserved, "redirect"), are))
	}
	if grounds == nil && r.Plan.Verify {
		return "no loss was found on the live site"
	}
	return cmp.Or(strings.Join(grounds, ", "), "nothing stands in the way")
}

// unproven returns sentences about what a go does not cover.
func (r *Result) unproven() (text string) {
	if r.Excluded.URLs > 0 {
		text += " You left out " + r.describe(r.Excluded) + "."
	}
	if r.awaitsRobots {
		text += " The supplied robots.txt must go live with the site."
	}
	if r.Old == nil {
		text += " The old site was not read, so content was not compared."
	}
	if days := r.daysOld(); days > 0 {
		text += " The old site was first read " + words.Count(days, "day") + " ago, so what has changed on it since may be missed."
	}
	if r.isUnchanged() {
		text += " No address has changed since its audit, which proves nothing if that was made after the launch."
	}
	if r.Retitled > 0 {
		text += fmt.Sprintf(" %s at a page with another title, taken to be a rewrite.", words.Number(r.Retitled)+words.Agree(r.Retitled, " arrives", " arrive"))
	}
	if removed := r.ByOutcome[Removed].URLs; removed > 0 {
		text += " The map removes " + words.Number(removed) + "."
	}
	return text
}

// daysOld returns how many whole days the old site's first reading is older than the new site's.
func (r *Result) daysOld() int {
	if r.Old == nil {
		return 0
	}
	return int(r.New.Site.Run.Started.Sub(r.Old.Site.Run.Started.Time) / (24 * time.Hour))
}

// atRisk says what share is at risk.
func (r *Result) atRisk() string {
	unchecked := r.ByOutcome[Unchecked].URLs
	switch {
	case unchecked == r.Total.URLs:
		return "No old URL could be checked."
	case r.Lost.URLs == 0 && unchecked > 0:
		return fmt.Sprintf("No loss was found in the %s of %s that could be checked.", words.Number(r.Total.URLs-unchecked), words.Count(r.Total.URLs, "old URL"))
	case r.Lost.URLs == 0:
		return "No loss was found in " + r.describe(r.Total) + "."
	case r.HasClicks:
		return fmt.Sprintf("%s of clicks are at risk: %s of %s, on %s of %s.", r.Share(r.Lost),
			words.Number(r.Lost.Clicks), words.Number(r.Total.Clicks), words.Number(r.Lost.URLs), words.Count(r.Total.URLs, "old URL"))
	}
	return fmt.Sprintf("%s of old URLs are at risk: %s of %s.", r.Share(r.Lost), words.Number(r.Lost.URLs), words.Number(r.Total.URLs))
}

// isUnchanged reports whether, on launch day and with no rehearsal, the old site may be the new one.
func (r *Result) isUnchanged() bool {
	return r.Old != nil && r.Plan.Verify && !r.Rehearsed && !slices.ContainsFunc(r.Rows, func(row *Row) bool {
		before := r.Old.page(row.URL)
		return before != nil && before.route.redirects().end().Address != row.Target()
	})
}
