package report

import (
	"cmp"
	"io"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/report/tabular"
)

// An editRecord is a comparison as scripts get it.
type editRecord struct {
	Format     int             `json:"format"`
	Equivalent bool            `json:"equivalent"`
	Outcome    compare.Outcome `json:"outcome"`  // equivalent, different or undecided
	Complete   bool            `json:"complete"` // false if changes may be missing
	Changes    []changeRecord  `json:"changes"`
	Notes      []compare.Note  `json:"notes"`
	URLs       *impactRecord   `json:"urls,omitempty"` // with --urls or --site
}

type changeRecord struct {
	Agents  []string       `json:"agents"` // * stands for every crawler without a group of its own
	Example string         `json:"example"`
	Old     access.Verdict `json:"old"`
	New     access.Verdict `json:"new"`
	OldLine int            `json:"old_line,omitempty"`
	OldRule string         `json:"old_rule,omitempty"`
	NewLine int            `json:"new_line,omitempty"`
	NewRule string         `json:"new_rule,omitempty"`
}

type impactRecord struct {
	Judged  int           `json:"judged"`
	Blocked countRecord   `json:"newly_blocked"`
	Allowed countRecord   `json:"newly_allowed"`
	Changes []shiftRecord `json:"changes"`
}

type shiftRecord struct {
	changeRecord
	countRecord
}

type countRecord struct {
	URLs     int      `json:"urls"`
	Clicks   int64    `json:"clicks"`
	Examples []string `json:"examples"`
}

func editRecordOf(edit *whatif.Edit) *editRecord {
	if edit == nil {
		return nil
	}
	record := &editRecord{
		Format: 1, Equivalent: edit.Outcome == compare.Equivalent, Outcome: edit.Outcome, Complete: !edit.Partial,
		Changes: []changeRecord{}, Notes: append([]compare.Note{}, edit.Notes...),
	}
	for _, change := range edit.Changes {
		for _, difference := range append([]compare.Difference{change.Difference}, change.Also...) {
			record.Changes = append(record.Changes, changeRecordOf(change.Agents, difference))
		}
	}
	if impact := edit.Impact; impact != nil {
		record.URLs = &impactRecord{impact.Judged, countRecordOf(impact.Blocked), countRecordOf(impact.Allowed), []shiftRecord{}}
		for _, shift := range impact.Shifts {
			difference := compare.Difference{Example: shift.Examples[0].URL.Shown(), Old: shift.Old, New: shift.New}
			record.URLs.Changes = append(record.URLs.Changes, shiftRecord{changeRecordOf(shift.Agents, difference), countRecordOf(shift.Count)})
		}
	}
	return record
}

func changeRecordOf(tokens []string, d compare.Difference) changeRecord {
	rule := func(match matcher.Match) string {
		if match.Rule == nil {
			return ""
		}
		return match.Rule.String()
	}
	return changeRecord{
		Agents: tokens, Example: d.Example, Old: access.VerdictOf(d.Old), New: access.VerdictOf(d.New),
		OldLine: d.Old.Line(), OldRule: rule(d.Old), NewLine: d.New.Line(), NewRule: rule(d.New),
	}
}

func countRecordOf(count whatif.Count) countRecord {
	record := countRecord{URLs: count.URLs, Clicks: count.Clicks, Examples: make([]string, len(count.Examples))}
	for i, entry := range count.Examples {
		record.Examples[i] = entry.URL.Shown()
	}
	return record
}

// EditTable has a row for each change, and then a row with counts for each change that affects real URLs.
func EditTable(edit *whatif.Edit) tabular.Table {
	record := editRecordOf(edit)
	header := []string{"agents", "example", "old", "new", "old_line", "old_rule", "new_line", "new_rule", "urls", "clicks"}
	return tabular.Table{Header: header, Rows: func(add tabular.AddRow) {
		addChange := func(c changeRecord, count countRecord) {
			add(strings.Join(c.Agents, ","), c.Example, c.Old.String(), c.New.String(), tabular.Positive(c.OldLine), c.OldRule, tabular.Positive(c.NewLine), c.NewRule,
				tabular.Positive(count.URLs), tabular.NumberIf(count.URLs > 0 && edit.HasClicks, count.Clicks))
		}
		for _, change := range record.Changes {
			addChange(change, countRecord{})
		}
		for _, shift := range cmp.Or(record.URLs, &impactRecord{}).Changes {
			addChange(shift.changeRecord, shift.countRecord)
		}
	}}
}

// EditJSON writes a comparison as scripts get it.
func EditJSON(edit *whatif.Edit) func(io.Writer) error { return JSON(editRecordOf(edit)) }
