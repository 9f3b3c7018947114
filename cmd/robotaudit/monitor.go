package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/monitor"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A monitorRun is one use of the monitor command.
type monitorRun struct {
	*console
	file                         configFlags
	accept, test, crawl, verbose bool

	monitor  monitor.Monitor
	settings config.Monitor
	printing sync.Mutex
}

func monitorCommand(c *console) *cobra.Command {
	m := &monitorRun{console: c}
	command := &cobra.Command{
		Use:   "monitor --config FILE",
		Short: "Check sites from cron, and alert when one is worse than normal",
		Long: `Check every site of a configuration once: read its robots.txt and its key pages,
crawl it if that is due, and say what is worse than normal. Run it every few
minutes from cron. It prints nothing when nothing is new.
With --site, the heartbeat, the metrics and the digest are left out.

Exit codes: 0 nothing new, or a recovery or reminder; 1 a new alert; 2 wrong
usage or configuration; 3 something could not be checked or sent.`,
		Example: `  robotaudit monitor --config clients.yaml
  robotaudit monitor --config clients.yaml --test
  robotaudit monitor --config clients.yaml --site example.com --accept`,
		Args: takes(0, 0, "no arguments: list the sites in the file that --config names"),
		RunE: func(command *cobra.Command, _ []string) error { return m.run(command.Context()) },
	}
	flags := command.Flags()
	m.file.addFlags(flags, "the configuration `FILE` that lists the sites")
	flags.BoolVar(&m.accept, "accept", false, "make what the last check saw of one site its new normal")
	flags.BoolVar(&m.test, "test", false, "try every channel and the heartbeat, and check nothing")
	flags.BoolVar(&m.crawl, "crawl", false, "crawl now, whether or not it is due")
	flags.BoolVar(&m.verbose, "verbose", width(c.stderr) > 0, "also say how each site stands; the default on a terminal")
	flags.BoolVar(&c.quiet, "quiet", false, "say nothing of a failure until it lasts and becomes an alert")
	command.MarkFlagsMutuallyExclusive("accept", "test", "crawl")
	return command
}

func (m *monitorRun) run(ctx context.Context) (err error) {
	if err := m.file.require(m.console); err != nil {
		return err
	}
	if m.settings, err = m.file.ExpandMonitor(os.Getenv); err != nil {
		return err
	}
	m.monitor = monitor.Monitor{Now: time.Now, Channels: m.settings.Channels, ReportURL: m.settings.ReportURL, Print: m.printMessage}
	if m.test {
		return m.sendTest(ctx)
	}
	if m.monitor.Config, err = filepath.Abs(m.file.file); err != nil {
		return err
	}
	sites, err := m.sites()
	if err != nil {
		return err
	}
	if m.accept {
		return m.acceptSite(ctx, sites.Entries[0])
	}
	return m.check(ctx, sites)
}

// sites returns the sites to work on, each with its folder and the brand.
func (m *monitorRun) sites() (config.Portfolio, error) {
	sites, err := m.file.portfolio("")
	if err != nil {
		return sites, err
	}
	m.monitor.Names = lists.Map(sites.Entries, func(site config.Entry) string { return site.Name })
	if m.accept || m.file.site != "" {
		i, err := m.file.Choose(os.Getenv, config.Choice{Name: m.file.site})
		if err != nil {
			return sites, err
		}
		sites.Entries = sites.Entries[i : i+1]
	}
	for i := range sites.Entries {
		if m.crawl {
			sites.Entries[i].Settings.Monitor.CrawlEvery = 0
		}
	}
	return sites, job.Unusable(sites.Entries)
}

