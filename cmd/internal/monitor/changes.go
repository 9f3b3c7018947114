package monitor

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/urllist"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// What one item of a message shows.
const (
	maxDetails  = 3
	maxExamples = 3
)

// changes are what differs between two versions of a file: an item for each kind.
type changes []notify.Item

func (c changes) of(kind notify.Kind) (notify.Item, bool) {
	if at := slices.IndexFunc(c, func(item notify.Item) bool { return item.Kind == kind }); at >= 0 {
		return c[at], true
	}
	return notify.Item{}, false
}

func (c changes) has(kind notify.Kind) bool {
	_, found := c.of(kind)
	return found
}

// effect describes the changes for the site's history.
func (c changes) effect() (sentences []string) {
	for _, item := range c {
		if cause := item.Details[0]; cause.Rule != "" {
			item.Title += " (" + cause.Rule + ")"
		} else if cause.Was != "" {
			item.Title += " (was " + cause.Was + ")"
		}
		sentences = append(sentences, words.Plain(item.Title)+".")
	}
	if sentences == nil {
		return []string{"No verdict changed for the crawlers that are watched."}
	}
	return sentences
}

// compare compares a file as last seen with an earlier text of it.
func (sc *siteCheck) compare(f *file, earlier []byte, urls []whatif.Entry) (found changes) {
	search, ai := sc.audiences()
	if !f.Own {
		search, ai = sc.known().SearchEngines(), nil
	}
	forSearch, forAI := sc.measure(f, earlier, search, urls), sc.measure(f, earlier, ai, urls)
	found = changes{forSearch.blocked(), forSearch.allowed(), forAI.exposure()}
	if f.Own {
		found = append(found, preferenceChanges(slices.Concat(forSearch.Notes, forAI.Notes)))
	}
	return slices.DeleteFunc(found, func(item notify.Item) bool {
		return item.Details == nil || !f.Own && item.Kind != notify.Blocked
	})
}

// audiences sorts the watched crawlers into those that feed AI models or answer
// for a user, and the rest. Googlebot and bingbot are watched whatever was chosen.
func (sc *siteCheck) audiences() (search, ai []agents.Agent) {
	search = sc.known().SearchEngines()
	for _, agent := range sc.job.Agents() {
		switch {
		case agent.Purpose == agents.AITraining, agent.Purpose == agents.AIUser:
			ai = append(ai, agent)
		case !slices.Contains(agents.Tokens(search), agent.Token):
			search = append(search, agent)
		}
	}
	return search, ai
}

// An effect is what an edit does for some crawlers: to every possible URL, and to the known ones.
type effect struct {
	*file
	whatif.Edit
	whatif.Impact
}

func (sc *siteCheck) measure(f *file, earlier []byte, audience []agents.Agent, urls []whatif.Entry) effect {
	if len(audience) == 0 {
		return effect{file: f}
	}
	edit := whatif.Compare(sc.known(), robotsfile.Given("", earlier), robotsfile.Stored(f.Seen), audience)
	if edit.Outcome == compare.Equivalent {
		return effect{file: f, Edit: *edit}
	}
	edit.Count(urllist.List{Entries: urls})
	idle := func(agent agents.Agent) bool {
		return agent.FetchedBy != "" && !sc.changesAccess(agent, f, earlier, edit, urls)
	}
	if slices.ContainsFunc(audience, idle) {
		return sc.measure(f, earlier, slices.DeleteFunc(slices.Clone(audience), idle), urls)
	}
	return effect{f, *edit, *edit.Impact}
}

// changesAccess reports whether an edit changes a control token's verdict anywhere that its crawler may fetch, as
// only that changes its access. It tries the known URLs, and the comparison's examples of all others.
func (sc *siteCheck) changesAccess(token agents.Agent, f *file, earlier []byte, edit *whatif.Edit, urls []whatif.Entry) bool {
	fetcher, _ := sc.known().Lookup(token.FetchedBy)
	pair := access.Index([]agents.Agent{token, fetcher})
	before, after := access.NewOrigin(robotsfile.Supplied("", earlier), pair), access.NewOrigin(f.Seen, pair)
	differs := func(target string) bool {
		return before.Judge(target).Access(pair[0]) != after.Judge(target).Access(pair[0])
	}
	return edit.Partial || slices.ContainsFunc(edit.Changes, func(change compare.Change) bool { return differs(change.Example) }) ||
		slices.ContainsFunc(urls, func(entry whatif.Entry) bool { return differs(entry.URL.Target()) })
}

func (e effect) blocked() notify.Item {
	details := e.details(false)
	item := notify.Item{Kind: notify.Blocked, Severity: finding.Warning, Title: e.title(e.Blocked, "blocked for "+e.audienceOf(details))}
	if details == nil && e.Partial && e.Own {
		item.Title = "robots.txt changed, and may block URLs not yet seen"
		details = []notify.Detail{{Summary: "No known URL is newly blocked, but the rules are too intricate to compare for every URL."}}
	}
	if e.Blocked.URLs > 0 || e.Judged == 0 {
		item.Severity = finding.Critical
	}
	return withDetails(item, details)
}

