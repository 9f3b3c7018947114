package report

import (
	"html/template"
	"io"
	"maps"
	"slices"

	"robotaudit/audit/check"
	"robotaudit/audit/migrate"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/report/view"
)

const (
	maxProblemRows = 30
	maxEditChanges = 50
)

// A migrationPage is a migration as migration.html draws it.
type migrationPage struct {
	*migrate.Result
	Brand Brand
}

func (p migrationPage) write(w io.Writer) error {
	// Findings are drawn as in the new site's own report.
	functions := (&page{Result: p.New}).functions()
	maps.Copy(functions, template.FuncMap{
		"name":          view.MigrationName,
		"outcomes":      view.Outcomes,
		"crawlerGroups": view.CrawlerGroups,
		"suggestions":   view.SuggestionSentences,
		"linkOn":        linkOn,
		"rendering":     view.RenderingNotes,
		"tone":          toneOf,
	})
	return render(w, p, functions, "migration.html", "report-findings.html", "treemap.html")
}

// FirstSteps are the findings that prevent a go, or else the warnings.
func (p migrationPage) FirstSteps() []check.Finding {
	const most = 5
	steps := slices.DeleteFunc(slices.Clone(p.Findings), func(f check.Finding) bool {
		return f.Severity < finding.Warning || p.Decision != migrate.Go && !p.Stops(f) && !migrate.InDoubt(f)
	})
	return lists.First(steps, most)
}

// AllHints are all that the report has to say of flags.
func (p migrationPage) AllHints() []hint { return hintsFor(p.Findings, p.Hints) }

// Pictures returns the old URLs before the launch and after it, with each section in the same place in both.
func (p migrationPage) Pictures() []treemap {
	if len(p.Rows) == 0 {
		return nil
	}
	before := [][]fill{{{Class: "good", Label: "indexable"}, {Class: "hidden", Label: "kept out or broken"}}}
	after := [][]fill{{
		{Class: "good", Label: "kept"}, {Class: "moved", Label: "redirected"}, {Class: "blocked", Label: "blocked"}, {Class: "broken", Label: "lost"},
		{Class: "hidden", Label: "still kept out or broken"}, {Class: "exposed", Label: "newly exposed"}, {Class: "unknown", Label: "not checked"},
	}}
	parts := partsOf(func(yield func(weburl.URL, int64) bool) {
		for _, row := range p.Rows {
			if !yield(row.URL, row.Clicks) {
				return
			}
		}
	})
	was, will := parts.areas(before), parts.areas(after)
	for _, row := range p.Rows {
		part, count := parts.at(row.URL), tally{pages: 1, clicks: int(row.Clicks)}
		now, then := fillsOfRow(row)
		was[part].Views[0][now].add(count)
		will[part].Views[0][then].add(count)
	}
	measures := []measure{byClicks(), byNumber("old URLs", "URL")}
	return []treemap{treemaps(was, before, measures...)[0], treemaps(will, after, measures...)[0]}
}

// fillsOfRow returns indexes into the two lists of [migrationPage.Pictures].
func fillsOfRow(row *migrate.Row) (before, after int) {
	if row.IsOutToday {
		before = 1
	}
	switch outcome := row.Outcome; {
	case outcome == migrate.NewlyExposed:
		return 1, 5
	case outcome == migrate.Unchecked:
		return before, 6
	case outcome == migrate.NewlyBlocked:
		return before, 2
	case outcome.IsLoss(), outcome == migrate.Removed:
		return before, 3
	case row.StaysOut:
		return 1, 4
	case outcome == migrate.Redirected:
		return before, 1
	}
	return before, 0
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

// ProblemRows are the losses with most clicks, and then the URLs that were not checked. Those rows come first.
func (p migrationPage) ProblemRows() lists.Excerpt[*migrate.Row] {
	return lists.ExcerptOf(p.Rows[:p.Lost.URLs+p.ByOutcome[migrate.Unchecked].URLs], maxProblemRows)
}

// A shownEdit is the exact difference between two files.
type shownEdit struct {
	Sentence      string
	Before, After string // headings
	Changes       lists.Excerpt[view.Effect]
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
	return shownEdit{sentence, before, after, lists.ExcerptOf(diff.Changes, maxEditChanges), lists.First(diff.Notes, maxEditChanges)}
}
