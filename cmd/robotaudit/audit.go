package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
)

func auditCommand(c *console) *cobra.Command {
	var settings job.Settings
	var out output
	command := &cobra.Command{
		Use:   "audit SITE",
		Short: "Crawl a site, judge every URL and write reports",
		Long: `Crawl a site and its sitemaps, judge every URL for every chosen crawler, and write
report.html, CSV files, summary.json and audit.db into the site's folder.

SITE is a URL, a bare host name, or a folder of built files (with --base-url).
For a site behind a password, set ROBOTAUDIT_AUTH=user:password.`,
		Example: `  robotaudit audit https://example.com
  robotaudit audit example.com --urls search-console.zip --agents search,ai
  robotaudit audit ./public --base-url https://example.com --fail-on critical
  robotaudit audit https://staging.example.com --base-url https://example.com --robots launch.txt`,
		Args: takes(1, 1, "one site: a URL, a host name or a folder"),
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			settings.Site = arguments[0]
			if settings.Report, err = out.reportOptions(); err != nil {
				return err
			}
			prepared, err := settings.Prepare(command.Context(), c.forJob())
			if err != nil {
				return err
			}
			result, err := prepared.Run(command.Context())
			if err != nil {
				return err
			}
			return out.deliver(c, result, prepared.Dir)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&settings.Out, "out", "", "the `DIR` for the site's database and reports (default audits/HOST)")
	agentsFlag(flags, &settings.Agents, agents.Default)
	flags.StringVar(&settings.Robots, "robots", "", "a `FILE` that stands in for the site's robots.txt")
	flags.StringVar(&settings.BaseURL, "base-url", "", "the `URL` that a folder or a staging host will have once live")
	listFlags(flags, &settings.List)
	crawlFlags(flags, &settings)
	flags.BoolVar(&settings.Probe, "probe", false, "request a few pages under crawlers' User-Agent strings, to see if a CDN refuses them")
	paceFlags(flags, &settings.Connection)
	accessFlags(flags, &settings.Connection)
	out.addFlags(flags, c)
	return command
}

func crawlFlags(flags *pflag.FlagSet, settings *job.Settings) {
	scope := &settings.Scope
	flags.StringArrayVar(&scope.Sitemaps, "sitemap", nil, "a sitemap's `URL`, beside those that robots.txt names")
	flags.BoolVar(&scope.NoCrawl, "no-crawl", false, "judge the URLs of sitemaps and lists, and fetch no page")
	flags.BoolVar(&scope.FetchBlocked, "fetch-blocked", false, "fetch pages that robots.txt closes; for sites that you manage")
	flags.BoolVar(&scope.SameOrigin, "same-origin", false, "contact no other origin; its URLs are unknown")
	flags.StringArrayVar(&scope.Include, "include", nil, "audit only pages that match this `PATTERN`, written as in robots.txt")
	flags.StringArrayVar(&scope.Exclude, "exclude", nil, "leave out URLs that match this `PATTERN`")
	flags.IntVar(&settings.MaxPages, "max-pages", 0, "fetch at most `N` pages")
	flags.DurationVar(&settings.MaxTime, "max-time", 0, "stop crawling after this long, such as 30m, and report what was seen")
	flags.IntVar(&settings.PatternLimit, "pattern-limit", crawl.DefaultPatternLimit, "fetch at most `N` pages of a pattern that looks endless")
	flags.BoolVar(&settings.Resume, "resume", false, "go on with the folder's unfinished run")
}
