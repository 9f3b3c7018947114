package report

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/chromedp/chromedp"

	"robotaudit/audit/browser"
)

// printPDF prints a page through a browser.
func printPDF(ctx context.Context, w io.Writer, page string) (err error) {
	address, err := browser.FileURL(page)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	defer func() {
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("the browser did not finish in 3 minutes: print report.html by hand")
		}
	}()
	tab, stop, err := browser.Start(ctx)
	if err != nil {
		return err
	}
	defer stop()
	if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
		return err
	}
	pdf, err := chromedp.Run(tab, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4), chromedp.PDFPreferCSSPageSize(),
		chromedp.PDFPrintBackground(), chromedp.PDFOutlineAndTagged(), chromedp.PDFStream()))
	if err == nil {
		_, err = w.Write(pdf)
	}
	return err
}