func (e effect) allowed() notify.Item {
	details := e.details(true)
	return withDetails(notify.Item{Kind: notify.Allowed, Severity: finding.Warning, Title: e.title(e.Allowed, "allowed for "+e.audienceOf(details))}, details)
}

func (e effect) exposure() notify.Item {
	blocked, allowed := e.details(false), e.details(true)
	item := notify.Item{Kind: notify.Exposure, Severity: finding.Notice, Title: e.title(e.Blocked, "blocked for "+aiCrawlers(blocked))}
	if allowed != nil {
		item.Severity, item.Title = finding.Warning, e.title(e.Allowed, "allowed for "+aiCrawlers(allowed))
	}
	if allowed != nil && blocked != nil {
		item.Title = "Some URLs newly allowed for AI crawlers, and some newly blocked"
	}
	return withDetails(item, append(allowed, blocked...))
}

func (e effect) title(count whatif.Count, what string) string {
	switch {
	case e.Judged == 0:
		return "URLs newly " + what
	case count.URLs == 0:
		return "URLs not yet seen are newly " + what
	}
	return words.Count(count.URLs, "URL") + " newly " + what
}

func (e effect) audienceOf(details []notify.Detail) string {
	for _, token := range crawlersOf(details) {
		if agent, _ := e.Known.Lookup(token); agent.Purpose != agents.AISearch {
			return "search"
		}
	}
	return "AI search"
}

func aiCrawlers(details []notify.Detail) string {
	return words.Count(len(crawlersOf(details)), "AI crawler")
}

func crawlersOf(details []notify.Detail) (tokens []string) {
	for _, detail := range details {
		tokens = lists.AppendNew(tokens, detail.Crawlers...)
	}
	return tokens
}

// details describes each rule that allows URLs, or that blocks them: first those with known URLs.
func (e effect) details(allows bool) (details []notify.Detail) {
	verdict := map[bool]string{true: "allowed", false: "blocked"}[allows]
	for _, shift := range e.Shifts {
		if shift.New.Allowed() != allows {
			continue
		}
		detail := e.detail(shift.Agents, shift.Old, shift.New)
		detail.Summary = fmt.Sprintf("%s of %s %s now %s.",
			words.Number(shift.URLs), words.Count(e.Judged, "known URL"), words.Agree(shift.URLs, "is", "are"), verdict)
		detail.URLs, detail.Clicks = shift.URLs, shift.Clicks
		for _, entry := range lists.First(shift.Examples, maxExamples) {
			detail.Examples = append(detail.Examples, entry.URL.String())
		}
		details = append(details, detail)
	}
	for _, change := range e.Changes {
		shown := func(s whatif.Shift) bool {
			return s.New.Allowed() == allows && (s.Old == change.Old && s.New == change.New || change.Regrouped && slices.Contains(s.Agents, change.Agents[0]))
		}
		if !e.Own || change.New.Allowed() != allows || slices.ContainsFunc(e.Shifts, shown) {
			continue
		}
		detail := e.detail(change.Agents, change.Old, change.New)
		detail.Summary = "Some URLs are now " + verdict + ", though no crawl has come across one."
		detail.Examples = []string{e.Origin + change.Example}
		details = append(details, detail)
	}
	return details
}

func (e effect) detail(tokens []string, before, after matcher.Match) notify.Detail {
	detail := notify.Detail{Crawlers: tokens, Robots: e.address(), Line: after.Line()}
	if after.Rule != nil {
		detail.Rule = after.Rule.String()
	}
	if before.Rule != nil {
		detail.Was = before.Rule.String()
	}
	return detail
}

// preferenceChanges picks out the notes about how the site's content may be used.
func preferenceChanges(notes []compare.Note) notify.Item {
	var details []notify.Detail
	for _, note := range notes {
		summary := restatement(note.Field, note.Old, note.New)
		if note.Field != compare.Sitemap && note.Field != compare.CrawlDelay &&
			!slices.ContainsFunc(details, func(d notify.Detail) bool { return d.Summary == summary }) {
			details = append(details, notify.Detail{Summary: summary})
		}
	}
	return preferencesItem(details)
}

func preferencesItem(details []notify.Detail) notify.Item {
	return withDetails(notify.Item{Kind: notify.Preferences, Severity: finding.Notice, Title: "The stated preferences about AI use changed"}, details)
}

func restatement(subject, before, after string) string {
	return fmt.Sprintf("%s: was %s; now %s.", subject, cmp.Or(before, "not stated"), cmp.Or(after, "not stated"))
}

func withDetails(item notify.Item, details []notify.Detail) notify.Item {
	item.Details = lists.First(details, maxDetails)
	if len(details) > maxDetails {
		item.Note = "And " + words.Number(len(details)-maxDetails) + " more."
	}
	return item
}
