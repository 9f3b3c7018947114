package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/store"
)

// reportFlags holds the report command's flags.
type reportFlags struct {
	siteFlags
	which  store.Filter
	dir    string
	config configFlags
}

func reportCommand(c *console) *cobra.Command {
	r := reportFlags{which: store.Filter{Current: true}}
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Judge and report a stored audit again, offline",
		Long: `Judge a stored audit again, for other crawlers or under another robots.txt, and
write its reports afresh. The site is not contacted.`,
		Example: `  robotaudit report audits/example.com --agents all
  robotaudit report audits/example.com --robots draft.txt
  robotaudit report audits/example.com --config clients.yaml --xlsx --pdf`,
		Args: takes(1, 1, "one folder that an audit wrote"),
		RunE: func(command *cobra.Command, arguments []string) error {
			return r.run(command.Context(), c, arguments[0])
		},
	}
	r.siteFlags = siteFlagsOf(command)
	r.addWithDefault("agents", "those of the audit")
	r.add("robots")
	r.Int64Var((*int64)(&r.which.ID), "run", 0, "the `NUMBER` of an earlier run (default the latest)")
	r.StringVar(&r.dir, "out", "", "write the reports to this `DIR` (default the audit's own, or with --robots its folder draft)")
	r.config.addFlags(r.FlagSet, storedConfigHelp)
	r.add("accept", "fail-on", "xlsx", "junit", "pdf")
	c.addReportFlags(r.FlagSet, &r.config.brandFlags)
	return command
}

func (r *reportFlags) run(ctx context.Context, c *console, dir string) (err error) {
	stored, err := job.OpenStored(ctx, dir, r.which)
	if err != nil {
		return err
	}
	defer stored.Close()
	if err := r.config.load(c); err != nil {
		return err
	}
	site := settings.New(c.catalogue)
	site.Out, site.Agents = cmp.Or(r.dir, stored.Dir), []string{stored.Run.Agents}
	if err := r.apply(&site); err != nil {
		return err
	}
	if site.Robots != "" && r.dir == "" { // the live reports stay as they are
		site.Out = filepath.Join(stored.Dir, "draft")
	}
	if err := r.config.applyToStored(&site, stored); err != nil {
		return err
	}
	result, err := stored.Report(ctx, site, c.forJob())
	if err != nil {
		return err
	}
	return c.showAudit(result, site.Out, site.Report.FailOn)
}
