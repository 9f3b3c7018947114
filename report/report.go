// Package report draws results for people and programs: on a terminal, and as
// HTML, CSV, JSON, xlsx, JUnit and PDF files. It decides nothing.
package report

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"

	"robotaudit/audit"
	"robotaudit/matcher/lint"
	"robotaudit/report/browser"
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
	FailOn           lint.Severity // the least that fails a JUnit case; 0 for a warning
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

// A file is a report and the function that writes it.
type file struct {
	name  string
	write func(io.Writer) error
}

// Write puts an audit's reports into a folder.
func Write(ctx context.Context, dir string, r *audit.Result, options Options) error {
	files := []file{{HTMLFile, func(w io.Writer) error { return writeHTML(w, r, options.Brand) }}}
	for _, sheet := range sheets(r) {
		files = append(files, file{sheet.name + ".csv", sheet.writeCSV})
	}
	if options.XLSX {
		files = append(files, file{workbookFile, func(w io.Writer) error { return writeWorkbook(w, r, options.Brand, excelize.TotalRows) }})
	}
	if options.JUnit {
		files = append(files, file{junitFile, func(w io.Writer) error { return writeJUnit(w, r, cmp.Or(options.FailOn, lint.Warning)) }})
	}
	// Last, so that a program that waits for it finds the rest in place.
	files = append(files, file{SummaryFile, func(w io.Writer) error { return writeJSON(w, r.Summary()) }})
	if err := replace(dir, files); err != nil {
		return err
	}
	if err := removeStale(dir, options); err != nil || !options.PDF {
		return err
	}
	// By itself, so that a browser's failure costs no other report.
	return replace(dir, []file{{pdfFile, func(w io.Writer) error { return printPDF(ctx, w, filepath.Join(dir, HTMLFile)) }}})
}

// removeStale removes the extra reports of an earlier run, which would pass for this one's.
func removeStale(dir string, options Options) error {
	for name, fresh := range map[string]bool{workbookFile: options.XLSX, junitFile: options.JUnit, pdfFile: false} {
		if fresh {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// replace writes every file under another name and renames none until all are
// whole, so that a failure leaves the earlier reports as they were.
func replace(dir string, files []file) error {
	draft := func(f file) string { return filepath.Join(dir, "."+f.name+".new") }
	var writers errgroup.Group
	for _, f := range files {
		writers.Go(func() error {
			if err := create(draft(f), f.write); err != nil {
				return fmt.Errorf("writing %s: %w", filepath.Join(dir, f.name), withoutPath(err))
			}
			return nil
		})
	}
	err := writers.Wait()
	for _, f := range files {
		if err == nil {
			err = os.Rename(draft(f), filepath.Join(dir, f.name))
		}
		if err != nil {
			_ = os.Remove(draft(f)) // the next run overwrites any that is left
		}
	}
	return err
}

func create(path string, write func(io.Writer) error) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 1<<16)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, out.Close())
}

// withoutPath drops the draft's name from an error.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}
