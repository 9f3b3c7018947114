package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/fleet/storage"
	"robotaudit/cmd/internal/job"
	"robotaudit/report"
	"robotaudit/store"
)

// A Collection says which sites' reports to fetch, and where to put them.
type Collection struct {
	config.Portfolio
	Storage   storage.Storage
	Databases bool                 // fetch each audit.db too, unless the one here has runs of its own
	Warn      func(message string) // called from any goroutine
}

// Collect fetches reports and writes their index. Its answer is as that of audit --config.
func (f *Fleet) Collect(ctx context.Context, c Collection) (index report.Index, worst job.Answer, err error) {
	tasks, err := readTasks(ctx, f.pool)
	if err != nil {
		return index, worst, databaseError(err)
	}
	tasksOf := map[string][]task{}
	for _, t := range tasks {
		tasksOf[siteKey(t.Name)] = append(tasksOf[siteKey(t.Name)], t)
	}
	index, err = job.WriteIndex(c.Portfolio, func(index *report.Index) error {
		var fetchers errgroup.Group
		fetchers.SetLimit(config.DefaultParallel)
		for i, site := range c.Entries {
			tasks := tasksOf[siteKey(site.Name)]
			fetchers.Go(func() error {
				index.Sites[i] = f.collectSite(ctx, c, site, tasks)
				return ctx.Err()
			})
			for _, t := range tasks {
				if t.Task == Audit {
					worst = max(worst, t.Progress.Code)
				} else if note := t.job().Note; t.Task == Monitor && note != "" {
					index.Notes = append(index.Notes, site.Name+": "+note)
				}
			}
		}
		return fetchers.Wait()
	})
	if index.Count(audit.NotChecked) > 0 {
		worst = job.Unknown
	}
	return index, worst, err
}

// collectSite never passes off an earlier result as that of an audit that has yet to end.
func (f *Fleet) collectSite(ctx context.Context, c Collection, site config.Entry, tasks []task) audit.SiteRow {
	if tasks == nil {
		return job.NotChecked(site, "It has not been submitted to the fleet.")
	}
	for _, t := range tasks {
		if t.Task == Audit && !t.Progress.Done {
			return job.NotChecked(site, cmp.Or(t.job().Note, "Its audit has not ended yet."))
		}
	}
	row, err := f.fetch(ctx, c, site.Name)
	if err != nil { // a worker may just have replaced that version, which S3 can tell as a refusal
		row, err = f.fetch(ctx, c, site.Name)
	}
	switch {
	case err != nil:
		return job.NotChecked(site, fmt.Sprintf("Its reports were not collected: %v.", err))
	case row == nil:
		return job.NotChecked(site, "It has not been crawled yet.")
	}
	row.Name = site.Name
	return *row
}

// fetch brings a site's files into its folder, all or none, and returns what they say.
func (f *Fleet) fetch(ctx context.Context, c Collection, name string) (row *audit.SiteRow, err error) {
	var version string
	err = f.pool.QueryRow(ctx, `SELECT version, brief FROM fleet_sites WHERE site = $1`, siteKey(name)).Scan(&version, &row)
	if err != nil || row == nil || !row.Reported {
		return row, databaseError(err)
	}
	dir := filepath.Join(c.Out, name)
	lock, err := job.Lock(dir)
	if err != nil {
		return nil, err
	}
	arrived := filepath.Join(dir, ".collecting")
	defer func() { err = errors.Join(err, os.RemoveAll(arrived), lock.Close()) }()
	if err := os.RemoveAll(arrived); err != nil {
		return nil, err
	}
	if err := c.Storage.Get(ctx, version, arrived); err != nil {
		return nil, err
	}
	if !c.Databases {
		return row, moveFiles(arrived, dir, false)
	}
	return row, c.moveWithDatabase(ctx, arrived, dir)
}

func (c Collection) moveWithDatabase(ctx context.Context, from, to string) error {
	runs, err := runsIn(ctx, from)
	if err != nil {
		return err
	}
	if err := checkReplaceable(ctx, to, runs); err != nil {
		c.Warn(fmt.Sprintf("kept %s, as %v: to get the fleet's, move it away or collect with another --out", filepath.Join(to, store.FileName), err))
		return moveFiles(from, to, false)
	}
	if err := moveFiles(from, to, true); err != nil {
		return err
	}
	return writeCollected(to, runs)
}

func moveFiles(from, to string, database bool) error {
	files, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	var changes []report.Change
	if database { // the journal of the database that is replaced would damage the new one
		changes = []report.Change{{Name: store.FileName + "-wal"}, {Name: store.FileName + "-shm"}}
	}
	for _, name := range report.OccasionalFiles() {
		if !slices.ContainsFunc(files, func(file os.DirEntry) bool { return file.Name() == name }) {
			changes = append(changes, report.Change{Name: name})
		}
	}
	for _, file := range files {
		if name := file.Name(); !strings.HasPrefix(name, ".") && (database || !strings.HasPrefix(name, store.FileName)) {
			changes = append(changes, report.Change{Name: name, From: filepath.Join(from, name)})
		}
	}
	return report.Install(to, changes)
}
