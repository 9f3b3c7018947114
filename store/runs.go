package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"strconv"
	"time"
)

// A RunID numbers a site's runs from 1.
type RunID int64

// An Ending says how a run's crawl stopped.
type Ending string

// The ways to stop.
const (
	Unfinished  Ending = "" // still running, or killed
	Finished    Ending = "finished"
	Interrupted Ending = "interrupted"
	OutOfTime   Ending = "max-time"
)

// A Kind says where a run's pages came from.
type Kind string

// The kinds.
const (
	Live    Kind = "live"
	Staging Kind = "staging"
	Folder  Kind = "folder"
)

// An Owner is who made a run. The monitor deletes its own old runs, and no others.
type Owner string

// The owners.
const (
	User    Owner = "user"
	Monitor Owner = "monitor"
)

// A Run is one audit of a site.
type Run struct {
	ID       RunID
	Kind     Kind
	Owner    Owner
	StartURL string
	Home     string // the origin that the start URL led to
	Source   string // the staging origin or the folder, for people to read
	Settings Settings
	Agents   string // the list that was asked for, as typed
	Started  Time
	Ended    Time
	Ending   Ending

	// Summary is the summary.json that the user was given, kept so that a later
	// report can say what changed. It is empty until the reports are written.
	Summary string
}

// Draft reports whether the run was made under a supplied robots.txt, in place of the site's own.
func (r Run) Draft() bool { return r.Settings.RobotsSHA256 != "" }

// Settings are the choices that decide which URLs a run collects.
// They hold no credentials.
type Settings struct {
	NoCrawl      bool     `json:"no_crawl,omitempty"`
	FetchBlocked bool     `json:"fetch_blocked,omitempty"`
	SameOrigin   bool     `json:"same_origin,omitempty"`
	Sitemaps     []string `json:"sitemaps,omitempty"`
	Include      []string `json:"include,omitempty"`
	Exclude      []string `json:"exclude,omitempty"`
	RobotsSHA256 string   `json:"robots_sha256,omitempty"` // of a file that replaces the site's

	// FollowRedirects follows each to its end: past any trap, and to other sites, whose rules are obeyed.
	FollowRedirects bool `json:"follow_redirects,omitempty"`
	// AllAssets asks for every stylesheet and script of the site's domain, and for a sample of its images.
	AllAssets bool `json:"all_assets,omitempty"`
}

// Filtered reports whether --include or --exclude was given.
func (s Settings) Filtered() bool { return len(s.Include)+len(s.Exclude) > 0 }

// Value implements [driver.Valuer].
func (s Settings) Value() (driver.Value, error) {
	text, err := json.Marshal(s)
	return string(text), err
}

// Scan implements [sql.Scanner].
func (s *Settings) Scan(column any) error {
	text, _ := column.(string)
	*s = Settings{}
	return json.Unmarshal([]byte(text), s)
}

// Runs returns every run, oldest first.
func (s *Store) Runs(ctx context.Context) ([]Run, error) { return s.selectRuns(ctx, `ORDER BY id`) }

// A Filter narrows the choice of a run. The zero Filter takes any.
type Filter struct {
	ID         RunID
	Before     RunID
	Kind       Kind
	Owner      Owner
	Ended      bool // neither under way nor killed
	NoDraft    bool
	Crawled    bool // not with --no-crawl
	SawSite    bool // its reports were written, and say that the site was seen
	Current    bool // a run that was amended counts as made then, and the monitor's crawls count once it has reported them
	PreferLive bool // a run of the live site under its own robots.txt comes before any other
}

// ErrNoRun means that no run passes a filter.
var ErrNoRun = errors.New("there is no such run")

// LatestRun returns the last run that passes a filter.
func (s *Store) LatestRun(ctx context.Context, f Filter) (Run, error) {
	runs, err := s.selectRuns(ctx, `
		WHERE ?1 IN (0, id) AND (?2 = 0 OR id < ?2) AND ?3 IN ('', kind) AND ?9 IN ('', owner)
		  AND (NOT ?4 OR ending != '')
		  AND (NOT ?5 OR settings ->> 'robots_sha256' IS NULL)
		  AND (NOT ?6 OR summary != '' AND summary ->> 'blind' IS NULL)
		  AND (NOT ?8 OR settings ->> 'no_crawl' IS NULL)
		ORDER BY ?7 AND kind = 'live' DESC, ?7 AND settings ->> 'robots_sha256' IS NULL DESC,
		  ?10 AND owner = 'monitor' AND summary = '', iif(?10, max(id, amended_after + 0.5), id) DESC
		LIMIT 1`, f.ID, f.Before, f.Kind, f.Ended, f.NoDraft, f.SawSite, f.PreferLive, f.Crawled, f.Owner, f.Current)
	if len(runs) == 0 {
		return Run{}, cmp.Or(err, ErrNoRun)
	}
	return runs[0], nil
}

