package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/store"
)

func reportCommand(c *console) *cobra.Command {
	var agents, robots, dir string
	var run int64
	var file configured
	var out output
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Judge and report a stored audit again, offline",
		Long: `Judge a stored audit again, for other crawlers or under another robots.txt, and
write its reports afresh. The site is not contacted.`,
		Example: `  robotaudit report audits/example.com --agents all
  robotaudit report audits/example.com --robots draft.txt --out draft-report
  robotaudit report audits/example.com --config clients.yaml --xlsx --pdf`,
		Args: takes(1, 1, "one folder that an audit wrote"),
		RunE: func(command *cobra.Command, arguments []string) error {
			ctx := command.Context()
			if err := file.load(c.catalogue); err != nil {
				return err
			}
			options, err := out.reportOptions(file.Config)
			if err != nil {
				return err
			}
			stored, err := job.OpenStored(ctx, arguments[0], store.Filter{ID: store.RunID(run)})
			if err != nil {
				return err
			}
			defer stored.Close()
			judging := audit.Judging{Catalogue: c.catalogue}
			if judging.Agents, err = job.ChooseAgents(c.catalogue, stored.Agents(agents), c.say); err != nil {
				return err
			}
			if judging.Robots, err = input.StandIn(ctx, robots, c.stdin, fetch.Options{}); err != nil {
				return err
			}
			if judging.Policy, err = file.expectations(weburl.Restore(stored.Run.StartURL), filepath.Base(stored.Dir)); err != nil {
				return err
			}
			dir = cmp.Or(dir, stored.Dir)
			result, err := stored.Report(ctx, dir, judging, options)
			if err != nil {
				return err
			}
			return out.deliver(c, result, dir)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	agentsFlag(flags, &agents, "those of the audit")
	flags.StringVar(&robots, "robots", "", "a `FILE` that stands in for the site's robots.txt")
	flags.Int64Var(&run, "run", 0, "the `NUMBER` of an earlier run (default the latest)")
	flags.StringVar(&dir, "out", "", "write the reports to this `DIR` (default the audit's own)")
	file.addFlags(flags, "a configuration `FILE`, for the site's policy, its accepted findings and the brand")
	out.addFlags(flags, c)
	return command
}
