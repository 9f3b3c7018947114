package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/migrate"
	"robotaudit/matcher/words"
	"robotaudit/report/tabular"
	"robotaudit/report/view"
)

// The folders, inside a migration's, that hold its two audits.
const (
	OldFolder = "old"
	NewFolder = "new"
)

// A migration's reports.
const (
	MigrationFile    = "migration.html"
	migrationCSV     = "migration.csv"
	migrationSummary = "migration.json"
	findingsCSV      = "findings.csv"
)

// WriteMigration puts a migration's reports into a folder.
func WriteMigration(dir string, r *migrate.Result, brand Brand) error {
	return replace(dir, []file{
		{MigrationFile, migrationPage{r, brand}.write},
		{migrationCSV, MigrationTable(r).WriteCSV},
		{findingsCSV, findingsTable(r.New.Site, r.Findings).WriteCSV},
		{junitFile, migrationSuite(r).write},
		suggestions(view.SuggestedFile(r), r.Sure),
		suggestions(view.DoubtfulFile(r), r.Doubtful),
		{migrationSummary, MigrationJSON(r)},
	})
}

// RemoveMigration removes an earlier migration's reports from a folder, if it has any.
func RemoveMigration(dir string) error {
	if !exists(dir, migrationSummary) {
		return nil // no migration was here, so any junit.xml or findings.csv is an audit's
	}
	return Install(dir, []Change{{Name: migrationSummary}, {Name: MigrationFile}, {Name: migrationCSV}, {Name: junitFile}, {Name: findingsCSV}})
}

// MigrationJSON writes migration.json.
func MigrationJSON(r *migrate.Result) func(io.Writer) error {
	return JSON(struct {
		migrate.Summary
		Robots *editRecord `json:"robots,omitempty"` // today's file against the launch's, as diff --format json gives it
		Served *editRecord `json:"served,omitempty"` // on launch day, the same for the approved file against the one being served
	}{r.Summary(), editRecordOf(r.Robots), editRecordOf(r.Served)})
}

// MigrationTable is migration.csv.
func MigrationTable(r *migrate.Result) tabular.Table {
	header := []string{"url", "target", "outcome", "weight", "reason", "status", "hops", "temporary", "line", "newly_closed_to", "newly_open_to", "old_title", "new_title"}
	return tabular.Table{Header: header, Rows: func(add tabular.AddRow) {
		for _, row := range r.Rows {
			add(row.URL.String(), row.Target().String(), string(row.Outcome), strconv.FormatInt(row.Clicks, 10), row.Reason,
				tabular.Positive(row.Status()), strconv.Itoa(int(row.Hops)), strconv.FormatBool(row.Temporary), tabular.Positive(row.Line()),
				strings.Join(row.BlockedFor, ","), strings.Join(row.AllowedFor, ","), row.OldTitle, row.NewTitle())
		}
	}}
}

// suggestions is a redirect map for some rows. With none, an earlier run's is removed.
func suggestions(name string, rows []*migrate.Row) file {
	if rows == nil {
		return file{name: name}
	}
	return file{name, tabular.Table{Header: []string{"old", "new", "evidence", "old_title", "new_title", "clicks"}, Rows: func(add tabular.AddRow) {
		for _, row := range rows {
			found := row.Successor()
			add(row.URL.String(), found.Address.String(), found.Evidence, row.OldTitle, found.Title, strconv.FormatInt(row.Clicks, 10))
		}
	}}.WriteCSV}
}

// migrationSuite has a case for the decision, and one for each finding. It fails exactly on a no-go.
func migrationSuite(r *migrate.Result) *junitSuite {
	suite := &junitSuite{Name: string(r.Plan.New)}
	headline := r.Headline()
	verdict := junitCase{Name: "verdict"}
	switch text := strings.Join(slices.Concat([]string{headline.Text, headline.Detail}, r.Reasons), " "); r.Decision {
	case migrate.Go:
		verdict.Output = words.Plain(text)
	case migrate.NoGo:
		verdict.Failure = reasonOf(text)
	case migrate.Unknown:
		verdict.Error = reasonOf(text)
	}
	suite.add(verdict)
	suite.addFindings(r.New.Site, r.Findings, r.Accepted, r.Stops)
	return suite
}
