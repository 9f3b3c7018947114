package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/migrate"
	"robotaudit/audit/migrate/redirects"
	"robotaudit/audit/sheet"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/store"
)

// A Migration is a rehearsal as the user describes it.
type Migration struct {
	From      string      // the old site, or the folder of its audit
	Run       store.RunID // of that audit; 0 for the latest
	Map       string
	OldRobots string
	Verify    bool

	// New is the new site's audit. Its Out is the migration's folder, and its List the old URLs.
	New     settings.Site
	Options migrate.Options
}

// inputs are the user's files. Bare paths in them are on [weburl.NoOrigin] until the sites are known.
type inputs struct {
	settings.Inputs // its Robots is the approved file
	rows            []redirects.Row
	oldRobots       []byte
}

func (s Migration) check() error {
	switch {
	case s.New.Address == "":
		return errors.New("say where the new site is with --to: a staging address, a folder of built files, or the live site")
	case s.From == "" && s.New.List.File == "" && s.Map == "":
		return errors.New("say what the old site has with --from (its address, or the folder of its audit), --urls, or both")
	case s.Verify && s.New.Robots == "":
		return errors.New("--verify compares the robots.txt being served with the approved one: give that with --robots")
	case s.New.Out != "" && holdsAudit(s.New.Out):
		return fmt.Errorf("%s holds an audit, whose findings.csv would be overwritten: choose another folder with --out", s.New.Out)
	}
	return cmp.Or(s.Options.Check(), settings.OneStdin(s.New.Robots, s.New.List.File, s.Map, s.OldRobots))
}

// read reads every file, so that a slip in one is met before any site is asked.
func (s Migration) read(ctx context.Context, console Console, to audit.Source) (in inputs, err error) {
	if in.Inputs, err = s.New.ReadInputs(ctx, console.Stdin, console.Say, to.Server, weburl.NoOrigin.Root()); err != nil {
		return in, err
	}
	if in.oldRobots, err = settings.ReadOverride(ctx, s.OldRobots, console.Stdin, fetch.Options{}); err != nil {
		return in, err
	}
	if s.Map != "" {
		data, err := settings.Read(s.Map, console.Stdin, sheet.MaxBytes+1) // one more, so that the reader refuses it
		if err != nil {
			return in, err
		}
		if in.rows, err = redirects.Read(data); err != nil {
			return in, audit.BadInputf("%s: %w", s.Map, err)
		}
		console.Say(s.Map + ": " + redirects.Account(in.rows))
	}
	return in, nil
}

// commonestOrigin returns the one that most of the old URLs name, or "" if all are bare paths.
func (in inputs) commonestOrigin() (commonest weburl.Origin) {
	counts := map[weburl.Origin]int{}
	count := func(address weburl.URL) {
		if origin := address.Origin(); origin != weburl.NoOrigin {
			if counts[origin]++; counts[origin] > counts[commonest] {
				commonest = origin
			}
		}
	}
	for _, entry := range in.URLs.Entries {
		count(entry.URL)
	}
	for _, row := range in.rows {
		count(row.From)
	}
	return commonest
}

// forOldSite returns the settings of the old site's audit. Whatever leads to
// the new site, or logs in to it, is left out.
func (s Migration) forOldSite() settings.Site {
	old := s.New
	old.Connection = settings.Connection{Options: old.Connection.Options, CACert: old.Connection.CACert}
	old.Connection.Resolve, old.Scope.Exclude = nil, nil
	return old
}
