package report

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit"
	"robotaudit/matcher/words"
	"robotaudit/report/tabular"
	"robotaudit/report/view"
)

func writeWorkbook(w io.Writer, r *audit.Result, brand Brand, maxRows int) (err error) {
	book, err := tabular.NewWorkbook(maxRows)
	defer func() { err = errors.Join(err, book.Close()) }()
	if err != nil {
		return err
	}
	var notes []string
	for _, table := range tables(r) {
		parts, err := book.AddTable(table)
		if err != nil {
			return err
		}
		if parts > 1 {
			notes = append(notes, fmt.Sprintf("%q has more rows than a sheet can hold, so it is split over %d sheets. A filter covers one of them.", table.Name, parts))
		}
	}
	if err := addSummary(book, r, brand, notes); err != nil {
		return err
	}
	return book.Write(w)
}

// addSummary fills the sheet that the workbook opens on.
func addSummary(b *tabular.Workbook, r *audit.Result, brand Brand, notes []string) error {
	const name = "summary"
	if err := b.SetSheetName(b.GetSheetName(0), name); err != nil {
		return err
	}
	s, err := b.Fill(name, 58, 26, 12, 12, 12)
	if err != nil {
		return err
	}
	count := func(n int) excelize.Cell { return excelize.Cell{StyleID: b.Number, Value: n} }
	byline := "Audited on " + view.Date(r.Site.Run.Started.Time)
	if brand.Name != "" {
		byline += " by " + brand.Name
	}
	s.Add(b.Title, "robots.txt audit of "+string(r.Site.Home.Name))
	for _, line := range slices.Concat([]string{byline + ".", r.Headline().Text, r.Headline().Detail}, view.Circumstances(r), notes) {
		s.Add(0, words.Plain(line))
	}

	s.Add(0)
	s.Add(b.Heading, "URLs", "Count")
	s.Add(0, "Pages", count(r.Counts.Pages))
	s.Add(0, "Assets", count(r.Counts.Assets))
	s.Add(0, "Fetched", count(r.Counts.Fetched))

	s.Add(0)
	s.Add(b.Heading, "Finding", "Id", "Severity", "Count", "Clicks")
	for _, f := range slices.Concat(r.Findings, r.Accepted) {
		severity := f.Severity.String()
		if f.Acceptance.ID != "" {
			severity = "accepted"
		}
		s.Add(0, f.Title, f.ID, severity, count(f.Count), tabular.Cell(tabular.Positive(f.Clicks), true))
	}

	s.Add(0)
	s.Add(b.Heading, "Pages for each crawler", "Purpose", "Allowed", "Blocked", "Unknown")
	for i, agent := range r.Site.Agents {
		tally := r.Agents[i]
		s.Add(0, agent.Token, agent.Purpose.Label(), count(tally.Allowed), count(tally.Blocked), count(tally.Unknown))
	}

	s.Add(0)
	s.Add(b.Heading, "Not checked", "Id", "Why")
	for _, skipped := range r.NotChecked {
		s.Add(0, "Whether "+skipped.Pass, skipped.ID, skipped.Reason)
	}
	return s.End()
}
