package monitor

import (
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// What one item of a message shows.
const (
	maxDetails  = 3
	maxExamples = 3
)

func withDetails(item notify.Item, details []notify.Detail) notify.Item {
	item.Details = lists.First(details, maxDetails)
	if item.IsCut = len(details) > maxDetails; item.IsCut {
		item.Note = "And " + words.Number(len(details)-maxDetails) + " more."
	}
	return item
}

// faultOf returns the fault that has a sentence for each of its causes, or none if there is none.
func faultOf(kind notify.Kind, severity finding.Severity, title, recovery string, causes []string) []incident.Fault {
	if len(causes) == 0 {
		return nil
	}
	details := lists.Map(causes, func(cause string) notify.Detail { return notify.Detail{Summary: cause} })
	return []incident.Fault{{
		Topic: incident.Topic{Kind: kind}, Item: withDetails(notify.Item{Severity: severity, Title: title}, details), Recovery: recovery, Causes: causes,
	}}
}

// failureOf is [faultOf] for a failure, which is no worse for failing in another way.
func failureOf(kind notify.Kind, severity finding.Severity, title, recovery, why string) incident.Fault {
	f := faultOf(kind, severity, title, recovery, []string{why})[0]
	f.Causes = nil
	return f
}

// keptOpen returns a fault that could not be looked for, and so is not known to be gone.
func keptOpen(f incident.Fault) incident.Fault {
	f.Evidence = incident.Secondary
	return f
}
