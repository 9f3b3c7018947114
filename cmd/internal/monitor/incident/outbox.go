package incident

import (
	"errors"
	"slices"

	"robotaudit/cmd/internal/notify"
)

// maxOutbox is how many of a site's messages wait for a channel that is down. The oldest go first.
const maxOutbox = 50

// A Pending is a message that someone has yet to get.
type Pending struct {
	Message   notify.Message `json:"Message"`
	Delivered notify.Receipt `json:"Delivered"`
	Tried     bool           `json:"Tried"` // by an earlier check
}

// post makes each message name the other incidents too, so that the last one tells the whole state.
func (l *Ledger) post(message notify.Message) {
	for _, item := range l.Open() {
		if l.isPresent(item.Incident) && !slices.ContainsFunc(message.Items, func(told notify.Item) bool { return told.Incident == item.Incident }) {
			item.Details, item.Note = nil, ""
			message.StillOpen = append(message.StillOpen, item)
		}
	}
	l.Outbox = append(l.Outbox, &Pending{Message: message})
	l.Outbox = l.Outbox[max(0, len(l.Outbox)-maxOutbox):]
}

func (l *Ledger) isPresent(number int) bool {
	return slices.ContainsFunc(l.Incidents, func(i *Incident) bool { return i.Item.Incident == number && i.isPresent() })
}

// A Recipient is someone who gets each message once, in order.
type Recipient struct {
	Lacks func(notify.Receipt) bool
	Send  func(notify.Message, *notify.Receipt) error
}

// A Failure is a message that a recipient did not get.
type Failure struct {
	Err        error
	IsKept     bool // it will be tried again
	IsRepeated bool // nothing is new since the last try
}

// Deliver sends each recipient what it lacks, and keeps what someone still does.
func (l *Ledger) Deliver(recipients []Recipient) (failures []Failure) {
	for _, recipient := range recipients {
		for _, pending := range l.Outbox {
			had := len(pending.Delivered)
			err := recipient.Send(pending.Message, &pending.Delivered)
			if err == nil {
				continue
			}
			failures = append(failures, Failure{err, recipient.Lacks(pending.Delivered), l.Outbox[len(l.Outbox)-1].Tried && len(pending.Delivered) == had})
			if !errors.Is(err, notify.ErrRejected) {
				break
			}
		}
	}
	l.Outbox = slices.DeleteFunc(l.Outbox, func(pending *Pending) bool {
		pending.Tried = true
		return !slices.ContainsFunc(recipients, func(r Recipient) bool { return r.Lacks(pending.Delivered) })
	})
	return failures
}
