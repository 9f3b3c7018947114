// Package migration runs a migration's rehearsal from start to finish: an audit
// of the old site, one of the new, their comparison and its reports.
package migration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/migrate"
	"robotaudit/audit/migrate/redirects"
	"robotaudit/audit/table"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/store"
)

// Settings are a migration as the user describes it.
type Settings struct {
	From      string      // the old site, or the folder of its audit
	Run       store.RunID // of that audit; 0 for the latest
	Map       string
	OldRobots string
	Verify    bool

	// New is the new site's audit. Its Out is the migration's folder, and its List the old URLs.
	New     job.Settings
	Options migrate.Options
}

// inputs are the user's files. Bare paths in them are on [weburl.Nowhere] until the sites are known.
type inputs struct {
	list                []urllist.Entry
	rows                []redirects.Row
	approved, oldRobots []byte
}

func (s Settings) check() error {
	files := []string{s.New.Robots, s.New.List.File, s.Map, s.OldRobots}
	switch {
	case s.New.Address == "":
		return errors.New("say where the new site is with --to: a staging address, a folder of built files, or the live site")
	case s.From == "" && s.New.List.File == "" && s.Map == "":
		return errors.New("say what the old site has with --from (its address, or the folder of its audit), --urls, or both")
	case s.Verify && s.New.Robots == "":
		return errors.New("--verify compares the robots.txt being served with the approved one: give that with --robots")
	case s.New.Out != "" && holdsAudit(s.New.Out):
		return fmt.Errorf("%s holds an audit, whose findings.csv would be overwritten: choose another folder with --out", s.New.Out)
	case len(slices.DeleteFunc(files, func(name string) bool { return name != input.Stdin })) > 1:
		return errors.New("only one file can come from standard input: give the others by name")
	}
	return cmp.Or(s.Options.Check(), s.New.Check())
}

// read reads every file, so that a slip in one is met before any site is asked.
func (s Settings) read(ctx context.Context, console job.Console, to audit.Target) (in inputs, err error) {
	options, err := s.New.Connection.Options()
	if options.Site = to.Server; err != nil {
		return in, err
	}
	if in.approved, err = input.StandIn(ctx, s.New.Robots, console.Stdin, options); err != nil {
		return in, err
	}
	if in.oldRobots, err = input.StandIn(ctx, s.OldRobots, console.Stdin, fetch.Options{}); err != nil {
		return in, err
	}
	if s.New.List.File != "" {
		list, err := s.New.List.Read(console.Stdin, weburl.Nowhere.Root())
		if err != nil {
			return in, err
		}
		console.Say(s.New.List.File + ": " + list.Summary())
		in.list = list.Entries
	}
	if s.Map != "" {
		data, err := input.Read(s.Map, console.Stdin, table.MaxBytes+1) // one more, so that the reader refuses it
		if err != nil {
			return in, err
		}
		if in.rows, err = redirects.Read(data); err != nil {
			return in, fmt.Errorf("%s: %w", s.Map, err)
		}
		console.Say(s.Map + ": " + redirects.Account(in.rows))
	}
	return in, nil
}

// commonestOrigin returns the one that most of the old URLs name, or "" if all are bare paths.
func (in inputs) commonestOrigin() (commonest weburl.Origin) {
	counts := map[weburl.Origin]int{}
	count := func(address weburl.URL) {
		if origin := address.Origin(); origin != weburl.Nowhere {
			if counts[origin]++; counts[origin] > counts[commonest] {
				commonest = origin
			}
		}
	}
	for _, entry := range in.list {
		count(entry.URL)
	}
	for _, row := range in.rows {
		count(row.From)
	}
	return commonest
}

// forOldSite returns the settings of the old site's audit. Whatever leads to
// the new site, or opens it, is left out.
func (s Settings) forOldSite() job.Settings {
	connection := s.New.Connection
	return job.Settings{
		Catalogue: s.New.Catalogue, Address: s.From, Agents: s.New.Agents, Report: s.New.Report, MaxPages: s.New.MaxPages, MaxTime: s.New.MaxTime,
		Scope:      store.Settings{SameOrigin: s.New.Scope.SameOrigin, FetchBlocked: s.New.Scope.FetchBlocked},
		Connection: input.Connection{Concurrency: connection.Concurrency, Rate: connection.Rate, Timeout: connection.Timeout, CACert: connection.CACert},
	}
}
