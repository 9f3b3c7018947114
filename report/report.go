// Package report writes the files of an audit, a migration and an index of sites:
// HTML, CSV, JSON, xlsx, JUnit and PDF. It decides nothing.
package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit"
	"robotaudit/audit/browser"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

// The files that other programs look for.
const (
	HTMLFile      = "report.html"
	SummaryFile   = "summary.json"
	SuggestedFile = "robots.suggested.txt"
)

// The files that are written on request, and from then on kept up to date.
const (
	workbookFile = "report.xlsx"
	junitFile    = "junit.xml"
	pdfFile      = "report.pdf"
	outdatedPDF  = "report.outdated.pdf"
)

// OccasionalFiles returns those that only some audits have, and that must not outlast their audit.
func OccasionalFiles() []string { return append(visitFiles(), SuggestedFile, settingsFile) }

// Options say how reports look, and which to write beside the usual ones.
type Options struct {
	Brand            Brand
	XLSX, JUnit, PDF bool
	FailOn           finding.Severity // the least that fails a JUnit case; 0 for a warning
}

// Check says whether the reports can be made, so that no crawl is wasted.
func (o Options) Check() error {
	if !o.PDF {
		return nil
	}
	if _, err := browser.Find(); err != nil {
		return fmt.Errorf("a PDF needs a browser, and %w: install one, or print report.html by hand", err)
	}
	return nil
}

// Write puts an audit's reports into a folder.
func Write(ctx context.Context, dir string, r *audit.Result, options Options) error {
	files := []file{{HTMLFile, func(w io.Writer) error { return writeHTML(w, r, options.Brand) }}, fileOfSettings(options.Brand, r.Policy)}
	for _, table := range tables(r) {
		files = append(files, file{table.Name + ".csv", table.WriteCSV})
	}
	if r.Visits == nil {
		files = append(files, lists.Map(visitFiles(), func(name string) file { return file{name: name} })...)
	}
	if options.XLSX || exists(dir, workbookFile) {
		files = append(files, file{workbookFile, func(w io.Writer) error { return writeWorkbook(w, r, options.Brand, excelize.TotalRows) }})
	}
	if options.JUnit || exists(dir, junitFile) {
		files = append(files, file{junitFile, func(w io.Writer) error { return writeJUnit(w, r, cmp.Or(options.FailOn, finding.Warning)) }})
	}
	if r.Suggested != nil {
		files = append(files, file{SuggestedFile, func(w io.Writer) error {
			_, err := w.Write(r.Suggested)
			return err
		}})
	} else if !judgedSuggestion(dir, r) {
		files = append(files, file{name: SuggestedFile})
	}
	hadPDF := exists(dir, pdfFile)
	if hadPDF { // under its own name it would pass for this run's, should the browser fail
		files = append(files, file{name: pdfFile}, file{outdatedPDF, copyOf(filepath.Join(dir, pdfFile))})
	}
	// Last, so that a program that waits for it finds the rest in place.
	files = append(files, file{SummaryFile, JSON(r.Summary())})
	if err := replace(dir, files); err != nil || !options.PDF && !hadPDF {
		return err
	}
	// The PDF comes after them, so that a browser's failure costs no other report.
	pdf := file{pdfFile, func(w io.Writer) error { return printPDF(ctx, w, filepath.Join(dir, HTMLFile)) }}
	if err := replace(dir, []file{pdf, {name: outdatedPDF}}); options.PDF {
		return err
	}
	return nil
}

// judgedSuggestion reports whether an earlier suggestion is the very file which was judged, as when the user is trying it with --robots.
func judgedSuggestion(dir string, r *audit.Result) bool {
	old, err := os.ReadFile(filepath.Join(dir, SuggestedFile))
	return err == nil && r.Site.Run.Draft() && bytes.Equal(old, r.Site.Home.Robots.Body)
}

func copyOf(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		content, err := os.ReadFile(path)
		if err == nil {
			_, err = w.Write(content)
		}
		return err
	}
}

// JSON returns a function that writes a value as indented JSON.
func JSON[T any](value T) func(io.Writer) error {
	return func(w io.Writer) error {
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(value)
	}
}
