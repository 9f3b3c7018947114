package monitor

import (
	"slices"
	"time"

	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/agents"
)

// Something has settled when it has stayed away for this long and this many
// checks, so that the rule holds for a check every minute and for one a day.
const (
	settleTime   = 24 * time.Hour
	settleChecks = 3
)

// A moment is a time, and the number of the check that was made then.
type moment struct {
	Time  time.Time `json:"Time"`
	Check int       `json:"Check"`
}

func (w *siteCheck) moment() moment { return moment{w.now, w.Checks} }

func (w *siteCheck) settledSince(then moment) bool {
	return w.now.Sub(then.Time) >= settleTime && w.Checks-then.Check >= settleChecks
}

// A topic is what an incident is about. There is one incident for each at a time.
type topic struct {
	Kind   notify.Kind `json:"Kind"`
	Origin string      `json:"Origin"` // of a robots.txt; empty for the site as a whole
}

// A stage is how far an incident has come.
type stage string

const (
	open     stage = "open"
	over     stage = "over"     // its recovery is announced; it is kept in case it comes back
	flapping stage = "flapping" // it came back, so its next recovery waits until it has settled
	accepted stage = "accepted"
	oneOff   stage = "one-off" // it is told once and forgotten
)

// An incident is a fault, from its alert to its recovery.
type incident struct {
	topic
	Stage   stage       `json:"Stage"`
	Item    notify.Item `json:"Item"` // as it last stood
	Told    time.Time   `json:"Told"`
	Cleared moment      `json:"Cleared"` // zero while the fault is there
	Extent  extent      `json:"Extent"`  // of a finding

	news *notify.Item // an alert that is due
}

func (i *incident) present() bool { return i.Cleared.Time.IsZero() }

func (w *siteCheck) incident(about topic) *incident {
	if at := slices.IndexFunc(w.Incidents, func(i *incident) bool { return i.topic == about }); at >= 0 {
		return w.Incidents[at]
	}
	return nil
}

func (w *siteCheck) mutes(kind notify.Kind) bool {
	return slices.Contains(w.site.Settings.Monitor.Mute, string(kind))
}

// raise records that a fault is there, and alerts unless the user knows.
func (w *siteCheck) raise(about topic, item notify.Item) *incident {
	i := w.incident(about)
	switch {
	case w.mutes(about.Kind):
		return &incident{}
	case i == nil:
		w.Numbered++
		i = &incident{topic: about, Stage: open, Item: notify.Item{Incident: w.Numbered, Since: w.now}, news: &item}
		w.Incidents = append(w.Incidents, i)
	case i.Stage == over:
		again := item
		again.Note = "This is back soon after it recovered. If it comes and goes, the next message will be when it has stayed right for a day."
		i.Stage, i.news = flapping, &again
	}
	i.Item, i.Cleared = i.stamp(item), moment{}
	return i
}

// worsen alerts again about a fault that has grown, even if it was accepted.
func (i *incident) worsen(growth notify.Item) {
	if i.news == nil {
		i.news = &growth
	}
	if i.Stage == accepted {
		i.Stage = open
	}
}

func (i *incident) stamp(item notify.Item) notify.Item {
	item.Kind, item.Incident, item.Since = i.Kind, i.Item.Incident, i.Item.Since
	return item
}

// clear records that a fault was looked for, and is not there.
func (w *siteCheck) clear(about topic) {
	if i := w.incident(about); i != nil && i.present() {
		i.Cleared = w.moment()
	}
}

// forget ends incidents without a word.
func (w *siteCheck) forget(which func(*incident) bool) {
	w.Incidents = slices.DeleteFunc(w.Incidents, which)
}

// openItems returns the incidents that, as far as the user knows, still last.
func (w *siteCheck) openItems() (items []notify.Item) {
	for _, i := range w.Incidents {
		if i.Stage == open || i.Stage == flapping {
			items = append(items, i.Item)
		}
	}
	return mostSevereFirst(items)
}

// acceptIncidents forgets the changes, which are now normal. A failure or a
// finding is still there, so it is kept, in silence, until it ends or grows.
func (w *siteCheck) acceptIncidents() {
	w.forget(func(i *incident) bool {
		i.Stage = accepted
		if i.Kind == notify.CrawlFailing && i.present() {
			w.Baseline.Valid = false // the little that a crawl sees is now all that there is
		}
		return !i.present() || !isFinding(i.Kind) && !isFailure(i.Kind)
	})
	w.Catalogue = agents.Tokens(w.known())
}

func isFinding(kind notify.Kind) bool { return !slices.Contains(notify.Kinds(), kind) }

func isFailure(kind notify.Kind) bool {
	return kind == notify.RobotsFailing || kind == notify.CrawlFailing
}
