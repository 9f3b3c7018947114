package fleet

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/monitor"
)

// A roundSpec goes with each check of a whole configuration. A round is complete when every site has
// been checked since the last one, and stands for a run of the monitor on one machine.
type roundSpec struct {
	Config      string       `json:"config"` // its absolute path
	Heartbeat   config.Value `json:"heartbeat"`
	DigestEvery config.Value `json:"digest_every"`
}

// count adds a check that has ended to the round, and reports whether that completes it.
func (r *roundSpec) count(ctx context.Context, tx pgx.Tx, jobID int64) (completed bool, err error) {
	var statements pgx.Batch
	// One at a time, so that the last to end sees all the others.
	statements.Queue(`SELECT FROM fleet_rounds WHERE config = $1 FOR UPDATE`, r.Config)
	statements.Queue(`UPDATE fleet_tasks SET checked = nextval('fleet_turns') WHERE job = $1`, jobID)
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return false, err
	}
	ended, err := tx.Exec(ctx, `
		UPDATE fleet_rounds SET turn = nextval('fleet_turns'), ended = now()
		WHERE config = $1 AND turn < (SELECT min(checked) FROM fleet_tasks WHERE config = $1 AND task = $2)`, r.Config, Monitor)
	return ended.RowsAffected() > 0, err
}

// A round is how a configuration's sites stand.
type round struct {
	ended  time.Time // when the last was completed
	digest []byte
	sites  []monitor.Status
}

var errNoRound = errors.New("the configuration has never been submitted for monitoring")

func (f *Fleet) round(ctx context.Context, configPath string) (r round, err error) {
	err = f.pool.QueryRow(ctx, `SELECT ended, digest FROM fleet_rounds WHERE config = $1`, configPath).Scan(&r.ended, &r.digest)
	if errors.Is(err, pgx.ErrNoRows) {
		return r, errNoRound
	}
	if err != nil {
		return r, databaseError(err)
	}
	rows, _ := f.pool.Query(ctx, `
		SELECT coalesce(status, '{"failure": "Its first check has not ended yet."}'), name
		FROM fleet_tasks JOIN fleet_sites USING (site) WHERE config = $1 AND task = $2 ORDER BY site`, configPath, Monitor) // its error comes with the rows
	r.sites, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (status monitor.Status, err error) {
		err = row.Scan(&status, &status.Name) // it may have been renamed since
		return status, err
	})
	return r, databaseError(err)
}

// announceRound mails the digest if it is due, and pings the heartbeat.
func (w *Worker) announceRound(ctx context.Context, spec *jobSpec) error {
	file := spec.Config
	file.Heartbeat, file.DigestEvery = spec.Round.Heartbeat, spec.Round.DigestEvery
	settings, err := file.ExpandMonitor(w.Env)
	if err != nil {
		return err
	}
	r, err := w.Fleet.round(ctx, spec.Round.Config)
	if err != nil {
		return err
	}
	if settings.DigestEvery > 0 {
		m := monitor.Monitor{Now: time.Now, Channels: settings.Channels}
		err = m.MailDigestAfter(ctx, r.digest, settings.DigestEvery, r.sites, func(record []byte) error {
			_, err := w.Fleet.pool.Exec(ctx, `UPDATE fleet_rounds SET digest = $2 WHERE config = $1`, spec.Round.Config, record)
			return databaseError(err)
		})
	}
	return errors.Join(err, monitor.Heartbeat(ctx, settings, r.sites))
}

// ReportRound writes the metrics_file of a configuration that the fleet monitors. With mayPing, it also
// pings a heartbeat whose address is written out: that is kept out of the queue, so no worker can.
func (f *Fleet) ReportRound(ctx context.Context, file *config.Config, env config.Env, mayPing bool) error {
	own := config.Config{File: file.File, MetricsFile: file.MetricsFile}
	if mayPing && !config.Refers(file.Heartbeat.Text) {
		own.Heartbeat = file.Heartbeat
	}
	if own.MetricsFile.Text == "" && own.Heartbeat.Text == "" {
		return nil
	}
	configPath, err := filepath.Abs(file.File)
	if err != nil {
		return err
	}
	r, err := f.round(ctx, configPath)
	if errors.Is(err, errNoRound) {
		return nil
	}
	if err != nil {
		return err
	}
	settings, err := own.ExpandMonitor(env)
	if err != nil {
		return err
	}
	if settings.MetricsFile != "" {
		err = monitor.Monitor{Now: func() time.Time { return r.ended }}.WriteMetrics(settings.MetricsFile, r.sites)
	}
	return errors.Join(err, monitor.Heartbeat(ctx, settings, r.sites))
}
