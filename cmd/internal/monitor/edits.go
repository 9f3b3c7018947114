package monitor

import (
	"slices"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// maxRecent is how many earlier versions of a file a new one is compared with.
const maxRecent = 4

// An edit is a file that says something other than it did at the last check.
type edit struct {
	*file
	before store.Robots
}

// editKinds are the incidents that comparing two versions can find.
func editKinds() []notify.Kind {
	return []notify.Kind{notify.Blocked, notify.Allowed, notify.Exposure, notify.Preferences}
}

// reviewEdits turns edits into incidents. The http, https and www forms of a site
// usually serve one file, and then its edit is reported once, for the URLs of all.
func (sc *siteCheck) reviewEdits(edits []edit) {
	for len(edits) > 0 {
		first, origins := edits[0], map[string]bool{edits[0].Origin: true}
		var duplicates []*file
		edits = slices.DeleteFunc(edits[1:], func(e edit) bool {
			duplicate := first.Own && e.Own && same(e.Normal, first.Normal) && same(e.before, first.before) && same(e.Seen, first.Seen)
			if duplicate {
				duplicates, origins[e.Origin] = append(duplicates, e.file), true
			}
			return duplicate
		})
		sc.reviewEdit(first, sc.urlsOn(origins))
		for _, duplicate := range duplicates {
			if same(first.Normal, first.Seen) {
				duplicate.Normal = duplicate.Seen
			}
			duplicate.Recent = slices.Clone(first.Recent)
			for _, kind := range append(editKinds(), notify.RobotsGone) {
				if i := sc.incident(topic{kind, first.Origin}); i == nil || !i.present() {
					sc.clear(topic{kind, duplicate.Origin})
				}
			}
		}
	}
}

func (sc *siteCheck) urlsOn(origins map[string]bool) (urls []whatif.Entry) {
	if sc.judged == nil {
		return nil
	}
	for u := range sc.judged.Site.URLs() {
		if origins[string(u.Ruling.Origin.Name)] {
			urls = append(urls, whatif.Entry{URL: u.Address, Clicks: u.Clicks})
		}
	}
	return urls
}

// reviewEdit compares a file with its normal version, to learn what is wrong, and
// with its recent ones, to learn whether any of that is news.
func (sc *siteCheck) reviewEdit(e edit, urls []whatif.Entry) {
	since := func(body []byte) changes { return sc.compare(e.file, body, urls) }
	sinceNormal := since(e.Normal.Body)
	wasGone := e.before.Outcome == store.RobotsMissing && e.Normal.Outcome == store.RobotsFound
	if !wasGone {
		e.Recent = append(e.Recent, version{e.before.Body, sc.moment()})
	}
	e.Recent = e.Recent[max(0, len(e.Recent)-maxRecent):]
	if e.Own && e.gone() {
		sc.raiseGone(e.file, sinceNormal)
		return
	}
	sc.clear(topic{notify.RobotsGone, e.Origin})

	latest := since(e.before.Body)
	sc.record(e.file, latest.effect()...)
	news := sc.news(e.file, since)
	for _, kind := range editKinds() {
		sc.settle(topic{kind, e.Origin}, sinceNormal, news)
	}
	if !slices.ContainsFunc(editKinds(), func(kind notify.Kind) bool { return sinceNormal.has(kind) && !sc.mutes(kind) }) {
		e.Normal = e.Seen
	}
}

// news returns the changes since the last version, of the kinds in which the file
// goes beyond every recent one. A block that was lifted long ago is news if it returns.
func (sc *siteCheck) news(f *file, since func(body []byte) changes) changes {
	if len(f.Recent) == 0 {
		return nil
	}
	last := len(f.Recent) - 1
	news := since(f.Recent[last].Body)
	for _, earlier := range f.Recent[:last] {
		beyond, longAgo := since(earlier.Body), sc.settledSince(earlier.Last)
		news = slices.DeleteFunc(news, func(item notify.Item) bool {
			return !beyond.has(item.Kind) && (item.Kind != notify.Blocked || !longAgo)
		})
	}
	return news
}

func (sc *siteCheck) settle(about topic, sinceNormal, news changes) {
	item, remains := sinceNormal.of(about.Kind)
	growth, grew := news.of(about.Kind)
	switch {
	case remains:
		if i := sc.raise(about, item); grew {
			growth.Note = "This adds to an earlier change that still stands. In all: " + item.Title + "."
			i.worsen(growth)
		}
	case grew && about.Kind == notify.Blocked:
		// URLs that were allowed, with nobody accepting that, may have been a launch that this undoes.
		sc.clear(about)
		growth.Note = "These had been allowed since an earlier change. If that was a mistake, this fixes it. If not, this is a new block."
		sc.raise(topic{Kind: notify.Blocked}, growth).Stage = oneOff
	default:
		sc.clear(about)
	}
}

// raiseGone reports the lost file alone, and not each thing that follows from it.
func (sc *siteCheck) raiseGone(f *file, effects changes) {
	allowed, _ := effects.of(notify.Allowed)
	summary := notify.Detail{Summary: f.address() + ": " + robotsfile.Meaning(f.Seen), Robots: f.address()}
	sc.raise(topic{notify.RobotsGone, f.Origin}, notify.Item{
		Severity: finding.Warning, Title: "robots.txt is gone", Details: append([]notify.Detail{summary}, allowed.Details...),
	})
	sc.clear(topic{notify.Blocked, f.Origin})
	sc.record(f, "The file is gone, which allows everything.")
}
