package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/fleet"
	"robotaudit/cmd/internal/fleet/storage"
	"robotaudit/matcher/words"
)

func fleetCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "fleet",
		Short: "Run audits and monitor checks on many machines",
		Long: `Share the sites of a configuration among workers on any number of machines.
The queue is in PostgreSQL, and the sites' folders are in a bucket or a mounted
directory. The environment says where:

  ` + fleet.DatabaseVariable + `    postgres://user:password@host/database
  ` + storage.StoreVariable + `       a directory, or https://s3.example.com/bucket
  ` + storage.KeyVariable + `      for a bucket: the access key,
  ` + storage.SecretVariable + `   the secret key,
  ` + storage.RegionVariable + `   and the region, if the server needs it`,
		Example: `  robotaudit fleet worker
  robotaudit fleet submit --config clients.yaml
  robotaudit fleet collect --config clients.yaml --wait`,
		Args: takes(0, 0, "one of the commands submit, worker, status and collect"),
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(submitCommand(c), workerCommand(c), statusCommand(c), collectCommand(c))
	return command
}

// withFleet runs use while it is connected to the queue.
func withFleet(ctx context.Context, use func(*fleet.Fleet) error) error {
	queue, err := fleet.Open(ctx, os.Getenv)
	if err != nil {
		return err
	}
	defer queue.Close()
	return use(queue)
}

func submitCommand(c *console) *cobra.Command {
	var file configFlags
	var check, accept bool
	slice := fleet.DefaultSlice
	command := &cobra.Command{
		Use:   "submit --config FILE",
		Short: "Queue an audit or a monitor check for each site",
		Long: `Queue a job for each site of a configuration, with the files that it names.
A site whose last such job has not ended is skipped. Write secrets as ${NAME}:
the workers read them from their own environment. Without --site, it retires the
jobs of sites that the file no longer has, and --monitor writes metrics_file.`,
		Example: `  robotaudit fleet submit --config clients.yaml
  robotaudit fleet submit --config clients.yaml --monitor
  robotaudit fleet submit --config clients.yaml --site example.com --accept`,
		Args: takes(0, 0, "no arguments: list the sites in the file that --config names"),
		RunE: func(command *cobra.Command, _ []string) error {
			if slice < fleet.MinSlice {
				return audit.BadInputf("--slice must be at least %s", fleet.MinSlice)
			}
			task := fleet.Audit
			if check {
				task = fleet.Monitor
			} else if accept {
				task = fleet.Accept
			}
			batch, err := c.batch(&file, task)
			if err != nil {
				return err
			}
			return withFleet(command.Context(), func(queue *fleet.Fleet) error {
				submission, err := queue.Submit(command.Context(), batch, slice)
				if err != nil {
					return err
				}
				c.showSubmission(task, submission)
				if !batch.IsRound() {
					return nil
				}
				return queue.ReportRound(command.Context(), file.Config, os.Getenv, submission.Skipped == 0)
			})
		},
	}
	flags := command.Flags()
	file.addFlags(flags, "the configuration `FILE` that lists the sites")
	flags.BoolVar(&check, "monitor", false, "queue monitor checks, not audits")
	flags.BoolVar(&accept, "accept", false, "make what the last check saw of one site its new normal")
	flags.DurationVar(&slice, "slice", slice, "how long a worker crawls before it saves a site's folder")
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors")
	command.MarkFlagsMutuallyExclusive("monitor", "accept")
	return command
}

func (c *console) batch(file *configFlags, task fleet.Task) (*fleet.Batch, error) {
	if err := file.require(c); err != nil {
		return nil, err
	}
	for _, note := range file.Notes {
		c.say(note)
	}
	return fleet.NewBatch(file.Config, task, file.site)
}

func (c *console) showSubmission(task fleet.Task, s fleet.Submission) {
	for _, warning := range s.Warnings {
		c.print(warning)
	}
	text := "Queued " + words.Count(s.Queued, string(task)+" job") + "."
	if s.Skipped > 0 {
		text += " Skipped " + words.Count(s.Skipped, "site") + " whose last one has not ended."
	}
	if !c.quiet {
		fmt.Fprintln(c.stdout, text)
	}
}

func workerCommand(c *console) *cobra.Command {
	worker := fleet.Worker{Env: os.Getenv, Say: c.say, Warn: c.print}
	command := &cobra.Command{
		Use:   "worker",
		Short: "Do queued jobs until stopped",
		Long: `Do the fleet's jobs until stopped. On Ctrl-C or SIGTERM it saves its work for
another worker to go on with.`,
		Example: `  robotaudit fleet worker
  robotaudit fleet worker --parallel 32 --quiet`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			worker.Catalogue = c.catalogue
			if worker.Parallel < 1 || worker.Parallel > config.MaxParallel {
				return audit.BadInputf("--parallel must be from 1 to %d", config.MaxParallel)
			}
			return withFleet(command.Context(), func(queue *fleet.Fleet) (err error) {
				worker.Fleet = queue
				if worker.Storage, err = storage.Open(command.Context(), os.Getenv); err != nil {
					return err
				}
				return worker.Run(command.Context())
			})
		},
	}
	command.Flags().IntVar(&worker.Parallel, "parallel", config.DefaultParallel, "how many sites to work on at once")
	command.Flags().BoolVar(&c.quiet, "quiet", false, "print only errors")
	return command
}
