package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/migrate"
	"robotaudit/audit/policy"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

func migrateCommand(c *console) *cobra.Command {
	var flags siteFlags
	migration := job.Migration{New: settings.New(nil)}
	migration.New.Report.FailOn = finding.Critical
	var brand config.BrandFlags
	command := &cobra.Command{
		Use:   "migrate --from OLD --to NEW",
		Short: "Rehearse a site's replacement, and say go or no-go",
		Long: `Follow every URL of the old site on the new one, under the robots.txt that will
go live, and say go or no-go with what would be lost. It writes migration.html,
migration.csv, migration.json, findings.csv and junit.xml. For pages that are lost
and can be found on the new site, it writes redirects.suggested.csv.

For a new site behind a password, set ROBOTAUDIT_AUTH=user:password. Credentials
go to --to only. On launch day, point --to at the live site.

Exit codes: 0 go, 1 no-go, 2 wrong usage or input, 3 could not find out.`,
		Example: `  robotaudit migrate --from example.com --to staging.example.com --robots launch.txt --urls search-console.zip
  robotaudit migrate --from audits/example.com --to ./public --map redirects.xlsx
  robotaudit migrate --from old.example --to staging.new.example --base-url new.example --robots launch.txt
  robotaudit migrate --from example.com --to example.com --robots launch.txt --verify`,
		Args: takes(0, 0, "no arguments: name the sites with --from and --to"),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			migration.New.Catalogue = c.catalogue
			if err := flags.read(&migration.New); err != nil {
				return err
			}
			if migration.New.Report.Brand, err = report.NewBrand(brand.Name, brand.Logo, brand.Colour); err != nil {
				return audit.BadInput(err)
			}
			migration.Options.FailOn, migration.Options.Exclude = migration.New.Report.FailOn, migration.New.Scope.Exclude
			result, dir, err := migration.Rehearse(command.Context(), c.forJob())
			if err != nil {
				return err
			}
			c.status("")
			if c.showsResult() {
				err = c.screen().Migration(result, c.format, dir)
			} else if result.Decision != migrate.Go { // an exit code alone would leave a build's owner guessing
				c.print(result.Headline().Text + " " + strings.Join(result.Reasons, " "))
			}
			return cmp.Or(err, answer(map[migrate.Decision]job.Answer{migrate.NoGo: job.ActionNeeded, migrate.Unknown: job.Unknown}[result.Decision]))
		},
	}
	flags = siteFlagsOf(command)
	migrationFlags(flags, &migration)
	thresholdFlags(flags, &migration.Options)
	flags.add("concurrency", "rate")
	flags.addAccess()
	c.addFormatFlag(flags.FlagSet)
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, why it is no go, and what --format json or csv asks for")
	addBrandFlags(flags.FlagSet, &brand)
	return command
}

func migrationFlags(flags siteFlags, m *job.Migration) {
	flags.StringVar(&m.From, "from", "", "the `OLD` site: its address, or the folder of its audit")
	flags.StringVar(&m.New.Address, "to", "", "the `NEW` site: a staging address, a folder of built files, or the live site")
	flags.addAs("base-url", "the `URL` that the new site will have (default the old site's)")
	flags.addAs("robots", "the robots.txt `FILE` that will go live (default the new site's own)")
	flags.StringVar(&m.OldRobots, "old-robots", "", "the robots.txt `FILE` that a domain left behind will keep (default the new one)")
	flags.addList()
	flags.StringArrayVar(&m.Maps, "map", nil, "a `FILE` of planned redirects: CSV, xlsx, _redirects or vercel.json; of several, the earlier wins")
	flags.BoolVar(&m.Verify, "verify", false, "compare what is served with --robots and --map; the default once --to is live")
	flags.StringVar(&m.New.Out, "out", "", "the `DIR` for the reports and both audits (default audits/HOST-migration)")
	flags.Int64Var((*int64)(&m.Run), "run", 0, "the `NUMBER` of the run in --from's folder (default the live site's latest)")
	flags.add("agents")
	flags.addAs("same-origin", "contact no origin but --from and --to")
	flags.addAs("fetch-blocked", "fetch blocked pages of the old site too")
	flags.add("render", "allow-post", "no-browser-sandbox")
	flags.addAs("max-pages", "fetch at most `N` pages of each site")
	flags.addAs("max-time", "stop crawling each site after this `TIME`, such as 30m")
}

func thresholdFlags(flags siteFlags, options *migrate.Options) {
	flags.Var(&options.MaxLostClicks, "max-lost-clicks", "the clicks that may be lost, such as 2% or 500 (default: nothing may be lost)")
	flags.Var(&options.MaxLostURLs, "max-lost-urls", "the old URLs that may be lost, such as 1% or 20")
	flags.IntVar(&options.MaxHops, "max-hops", migrate.DefaultMaxHops, "a chain of more than `N` redirects is a bad one")
	flags.IntVar(&options.MaxToHome, "max-to-home", migrate.DefaultMaxToHome, "more than `N` pages sent to the home page are bad redirects")
	flags.addWithDefault("fail-on", "critical")
	flags.Func("accept", "a known finding that stops nothing, as `ID`, or ID=PATTERN for some of its URLs only", func(text string) error {
		accepted, err := policy.ParseAcceptances(text)
		options.Accept = append(options.Accept, accepted...)
		return err
	})
	flags.add("exclude")
	flags.BoolVar(&options.SkipOtherHosts, "skip-other-hosts", false, "leave out listed URLs on hosts that are not moving")
}
