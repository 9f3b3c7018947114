package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

// addReportFlags adds the flags of the commands that print an audit.
func (c *console) addReportFlags(flags *pflag.FlagSet, brand *config.BrandFlags) {
	c.addFormatFlag(flags)
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, and what --format json or csv asks for")
	addBrandFlags(flags, brand)
}

func addBrandFlags(flags *pflag.FlagSet, brand *config.BrandFlags) {
	flags.StringVar(&brand.Name, "brand-name", "", "your agency's `NAME`, for the report")
	flags.StringVar(&brand.Logo, "brand-logo", "", "an image `FILE` for the report")
	flags.StringVar(&brand.Colour, "brand-color", "", "the report's accent `COLOR`, such as #0b5fff")
}

// showAudit prints a result whose reports are in dir, and returns its answer.
func (c *console) showAudit(result *audit.Result, dir string, failOn finding.Severity) error {
	c.status("")
	switch {
	case c.showsResult():
		if err := c.screen().Audit(result, c.format, filepath.Join(dir, report.HTMLFile)); err != nil {
			return err
		}
	case result.Inconclusive: // an exit code alone would leave a cron job's owner guessing
		c.print(string(result.Site.Home.Name) + ": " + result.Headline().Text + " " + result.Headline().Detail)
	}
	return answer(job.AnswerOf(result, failOn))
}

// showIndex prints an index that is in dir, and returns the worst answer as an error.
func (c *console) showIndex(index report.Index, dir string, worst job.Answer) (err error) {
	if c.showsResult() {
		err = c.screen().Index(index, c.format, filepath.Join(dir, report.IndexFile))
	}
	for _, row := range index.Sites {
		if row.Status == audit.NotChecked {
			c.print(row.Name + " was not checked: " + row.Problem)
		}
	}
	return cmp.Or(err, answer(worst))
}
