package main

import (
	"github.com/spf13/cobra"

	"robotaudit/audit/robotsfile"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/finding"
)

func lintCommand(c *console) *cobra.Command {
	var flags siteFlags
	site := settings.New(nil)
	site.Report.FailOn = finding.Critical
	command := &cobra.Command{
		Use:   "lint FILE|URL",
		Short: "Find the mistakes in a robots.txt",
		Long: `Check a robots.txt for lines that crawlers ignore or misread, and for rules that
cost search traffic. Give a file, a site's address, or - for standard input.

Exits with 1 on a finding at --fail-on, and with 3 if the file is unreachable.`,
		Example: `  robotaudit lint robots.txt
  robotaudit lint example.com --fail-on warning`,
		Args: takes(1, 1, "one robots.txt: a file, a URL or -"),
		RunE: func(command *cobra.Command, arguments []string) error {
			site.Catalogue = c.catalogue
			if err := flags.read(&site); err != nil {
				return err
			}
			files, err := site.Connection.Robots(command.Context(), c.stdin, arguments[0])
			if err != nil {
				return err
			}
			file, findings := files[0], files[0].Lint(c.catalogue)
			if served := file.Answer(); served != "" && !robotsfile.Forbidden(file.Robots) { // a refusal is a finding already
				c.say(file.Name + ": " + served)
			}
			if err := c.screen().Lint(file, findings, c.format); err != nil {
				return err
			}
			if failOn := site.Report.FailOn; failOn != 0 && len(findings) > 0 && findings[0].Severity >= failOn {
				return answer(job.ActionNeeded)
			}
			return nil
		},
	}
	flags = siteFlagsOf(command)
	flags.addWithDefault("fail-on", "critical")
	c.addFormatFlag(flags.FlagSet)
	flags.addAccess()
	return command
}
