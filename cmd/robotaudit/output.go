package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

// output is how audit and report hand over a result.
type output struct {
	format report.Format
	failOn finding.Severity

	xlsx, junit, pdf bool

	brandName, brandLogo, brandColour string
}

func (o *output) addFlags(flags *pflag.FlagSet, c *console) {
	formatFlag(flags, &o.format)
	failOnFlag(flags, &o.failOn, "never")
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, and what --format json or csv asks for")
	flags.BoolVar(&o.xlsx, "xlsx", false, "also write report.xlsx")
	flags.BoolVar(&o.junit, "junit", false, "also write junit.xml, with a case for each check")
	flags.BoolVar(&o.pdf, "pdf", false, "also write report.pdf, through Chromium, Chrome or Edge")
	o.addBrandFlags(flags)
}

func (o *output) addBrandFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.brandName, "brand-name", "", "your agency's `NAME`, for the report")
	flags.StringVar(&o.brandLogo, "brand-logo", "", "an image `FILE` for the report")
	flags.StringVar(&o.brandColour, "brand-color", "", "the report's accent `COLOR`, such as #0b5fff")
}

// reportOptions fills in the brand from a configuration, which may be nil.
func (o *output) reportOptions(file *config.Config) (options report.Options, err error) {
	options = report.Options{XLSX: o.xlsx, JUnit: o.junit, PDF: o.pdf, FailOn: o.failOn}
	options.Brand, err = cmp.Or(file, &config.Config{}).ExpandBrand(os.Getenv, o.brandName, o.brandLogo, o.brandColour)
	return options, cmp.Or(err, options.Check())
}

// deliver prints a result whose reports are in dir, and returns its exit code.
func (o *output) deliver(c *console, result *audit.Result, dir string) error {
	c.status("")
	switch {
	case !c.quiet || o.format != report.Table:
		if err := c.screen().Audit(result, o.format, filepath.Join(dir, report.HTMLFile)); err != nil {
			return exit.Failed(err)
		}
	case result.Failed: // an exit code alone would leave a cron job's owner guessing
		c.print(string(result.Site.Home.Name) + ": " + result.Headline().Text + " " + result.Headline().Detail)
	}
	return exit.Silently(job.ExitCode(result, o.failOn))
}
