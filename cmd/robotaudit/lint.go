package main

import (
	"github.com/spf13/cobra"

	"robotaudit/audit/robotsfile"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/input"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

func lintCommand(c *console) *cobra.Command {
	var connection input.Connection
	var format report.Format
	failOn := finding.Critical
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
			files, err := connection.Robots(command.Context(), c.stdin, arguments[0])
			if err != nil {
				return err
			}
			file, findings := files[0], files[0].Lint(c.catalogue)
			if answer := file.Answer(); answer != "" && !robotsfile.Forbidden(file.Robots) { // that one is a finding
				c.say(file.Name + ": " + answer)
			}
			if err := c.screen().Lint(file, findings, format); err != nil {
				return exit.Failed(err)
			}
			if failOn != 0 && len(findings) > 0 && findings[0].Severity >= failOn {
				return exit.Silently(exit.No)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	failOnFlag(flags, &failOn, failOn.String())
	formatFlag(flags, &format)
	accessFlags(flags, &connection)
	return command
}
