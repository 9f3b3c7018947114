// Package report writes the files of an audit, a migration and an index of sites:
// HTML, CSV, JSON, xlsx, JUnit and PDF. It decides nothing.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/xuri/excelize/v2"

	"robotaudit/audit"
	"robotaudit/audit/browser"
	"robotaudit/matcher/finding"
)

// The files that other programs look for.
const (
	HTMLFile    = "report.html"
	SummaryFile = "summary.json"
)

// The files that are written on request.
const (
	workbookFile = "report.xlsx"
	junitFile    = "junit.xml"
	pdfFile      = "report.pdf"
)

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
	files := []file{{HTMLFile, func(w io.Writer) error { return writeHTML(w, r, options.Brand) }}}
	for _, table := range tables(r) {
		files = append(files, file{table.Name + ".csv", table.WriteCSV})
	}
	stale := []string{pdfFile} // an earlier run's extra reports would pass for this one's
	if options.XLSX {
		files = append(files, file{workbookFile, func(w io.Writer) error { return writeWorkbook(w, r, options.Brand, excelize.TotalRows) }})
	} else {
		stale = append(stale, workbookFile)
	}
	if options.JUnit {
		files = append(files, file{junitFile, func(w io.Writer) error { return writeJUnit(w, r, cmp.Or(options.FailOn, finding.Warning)) }})
	} else {
		stale = append(stale, junitFile)
	}
	// Last, so that a program that waits for it finds the rest in place.
	files = append(files, file{SummaryFile, JSON(r.Summary())})
	if err := replace(dir, files); err != nil {
		return err
	}
	if err := remove(dir, stale...); err != nil || !options.PDF {
		return err
	}
	// By itself, so that a browser's failure costs no other report.
	return replace(dir, []file{{pdfFile, func(w io.Writer) error { return printPDF(ctx, w, filepath.Join(dir, HTMLFile)) }}})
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
