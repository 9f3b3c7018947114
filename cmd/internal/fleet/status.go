package fleet

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivertype"

	"robotaudit/cmd/internal/exit"
	"robotaudit/matcher/words"
	"robotaudit/report"
)

// A task is a site's latest job of one kind.
type task struct {
	Name      string
	Task      Task
	Submitted time.Time
	Progress  progress
	State     rivertype.JobState // empty once River has forgotten the job
	LastError string
}

func (f *Fleet) tasks(ctx context.Context) ([]task, error) {
	rows, _ := f.pool.Query(ctx, `
		SELECT name, task, submitted, progress, coalesce(state::text, ''), coalesce(errors[cardinality(errors)]->>'error', '')
		FROM fleet_tasks JOIN fleet_sites USING (site) LEFT JOIN river_job ON river_job.id = job
		ORDER BY task, site`) // its error comes with the rows
	tasks, err := pgx.CollectRows(rows, pgx.RowToStructByPos[task])
	return tasks, databaseError(err)
}

func (p progress) ending() report.JobState {
	if p.Code == exit.Unknown {
		return report.JobFailed
	}
	return report.JobDone
}

func (t task) job() report.Job {
	job := report.Job{Site: t.Name, Task: string(t.Task), Submitted: t.Submitted.Truncate(time.Second), Fetched: t.Progress.URLs}
	switch {
	case t.Progress.Done:
		job.State, job.Note = t.Progress.ending(), strings.Join(t.Progress.Notes, " ")
	case t.State == rivertype.JobStateRunning:
		job.State = report.JobRunning
	case t.State == rivertype.JobStateAvailable, t.State == rivertype.JobStateScheduled, t.State == rivertype.JobStateRetryable:
		job.State = report.JobWaiting
		if t.LastError != "" {
			job.Note = words.Sentence("to be tried again after: " + t.LastError)
		}
	default:
		job.State, job.Note = report.JobFailed, words.Sentence(strings.TrimSuffix("given up: "+t.LastError, ": "))
	}
	return job
}

// Status returns every site's latest jobs, and the worst exit code of those that have ended.
func (f *Fleet) Status(ctx context.Context) (jobs []report.Job, code int, err error) {
	tasks, err := f.tasks(ctx)
	for _, t := range tasks {
		job := t.job()
		if jobs, code = append(jobs, job), max(code, t.Progress.Code); job.State == report.JobFailed {
			code = exit.Unknown
		}
	}
	return jobs, code, err
}

// Wait returns when no job is left. It outlasts a restart of the database.
func (f *Fleet) Wait(ctx context.Context, tell func(left int)) error {
	const patience = 2 * time.Minute
	for answered := time.Now(); ; {
		var left int
		err := f.pool.QueryRow(ctx, `SELECT count(*) FROM river_job WHERE kind = $1 AND finalized_at IS NULL`, siteJob{}.Kind()).Scan(&left)
		if err == nil && left == 0 || err != nil && time.Since(answered) > patience {
			return databaseError(err)
		}
		if err == nil {
			answered = time.Now()
			tell(left)
		}
		select {
		case <-ctx.Done():
			return databaseError(ctx.Err())
		case <-time.After(time.Second / 2):
		}
	}
}
