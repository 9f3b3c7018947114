package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/portfolio"
	"robotaudit/report"
)

// many audits the sites of a configuration.
func (a *auditing) many(command *cobra.Command, c *console) error {
	sites, err := a.portfolio(command.Flags())
	if err != nil {
		return err
	}
	for _, note := range sites.Notes {
		c.print(note)
	}
	namesLogin := func(site config.Site) bool { return strings.Contains(site.Auth.Text, input.AuthVariable) }
	if a.settings.Connection.Auth != "" && !slices.ContainsFunc(a.config.Sites, namesLogin) {
		c.say(fmt.Sprintf(`%s is not used with --config: put auth: "${%[1]s}" under the one site that it is for`, input.AuthVariable))
	}
	if a.config.site != "" {
		return a.oneOf(command, c, sites)
	}

	board := c.newBoard(len(sites.Entries))
	index, code, err := portfolio.Run(command.Context(), sites, a.settings.Report.Brand, board.watch)
	board.close()
	if err != nil {
		return err
	}
	return c.showIndex(index, a.out.format, filepath.Join(sites.Out, report.IndexFile), code)
}

// showIndex prints an index that is at path, and returns code as an error.
func (c *console) showIndex(index report.Index, format report.Format, path string, code int) (err error) {
	if !c.quiet || format != report.Table {
		err = c.screen().Index(index, format, path)
	}
	for _, brief := range index.Sites {
		if brief.Status == audit.NotChecked {
			c.print(brief.Name + " was not checked: " + brief.Problem)
		}
	}
	return cmp.Or(exit.Failed(err), exit.Silently(code))
}

// oneOf audits the site that --site names, with all its settings, and leaves the index alone.
func (a *auditing) oneOf(command *cobra.Command, c *console, sites config.Portfolio) error {
	i, err := a.config.Choose(os.Getenv, config.Choice{Name: a.config.site})
	if err != nil {
		return err
	}
	entry := sites.Entries[i]
	entry.Settings.Out, entry.Settings.Report.Brand = sites.Dir(entry), a.settings.Report.Brand
	result, err := portfolio.Audit(command.Context(), entry, c.forJob())
	if err != nil {
		return err
	}
	a.out.failOn = entry.Settings.Report.FailOn
	return a.out.deliver(c, result, entry.Settings.Out)
}

// portfolio returns the configuration's sites with the flags laid over them.
func (a *auditing) portfolio(flags *pflag.FlagSet) (config.Portfolio, error) {
	for _, name := range []string{"header", "cookie", "base-url", "robots", "urls", "url-column", "weight-column", "sitemap"} {
		if flags.Changed(name) {
			return config.Portfolio{}, fmt.Errorf("--%s is about one site, and with --config it would go to all: put it under that site in the file", name)
		}
	}
	if a.parallel < 0 || a.parallel > config.MaxParallel {
		return config.Portfolio{}, fmt.Errorf("--parallel must be from 1 to %d", config.MaxParallel)
	}
	shared := a.settings
	shared.Connection.Auth = "" // goes to no site
	if err := shared.Check(); err != nil {
		return config.Portfolio{}, err
	}
	sites, err := a.config.Expand(os.Getenv)
	sites.Out, sites.Parallel = cmp.Or(a.settings.Out, sites.Out), cmp.Or(a.parallel, sites.Parallel)
	for i := range sites.Entries {
		override(flags, &sites.Entries[i].Settings, shared)
	}
	return sites, err
}

// override copies each setting whose flag was given.
func override(flags *pflag.FlagSet, to *job.Settings, from job.Settings) {
	take(flags, "agents", &to.Agents, from.Agents)
	take(flags, "no-crawl", &to.Scope.NoCrawl, from.Scope.NoCrawl)
	take(flags, "fetch-blocked", &to.Scope.FetchBlocked, from.Scope.FetchBlocked)
	take(flags, "same-origin", &to.Scope.SameOrigin, from.Scope.SameOrigin)
	take(flags, "include", &to.Scope.Include, from.Scope.Include)
	take(flags, "exclude", &to.Scope.Exclude, from.Scope.Exclude)
	take(flags, "max-pages", &to.MaxPages, from.MaxPages)
	take(flags, "max-time", &to.MaxTime, from.MaxTime)
	take(flags, "pattern-limit", &to.PatternLimit, from.PatternLimit)
	take(flags, "resume", &to.Resume, from.Resume)
	take(flags, "fresh", &to.Fresh, from.Fresh)
	take(flags, "probe", &to.Probe, from.Probe)
	take(flags, "concurrency", &to.Connection.Concurrency, from.Connection.Concurrency)
	take(flags, "rate", &to.Connection.Rate, from.Connection.Rate)
	take(flags, "timeout", &to.Connection.Timeout, from.Connection.Timeout)
	take(flags, "ca-cert", &to.Connection.CACert, from.Connection.CACert)
	take(flags, "resolve", &to.Connection.Resolve, from.Connection.Resolve)
	take(flags, "fail-on", &to.Report.FailOn, from.Report.FailOn)
	take(flags, "xlsx", &to.Report.XLSX, from.Report.XLSX)
	take(flags, "junit", &to.Report.JUnit, from.Report.JUnit)
	take(flags, "pdf", &to.Report.PDF, from.Report.PDF)
}

func take[T any](flags *pflag.FlagSet, name string, setting *T, value T) {
	if flags.Changed(name) {
		*setting = value
	}
}
