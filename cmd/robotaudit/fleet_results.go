package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/fleet"
	"robotaudit/cmd/internal/fleet/shelf"
	"robotaudit/matcher/words"
	"robotaudit/report"
)

// fleetResults is what status and collect share.
type fleetResults struct {
	*console
	wait   bool
	format report.Format
}

func (r *fleetResults) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&r.wait, "wait", false, "first wait until the queue is empty")
	formatFlag(command.Flags(), &r.format)
}

// read runs use, once the queue is empty if that was asked for.
func (r *fleetResults) read(ctx context.Context, use func(*fleet.Fleet) error) error {
	return withFleet(ctx, func(queue *fleet.Fleet) error {
		if r.wait {
			err := queue.Wait(ctx, func(left int) { r.status("waiting for " + words.Count(left, "job")) })
			if r.status(""); err != nil {
				return err
			}
		}
		return use(queue)
	})
}

func statusCommand(c *console) *cobra.Command {
	r := &fleetResults{console: c}
	command := &cobra.Command{
		Use:   "status",
		Short: "Show the jobs' progress and failures",
		Long: `Count each site's latest jobs by state, and list long audits, failures and
open incidents. --format json and csv list every job.

Exit codes: 0 nothing to act on; 1 a new alert, or a finding at fail_on; 3 a job
failed.`,
		Example: `  robotaudit fleet status
  robotaudit fleet status --wait --format json`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			return r.read(command.Context(), func(queue *fleet.Fleet) error {
				jobs, code, err := queue.Status(command.Context())
				if err != nil {
					return err
				}
				return cmp.Or(exit.Failed(c.screen().Jobs(jobs, r.format)), exit.Silently(code))
			})
		},
	}
	r.addFlags(command)
	return command
}

func collectCommand(c *console) *cobra.Command {
	r := &fleetResults{console: c}
	var file configured
	collection := fleet.Collection{Catalogue: c.catalogue}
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
			if err := describeCollection(ctx, &collection, file); err != nil {
				return err
			}
			return r.read(ctx, func(queue *fleet.Fleet) error {
				index, code, err := queue.Collect(ctx, collection)
				if err != nil {
					return err
				}
				return c.showIndex(index, r.format, filepath.Join(collection.Out, report.IndexFile), code)
			})
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&file.file, "config", "", "the configuration `FILE` that lists the sites")
	flags.StringVar(&collection.Out, "out", "", "the `DIR` for the index and the sites' folders, in place of the file's")
	flags.BoolVar(&collection.Databases, "databases", false, "fetch each audit.db too, replacing any that is there")
	r.addFlags(command)
	flags.BoolVar(&c.quiet, "quiet", false, "print only errors, and what --format json or csv asks for")
	return command
}

func describeCollection(ctx context.Context, c *fleet.Collection, file configured) (err error) {
	if err := file.loadForFleet(c.Catalogue); err != nil {
		return err
	}
	if c.Sites, err = fleet.Sites(file.Config); err != nil {
		return err
	}
	sites, err := file.Expand(os.Getenv)
	if err != nil {
		return err
	}
	c.Out = cmp.Or(c.Out, sites.Out)
	if c.Brand, err = file.ExpandBrand(os.Getenv, "", "", ""); err != nil {
		return err
	}
	c.Shelf, err = shelf.Open(ctx, os.Getenv)
	return err
}
