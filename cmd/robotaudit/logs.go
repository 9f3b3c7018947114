package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"robotaudit/audit/fetch"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/report"
	"robotaudit/report/term"
	"robotaudit/store"
)

// logsFlags holds the logs command's flags.
type logsFlags struct {
	siteFlags
	job.Import
	logs        settings.Logs
	dir, robots string
	config      configFlags
}

func logsCommand(c *console) *cobra.Command {
	var l logsFlags
	command := &cobra.Command{
		Use:   "logs FILE... --site DIR | --robots FILE",
		Short: "Show from access logs which crawlers came, and which disobeyed",
		Long: `Read a web server's or CDN's access logs, verify each crawler by its address, and
judge its requests by the robots.txt of that time. FILE is a log, plain or compressed,
a folder of logs, or - for standard input.

It reads gzip and zstd, and recognises these formats: Apache's and nginx's combined
(also with a host or X-Forwarded-For), nginx JSON, Caddy, Traefik, IIS, CloudFront,
ALB, Cloudflare, Google Cloud, Vercel, Netlify, Fastly and Akamai. For others, give
--fields time=ts,client=ip,target=url,status=code,agent=ua with your own names.

--site adds the logs to an audit's database and reports; lines that it has already
are not counted again. --robots stores nothing. Findings do not change the exit code.`,
		Example: `  robotaudit logs /var/log/nginx --site audits/example.com
  robotaudit logs access.log.gz --site audits/example.com --robots-since 2026-03-01
  ssh web1 cat /var/log/apache2/access.log | robotaudit logs - --robots robots.txt`,
		Args: takes(1, math.MaxInt, "one or more logs: files, folders, or - for standard input"),
		RunE: func(command *cobra.Command, paths []string) error {
			if err := l.config.load(c); err != nil {
				return err
			}
			l.logs.Paths, l.Site, l.Console = paths, settings.New(c.catalogue), c.forJob()
			l.Site.Logs = l.logs
			if l.dir != "" {
				return l.intoSite(command.Context(), c)
			}
			if l.robots == "" {
				return flagError(command, errors.New("say what to judge the logs by: an audit's folder with --site DIR, or a file with --robots FILE"))
			}
			return l.underFile(command.Context(), c)
		},
	}
	l.siteFlags = siteFlagsOf(command)
	l.StringVar(&l.dir, "site", "", "the `DIR` that an audit of the site wrote")
	l.StringVar(&l.robots, "robots", "", "a `FILE` that is taken to have been the robots.txt throughout")
	l.Func("robots-since", "your word that the audited robots.txt has stood from this `DATE` until now", func(text string) (err error) {
		l.RobotsSince, err = settings.PastDay(text)
		return err
	})
	for _, setting := range l.logs.Table() {
		if setting.Flag != "" {
			l.Func(setting.Flag, setting.Help, func(text string) error {
				return cmp.Or(settings.Unless(text != "", "it a value, or leave the flag out"), setting.Set(text))
			})
		}
	}
	l.BoolVar(&l.Replace, "replace", false, "forget the logs that were imported before")
	l.StringVar(&l.config.file, "config", "", storedConfigHelp)
	l.add("xlsx", "pdf")
	c.addReportFlags(l.FlagSet, &l.config.brandFlags)
	for _, storing := range []string{"site", "robots-since", "replace", "config", "xlsx", "pdf"} {
		command.MarkFlagsMutuallyExclusive("robots", storing)
	}
	return command
}

func (l *logsFlags) underFile(ctx context.Context, c *console) error {
	if err := settings.OneStdin(append([]string{l.robots}, l.logs.Paths...)...); err != nil {
		return err
	}
	robots, err := settings.ReadOverride(ctx, l.robots, c.stdin, fetch.Options{})
	if err != nil {
		return err
	}
	found, totals, err := l.Under(ctx, robots)
	if err != nil {
		return err
	}
	return c.showLogs(term.Logs{Totals: totals, Visits: found})
}

func (l *logsFlags) intoSite(ctx context.Context, c *console) error {
	stored, err := job.OpenStored(ctx, l.dir, store.Filter{Current: true, PreferLive: true})
	if err != nil {
		return err
	}
	site := &l.Site
	site.Agents = []string{stored.Run.Agents}
	if err := cmp.Or(stored.Close(), l.apply(site)); err != nil {
		return err
	}
	if err := l.config.applyToStored(site, stored); err != nil {
		return err
	}
	result, totals, err := l.Into(ctx, stored.Dir, stored.Run)
	if err != nil {
		return err
	}
	return c.showLogs(term.Logs{Totals: totals, Visits: result.Visits, Audit: result, Report: filepath.Join(stored.Dir, report.HTMLFile)})
}

func (c *console) showLogs(logs term.Logs) error {
	c.status("")
	if !c.showsResult() {
		return nil
	}
	return c.screen().Logs(logs, c.format)
}
