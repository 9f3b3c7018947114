package report

import (
	"slices"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit"
)

// addSummary fills the sheet that the workbook opens on.
func (b *workbook) addSummary(r *audit.Result, brand Brand, notes []string) error {
	const name = "summary"
	if err := b.SetSheetName(b.GetSheetName(0), name); err != nil {
		return err
	}
	s, err := b.newStream(name, 58, 26, 12, 12, 12)
	if err != nil {
		return err
	}
	count := func(n int) excelize.Cell { return excelize.Cell{StyleID: b.number, Value: n} }
	byline := "Audited on " + date(r.Site.Run.Started.Time)
	if brand.Name != "" {
		byline += " by " + brand.Name
	}
	s.add(b.title, "robots.txt audit of "+string(r.Site.Home.Name))
	for _, line := range slices.Concat([]string{byline + ".", r.Headline().Text, r.Headline().Detail}, circumstances(r), notes) {
		s.add(0, Plain(line))
	}

	s.add(0)
	s.add(b.heading, "URLs", "Count")
	s.add(0, "Pages", count(r.Counts.Pages))
	s.add(0, "Assets", count(r.Counts.Assets))
	s.add(0, "Fetched", count(r.Counts.Fetched))

	s.add(0)
	s.add(b.heading, "Finding", "Id", "Severity", "Count", "Clicks")
	for _, f := range slices.Concat(r.Findings, r.Accepted) {
		severity := f.Severity.String()
		if f.Acceptance.ID != "" {
			severity = "accepted"
		}
		s.add(0, f.Title, f.ID, severity, count(f.Count), typedCell(numberIf(f.Weight > 0, f.Weight), true))
	}

	s.add(0)
	s.add(b.heading, "Pages for each crawler", "Purpose", "Allowed", "Blocked", "Unknown")
	for i, agent := range r.Site.Agents {
		tally := r.Agents[i]
		s.add(0, agent.Token, agent.Purpose.Label(), count(tally.Allowed), count(tally.Blocked), count(tally.Unknown))
	}

	s.add(0)
	s.add(b.heading, "Not checked", "Id", "Why")
	for _, skipped := range r.NotChecked {
		s.add(0, skipped.Title, skipped.ID, skipped.Reason)
	}
	return s.flush()
}
