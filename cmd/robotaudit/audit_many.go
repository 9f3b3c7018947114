package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
)

// many audits the sites of a configuration.
func (a *auditFlags) many(ctx context.Context, c *console) error {
	sites, err := a.portfolio()
	if err != nil {
		return err
	}
	for _, note := range sites.Notes {
		c.print(note)
	}
	namesLogin := func(site config.Site) bool {
		return strings.Contains(site.Values["auth"].Text(), settings.AuthVariable)
	}
	if os.Getenv(settings.AuthVariable) != "" && !slices.ContainsFunc(a.config.Sites, namesLogin) {
		c.say(fmt.Sprintf(`%s is not used with --config: put auth: "${%[1]s}" under the one site that it is for`, settings.AuthVariable))
	}
	if a.config.site != "" {
		return a.oneOf(ctx, c, sites)
	}

	board := c.newBoard(len(sites.Entries))
	index, worst, err := job.AuditAll(ctx, sites, board.watch)
	board.bars.Wait()
	if err != nil {
		return err
	}
	return c.showIndex(index, sites.Out, worst)
}

// oneOf audits the site that --site names, with all its settings, and leaves the index alone.
func (a *auditFlags) oneOf(ctx context.Context, c *console, sites config.Portfolio) error {
	i, err := a.config.Choose(os.Getenv, config.Choice{Name: a.config.site})
	if err != nil {
		return err
	}
	entry := sites.Entries[i]
	result, err := job.Audit(ctx, entry, c.forJob())
	if err != nil {
		return err
	}
	return c.showAudit(result, entry.Settings.Out, entry.Settings.Report.FailOn)
}

// portfolio returns the configuration's sites with the flags laid over them.
func (a *auditFlags) portfolio() (config.Portfolio, error) {
	for _, setting := range new(settings.Site).Table() {
		if setting.Reach != settings.AllSites && a.flags.Changed(setting.Flag) {
			return config.Portfolio{}, audit.BadInputf("--%s is about one site, and with --config it would go to all: put it under that site in the file", setting.Flag)
		}
	}
	if a.parallel < 0 || a.parallel > config.MaxParallel {
		return config.Portfolio{}, audit.BadInputf("--parallel must be from 1 to %d", config.MaxParallel)
	}
	sites, err := a.config.portfolio(a.dir)
	sites.Parallel = cmp.Or(a.parallel, sites.Parallel)
	for i := range sites.Entries {
		err = cmp.Or(err, a.flags.apply(&sites.Entries[i].Settings))
	}
	return sites, err
}
