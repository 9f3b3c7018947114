package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/finding"
	"robotaudit/report"
	"robotaudit/report/term"
)

// output is how audit and report hand over a result.
type output struct {
	format term.Format

	brandName, brandLogo, brandColour string
}

func (o *output) addFlags(flags *pflag.FlagSet, c *console) {
	formatFlag(flags, &o.format)
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, and what --format json or csv asks for")
	o.addBrandFlags(flags)
}

func (o *output) addBrandFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.brandName, "brand-name", "", "your agency's `NAME`, for the report")
	flags.StringVar(&o.brandLogo, "brand-logo", "", "an image `FILE` for the report")
	flags.StringVar(&o.brandColour, "brand-color", "", "the report's accent `COLOR`, such as #0b5fff")
}

// brand takes what the flags leave out from a configuration, which may be nil.
func (o *output) brand(file *config.Config) (report.Brand, error) {
	return cmp.Or(file, &config.Config{}).ExpandBrand(os.Getenv, o.brandName, o.brandLogo, o.brandColour)
}

// deliver prints a result whose reports are in dir, and returns its answer.
func (o *output) deliver(c *console, result *audit.Result, dir string, failOn finding.Severity) error {
	c.status("")
	switch {
	case !c.quiet || o.format != term.Table:
		if err := c.screen().Audit(result, o.format, filepath.Join(dir, report.HTMLFile)); err != nil {
			return err
		}
	case result.Failed: // an exit code alone would leave a cron job's owner guessing
		c.print(string(result.Site.Home.Name) + ": " + result.Headline().Text + " " + result.Headline().Detail)
	}
	return answer(job.AnswerOf(result, failOn))
}
