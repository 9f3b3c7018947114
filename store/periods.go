package store

import (
	"context"
	"time"
)

// A RobotsPeriod is a time throughout which an origin is known to have served one robots.txt. It may be an instant.
type RobotsPeriod struct {
	Origin       string // empty for the user's word, which is about every form of the site's address
	Since, Until Time
	Body         []byte
}

// RobotsPeriods returns what audits, the monitor and the user know of the live site's files, earliest first.
func (s *Store) RobotsPeriods(ctx context.Context) ([]RobotsPeriod, error) {
	fields := func(p *RobotsPeriod) []any { return []any{&p.Origin, &p.Since, &p.Until, &p.Body} }
	// The monitor amends its runs with later files, so its versions speak for it.
	return collect(scan(ctx, s.db, fields, `
		SELECT origin, started_at, started_at, body FROM runs JOIN robots ON run_id = id
		WHERE kind = 'live' AND owner = 'user' AND outcome IN ('found', 'missing') AND NOT `+refused+`
		UNION ALL
		SELECT origin, seen_at, max(seen_at, last_seen_at), body FROM monitor_versions
		WHERE NOT EXISTS (SELECT 1 FROM runs WHERE owner = 'monitor' AND kind != 'live')
		UNION ALL
		SELECT '', since, until, body FROM robots_statements
		ORDER BY 2`))
}

// ConfirmVersion records that the monitor has seen an origin's last version again.
func (s *Store) ConfirmVersion(ctx context.Context, origin string, body []byte, at time.Time) error {
	_, err := s.db.ExecContext(ctx, `
		UPDATE monitor_versions SET last_seen_at = ?
		WHERE id = (SELECT max(id) FROM monitor_versions WHERE origin = ?) AND coalesce(body, x'') = coalesce(?, x'')`, Time{at}, origin, body)
	return err
}

// StateRobots stores the user's word, in place of any earlier about the same file, so that a slip can be corrected.
func (i LogImport) StateRobots(ctx context.Context, period RobotsPeriod) error {
	if _, err := i.tx.ExecContext(ctx, `DELETE FROM robots_statements WHERE body IS ?`, period.Body); err != nil {
		return err
	}
	_, err := i.tx.ExecContext(ctx, `INSERT INTO robots_statements VALUES (?, ?, ?)`, period.Since, period.Until, period.Body)
	return err
}
