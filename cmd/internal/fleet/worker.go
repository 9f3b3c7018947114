package fleet

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"robotaudit/audit/render"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/fleet/storage"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
)

var errLookAgain = errors.New("the folder is missing from storage, for now")

// A Worker does the fleet's jobs.
type Worker struct {
	Catalogue agents.Catalogue
	Fleet     *Fleet
	Storage   storage.Storage
	Env       config.Env
	Parallel  int                  // how many sites at once
	Say       func(message string) // called from any goroutine, as is Warn
	Warn      func(message string)

	turns render.Turns
}

// Run works until ctx ends. It then cuts its slices short and puts the folders back.
func (w *Worker) Run(ctx context.Context) error {
	w.turns = render.NewTurns()
	workers := river.NewWorkers()
	river.AddWorker(workers, &siteWorker{Worker: w})
	client, err := river.NewClient(riverpgxv5.New(w.Fleet.pool), &river.Config{
		Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: w.Parallel}},
		Logger: slog.New(queueLog{w.Warn}), FetchCooldown: 10 * time.Millisecond,
		PollOnly: true, // LISTEN does not work through a pooler
		// These are the least: River rescues no job before its own timeout.
		JobTimeout: siteJob{}.attemptLimit(), RescueStuckJobsAfter: siteJob{}.attemptLimit(),
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		return databaseError(err)
	}
	w.Say("ready to work on " + words.Count(w.Parallel, "site") + " at once")
	w.showAlive(ctx, client.Stopped())
	return nil
}

type siteWorker struct {
	river.WorkerDefaults[siteJob]
	*Worker
}

func (w *siteWorker) Timeout(job *river.Job[siteJob]) time.Duration { return job.Args.attemptLimit() }

// Work makes one attempt. Its error is the fleet's own, which River tries again;
// a site that cannot be audited is a result.
func (w *siteWorker) Work(ctx context.Context, job *river.Job[siteJob]) error {
	done, err := w.attempt(ctx, job)
	switch {
	case errors.Is(err, errTaken):
		return river.JobSnooze(min(time.Second+time.Since(job.CreatedAt).Abs()/20, 30*time.Second))
	case errors.Is(err, errLookAgain):
		return river.JobSnooze(min(job.Args.Slice, time.Minute))
	case errors.Is(err, errStale):
		w.Warn(job.Args.Site + ": " + err.Error())
	case err != nil && !errors.Is(ctx.Err(), context.Canceled):
		w.Warn(job.Args.Site + ": " + err.Error())
		return err
	case done:
		return nil
	}
	return river.JobSnooze(0)
}

func (w *Worker) attempt(ctx context.Context, job *river.Job[siteJob]) (done bool, err error) {
	scratch, err := os.MkdirTemp("", "robotaudit-")
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	site, spec, err := readJobSpec(ctx, w.Fleet.pool, job.ID, w.Catalogue)
	if errors.Is(err, pgx.ErrNoRows) { // it was retired or replaced
		return true, nil
	}
	if err != nil {
		return false, err
	}
	if err := w.Fleet.fetchFiles(ctx, spec, filepath.Join(scratch, "files")); err != nil {
		return false, err
	}
	a := newAttempt(spec, w.Env, filepath.Join(scratch, "site"), job.Args.Slice)
	a.site.Settings.Render.Turns = w.turns
	l, err := w.Fleet.lease(ctx, claim{jobID: job.ID, task: job.Args.Task, site: site, server: a.site.Server, length: job.Args.attemptLimit()})
	if err != nil {
		return false, err
	}
	if l.progress.Done { // by another worker, just now
		return true, w.Fleet.release(context.WithoutCancel(ctx), l)
	}
	r, err := w.workInFolder(ctx, a, l)
	saving, cancel := savingContext(ctx, l)
	defer cancel()
	if err == nil {
		err = w.conclude(saving, job, spec, l, r)
	}
	if err != nil {
		return false, errors.Join(err, w.Fleet.release(saving, l))
	}
	if l.progress.Missing {
		return false, errLookAgain
	}
	return l.progress.Done, nil
}

// savingContext outlasts ctx: work that is done is worth keeping, even if the worker is stopping or late.
func savingContext(ctx context.Context, l *lease) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), l.length+time.Minute)
}

// conclude publishes an attempt's result, and does what follows from it.
func (w *Worker) conclude(ctx context.Context, job *river.Job[siteJob], spec *jobSpec, l *lease, r result) error {
	roundCompleted, err := w.Fleet.publish(ctx, job, l, r, spec.Round)
	if err != nil {
		return err
	}
	if roundCompleted {
		if err := w.announceRound(ctx, spec); err != nil {
			w.Warn(spec.Round.Config + ": " + err.Error())
		}
	}
	if l.version == l.nextVersion {
		if err := w.Storage.Sweep(ctx, l.version); err != nil {
			w.Warn(fmt.Sprintf("%s: an old version of its folder stays until next time: %v", l.site, err))
		}
	}
	say := w.Say
	if r.afresh {
		say = w.Warn
	}
	say(fmt.Sprintf("%s: %s %s", spec.Name, l.task, l.progress))
	return nil
}

// readJobSpec returns a job's site, by the name that it has now, and its spec. It fails with [pgx.ErrNoRows] if the job is over.
func readJobSpec(ctx context.Context, db querier, jobID int64, known agents.Catalogue) (site string, spec *jobSpec, err error) {
	var stored []byte
	err = db.QueryRow(ctx, `SELECT site, "order" FROM fleet_tasks WHERE job = $1`, jobID).Scan(&site, &stored)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", nil, err
	}
	if err != nil {
		return "", nil, databaseError(err)
	}
	spec, err = parseJobSpec(stored, known)
	return site, spec, err
}

// fetchFiles writes a spec's files under dir, and points the spec at them.
func (f *Fleet) fetchFiles(ctx context.Context, spec *jobSpec, dir string) error {
	for _, value := range spec.paths() {
		digest, sent := spec.Files[value.Text]
		if !sent {
			continue
		}
		var content []byte
		if err := f.pool.QueryRow(ctx, `SELECT content FROM fleet_files WHERE digest = $1`, digest).Scan(&content); err != nil {
			return databaseError(err)
		}
		path, err := filepath.Abs(filepath.Join(dir, digest, filepath.Base(strings.TrimSpace(value.Text))))
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
		value.Text = path
	}
	return nil
}

// queueLog passes on River's errors without their details, which quote the database's address.
type queueLog struct{ warn func(string) }

func (queueLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }
func (q queueLog) WithAttrs([]slog.Attr) slog.Handler             { return q }
func (q queueLog) WithGroup(string) slog.Handler                  { return q }

func (q queueLog) Handle(_ context.Context, record slog.Record) error {
	q.warn("trouble with the queue, which will be tried again: " + record.Message)
	return nil
}
