package monitor

import (
	"slices"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// maxRecent is how many earlier versions of a file a new one is held against.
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

// weigh turns edits into incidents. The http, https and www forms of a site
// usually serve one file, and then its edit is told once, for the URLs of all.
func (w *siteCheck) weigh(edits []edit) {
	for len(edits) > 0 {
		first, origins := edits[0], map[string]bool{edits[0].Origin: true}
		var twins []*file
		edits = slices.DeleteFunc(edits[1:], func(e edit) bool {
			twin := first.Own && e.Own && same(e.Normal, first.Normal) && same(e.before, first.before) && same(e.Seen, first.Seen)
			if twin {
				twins, origins[e.Origin] = append(twins, e.file), true
			}
			return twin
		})
		w.weighEdit(first, w.urlsOn(origins))
		for _, twin := range twins {
			if same(first.Normal, first.Seen) {
				twin.Normal = twin.Seen
			}
			twin.Recent = slices.Clone(first.Recent)
			for _, kind := range append(editKinds(), notify.RobotsGone) {
				if i := w.incident(topic{kind, first.Origin}); i == nil || !i.present() {
					w.clear(topic{kind, twin.Origin})
				}
			}
		}
	}
}

func (w *siteCheck) urlsOn(origins map[string]bool) (urls []whatif.Entry) {
	if w.judged == nil {
		return nil
	}
	for u := range w.judged.Site.URLs() {
		if origins[string(u.Ruling.Origin.Name)] {
			urls = append(urls, whatif.Entry{URL: u.Address, Clicks: u.Clicks})
		}
	}
	return urls
}

// weighEdit holds a file against its normal version, to learn what is wrong, and
// against its recent ones, to learn whether any of that is news.
func (w *siteCheck) weighEdit(e edit, urls []whatif.Entry) {
	since := func(body []byte) changes { return w.compare(e.file, body, urls) }
	standing := since(e.Normal.Body)
	wasGone := e.before.Outcome == store.RobotsMissing && e.Normal.Outcome == store.RobotsFound
	if !wasGone {
		e.Recent = append(e.Recent, version{e.before.Body, w.moment()})
	}
	e.Recent = e.Recent[max(0, len(e.Recent)-maxRecent):]
	if e.Own && e.gone() {
		w.raiseGone(e.file, standing)
		return
	}
	w.clear(topic{notify.RobotsGone, e.Origin})

	latest := since(e.before.Body)
	w.record(e.file, latest.effect()...)
	news := w.news(e.file, since)
	for _, kind := range editKinds() {
		w.settle(topic{kind, e.Origin}, standing, news)
	}
	if !slices.ContainsFunc(editKinds(), func(kind notify.Kind) bool { return standing.has(kind) && !w.mutes(kind) }) {
		e.Normal = e.Seen
	}
}

// news returns the changes since the last version, of the kinds in which the file
// goes beyond every recent one. A block that was lifted long ago is news if it returns.
func (w *siteCheck) news(f *file, since func(body []byte) changes) changes {
	if len(f.Recent) == 0 {
		return nil
	}
	last := len(f.Recent) - 1
	news := since(f.Recent[last].Body)
	for _, earlier := range f.Recent[:last] {
		beyond, longAgo := since(earlier.Body), w.settledSince(earlier.Last)
		news = slices.DeleteFunc(news, func(item notify.Item) bool {
			return !beyond.has(item.Kind) && (item.Kind != notify.Blocked || !longAgo)
		})
	}
	return news
}

func (w *siteCheck) settle(about topic, standing, news changes) {
	item, stands := standing.of(about.Kind)
	growth, grew := news.of(about.Kind)
	switch {
	case stands:
		if i := w.raise(about, item); grew {
			growth.Note = "This adds to an earlier change that still stands. In all: " + item.Title + "."
			i.worsen(growth)
		}
	case grew && about.Kind == notify.Blocked:
		// An opening that nobody accepted may have been a launch, and this its undoing.
		w.clear(about)
		growth.Note = "These had been allowed since an earlier change. If that was a mistake, this fixes it. If not, this is a new block."
		w.raise(topic{Kind: notify.Blocked}, growth).Stage = oneOff
	default:
		w.clear(about)
	}
}

// raiseGone tells of the lost file alone, and not of each thing that follows from it.
func (w *siteCheck) raiseGone(f *file, effects changes) {
	opened, _ := effects.of(notify.Allowed)
	summary := notify.Detail{Summary: f.address() + ": " + robotsfile.Meaning(f.Seen), Robots: f.address()}
	w.raise(topic{notify.RobotsGone, f.Origin}, notify.Item{
		Severity: finding.Warning, Title: "robots.txt is gone", Details: append([]notify.Detail{summary}, opened.Details...),
	})
	w.clear(topic{notify.Blocked, f.Origin})
	w.record(f, "The file is gone, which allows everything.")
}
