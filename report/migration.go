package report

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"robotaudit/audit/migrate"
)

// The folders, inside a migration's, that hold its two audits.
const (
	OldFolder = "old"
	NewFolder = "new"
)

const (
	migrationHTML    = "migration.html"
	migrationCSV     = "migration.csv"
	migrationSummary = "migration.json"
	findingsCSV      = "findings.csv"
)

// WriteMigration puts a migration's reports into a folder.
func WriteMigration(dir string, r *migrate.Result, brand Brand) error {
	return replace(dir, []file{
		{migrationHTML, func(w io.Writer) error { return writeMigrationHTML(w, r, brand) }},
		{migrationCSV, migrationSheet(r).writeCSV},
		{findingsCSV, findingsSheet(r.AsAudit()).writeCSV},
		{junitFile, migrationSuite(r).write},
		{migrationSummary, func(w io.Writer) error { return writeJSON(w, migrationRecordOf(r)) }},
	})
}

// RemoveMigration removes an earlier migration's reports from a folder, if it has any.
func RemoveMigration(dir string) error {
	for _, name := range []string{migrationSummary, migrationHTML, migrationCSV, junitFile, findingsCSV} {
		switch err := os.Remove(filepath.Join(dir, name)); {
		case name == migrationSummary && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)):
			return nil // so the others, if they are there, are an audit's
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}

// A migrationRecord is migration.json.
type migrationRecord struct {
	migrate.Summary
	Robots *editRecord `json:"robots,omitempty"`
	Served *editRecord `json:"served,omitempty"`
}

func migrationRecordOf(r *migrate.Result) migrationRecord {
	record := migrationRecord{Summary: r.Summary()}
	if r.Robots != nil {
		record.Robots = new(editRecordOf(r.Robots))
	}
	if r.Served != nil {
		record.Served = new(editRecordOf(r.Served))
	}
	return record
}

func migrationSheet(r *migrate.Result) sheet {
	header := []string{"url", "target", "outcome", "weight", "reason", "status", "hops", "temporary", "line", "newly_closed_to", "newly_open_to"}
	return sheet{header: header, rows: func(yield func([]string) bool) {
		for _, row := range r.Rows {
			if !yield([]string{
				row.URL.String(), row.Target.String(), string(row.Outcome), strconv.FormatInt(row.Weight, 10), row.Reason,
				numberIf(row.Status != 0, int64(row.Status)), strconv.Itoa(row.Hops), strconv.FormatBool(row.Temporary), lineCell(row.Line()),
				strings.Join(row.ClosedTo, ","), strings.Join(row.OpenedTo, ","),
			}) {
				return
			}
		}
	}}
}

// migrationSuite has a case for the verdict, and one for each finding. It fails exactly when the verdict is no go.
func migrationSuite(r *migrate.Result) *junitSuite {
	suite := &junitSuite{Name: string(r.Plan.New)}
	headline := r.Headline()
	verdict := junitCase{Name: "verdict"}
	switch text := strings.Join(slices.Concat([]string{headline.Text, headline.Detail}, r.Reasons), " "); r.Decision {
	case migrate.Go:
		verdict.Output = Plain(text)
	case migrate.NoGo:
		verdict.Failure = reasonOf(text)
	case migrate.Unknown:
		verdict.Error = reasonOf(text)
	}
	suite.add(verdict)
	for _, finding := range r.Findings {
		c, text := junitCase{Name: finding.ID}, findingText(r.New.Site, finding)
		switch reason := (&junitReason{finding.Title + ": " + extent(finding), finding.Severity.String(), text}); {
		case migrate.InDoubt(finding):
			c.Error = reason
		case r.Stops(finding):
			c.Failure = reason
		default:
			c.Output = text
		}
		suite.add(c)
	}
	for _, finding := range r.Accepted {
		suite.add(junitCase{Name: finding.ID, Skipped: reasonOf("Accepted"), Output: findingText(r.New.Site, finding)})
	}
	return suite
}
