package web

import (
	"robotaudit/audit/whatif"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/report/view"
)

// A difference is what an edit does, as a page shows it.
type difference struct {
	view.DiffView
	Tone            string
	Changes, Shifts lists.Excerpt[view.Effect]
	Notes           lists.Excerpt[string]
}

func differenceOf(edit *whatif.Edit) *difference {
	const examples = 5
	diff := view.DiffOf(edit, examples)
	d := &difference{DiffView: diff, Changes: fewOf(diff.Changes), Shifts: fewOf(diff.Shifts), Notes: fewOf(diff.Notes)}
	switch {
	case diff.EnginesLose && (edit.Impact == nil || edit.Impact.Blocked.URLs > 0):
		d.Tone = finding.Critical.String()
	case edit.Outcome == compare.Equivalent && len(edit.Notes) == 0:
		d.Tone = "clear"
	case diff.EnginesLose || edit.Outcome == compare.Undecided || edit.Partial || edit.DropsSitemap():
		d.Tone = finding.Warning.String()
	default:
		d.Tone = finding.Notice.String()
	}
	return d
}
