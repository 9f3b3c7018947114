package incident

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"robotaudit/cmd/internal/notify"
)

// A Ledger is what the user has been told of one site, or is about to be. It is stored as JSON.
type Ledger struct {
	Checks  int           `json:"Checks"`
	Checked time.Time     `json:"Checked"`
	Gap     time.Duration `json:"Gap"` // between the last two checks

	Incidents []*Incident `json:"Incidents"`
	Numbered  int         `json:"Numbered"` // how many incidents there have been
	Suspected []suspicion `json:"suspected"`
	Outbox    []*Pending  `json:"Outbox"`
}

// A suspicion is a passing fault that has yet to be told, and the check that first saw it.
type suspicion struct {
	Topic
	Check int `json:"check"`
}

// An Incident is a fault, from its alert to its recovery.
type Incident struct {
	Topic
	Stage    stage       `json:"Stage"`
	Item     notify.Item `json:"Item"` // as it last was
	Recovery string      `json:"recovery"`
	Reported time.Time   `json:"Told"`
	Cleared  moment      `json:"Cleared"` // zero while the fault is there
	Known    *extent     `json:"known"`
}

// A stage is what the user has last been told of an incident.
type stage string

const (
	open     stage = "open"
	over     stage = "over"     // its recovery is announced; it is kept in case it comes back
	flapping stage = "flapping" // it came back, so its next recovery waits until it has settled
	accepted stage = "accepted"
)

func (i *Incident) isOpen() bool { return i.Stage == open || i.Stage == flapping }

func (i *Incident) isPresent() bool { return i.Cleared.Time.IsZero() }

// Options are the configuration's say in a review.
type Options struct {
	Name, Site  string
	RemindEvery time.Duration // 0 for never
	Mute        []string      // kinds
}

// Review takes all that is wrong now, and puts the news in the outbox.
func (l *Ledger) Review(now time.Time, faults []Fault, options Options) {
	isMuted := func(t Topic) bool { return slices.Contains(options.Mute, string(t.Kind)) }
	l.Incidents = slices.DeleteFunc(l.Incidents, func(i *Incident) bool { return isMuted(i.Topic) })
	faults = l.confirmed(slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return isMuted(f.Topic) }))

	at, news := moment{now, l.Checks}, map[notify.Event][]notify.Item{}
	l.Incidents = slices.DeleteFunc(l.Incidents, func(i *Incident) bool {
		if slices.ContainsFunc(faults, func(f Fault) bool { return f.Topic == i.Topic }) {
			return false
		}
		hasRecovered, hasEnded := i.clear(at)
		if hasRecovered {
			news[notify.Recovery] = append(news[notify.Recovery], i.recovery())
		}
		return hasEnded
	})
	for _, f := range faults {
		event, item := l.raise(f, at, options.RemindEvery)
		news[event] = append(news[event], item)
	}
	for _, event := range []notify.Event{notify.Recovery, notify.Reminder, notify.Alert} {
		if items := news[event]; items != nil {
			l.post(notify.Message{Event: event, Time: now, Name: options.Name, Site: options.Site, Items: mostSevereFirst(items)})
		}
	}
}

// confirmed leaves out the faults that may not open an incident. If theirs is open, they keep it so.
func (l *Ledger) confirmed(faults []Fault) (confirmed []Fault) {
	earlier := l.Suspected
	l.Suspected = nil
	for _, f := range faults {
		if f.Evidence == Passing {
			first := suspicion{f.Topic, l.Checks}
			if at := slices.IndexFunc(earlier, func(s suspicion) bool { return s.Topic == f.Topic }); at >= 0 {
				first = earlier[at]
			}
			l.Suspected = append(l.Suspected, first)
			f.Evidence = Secondary
			if first.Check < l.Checks {
				f.Evidence = Certain
			}
		}
		if i := l.find(f.Topic); f.Evidence == Certain || i != nil && i.isPresent() {
			confirmed = append(confirmed, f)
		}
	}
	return confirmed
}

func (l *Ledger) find(topic Topic) *Incident {
	if at := slices.IndexFunc(l.Incidents, func(i *Incident) bool { return i.Topic == topic }); at >= 0 {
		return l.Incidents[at]
	}
	return nil
}

