package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"robotaudit/audit"
	"robotaudit/cmd/internal/job"
)

var (
	errTaken = errors.New("another job has the site")
	errStale = errors.New("another worker has taken over, so this attempt's work is dropped")
)

// A lease is one attempt's right to a site. It is a row and not a lock, so it
// outlasts a restart of the database. It is never renewed: the attempt's own
// deadline stops the crawl before the lease runs out.
type lease struct {
	site     string
	jobID    int64
	attempt  int64    // later attempts have higher numbers
	subjects []string // the site, then its server

	from, to string   // the versions of the folder that the attempt takes and puts back
	progress progress // as the last attempt left it
}

// progress is what a job has done so far.
type progress struct {
	Done   bool          `json:"Done"`
	Code   job.Answer    `json:"Code"`  // as one machine would give it
	Notes  []string      `json:"Notes"` // why it failed, or what the monitor has to say
	Slices int           `json:"Slices"`
	Spent  time.Duration `json:"Spent"`
	Began  bool          `json:"Began"` // the folder holds this job's run
	URLs   int           `json:"URLs"`  // how many it has fetched
	Idle   int           `json:"Idle"`  // slices in a row that fetched no more
}

// lease takes a site and its server, or fails with errTaken. Between its attempts
// they stay with a job until it ends, so that no other run cuts into its own.
func (f *Fleet) lease(ctx context.Context, jobID int64, site, server string, length time.Duration) (*lease, error) {
	l := &lease{site: site, jobID: jobID, subjects: []string{"site " + site}}
	if server != "" {
		l.subjects = append(l.subjects, "server "+server)
	}
	err := pgx.BeginFunc(ctx, f.pool, func(tx pgx.Tx) error {
		for _, subject := range l.subjects {
			// The site's row draws the attempt's number under its lock, so numbers rise; the server's copies it.
			err := tx.QueryRow(ctx, `
				INSERT INTO fleet_leases AS held VALUES ($1, $2, coalesce(nullif($3::bigint, 0), nextval('fleet_turns')), now() + $4)
				ON CONFLICT (subject) DO UPDATE
				SET job = $2, turn = coalesce(nullif($3::bigint, 0), nextval('fleet_turns')), expires = excluded.expires
				WHERE held.expires <= now()
				  AND (held.job = $2 OR NOT EXISTS (SELECT FROM river_job WHERE id = held.job AND finalized_at IS NULL))
				RETURNING turn`, subject, jobID, l.attempt, length).Scan(&l.attempt)
			if err != nil {
				return err
			}
		}
		var id string
		err := tx.QueryRow(ctx, `SELECT id, version, progress FROM fleet_sites JOIN fleet_tasks USING (site) WHERE job = $1`, jobID).
			Scan(&id, &l.from, &l.progress)
		l.to = fmt.Sprintf("%s.%s/%012d.zip", site, id, l.attempt)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, errTaken
	}
	return l, databaseError(err)
}

const releaseSQL = `UPDATE fleet_leases SET expires = now() WHERE subject = ANY($1) AND turn = $2`

// release ends an attempt that has nothing to publish.
func (f *Fleet) release(ctx context.Context, l *lease) error {
	_, err := f.pool.Exec(ctx, releaseSQL, l.subjects, l.attempt)
	return databaseError(err)
}

// publish makes an attempt's version the one that counts, or fails with errStale if
// a later attempt has begun. It may be repeated. A nil row keeps the last.
func (l *lease) publish(ctx context.Context, tx pgx.Tx, row *audit.SiteRow) error {
	held, err := tx.Exec(ctx, releaseSQL, l.subjects[:1], l.attempt)
	if err != nil {
		return err
	}
	if held.RowsAffected() == 0 {
		return errStale
	}
	var statements pgx.Batch
	statements.Queue(releaseSQL, l.subjects[1:], l.attempt)
	statements.Queue(`UPDATE fleet_sites SET version = $2, brief = coalesce($3, brief) WHERE site = $1`, l.site, l.to, row)
	statements.Queue(`UPDATE fleet_tasks SET progress = $2 WHERE job = $1`, l.jobID, l.progress)
	return tx.SendBatch(ctx, &statements).Close()
}
