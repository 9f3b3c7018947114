package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/check"
	"robotaudit/audit/redirects"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

func mapRules() []rule {
	return []rule{{finding.Info{
		ID: "map-conflict", Severity: finding.Critical, Title: "The map sends one address to two places",
		Explanation: "Which of the rows wins depends on the server. This check followed the first.",
		Fix:         "Keep one row for each old address.",
	}, mapConflicts}, {finding.Info{
		ID: "map-loop", Severity: finding.Critical, Title: "The map has a loop",
		Explanation: "Neither visitors nor crawlers would ever arrive at a page.",
		Fix:         "Make one of these rows end at a page.",
	}, mapPaths(true)}, {finding.Info{
		ID: "map-chain", Severity: finding.Warning, Title: "The map has chains",
		Explanation: "A row's target is redirected again by another row. Each step slows visitors and crawlers.",
		Fix:         "Point the first row at the last target.",
	}, mapPaths(false)}, {finding.Info{
		ID: "map-differs", Severity: finding.Warning, Title: "The new site disagrees with the map",
		Explanation: "This check followed the map. If the site's own behaviour wins at launch, these URLs go elsewhere.",
		Fix:         "Change the map or the site, so that they agree.",
	}, func(j *judge) []check.Cause { return j.disagreements }}, {finding.Info{
		ID: "map-no-redirect", Severity: finding.Notice, Title: "Rows of the map plan no redirect",
		Explanation: "These URLs were judged by how the new site answers for them.",
		Fix:         "Leave these rows out when the redirects are set up: a page that redirects to itself is a loop.",
	}, mapNoRedirect}}
}

func mapCause(summary string, rows ...redirects.Row) check.Cause {
	cause := check.Cause{Summary: words.Sentence(summary)}
	for _, row := range rows {
		cause.Addresses = append(cause.Addresses, row.From.String())
	}
	return cause
}

func rowsCause(rows []*redirects.Row, clause string) []check.Cause {
	urls := make([]check.AffectedURL, len(rows))
	for i, row := range rows {
		urls[i].URL = &site.URL{Address: row.From}
	}
	return sharedCause(urls, clause)
}

func mapConflicts(j *judge) (causes []check.Cause) {
	for _, c := range j.Plan.Map.Conflicts {
		causes = append(causes, mapCause(fmt.Sprintf("%s sends %s to %s, and %s to %s",
			c.First.Place(), c.First.From.Target(), cmp.Or(c.First.To.Target(), "no page"), c.Later.Place(), cmp.Or(c.Later.To.Target(), "no page")), c.First))
	}
	return causes
}

// mapPaths finds the loops, or else the chains. Rows inside one that is reported are not reported again.
func mapPaths(wantLoops bool) func(*judge) []check.Cause {
	return func(j *judge) (causes []check.Cause) {
		reported := map[string]bool{}
		for _, first := range j.Plan.Map.Rows {
			if _, goesOn := j.Plan.Map.Find(first.To); !goesOn {
				continue
			}
			rows, loops := j.Plan.Map.Path(first.From)
			if loops != wantLoops || len(rows) < 2 && !loops || reported[first.Place()] {
				continue
			}
			stops := []string{first.From.Target()}
			for _, row := range rows {
				stops, reported[row.Place()] = append(stops, row.To.Target()), true
			}
			if !loops {
				rows = rows[:len(rows)-1] // the last goes straight to its page
			}
			causes = append(causes, mapCause("from "+first.Place()+", it runs "+strings.Join(stops, " → "), rows...))
		}
		return causes
	}
}

func (j *judge) mapDiffers(laid layout) []check.Cause {
	if j.Plan.Verify { // then each is a bad redirect
		return nil
	}
	var elsewhere, hidden []*redirects.Row
	for _, row := range j.Plan.Map.Rows {
		page, planned := j.launch.served[j.Plan.askable(row.From)], laid.pages[row.From]
		if page == nil || planned == nil || !laid.isPlanned(planned) {
			continue
		}
		if page.OK() && page.FoundIn.Has(site.InSitemap) && redirects.Same(page.Address, row.From) {
			hidden = append(hidden, row)
		} else if page.Answer.Redirect != nil && !j.launch.meetsPlan(page, planned) && !j.isNoRedirectOfItsOwn(page) {
			elsewhere = append(elsewhere, row)
		}
	}
	return slices.Concat(
		rowsCause(elsewhere, "the new site redirects it somewhere else"),
		rowsCause(hidden, "it is a page in the new sitemap, which the map's redirect would hide"))
}

// isNoRedirectOfItsOwn reports whether a page only gains a slash, or goes where any unknown address does.
func (j *judge) isNoRedirectOfItsOwn(page *site.URL) bool {
	chain := page.Chain()
	return chain[len(chain)-1].Address == j.CatchAll || len(chain) == 2 && chain[1].Address.Path() == page.Address.Path()+"/"
}

func mapNoRedirect(j *judge) []check.Cause {
	return slices.Concat(
		rowsCause(j.Plan.Map.Unmoved, "its row gives its own address as the target"),
		rowsCause(j.Plan.Map.Disabled, "its row is switched off, has a condition or is no redirect"),
		rowsCause(j.Plan.Map.Blank, "its row gives no target"))
}
