package check

import (
	"slices"

	"robotaudit/audit/coverage"
	"robotaudit/audit/robotsfile"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

func coverageChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: "robots-unreachable", Severity: finding.Critical,
			Title: "robots.txt could not be read",
			Explanation: "Without the file, nobody can say which URLs may be crawled. Google stops crawling a site " +
				"whose robots.txt fails, so this can cost as much as blocking everything.",
			Fix: "Make /robots.txt answer 200 with the file, or 404 if there is none, and exempt it from bot protection and logins.",
		},
		run: unreachableRobots,
	}, {
		Info: finding.Info{
			ID: "crawl-limited", Severity: finding.Warning,
			Title:       "The audit did not see the whole site",
			Explanation: "Counts cover only what was seen, and faults may remain in the rest.",
			Fix:         "Remove the cause, and audit again.",
		},
		run: gaps,
	}}
}

// AboutCoverage reports whether the finding is about what the audit could not see.
func (f Finding) AboutCoverage() bool {
	return slices.ContainsFunc(coverageChecks(), func(other Check) bool { return other.ID == f.ID })
}

func gaps(s *subject) (causes []Cause) {
	for _, gap := range s.Gaps {
		cause := Cause{Summary: gap.Summary, Fix: gap.Fix, Addresses: gap.Addresses, Unlisted: gap.Unlisted}
		if gap.Kind == coverage.SiteNotSeen {
			cause.Severity = finding.Critical
		}
		for _, page := range gap.URLs {
			cause.URLs = append(cause.URLs, affected(page))
		}
		causes = append(causes, cause)
	}
	return causes
}

func unreachableRobots(s *subject) (causes []Cause) {
	for _, origin := range s.Origins {
		pages, assets := origin.Counts()
		cause := Cause{Origin: origin, Summary: origin.Name.RobotsTxt().String() + ": " + robotsfile.Meaning(origin.Robots)}
		switch home := origin == s.Home; {
		case !home && pages+assets == 0:
			continue
		case origin.Own && robotsfile.Forbidden(origin.Robots):
			cause.Severity = finding.Warning
		case origin.Known(), !home && origin.Robots.Outcome == store.RobotsNotContacted:
			continue
		case origin.Robots.Outcome == store.RobotsNotContacted && s.Run.Settings.SameOrigin:
			cause.Fix = "Audit the site's final address, with https and www as it has them, or leave out --same-origin."
		case !origin.Own && pages == 0: // a third party's trouble, which touches only assets
			cause.Severity = finding.Warning
		}
		cause.Addresses = []string{origin.Name.RobotsTxt().String()}
		causes = append(causes, cause)
	}
	return causes
}
