package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
)

// auditFlags holds the audit command's flags.
type auditFlags struct {
	flags    siteFlags
	dir      string
	config   configFlags
	parallel int
}

const auditTakes = "one site (a URL, a host name or a folder), or --config FILE"

func auditCommand(c *console) *cobra.Command {
	var a auditFlags
	command := &cobra.Command{
		Use:   "audit SITE | --config FILE",
		Short: "Crawl a site, judge every URL and write reports",
		Long: `Crawl a site and its sitemaps, judge every URL for every chosen crawler, and write
report.html, CSV files, summary.json and audit.db into the site's folder.

SITE is a URL, a bare host name, or a folder of built files (with --base-url).
For a site behind a password, set ROBOTAUDIT_AUTH=user:password.

--config audits every site of a YAML file or a plain list of domains, and writes
index.html beside their folders. Flags override the file. Given a SITE as well, it
supplies only that site's policy, its accepted findings and the brand.

Exit codes: 0 the audit ran, whatever it found; 1 a finding is at --fail-on; 2 wrong
usage or input; 3 the site could not be reached or read, the run was interrupted or a
report could not be written. With --config, it is 3 if any site could not be checked.`,
		Example: `  robotaudit audit https://example.com
  robotaudit audit example.com --urls search-console.zip --agents search,ai
  robotaudit audit ./public --base-url https://example.com --fail-on critical
  robotaudit audit https://staging.example.com --base-url https://example.com --robots launch.txt
  robotaudit audit --config clients.yaml --pdf`,
		Args: takes(0, 1, auditTakes),
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) == 0 && a.config.file == "" {
				return flagError(command, errors.New("audit takes "+auditTakes))
			}
			if err := a.config.load(c); err != nil {
				return err
			}
			if len(arguments) == 0 {
				return a.many(command.Context(), c)
			}
			return a.one(command.Context(), c, arguments[0])
		},
	}
	flags := command.Flags()
	flags.StringVar(&a.dir, "out", "", "the `DIR` for the site's database and reports (default audits/HOST); with --config, for all the sites' folders")
	a.config.addFlags(flags, "a `FILE` of sites: YAML, or a list of domains")
	flags.IntVar(&a.parallel, "parallel", 0, fmt.Sprintf("with --config, audit `N` sites at once (default %d)", config.DefaultParallel))
	a.flags = siteFlagsOf(command)
	a.flags.add()
	c.addReportFlags(flags, &a.config.brandFlags)
	return command
}

// one audits the site that the argument names.
func (a *auditFlags) one(ctx context.Context, c *console, address string) error {
	site := settings.New(c.catalogue)
	site.Address, site.Out = address, a.dir
	if err := a.flags.read(&site); err != nil {
		return err
	}
	source, err := audit.ParseSource(site.Address, site.BaseURL)
	if err != nil {
		return audit.BadInput(err)
	}
	if err := a.config.applyTo(&site, source.Start, ""); err != nil {
		return err
	}
	prepared, err := job.Prepare(ctx, site, c.forJob())
	if err != nil {
		return err
	}
	result, err := prepared.Run(ctx)
	if err != nil {
		return err
	}
	return c.showAudit(result, prepared.Dir, site.Report.FailOn)
}
