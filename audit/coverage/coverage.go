// Package coverage answers "did the run see the site?", once, for all that ask.
package coverage

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// Coverage is how much of a site a run saw.
type Coverage struct {
	Gaps          []Gap
	NotSeenReason string // why the run saw next to nothing; empty if it saw the site
	Failed        bool   // the site, its robots.txt or the login could not be had, or the run was interrupted
	Inconclusive  bool   // it failed, or saw next to nothing, as when links need scripts
	IsOnePage     bool   // the start page is all that the site shows a crawler
	IsGated       bool   // the start page is shown in place of the others
	StoppedEarly  bool   // it left real pages unvisited, and not only a trap or a few that failed
	Complete      bool   // nothing at all was left out
}

// A Gap is some of the site that was not seen, for one reason.
type Gap struct {
	Kind      Kind
	Summary   string
	Fix, Hint string // for the site's owner, and for whoever runs the audit
	URLs      []*site.URL
	Addresses []string // those that are no rows of the audit, or only examples
	Unlisted  int      // further URLs that were only counted
}

// A Kind is a reason for a gap.
type Kind uint8

// The kinds.
const (
	SiteNotSeen  Kind = iota
	StartBlocked      // for search engines too, so that is a finding and no mystery
	LinksNotSeen      // the start page led nowhere, but listed pages were read or a limit kept the crawler from them
	ScriptsNotRun
	EndedEarly
	LimitReached
	PagesFailed
	SitemapUnread
	OriginUnread
)

// Has reports whether there is a gap of a kind.
func (c Coverage) Has(kind Kind) bool {
	return slices.ContainsFunc(c.Gaps, func(gap Gap) bool { return gap.Kind == kind })
}

// WhyLittleWasRead is NotSeenReason, or else says why no link was followed from the start page. It is empty if neither holds.
func (c Coverage) WhyLittleWasRead() string {
	if c.Has(StartBlocked) || c.Has(LinksNotSeen) {
		return c.Gaps[0].Summary
	}
	return c.NotSeenReason
}

// A subject is a site whose coverage is being worked out.
type subject struct {
	*site.Site
	*Coverage
}

// Of works out a run's coverage.
func Of(run *site.Site) Coverage {
	s := subject{run, &Coverage{StoppedEarly: run.Run.Ending != store.Finished}}
	s.IsOnePage, s.IsGated = s.isOnePage(), s.isGated()
	gap, failed := s.notSeen()
	if gap != nil {
		s.Gaps = []Gap{*gap}
	}
	if s.Has(SiteNotSeen) {
		s.NotSeenReason = gap.Summary
	}
	s.Gaps = slices.Concat(s.Gaps, s.earlyEnd(), s.limitsReached(), s.failedPages(), s.shells(), s.doubtfulPages(), s.unreadLinks(), s.unreadSitemaps(), s.unjudgedPages())
	if !s.Home.Known() {
		s.NotSeenReason = "robots.txt could not be read: " + s.Home.Robots.Detail + "."
	}
	s.Failed = failed || !s.Home.Known() || s.Run.Ending == store.Interrupted || s.Run.Ending == store.Unfinished
	for _, limit := range s.Limits {
		s.StoppedEarly = s.StoppedEarly || limit.Kind.StopsCrawl()
		s.Failed = s.Failed || limit.Kind.GivesUpHost() && s.Scope.Contains(weburl.Restore(limit.Example).Origin())
	}
	s.Inconclusive = s.Failed || s.NotSeenReason != ""
	s.Complete = s.NotSeenReason == "" && len(s.Gaps) == 0 && !slices.ContainsFunc(s.Origins, func(o *access.Origin) bool {
		pages, _ := o.Counts()
		return o.Own && pages > 0 && !o.Known()
	})
	return *s.Coverage
}
