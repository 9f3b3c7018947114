package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/coverage"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func coverageChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: "robots-unreachable", Severity: finding.Critical,
			Title: "robots.txt could not be read",
			Pass:  "the site's robots.txt can be read",
			Explanation: "Without the file, nobody can say which URLs may be crawled. Google stops crawling a site " +
				"whose robots.txt fails, so this can cost as much as blocking everything.",
			Fix: "Make /robots.txt answer 200 with the file, or 404 if there is none, and exempt it from bot protection and logins.",
		},
		run: unreachableRobots,
	}, {
		Info: finding.Info{
			ID: "crawl-limited", Severity: finding.Warning,
			Title:       "The audit did not see the whole site",
			Pass:        "the audit saw the whole site",
			Explanation: "Counts cover only what was seen, and faults may remain in the rest.",
			Fix:         "Remove the cause, and audit again.",
		},
		run: gaps,
	}, {
		Info: finding.Info{
			ID: "list-mismatch", Severity: finding.Warning,
			Title:       "The URL list is mostly another site's",
			Pass:        "the URL list is this site's",
			Explanation: "The list says which of this site's pages matter. With the wrong one, a loss here looks smaller than it is.",
			Fix:         "Export the list for this site, or audit the site that the list is for.",
		},
		requires: []need{needList}, run: foreignList,
	}}
}

// AboutCoverage reports whether the finding is about what the audit could not see.
func (f Finding) AboutCoverage() bool {
	return slices.ContainsFunc(coverageChecks(), func(other Check) bool { return other.ID == f.ID })
}

func gaps(s *subject) (causes []Cause) {
	reported := s.reportedBy(PageNotIndexable)
	for _, gap := range s.Gaps {
		cause := Cause{Summary: gap.Summary, Fix: gap.Fix, Hint: gap.Hint, URLs: lists.Map(gap.URLs, affected), Addresses: gap.Addresses, Unlisted: gap.Unlisted}
		switch {
		case gap.Kind == coverage.SiteNotSeen, gap.Kind == coverage.LinksNotSeen:
			cause.Severity = finding.Critical
		case gap.Kind == coverage.StartBlocked && s.hasFileFinding(lint.BlocksEverything):
			cause.reportedUnder = lint.BlocksEverything
		case gap.Kind == coverage.PagesFailed && allURLs(cause.URLs, func(u *site.URL) bool { return reported[u] }):
			cause.reportedUnder = PageNotIndexable
		}
		causes = append(causes, cause)
	}
	return causes
}

func foreignList(s *subject) []Cause {
	var listed, foreign int
	var hosts lists.Groups[string, []*site.URL]
	for page := range s.Pages() {
		if !page.FoundIn.Has(site.InList) {
			continue
		}
		listed++
		if !s.Owns(page) {
			foreign++
			pages := hosts.At(page.Address.Origin().Host(), nil)
			*pages = append(*pages, page)
		}
	}
	if 2*foreign <= listed {
		return nil
	}
	commonest := slices.MaxFunc(hosts.Values, func(a, b []*site.URL) int { return len(a) - len(b) })
	return []Cause{{
		Summary: fmt.Sprintf("%s of its %s %s not on this site, but on %s%s.", words.Number(foreign), words.Count(listed, "URL"), words.Agree(foreign, "is", "are"),
			commonest[0].Address.Origin().Host(), words.Agree(len(hosts.Keys), "", " and elsewhere")),
		URLs: lists.Map(slices.Concat(hosts.Values...), affected),
	}}
}

func unreachableRobots(s *subject) (causes []Cause) {
	for _, origin := range s.Origins {
		pages, assets := origin.Counts()
		cause := Cause{Origin: origin, Summary: origin.Name.RobotsTxt().String() + ": " + robotsfile.Meaning(origin.Robots)}
		switch home := origin == s.Home; {
		case !home && pages+assets == 0, !origin.Name.Related(s.Home.Name) && !origin.Own: // a third party's trouble is no fault of the site's
			continue
		case origin.Own && robotsfile.Forbidden(origin.Robots):
			cause.Severity = finding.Warning
		case origin.Known(), !home && origin.Robots.Outcome == store.RobotsNotContacted:
			continue
		case origin.Robots.Outcome == store.RobotsNotContacted && s.Run.Kind == store.Folder:
			cause.Hint = "Give the file that the deployed site will serve with --robots."
		case origin.Robots.Outcome == store.RobotsNotContacted && s.Run.Settings.SameOrigin:
			cause.Hint = "Audit the site's final address, with https and www as it has them, or leave out --same-origin."
		case !origin.Own && pages == 0: // it touches only assets
			cause.Severity = finding.Warning
		}
		cause.Addresses = []string{origin.Name.RobotsTxt().String()}
		causes = append(causes, cause)
	}
	return causes
}
