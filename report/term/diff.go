package term

import (
	"fmt"

	"robotaudit/audit/whatif"
	"robotaudit/matcher/compare"
	"robotaudit/report"
	"robotaudit/report/view"
)

// Diff prints what an edit does.
func (s Screen) Diff(edit *whatif.Edit, format Format) error {
	const mostExamples = 3
	return s.show(format, report.EditJSON(edit), report.EditTable(edit), func(t *terminal) {
		diff := view.DiffOf(edit, mostExamples)
		t.paragraph(faint, 0, "From "+edit.Old.Name+" to "+edit.New.Name)
		t.editHeadline(edit.Outcome, diff)
		t.effects(diff.Changes)
		if diff.Unaffected != "" {
			t.line()
			t.paragraph(faint, 0, diff.Unaffected)
		}
		if len(diff.Notes) > 0 {
			t.line()
			t.line(t.styled(bold, "Changes that alter no verdict"))
			for _, note := range diff.Notes {
				t.bullet(note)
			}
		}
		if diff.Impact != "" {
			t.line()
			t.paragraph(bold, 0, diff.Impact)
			t.effects(diff.Shifts)
		}
	})
}

func (t *terminal) editHeadline(outcome compare.Outcome, diff view.DiffView) {
	switch outcome {
	case compare.Equivalent:
		t.paragraph(green, 0, diff.Headline)
	case compare.Undecided:
		t.paragraph(yellow, 0, diff.Headline+" Count real URLs with --site or --urls, or compare fewer crawlers with --agents.")
	default:
		t.paragraph(bold, 0, diff.Headline)
	}
	if diff.EnginesLose {
		t.paragraph(red, 0, diff.Engines)
	} else if diff.Engines != "" {
		t.paragraph(normal, 0, diff.Engines)
	}
}

func (t *terminal) effects(effects []view.Effect) {
	const indent = len("Newly blocked  ")
	for _, effect := range effects {
		t.line()
		t.labelled(verdictStyle(effect.Verdict), "Newly "+effect.Verdict.String()+"  ", bold, indent, effect.URLs)
		for _, detail := range effect.Details() {
			t.labelled(faint, fmt.Sprintf("%*s  ", indent-2, detail.Label), normal, indent, detail.Text)
		}
	}
}
