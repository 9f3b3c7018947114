package fleet

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivertype"

	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/words"
)

// A JobState is how a fleet's job stands.
type JobState string

// The states.
const (
	JobWaiting JobState = "waiting"
	JobRunning JobState = "running"
	JobDone    JobState = "done"
	JobFailed  JobState = "failed"
)

// A Job is a site's latest audit or check in a fleet.
type Job struct {
	Site      string    `json:"site"`
	Task      string    `json:"task"`
	State     JobState  `json:"state"`
	Submitted time.Time `json:"submitted"`
	Fetched   int       `json:"fetched"` // URLs, as of an audit's last slice
	Note      string    `json:"note"`
}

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

func (p progress) ending() JobState {
	if p.Code == job.Unknown {
		return JobFailed
	}
	return JobDone
}

func (t task) job() Job {
	row := Job{Site: t.Name, Task: string(t.Task), Submitted: t.Submitted.Truncate(time.Second), Fetched: t.Progress.URLs}
	switch {
	case t.Progress.Done:
		row.State, row.Note = t.Progress.ending(), strings.Join(t.Progress.Notes, " ")
	case t.State == rivertype.JobStateRunning:
		row.State = JobRunning
	case t.State == rivertype.JobStateAvailable, t.State == rivertype.JobStateScheduled, t.State == rivertype.JobStateRetryable:
		row.State = JobWaiting
		if t.LastError != "" {
			row.Note = words.Sentence("to be tried again after: " + t.LastError)
		}
	default:
		row.State, row.Note = JobFailed, words.Sentence(strings.TrimSuffix("given up: "+t.LastError, ": "))
	}
	return row
}

// Status returns every site's latest jobs, and the worst answer of those that have ended.
func (f *Fleet) Status(ctx context.Context) (jobs []Job, worst job.Answer, err error) {
	tasks, err := f.tasks(ctx)
	for _, t := range tasks {
		row := t.job()
		jobs, worst = append(jobs, row), max(worst, t.Progress.Code)
		if row.State == JobFailed {
			worst = job.Unknown
		}
	}
	return jobs, worst, err
}

// Wait returns when no job is left. It outlasts a restart of the database.
func (f *Fleet) Wait(ctx context.Context, onLeft func(left int)) error {
	const maxOutage = 2 * time.Minute
	for answered := time.Now(); ; {
		var left int
		err := f.pool.QueryRow(ctx, `SELECT count(*) FROM river_job WHERE kind = $1 AND finalized_at IS NULL`, siteJob{}.Kind()).Scan(&left)
		if err == nil && left == 0 || err != nil && time.Since(answered) > maxOutage {
			return databaseError(err)
		}
		if err == nil {
			answered = time.Now()
			onLeft(left)
		}
		select {
		case <-ctx.Done():
			return databaseError(ctx.Err())
		case <-time.After(time.Second / 2):
		}
	}
}