func (m *monitorRun) check(ctx context.Context, sites config.Portfolio) error {
	outcomes, err := m.monitor.Run(ctx, sites, m.settings.Deadline, m.printNews)
	if errors.Is(err, monitor.ErrRunning) {
		if m.verbose {
			m.print(err.Error() + ", so this one did nothing")
		}
		return nil
	}
	if err != nil {
		return err
	}
	statuses := lists.Map(outcomes, func(o monitor.Outcome) monitor.Status { return o.Status })
	if m.verbose {
		for _, line := range append(sites.Notes, monitor.StatusLines(statuses)...) {
			m.print(line)
		}
	}
	worst := monitor.Answer(outcomes)
	if err := m.publish(ctx, sites.Out, statuses); err != nil {
		m.complain(err)
		worst = cmp.Or(worst, job.Unknown)
	}
	return answer(worst)
}

// publish writes the metrics, and sends the digest and the heartbeat. They cover every site, so --site skips them.
func (m *monitorRun) publish(ctx context.Context, out string, sites []monitor.Status) (err error) {
	if m.file.site != "" {
		return nil
	}
	if m.settings.MetricsFile != "" {
		err = m.monitor.WriteMetrics(m.settings.MetricsFile, sites)
	}
	if m.settings.DigestEvery > 0 {
		err = errors.Join(err, m.monitor.MailDigest(ctx, out, m.settings.DigestEvery, sites))
	}
	return errors.Join(err, monitor.Heartbeat(ctx, m.settings, sites))
}

func (m *monitorRun) printMessage(message notify.Message) error {
	m.printing.Lock()
	defer m.printing.Unlock()
	if _, err := fmt.Fprintln(m.stdout, message.Text()); err != nil {
		return fmt.Errorf("cannot write to standard output: %w", err)
	}
	return nil
}

// printNews prints what is new in an outcome, other than its messages.
func (m *monitorRun) printNews(outcome monitor.Outcome) {
	m.printing.Lock()
	defer m.printing.Unlock()
	if outcome.IsFirst {
		m.print(outcome.Name + ": nothing was remembered of this site, so what is seen now is recorded as its normal")
	}
	for _, problem := range outcome.Problems {
		if !problem.Old && !m.verbose && (!m.quiet || problem.Unsent) {
			m.print(outcome.Name + ": " + problem.Text)
		}
	}
	if outcome.Failure != "" && !m.verbose {
		m.complain(fmt.Errorf("%s was not checked: %s", outcome.Name, outcome.Failure))
	}
}

func (m *monitorRun) acceptSite(ctx context.Context, site config.Entry) error {
	outcome, err := m.monitor.Accept(ctx, site)
	if err != nil {
		return err
	}
	accepted := outcome.Accepted
	if accepted == nil {
		fmt.Fprintf(m.stdout, "%s has no open incident.\n", site.Name)
		return nil
	}
	fmt.Fprintf(m.stdout, "Accepted %s as normal for %s:\n", words.Count(len(accepted), "incident"), site.Name)
	for _, item := range accepted {
		fmt.Fprintln(m.stdout, "  "+words.Plain(item.Title))
	}
	return nil
}

func (m *monitorRun) sendTest(ctx context.Context) error {
	if m.monitor.Channels == nil && m.settings.Heartbeat == nil {
		return audit.BadInputf(`%s has no channel to test: add one under "notify"`, m.file.file)
	}
	worst := job.AllClear
	tell := func(success string, err error) {
		if err != nil {
			m.complain(err)
			worst = job.Unknown
		} else {
			fmt.Fprintln(m.stdout, success)
		}
	}
	for _, channel := range m.monitor.Channels {
		tell("Sent a test message to "+channel.Name+".", channel.Send(ctx, notify.TestMessage(time.Now()), new(notify.Receipt)))
	}
	if m.settings.Heartbeat != nil {
		if counted, err := notify.TryPing(ctx, m.settings.Heartbeat); counted {
			tell("Sent the heartbeat, which its service counts as a run.", err)
		} else {
			tell("Sent a test to the heartbeat's log, which does not count as a run.", err)
		}
	}
	return answer(worst)
}
