package report

import (
	"io"
	"slices"

	"robotaudit/audit/check"
	"robotaudit/audit/migrate"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
	"robotaudit/templates"
)

const (
	maxTroubledRows = 30
	maxEditChanges  = 50
)

// A migrationPage is a migration as migration.html draws it.
type migrationPage struct {
	*migrate.Result
	Brand Brand
}

func writeMigrationHTML(w io.Writer, r *migrate.Result, brand Brand) error {
	// Findings are drawn as in the new site's own report.
	functions := (&page{Result: r.New}).functions()
	functions["sentence"] = words.Sentence
	document, err := templates.Page(functions, "migration.html", "report-findings.html")
	if err != nil {
		return err
	}
	return document.Execute(w, migrationPage{r, brand})
}

// Name is the site, or the two of them.
func (p migrationPage) Name() string { return view.MigrationName(p.Result) }

// FirstSteps are the findings that stand in the way, or else the warnings.
func (p migrationPage) FirstSteps() []check.Finding {
	const most = 5
	steps := slices.DeleteFunc(slices.Clone(p.Findings), func(f check.Finding) bool {
		return f.Severity < finding.Warning || p.Decision != migrate.Go && !p.Stops(f) && !migrate.InDoubt(f)
	})
	return lists.First(steps, most)
}

type shownOutcome struct {
	Name  migrate.Outcome
	Tone  string
	Share string
	migrate.Amount
}

// Outcomes are those that some URL has.
func (p migrationPage) Outcomes() (shown []shownOutcome) {
	for _, outcome := range migrate.Outcomes() {
		if amount := p.ByOutcome[outcome]; amount.URLs > 0 {
			shown = append(shown, shownOutcome{outcome, toneOf(outcome), p.Share(amount), amount})
		}
	}
	return shown
}

func toneOf(outcome migrate.Outcome) string {
	switch {
	case outcome.IsLoss():
		return "critical"
	case outcome == migrate.OK, outcome == migrate.Redirected:
		return "clear"
	}
	return "warning"
}

type shownRow struct {
	migrate.Row
	Old         link
	Leads, Tone string
}

// troubled returns the rows that are lost or were not checked, which come first.
func troubled(r *migrate.Result) []migrate.Row {
	return r.Rows[:r.Lost.URLs+r.ByOutcome[migrate.Unchecked].URLs]
}

// Troubled are the losses with most clicks, and then the URLs that were not checked.
func (p migrationPage) Troubled() (shown []shownRow) {
	for _, row := range lists.First(troubled(p.Result), maxTroubledRows) {
		s := shownRow{Row: row, Old: linkOn(p.Plan.Old, row.URL), Tone: toneOf(row.Outcome)}
		if row.Target != row.URL && !row.Target.IsZero() {
			s.Leads = linkOn(p.Plan.New, row.Target).Text
		}
		shown = append(shown, s)
	}
	return shown
}

// MoreTroubled counts those that are not shown.
func (p migrationPage) MoreTroubled() int { return max(0, len(troubled(p.Result))-maxTroubledRows) }

// CrawlerGroups are the rows of the table of other crawlers.
func (p migrationPage) CrawlerGroups() []view.CrawlerGroup { return view.CrawlerGroups(p.Result) }

// A shownEdit is the exact difference between two files.
type shownEdit struct {
	Sentence      string
	Before, After string // headings
	Changes       []view.Effect
	More          int
	Notes         []string
}

// Edits are the comparisons that could be made.
func (p migrationPage) Edits() (shown []shownEdit) {
	sentences := view.RobotsSentences(p.Result)
	if p.Robots != nil {
		shown = append(shown, showEdit(p.Robots, sentences[0], "Today", "At launch"))
	}
	if p.Served != nil {
		shown = append(shown, showEdit(p.Served, sentences[len(sentences)-1], "Approved", "Served"))
	}
	return shown
}

func showEdit(edit *whatif.Edit, sentence, before, after string) shownEdit {
	diff := view.DiffOf(edit, 0)
	return shownEdit{
		Sentence: sentence, Before: before, After: after, Changes: lists.First(diff.Changes, maxEditChanges),
		More: max(0, len(diff.Changes)-maxEditChanges), Notes: lists.First(diff.Notes, maxEditChanges),
	}
}