// raise records that a fault is there, and returns what to say of it. The event is empty if that is nothing.
func (l *Ledger) raise(f Fault, now moment, remindEvery time.Duration) (event notify.Event, item notify.Item) {
	i, note := l.find(f.Topic), ""
	switch {
	case i == nil:
		i, event = l.open(f, now), notify.Alert
	case i.Stage == over:
		i.Stage, i.Known, event = flapping, extentOf(f, now), notify.Alert
		note = "This kind of fault is back soon after it recovered. If it comes and goes, the next message will be when it has stayed right for a day."
	case f.Evidence == Certain && i.Known.isOutgrownBy(f, now):
		event, note = notify.Alert, "This has grown or spread since the last message."
	case i.isOpen() && remindEvery > 0 && l.IsDue(i.Reported.Add(remindEvery), now.Time):
		event = notify.Reminder
	}
	i.describe(f)
	if event == notify.Alert && i.Stage == accepted {
		i.Stage = open
	}
	if event != "" {
		i.Reported = now.Time
	}
	if event != "" && f.Evidence == Certain {
		i.Known.tell(f, now)
	}
	item = i.Item
	item.Note = strings.TrimSpace(item.Note + " " + note)
	return event, item
}

func (l *Ledger) open(f Fault, now moment) *Incident {
	l.Numbered++
	i := &Incident{Topic: f.Topic, Stage: open, Item: notify.Item{Incident: l.Numbered, Since: now.Time}, Known: extentOf(f, now)}
	l.Incidents = append(l.Incidents, i)
	return i
}

func (i *Incident) describe(f Fault) {
	f.Item.Kind, f.Item.Incident, f.Item.Since = i.Kind, i.Item.Incident, i.Item.Since
	i.Item, i.Recovery, i.Cleared = f.Item, f.Recovery, moment{}
}

// clear records that a fault is not there.
func (i *Incident) clear(now moment) (hasRecovered, hasEnded bool) {
	if i.isPresent() {
		i.Cleared = now
	}
	hasSettled := now.hasSettledSince(i.Cleared)
	switch i.Stage {
	case open:
		i.Stage = over
		return true, false
	case flapping:
		return hasSettled, hasSettled
	case over:
		return false, hasSettled
	}
	return false, true
}

func (i *Incident) recovery() notify.Item {
	item := i.Item
	item.Title, item.Details, item.Ended = cmp.Or(i.Recovery, "This is over"), nil, i.Cleared.Time
	item.Note = "It was: " + i.Known.Title + "."
	return item
}

// Open returns the incidents that, as far as the user knows, still last.
func (l *Ledger) Open() (items []notify.Item) {
	for _, i := range l.Incidents {
		if i.isOpen() {
			items = append(items, i.Item)
		}
	}
	return mostSevereFirst(items)
}

// IsOpen reports whether the user has been told of a fault, and not of its end.
func (l *Ledger) IsOpen(topic Topic) bool {
	i := l.find(topic)
	return i != nil && i.isOpen()
}

// IsAccepted reports whether the user has accepted a fault that is still there.
func (l *Ledger) IsAccepted(topic Topic) bool {
	i := l.find(topic)
	return i != nil && i.Stage == accepted
}

// Accept ends every incident without a message. The faults that remain stay silent until they grow.
func (l *Ledger) Accept(now time.Time, remaining []Fault) {
	var kept []*Incident
	for _, f := range remaining {
		i := l.find(f.Topic)
		if i == nil && f.Evidence == Passing { // nobody has heard of it
			continue
		}
		if i == nil {
			i = l.open(f, moment{now, l.Checks})
		}
		i.describe(f)
		i.Stage, i.Known, kept = accepted, extentOf(f, moment{now, l.Checks}), append(kept, i)
	}
	l.Incidents = kept
}

// Forget ends the incidents of a kind without a message.
func (l *Ledger) Forget(kind notify.Kind) {
	l.Incidents = slices.DeleteFunc(l.Incidents, func(i *Incident) bool { return i.Kind == kind })
}

// Adopt takes each incident to have been told in full, as the fault of its topic now is.
func (l *Ledger) Adopt(faults []Fault) {
	now := moment{l.Checked, l.Checks}
	for _, i := range l.Incidents {
		f := Fault{Item: i.Item}
		if at := slices.IndexFunc(faults, func(f Fault) bool { return f.Topic == i.Topic }); at >= 0 {
			f = faults[at]
		}
		i.Known, i.Recovery = extentOf(f, now), f.Recovery
	}
}

func mostSevereFirst(items []notify.Item) []notify.Item {
	slices.SortStableFunc(items, func(a, b notify.Item) int { return cmp.Compare(b.Severity, a.Severity) })
	return items
}
