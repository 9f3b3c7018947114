package whatif

import (
	"iter"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
)

// An Edit is what replacing one file with another does: to every possible URL
// and, once [Edit.Count] has been called, to real ones.
type Edit struct {
	Old, New robotsfile.File
	Known    agents.Catalogue
	Only     []agents.Agent // none when every crawler was compared
	compare.Result

	Impact    *Impact
	HasClicks bool // the real URLs came with clicks
}

// Compare compares two files for the given crawlers, or for all if none is given.
func Compare(known agents.Catalogue, before, after robotsfile.File, only []agents.Agent) *Edit {
	e := &Edit{Old: before, New: after, Only: only, Known: known}
	if len(only) > 0 {
		e.Result = compare.For(before.File, after.File, agents.Crawlers(only))
	} else {
		e.Result = compare.Files(known, before.File, after.File)
	}
	return e
}

// Count judges real URLs under both files.
func (e *Edit) Count(list urllist.List) {
	e.count(slices.Values(list.Entries), list.HasClicks, e.affected())
}

// CountIn judges a site's URLs under both files, for the crawlers that its report shows.
func (e *Edit) CountIn(s *site.Site) { e.count(Of(s), s.HasClicks, access.Crawlers(s.Reported())) }

func (e *Edit) count(urls iter.Seq[Entry], hasClicks bool, crawlers []matcher.Crawler) {
	e.Impact, e.HasClicks = new(Replay(e.Old.File, e.New.File, crawlers, urls)), hasClicks
	if len(e.Impact.Shifts) > 0 { // a real URL settles what the search could not
		e.Outcome = compare.Different
	}
}

// affected returns the crawlers whose verdicts may change. No other need be judged.
func (e *Edit) affected() []matcher.Crawler {
	switch {
	case len(e.Only) > 0:
		return agents.Crawlers(e.Only)
	case e.Partial:
		return compare.Crawlers(e.Known, e.Old.File, e.New.File)
	}
	var tokens []string
	for _, change := range e.Changes {
		tokens = append(tokens, change.Agents...)
	}
	return lists.Map(lists.Distinct(tokens), func(token string) matcher.Crawler {
		agent, _ := e.Known.Lookup(token)
		return agent.Crawler
	})
}

// Engines returns the search engines among some tokens of a change, where
// [matcher.Star] stands for those that have no group of their own.
func (e *Edit) Engines(tokens []string) (engines []string) {
	anyone := matcher.Crawler{Token: matcher.Star}
	for _, engine := range e.Known.SearchEngines() {
		unnamed := e.Old.Select(engine.Crawler).Token == e.Old.Select(anyone).Token &&
			e.New.Select(engine.Crawler).Token == e.New.Select(anyone).Token
		if slices.ContainsFunc(tokens, func(token string) bool {
			return strings.EqualFold(token, engine.Token) || token == matcher.Star && unnamed
		}) {
			engines = append(engines, engine.Token)
		}
	}
	return engines
}

// DropsSitemap reports whether a sitemap is no longer named.
func (e *Edit) DropsSitemap() bool {
	return slices.ContainsFunc(e.Notes, func(note compare.Note) bool { return note.Field == compare.Sitemap && note.New == "" })
}

// EnginesBlocked returns the search engines for which the edit blocks some URL.
func (e *Edit) EnginesBlocked() []string {
	var tokens []string
	for _, change := range e.Changes {
		if !change.New.Allowed() {
			tokens = append(tokens, change.Agents...)
		}
	}
	return e.Engines(tokens)
}
