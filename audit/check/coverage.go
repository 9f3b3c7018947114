package check

import (
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func coverageChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: "robots-unreachable", Severity: finding.Critical,
			Title: "robots.txt could not be read",
			Explanation: "Without the file, nobody can say which URLs are open. Google stops crawling a site " +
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
		run: func(s *subject) []Cause { return s.gaps },
	}}
}

// AboutCoverage reports whether the finding is about what the audit could not see.
func (f Finding) AboutCoverage() bool {
	return slices.ContainsFunc(coverageChecks(), func(other Check) bool { return other.ID == f.ID })
}

// coverage works out how much of the site the run saw.
func (s *subject) coverage() Results {
	var results Results
	if blindness, failed := s.blindness(); blindness.Summary != "" {
		blindness.Severity = finding.Critical
		s.gaps, s.blind, results.Failed = []Cause{blindness}, blindness.Summary, failed
	}
	s.gaps = slices.Concat(s.gaps, s.earlyEnd(), s.limitsReached(), s.failedPages(), s.unreadSitemaps(), s.unjudgedPages())

	results.Blind = s.blind
	if !s.Home.Known() {
		s.blind = "robots.txt could not be read"
		results.Blind, results.Failed = "robots.txt could not be read: "+s.Home.Robots.Detail+".", true
	}
	results.Failed = results.Failed || s.Run.Ending == store.Interrupted || s.Run.Ending == store.Unfinished || s.lostSite()
	results.Complete = results.Blind == "" && len(s.gaps) == 0 && !slices.ContainsFunc(s.Origins, func(o *access.Origin) bool {
		pages, _ := o.Counts()
		return o.Own && pages > 0 && !o.Known()
	})
	return results
}

// lostSite reports whether the site's own host was given up part way.
func (s *subject) lostSite() bool {
	return slices.ContainsFunc(s.Limits, func(limit store.Limit) bool {
		givenUp := limit.Kind == store.LimitHostDown || limit.Kind == store.LimitRate
		return givenUp && s.Scope.Contains(weburl.Restore(limit.Example).Origin())
	})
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

func (s *subject) earlyEnd() []Cause {
	cause := Cause{Fix: "Run the same command with --resume to go on from here."}
	switch s.Run.Ending {
	case store.Finished:
		return nil
	case store.OutOfTime:
		cause.Summary = "The time limit (--max-time) ended the audit"
	case store.Interrupted, store.Unfinished:
		cause.Summary = "The audit was interrupted"
	}
	cause.Addresses = []string{s.Run.StartURL}
	for _, limit := range s.Limits {
		if limit.Kind == store.LimitStopped {
			cause.Summary += ", with " + words.Count(limit.Count, "URL") + " left unvisited"
			cause.Addresses, cause.Unlisted = []string{limit.Example}, limit.Count-1
		}
	}
	cause.Summary += "."
	return []Cause{cause}
}

func (s *subject) failedPages() []Cause {
	type failure struct {
		problem store.Problem
		detail  string
	}
	var group Grouping[failure]
	for page := range s.Pages() {
		alreadySaid := s.blind != "" && page == s.Landing()
		if page.Answer != nil && page.Answer.Problem != "" && page.Answer.Problem != store.NotContacted && !alreadySaid {
			group.Add(failure{page.Answer.Problem, page.Answer.Detail}, mention(page))
		}
	}
	return group.Causes(func(f failure, urls []Mention) Cause {
		cause := Cause{
			Summary: fmt.Sprintf("%s could not be read in full: %s.", words.Count(len(urls), "page"), f.detail),
			Fix:     "Look at the server's logs for these pages. Once they answer, --resume fetches them again.",
		}
		switch f.problem {
		case store.Challenged:
			cause.Fix = challengeFix
		case store.RateLimited:
			cause.Fix = rateFix
		case store.TooLarge, store.TooManyLinks:
			cause.Fix = "Split these pages: search engines also stop reading a page past a limit."
		case store.LinkTooLong:
			cause.Fix = "Shorten the long links on these pages: they were not followed."
		}
		return cause
	})
}

func (s *subject) unreadSitemaps() (causes []Cause) {
	for _, sitemap := range s.Sitemaps {
		if sitemap.Problem == "" || sitemap.Problem == store.Unusable || s.blind != "" || !s.Home.Known() {
			continue
		}
		causes = append(causes, Cause{
			Summary:   fmt.Sprintf("The sitemap %s could not be read in full: %s.", sitemap.URL, sitemap.Detail),
			Fix:       "The pages that only it lists are missing from this audit. Give a copy with --urls to include them.",
			Addresses: []string{sitemap.URL},
		})
	}
	return causes
}

// unjudgedPages are the site's pages whose robots.txt was out of bounds.
func (s *subject) unjudgedPages() []Cause {
	var group Grouping[*access.Origin]
	for page := range s.Pages() {
		origin := page.Ruling.Origin
		if origin != s.Home && !origin.Known() && page.FoundIn.Has(site.InSitemap|site.InList) ||
			origin != s.Home && origin.Own && origin.Robots.Outcome == store.RobotsNotContacted {
			group.Add(origin, mention(page))
		}
	}
	return group.Causes(func(origin *access.Origin, urls []Mention) Cause {
		return Cause{
			Summary: fmt.Sprintf("%s on %s could not be judged. Its robots.txt was not read: %s.",
				words.Count(len(urls), "page"), origin.Name, origin.Robots.Detail),
			Fix: "If that is the site's real address, audit it there or give it as --base-url.",
		}
	})
}
