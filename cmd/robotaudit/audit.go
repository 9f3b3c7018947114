package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
)

// auditing holds the audit command's flags.
type auditing struct {
	settings job.Settings
	config   configured
	parallel int
	out      output
}

const auditTakes = "one site (a URL, a host name or a folder), or --config FILE"

func auditCommand(c *console) *cobra.Command {
	a := auditing{settings: job.Settings{Catalogue: c.catalogue}}
	settings := &a.settings
	command := &cobra.Command{
		Use:   "audit SITE | --config FILE",
		Short: "Crawl a site, judge every URL and write reports",
		Long: `Crawl a site and its sitemaps, judge every URL for every chosen crawler, and write
report.html, CSV files, summary.json and audit.db into the site's folder.

SITE is a URL, a bare host name, or a folder of built files (with --base-url).
For a site behind a password, set ROBOTAUDIT_AUTH=user:password.

--config audits every site of a YAML file or a plain list of domains, and writes
index.html beside their folders. Flags override the file. Given a SITE as well, it
supplies only that site's policy, its accepted findings and the brand.`,
		Example: `  robotaudit audit https://example.com
  robotaudit audit example.com --urls search-console.zip --agents search,ai
  robotaudit audit ./public --base-url https://example.com --fail-on critical
  robotaudit audit https://staging.example.com --base-url https://example.com --robots launch.txt
  robotaudit audit --config clients.yaml --pdf`,
		Args: takes(0, 1, auditTakes),
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			if len(arguments) == 0 && a.config.file == "" {
				return flagError(command, errors.New("audit takes "+auditTakes))
			}
			if err := a.config.load(c.catalogue); err != nil {
				return err
			}
			if settings.Report, err = a.out.reportOptions(a.config.Config); err != nil {
				return err
			}
			if len(arguments) == 0 {
				return a.many(command, c)
			}
			settings.Address = arguments[0]
			return a.one(command.Context(), c)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&settings.Out, "out", "", "the `DIR` for the site's database and reports (default audits/HOST); with --config, for all the sites' folders")
	a.config.addFlags(flags, "a `FILE` of sites: YAML, or a list of domains")
	flags.IntVar(&a.parallel, "parallel", 0, fmt.Sprintf("with --config, audit `N` sites at once (default %d)", config.DefaultParallel))
	agentsFlag(flags, &settings.Agents, agents.Default)
	flags.StringVar(&settings.Robots, "robots", "", "a `FILE` that stands in for the site's robots.txt")
	flags.StringVar(&settings.BaseURL, "base-url", "", "the `URL` that a folder or a staging host will have once live")
	listFlags(flags, &settings.List)
	crawlFlags(flags, settings)
	flags.BoolVar(&settings.Fresh, "fresh", false, "ask caches and CDNs on the way for a new copy of each page, to see a deploy at once")
	flags.BoolVar(&settings.Probe, "probe", false, "request a few pages under crawlers' User-Agent strings, to see if a CDN refuses them")
	paceFlags(flags, &settings.Connection)
	accessFlags(flags, &settings.Connection)
	a.out.addFlags(flags, c)
	return command
}

// one audits the site that the argument names.
func (a *auditing) one(ctx context.Context, c *console) error {
	target, err := audit.ParseTarget(a.settings.Address, a.settings.BaseURL)
	if err != nil {
		return err
	}
	if a.settings.Policy, err = a.config.expectations(target.Start, ""); err != nil {
		return err
	}
	prepared, err := a.settings.Prepare(ctx, c.forJob())
	if err != nil {
		return err
	}
	result, err := prepared.Run(ctx)
	if err != nil {
		return err
	}
	return a.out.deliver(c, result, prepared.Dir)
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
