package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"robotaudit/cmd/internal/fleet"
	"robotaudit/cmd/internal/fleet/storage"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/tabular"
	"robotaudit/report/term"
)

func (c *console) addFleetResultFlags(command *cobra.Command, wait *bool) {
	command.Flags().BoolVar(wait, "wait", false, "first wait until the queue is empty")
	c.addFormatFlag(command.Flags())
}

// readFleet runs use, once the queue is empty if that was asked for.
func (c *console) readFleet(ctx context.Context, wait bool, use func(*fleet.Fleet) error) error {
	return withFleet(ctx, func(queue *fleet.Fleet) error {
		if wait {
			err := queue.Wait(ctx, func(left int) { c.status("waiting for " + words.Count(left, "job")) })
			c.status("")
			if err != nil {
				return err
			}
		}
		return use(queue)
	})
}

func statusCommand(c *console) *cobra.Command {
	var wait bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show the jobs' progress and failures",
		Long: `Count the workers and each site's latest jobs, and list long audits, failures
and open incidents. --format json and csv list every job.

Exit codes: 0 nothing to act on; 1 a new alert, or a finding at fail_on; 3 a job
failed, or jobs are left and no worker is alive.`,
		Example: `  robotaudit fleet status
  robotaudit fleet status --wait --format json`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			return c.readFleet(command.Context(), wait, func(queue *fleet.Fleet) error {
				status, err := queue.Status(command.Context())
				if err != nil {
					return err
				}
				if err := c.showStatus(status); err != nil {
					return err
				}
				if status.Stalled() {
					return errors.New("jobs are left, and no worker is alive: start one with robotaudit fleet worker")
				}
				return answer(status.Worst)
			})
		},
	}
	c.addFleetResultFlags(command, &wait)
	return command
}

func (c *console) showStatus(status fleet.Status) error {
	jobs := status.Jobs
	record := struct {
		Format  int         `json:"format"`
		Workers int         `json:"workers"`
		Jobs    []fleet.Job `json:"jobs"`
	}{1, status.Workers, append([]fleet.Job{}, jobs...)}
	table := tabular.Table{Header: []string{"site", "task", "state", "submitted", "fetched", "note"}, Rows: func(add tabular.AddRow) {
		for _, j := range jobs {
			add(j.Site, j.Task, string(j.State), j.Submitted.Format(time.RFC3339), strconv.Itoa(j.Fetched), j.Note)
		}
	}}
	var notes []string
	for _, j := range jobs {
		text := j.Site + ": " + j.Task + " " + string(j.State)
		if j.Fetched > 0 {
			text += ", " + words.Count(j.Fetched, "URL") + " fetched"
		}
		if j.Note != "" || j.State == fleet.JobFailed || j.State != fleet.JobDone && j.Fetched > 0 {
			notes = append(notes, text+". "+j.Note)
		}
	}
	if err := c.screen().Jobs(c.format, report.JSON(record), table, countJobs(jobs), notes); err != nil || c.format != term.Table {
		return err
	}
	_, err := fmt.Fprintln(c.stdout, words.Count(status.Workers, "worker"), words.Agree(status.Workers, "is", "are"), "alive.")
	return err
}

func countJobs(jobs []fleet.Job) (rows [][]string) {
	var tasks []string
	counts := map[fleet.Job]int{}
	for _, j := range jobs {
		tasks = append(tasks, j.Task)
		counts[fleet.Job{Task: j.Task, State: j.State}]++
	}
	for _, task := range slices.Compact(tasks) {
		row := []string{task}
		for _, state := range []fleet.JobState{fleet.JobWaiting, fleet.JobRunning, fleet.JobDone, fleet.JobFailed} {
			row = append(row, words.Number(counts[fleet.Job{Task: task, State: state}]))
		}
		rows = append(rows, row)
	}
	return rows
}

func collectCommand(c *console) *cobra.Command {
	var wait, databases bool
	var file configFlags
	var out string
	command := &cobra.Command{
		Use:   "collect --config FILE",
		Short: "Fetch the reports, and write the index",
		Long: `Fetch the reports of a configuration's sites and write their index, as
audit --config does. A site whose audit has not ended is listed as not checked.`,
		Example: `  robotaudit fleet collect --config clients.yaml --wait
  robotaudit fleet collect --config clients.yaml --out copy --databases`,
		Args: takes(0, 0, "no arguments: list the sites in the file that --config names"),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			if err := file.require(c); err != nil {
				return err
			}
			named, namesErr := fleet.Sites(file.Config)
			sites, err := file.portfolio(out)
			if err := cmp.Or(namesErr, err); err != nil {
				return err
			}
			sites.Entries, sites.Notes = named, nil
			folders, err := storage.Open(ctx, os.Getenv)
			if err != nil {
				return err
			}
			return c.readFleet(ctx, wait, func(queue *fleet.Fleet) error {
				index, worst, err := queue.Collect(ctx, fleet.Collection{Portfolio: sites, Storage: folders, Databases: databases, Warn: c.print})
				if err != nil {
					return err
				}
				metricsErr := queue.ReportRound(ctx, file.Config, os.Getenv, false)
				return cmp.Or(metricsErr, c.showIndex(index, sites.Out, worst))
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&file.file, "config", "", "the configuration `FILE` that lists the sites")
	flags.StringVar(&out, "out", "", "the `DIR` for the index and the sites' folders, in place of the file's")
	flags.BoolVar(&databases, "databases", false, "fetch each audit.db too, unless the one here has runs of its own")
	c.addFleetResultFlags(command, &wait)
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, and what --format json or csv asks for")
	return command
}
