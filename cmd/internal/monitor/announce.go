package monitor

import (
	"cmp"
	"slices"
	"time"

	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
)

// announce advances each incident, and returns a message for each sort of news.
func (sc *siteCheck) announce() (messages []notify.Message) {
	items := map[notify.Event][]notify.Item{}
	sc.forget(func(i *incident) bool {
		event, item, ended := sc.advance(i)
		items[event] = append(items[event], i.stamp(item))
		return ended
	})
	for _, event := range []notify.Event{notify.Recovery, notify.Reminder, notify.Alert} {
		if items[event] != nil {
			messages = append(messages, notify.Message{
				Event: event, Time: sc.now, Name: sc.site.Name, Site: sc.Files[0].Origin, Items: condense(event, items[event]),
			})
		}
	}
	return messages
}

// advance returns an incident's news, if it has any, and whether it may be forgotten.
func (sc *siteCheck) advance(i *incident) (event notify.Event, item notify.Item, ended bool) {
	remindEvery := sc.site.Settings.Monitor.RemindEvery
	switch {
	case i.news != nil:
		item, i.news, i.Reported = *i.news, nil, sc.now
		return notify.Alert, item, i.Stage == oneOff
	case i.Stage == accepted:
		return "", item, !i.present()
	case i.present() && remindEvery > 0 && sc.due(i.Reported.Add(remindEvery)):
		i.Reported = sc.now
		return notify.Reminder, i.Item, false
	case i.present():
		return "", item, false
	case i.Stage == open:
		i.Stage = over
		return notify.Recovery, recovery(i), false
	case i.Stage == flapping && sc.settled(i):
		return notify.Recovery, recovery(i), true
	}
	return "", item, sc.settled(i)
}

// settled reports whether a fault has stayed away. One that only a crawl can see waits for one more crawl.
func (sc *siteCheck) settled(i *incident) bool {
	since := i.Cleared
	if i.Origin == "" && !isFinding(i.Kind) {
		since.Time = since.Time.Add(sc.site.Settings.Monitor.CrawlEvery)
	}
	return sc.settledSince(since)
}

// due reports whether this check is the nearest to a time, or later. A daily job
// that starts a minute earlier than yesterday must not leave its work for tomorrow.
func (sc *siteCheck) due(at time.Time) bool {
	wait := at.Sub(sc.now)
	return wait <= 0 || wait < min(sc.Gap/2, time.Hour)
}

func recovery(i *incident) notify.Item {
	title := cmp.Or(map[notify.Kind]string{
		notify.Blocked:          "The blocked URLs are allowed again",
		notify.Allowed:          "The newly allowed URLs are blocked again",
		notify.Exposure:         "AI crawlers have the access that they had before",
		notify.Preferences:      "The stated preferences are as they were",
		notify.RobotsGone:       "robots.txt is back",
		notify.RobotsFailing:    "robots.txt can be read again",
		notify.Noindex:          "No page is newly noindex any more",
		notify.SitemapCollapsed: "The sitemaps list their pages again",
		notify.CrawlFailing:     "The site can be crawled again",
		lint.BlocksEverything:   "Search engines are no longer blocked from the whole site",
	}[i.Kind], "The finding "+string(i.Kind)+" is gone")
	return notify.Item{Severity: i.Item.Severity, Ended: i.Cleared.Time, Title: title, Details: i.Item.Details, Note: "It was: " + i.Item.Title + "."}
}

// condense keeps a message from reporting one edit several times over. A rule for every
// crawler is one item, and a finding that follows from a block is one sentence.
func condense(event notify.Event, items []notify.Item) []notify.Item {
	kind := func(kind notify.Kind) int {
		return slices.IndexFunc(items, func(item notify.Item) bool { return item.Kind == kind })
	}
	for _, forSearch := range []notify.Kind{notify.Blocked, notify.Allowed} {
		if search, ai := kind(forSearch), kind(notify.Exposure); search >= 0 && ai >= 0 && join(&items[search], items[ai]) {
			items = slices.Delete(items, ai, ai+1)
		}
	}
	for at, item := range items {
		switch {
		case event == notify.Recovery:
			items[at].Details = nil
		case isFinding(item.Kind) && kind(notify.Blocked) >= 0:
			items[at].Details = nil
			for _, detail := range item.Details {
				items[at].Details = append(items[at].Details, notify.Detail{Summary: detail.Summary, URLs: detail.URLs})
			}
		}
	}
	return mostSevereFirst(items)
}

// join adds the crawlers of one item to another's, if the same rules do the same to both.
func join(to *notify.Item, from notify.Item) bool {
	sameCause := func(a, b notify.Detail) bool {
		return a.Robots == b.Robots && a.Line == b.Line && (a.Line > 0 || a.Was == b.Was) && a.URLs == b.URLs
	}
	if !slices.EqualFunc(to.Details, from.Details, sameCause) {
		return false
	}
	to.Details = slices.Clone(to.Details)
	for at, detail := range from.Details {
		to.Details[at].Crawlers = slices.Concat(to.Details[at].Crawlers, detail.Crawlers)
		to.Details[at].Summary += " The same goes for AI crawlers."
	}
	return true
}

func mostSevereFirst(items []notify.Item) []notify.Item {
	rank := func(item notify.Item) finding.Severity {
		if item.Kind == lint.BlocksEverything {
			return item.Severity + 1
		}
		return item.Severity
	}
	slices.SortStableFunc(items, func(a, b notify.Item) int { return cmp.Compare(rank(b), rank(a)) })
	return items
}
