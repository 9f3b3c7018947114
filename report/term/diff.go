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
		account := view.DiffOf(edit, mostExamples)
		t.paragraph(faint, 0, "From "+edit.Old.Name+" to "+edit.New.Name)
		t.editHeadline(edit.Outcome, account)
		t.effects(account.Changes)
		if len(account.Notes) > 0 {
			t.line()
			t.line(t.styled(bold, "Changes that alter no verdict"))
			for _, note := range account.Notes {
				t.bullet(note)
			}
		}
		if account.Impact != "" {
			t.line()
			t.paragraph(bold, 0, account.Impact)
			t.effects(account.Shifts)
		}
	})
}

func (t *terminal) editHeadline(outcome compare.Outcome, account view.DiffView) {
	switch outcome {
	case compare.Equivalent:
		t.paragraph(green, 0, account.Headline)
	case compare.Undecided:
		t.paragraph(yellow, 0, account.Headline+" Count real URLs with --site or --urls, or compare fewer crawlers with --agents.")
	default:
		t.paragraph(bold, 0, account.Headline)
	}
	if account.EnginesLose {
		t.paragraph(red, 0, account.Engines)
	} else if account.Engines != "" {
		t.paragraph(normal, 0, account.Engines)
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
