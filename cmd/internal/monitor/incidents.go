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

func (sc *siteCheck) moment() moment { return moment{sc.now, sc.Checks} }

func (sc *siteCheck) settledSince(then moment) bool {
	return sc.now.Sub(then.Time) >= settleTime && sc.Checks-then.Check >= settleChecks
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
	oneOff   stage = "one-off" // it is reported once and forgotten
)

// An incident is a fault, from its alert to its recovery.
type incident struct {
	topic
	Stage    stage       `json:"Stage"`
	Item     notify.Item `json:"Item"` // as it last was
	Reported time.Time   `json:"Told"`
	Cleared  moment      `json:"Cleared"` // zero while the fault is there
	Extent   extent      `json:"Extent"`  // of a finding

	news *notify.Item // an alert that is due
}

func (i *incident) present() bool { return i.Cleared.Time.IsZero() }

func (sc *siteCheck) incident(about topic) *incident {
	if at := slices.IndexFunc(sc.Incidents, func(i *incident) bool { return i.topic == about }); at >= 0 {
		return sc.Incidents[at]
	}
	return nil
}

func (sc *siteCheck) mutes(kind notify.Kind) bool {
	return slices.Contains(sc.site.Settings.Monitor.Mute, string(kind))
}

// raise records that a fault is there, and alerts unless the user knows.
func (sc *siteCheck) raise(about topic, item notify.Item) *incident {
	i := sc.incident(about)
	switch {
	case sc.mutes(about.Kind):
		return &incident{}
	case i == nil:
		sc.Numbered++
		i = &incident{topic: about, Stage: open, Item: notify.Item{Incident: sc.Numbered, Since: sc.now}, news: &item}
		sc.Incidents = append(sc.Incidents, i)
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
func (sc *siteCheck) clear(about topic) {
	if i := sc.incident(about); i != nil && i.present() {
		i.Cleared = sc.moment()
	}
}

// forget ends incidents without a message.
func (sc *siteCheck) forget(which func(*incident) bool) {
	sc.Incidents = slices.DeleteFunc(sc.Incidents, which)
}

// openItems returns the incidents that, as far as the user knows, still last.
func (sc *siteCheck) openItems() (items []notify.Item) {
	for _, i := range sc.Incidents {
		if i.Stage == open || i.Stage == flapping {
			items = append(items, i.Item)
		}
	}
	return mostSevereFirst(items)
}

// acceptIncidents forgets the changes, which are now normal. A failure or a
// finding is still there, so it is kept, with no reminders, until it ends or grows.
func (sc *siteCheck) acceptIncidents() {
	sc.forget(func(i *incident) bool {
		i.Stage = accepted
		if i.Kind == notify.CrawlFailing && i.present() {
			sc.Baseline.Valid = false // the little that a crawl sees is now all that there is
		}
		return !i.present() || !isFinding(i.Kind) && !isFailure(i.Kind)
	})
	sc.Catalogue = agents.Tokens(sc.known())
}

func isFinding(kind notify.Kind) bool { return !slices.Contains(notify.Kinds(), kind) }

func isFailure(kind notify.Kind) bool {
	return kind == notify.RobotsFailing || kind == notify.CrawlFailing
}