func (s *Store) selectRuns(ctx context.Context, clauses string, arguments ...any) ([]Run, error) {
	fields := func(r *Run) []any {
		return []any{&r.ID, &r.Kind, &r.Owner, &r.StartURL, &r.Home, &r.Source, &r.Settings, &r.Agents, &r.Started, &r.Ended, &r.Ending, &r.Summary}
	}
	return collect(scan(ctx, s.db, fields, `
		SELECT id, kind, owner, start_url, home, source, settings, agents, started_at, ended_at, ending, summary
		FROM runs `+clauses, arguments...))
}

// StartRun adds a run, and returns it with its ID.
func (s *Store) StartRun(ctx context.Context, run Run) (Run, error) {
	err := s.db.QueryRowContext(ctx, `
		INSERT INTO runs (kind, owner, start_url, home, source, settings, agents, started_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		run.Kind, run.Owner, run.StartURL, run.Home, run.Source, run.Settings, run.Agents, run.Started).Scan(&run.ID)
	return run, err
}

// ReopenRun readies a run to go on. It forgets the failures that may have passed, so that those
// requests are made again: of robots.txt and sitemaps, and with retryPages, of pages.
func (s *Store) ReopenRun(ctx context.Context, run Run, retryPages bool) (Run, error) {
	run.Ended, run.Ending, run.Summary = Time{}, Unfinished, ""
	return run, s.execute(ctx, run.ID,
		`UPDATE runs SET ended_at = '', ending = '', summary = '' WHERE id = ?`,
		`DELETE FROM responses WHERE run_id = ? AND `+strconv.FormatBool(retryPages)+` AND `+mayPass,
		`DELETE FROM renderings WHERE run_id = ?1 AND (url_id = 0 OR `+strconv.FormatBool(retryPages)+` AND url_id IN (
			SELECT url_id FROM renderings WHERE run_id = ?1 AND problem != ''))`,
		`DELETE FROM templates WHERE run_id = ?`,
		`DELETE FROM sitemaps WHERE run_id = ? AND `+mayPass,
		`DELETE FROM robots WHERE run_id = ? AND (outcome IN ('unreachable', 'challenged', 'not-contacted') OR `+refused+`)`,
		`DELETE FROM files WHERE run_id = ?`,
		`DELETE FROM spot_checks WHERE run_id = ?`,
		`DELETE FROM limits WHERE run_id = ?`)
}

// EndRun records how and when a run's crawl stopped.
func (s *Store) EndRun(ctx context.Context, run Run, ending Ending, at time.Time) (Run, error) {
	run.Ended, run.Ending = Time{at}, ending
	_, err := s.db.ExecContext(ctx, `UPDATE runs SET ended_at = ?, ending = ? WHERE id = ?`, run.Ended, ending, run.ID)
	return run, err
}

// SetSummary records that a run's reports were written, and what they said.
func (s *Store) SetSummary(ctx context.Context, run RunID, summary []byte) error {
	_, err := s.db.ExecContext(ctx, `UPDATE runs SET summary = ? WHERE id = ?`, string(summary), run)
	return err
}

// DeleteRun removes a run and all its facts. Later runs reuse the room.
func (s *Store) DeleteRun(ctx context.Context, run RunID) error {
	statements, err := collect(scan(ctx, s.db, func(text *string) []any { return []any{text} }, `
		SELECT 'DELETE FROM ' || t.name || ' WHERE run_id = ?'
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE k."table" = 'runs'`))
	if err != nil {
		return err
	}
	return s.execute(ctx, run, append(statements, `DELETE FROM runs WHERE id = ?`)...)
}

// execute runs statements about one run in one transaction.
func (s *Store) execute(ctx context.Context, run RunID, statements ...string) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		for _, statement := range statements {
			if _, err := tx.ExecContext(ctx, statement, run); err != nil {
				return err
			}
		}
		return nil
	})
}

// CopyRun adds a run of another database. If that is cut short, the copy is left [Unfinished].
func (s *Store) CopyRun(ctx context.Context, from *Store, run Run) (Run, error) {
	copied, err := s.StartRun(ctx, run)
	if err != nil {
		return copied, err
	}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		for _, copyTable := range []func(context.Context, *sql.Tx, RunID, *sql.DB, RunID) error{
			urlsTable().copyTo, seedsTable().copyTo, robotsTable().copyTo, sitemapsTable().copyTo, responsesTable().copyTo,
			stagedTable().copyTo, filesTable().copyTo, spotChecksTable().copyTo, limitsTable().copyTo, renderingsTable().copyTo, templatesTable().copyTo,
		} {
			if err := copyTable(ctx, tx, copied.ID, from.db, run.ID); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return copied, err
	}
	return s.EndRun(ctx, copied, run.Ending, run.Ended.Time)
}
