package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit/migrate"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/migration"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

func migrateCommand(c *console) *cobra.Command {
	settings := migration.Settings{New: job.Settings{Catalogue: c.catalogue}}
	var out output
	command := &cobra.Command{
		Use:   "migrate --from OLD --to NEW",
		Short: "Rehearse a site's replacement, and say go or no-go",
		Long: `Follow every URL of the old site on the new one, under the robots.txt that will
go live, and say go or no-go with what would be lost. It writes migration.html,
migration.csv, migration.json, findings.csv and junit.xml.

For a new site behind a password, set ROBOTAUDIT_AUTH=user:password. Credentials
go to --to only. On launch day, point --to at the live site and add --verify.

Exit codes: 0 go, 1 no-go, 2 wrong usage or input, 3 could not find out.`,
		Example: `  robotaudit migrate --from example.com --to staging.example.com --robots launch.txt --urls search-console.zip
  robotaudit migrate --from audits/example.com --to ./public --map redirects.xlsx
  robotaudit migrate --from old.example --to staging.new.example --base-url new.example --robots launch.txt
  robotaudit migrate --from example.com --to example.com --robots launch.txt --verify`,
		Args: takes(0, 0, "no arguments: name the sites with --from and --to"),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if settings.New.Report, err = out.reportOptions(nil); err != nil {
				return err
			}
			result, dir, err := settings.Rehearse(command.Context(), c.forJob())
			if err != nil {
				return err
			}
			c.status("")
			if !c.quiet || out.format != report.Table {
				err = exit.Failed(c.screen().Migration(result, out.format, dir))
			} else if result.Decision != migrate.Go { // an exit code alone would leave a build's owner guessing
				c.print(result.Headline().Text + " " + strings.Join(result.Reasons, " "))
			}
			if err != nil {
				return err
			}
			return exit.Silently(migration.ExitCode(result.Decision))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	migrationFlags(flags, &settings)
	thresholdFlags(flags, &settings.Options)
	paceFlags(flags, &settings.New.Connection)
	accessFlags(flags, &settings.New.Connection)
	formatFlag(flags, &out.format)
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, why it is no go, and what --format json or csv asks for")
	out.addBrandFlags(flags)
	return command
}

func migrationFlags(flags *pflag.FlagSet, settings *migration.Settings) {
	site := &settings.New
	flags.StringVar(&settings.From, "from", "", "the `OLD` site: its address, or the folder of its audit")
	flags.StringVar(&site.Address, "to", "", "the `NEW` site: a staging address, a folder of built files, or the live site")
	flags.StringVar(&site.BaseURL, "base-url", "", "the `URL` that the new site will have (default the old site's)")
	flags.StringVar(&site.Robots, "robots", "", "the robots.txt `FILE` that will go live (default the new site's own)")
	flags.StringVar(&settings.OldRobots, "old-robots", "", "the robots.txt `FILE` that a domain left behind will keep (default the new one)")
	listFlags(flags, &site.List)
	flags.StringVar(&settings.Map, "map", "", "a CSV or xlsx `FILE` of planned redirects: old address, new address")
	flags.BoolVar(&settings.Verify, "verify", false, "launch day: compare what is served with --robots and --map")
	flags.StringVar(&site.Out, "out", "", "the `DIR` for the reports and both audits (default audits/HOST-migration)")
	flags.Int64Var((*int64)(&settings.Run), "run", 0, "the `NUMBER` of the run in --from's folder (default the live site's latest)")
	agentsFlag(flags, &site.Agents, agents.Default)
	flags.BoolVar(&site.Scope.SameOrigin, "same-origin", false, "contact no origin but --from and --to")
	flags.BoolVar(&site.Scope.FetchBlocked, "fetch-blocked", false, "fetch blocked pages of the old site too")
	flags.IntVar(&site.MaxPages, "max-pages", 0, "fetch at most `N` pages of each site")
	flags.DurationVar(&site.MaxTime, "max-time", 0, "stop crawling each site after this long, such as 30m")
}

func thresholdFlags(flags *pflag.FlagSet, options *migrate.Options) {
	flags.Var(&options.MaxLostClicks, "max-lost-clicks", "the clicks that may be lost, such as 2% or 500 (default: nothing may be lost)")
	flags.Var(&options.MaxLostURLs, "max-lost-urls", "the old URLs that may be lost, such as 1% or 20")
	flags.IntVar(&options.MaxHops, "max-hops", migrate.DefaultMaxHops, "a chain of more than `N` redirects is a bad one")
	flags.IntVar(&options.MaxToHome, "max-to-home", migrate.DefaultMaxToHome, "more than `N` pages sent to the home page are bad redirects")
	options.FailOn = finding.Critical
	failOnFlag(flags, &options.FailOn, "critical")
	flags.StringSliceVar(&options.Accept, "accept", nil, "the `ID` of a finding that is known, and stops nothing")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "leave out URLs that match this `PATTERN`, written as in robots.txt")
	flags.BoolVar(&options.SkipOtherHosts, "skip-other-hosts", false, "leave out listed URLs on hosts that are not moving")
}
