package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/accesslog"
	"robotaudit/audit/logcount"
	"robotaudit/audit/site"
	"robotaudit/audit/verify"
	"robotaudit/audit/visits"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/store"
)

// An Import reads the access logs that a site's settings name.
type Import struct {
	Site settings.Site
	Console
	StdinName   string    // what messages call standard input, if it is an upload
	RobotsSince time.Time // unless zero, the user's word on how long the audited robots.txt has stood
	Replace     bool      // forget earlier imports

	robots   []byte // today's robots.txt
	isByHand bool   // and not a configuration's, which reads the same files each time
}

// Under judges the logs by one robots.txt, and stores nothing.
func (i Import) Under(ctx context.Context, robots []byte) (*visits.Visits, logcount.Totals, error) {
	files, err := findLogs(i.Site.Logs.Paths)
	if err != nil {
		return nil, logcount.Totals{}, err
	}
	i.robots = robots
	tally := visits.Under(i.Site.Catalogue, robots)
	totals, _, err := i.count(ctx, files, weburl.Scope{}, nil, func(sums store.LogSums) error {
		tally.Add(sums)
		return nil
	})
	if err == nil && i.Site.Logs.Hosts == nil {
		err = requireOneSite(totals)
	}
	if err = cmp.Or(err, requireLines(totals)); err != nil {
		return nil, totals, err
	}
	return tally.Visits(), totals, nil
}

// Into adds the logs to a site's folder, and writes the reports of one of its runs afresh.
func (i Import) Into(ctx context.Context, dir string, run store.Run) (result *audit.Result, totals logcount.Totals, err error) {
	if run.Kind == store.Staging {
		return nil, totals, audit.BadInputf("%s holds only audits of a staging host: audit the live site first", dir)
	}
	files, err := findLogs(i.Site.Logs.Paths)
	if err != nil {
		return nil, totals, err
	}
	inputs, err := i.Site.ReadInputs(ctx, nil, i.Say, "", weburl.URL{})
	if err = cmp.Or(err, audit.BadInput(i.Site.Report.Check())); err != nil {
		return nil, totals, err
	}
	folder, err := Claim(ctx, dir)
	if err != nil {
		return nil, totals, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	home, err := folder.DB.HomeRobots(ctx, run)
	if err != nil {
		return nil, totals, err
	}
	if !i.RobotsSince.IsZero() && !home.Outcome.Known() {
		return nil, totals, audit.BadInputf("--robots-since is about the robots.txt of the last audit, which could not read it: audit the site again")
	}
	i.robots, i.isByHand = home.Body, true
	err = folder.DB.ImportLogs(ctx, func(stored store.LogImport) error {
		if i.Replace {
			if err := stored.Clear(ctx); err != nil {
				return err
			}
		}
		totals, err = i.store(ctx, stored, files, site.ScopeOf(run))
		if err = cmp.Or(err, requireLines(totals)); err != nil || i.RobotsSince.IsZero() {
			return err
		}
		return stored.StateRobots(ctx, store.RobotsPeriod{Since: store.Time{Time: i.RobotsSince}, Until: store.Time{Time: time.Now()}, Body: home.Body})
	})
	if err != nil {
		return nil, totals, err
	}
	ctx = context.WithoutCancel(ctx)
	if result, err = audit.Judge(ctx, folder.DB, run, judgeOptionsOf(i.Site, inputs)); err != nil {
		return nil, totals, err
	}
	return result, totals, report.Write(ctx, dir, result, i.Site.Report)
}

// HasLogs reports whether the job's settings name access logs. Those of a staging host are of no use.
func (j *Job) HasLogs() bool {
	source := j.request.Source
	return j.logs.Site.Logs.Paths != nil && (!source.Staged || source.Folder != "")
}

// ImportNewLogs adds what is new in those logs, if any. It opens only the files that have changed since it last did.
func (j *Job) ImportNewLogs(ctx context.Context, db *store.Store, home store.Robots) (hasChanged bool, err error) {
	if !j.HasLogs() || ctx.Err() != nil {
		return false, nil //nolint:nilerr // the next run imports them
	}
	files, err := findLogs(j.logs.Site.Logs.Paths)
	unchanged, readErr := db.LogFiles(ctx)
	if err = cmp.Or(err, readErr); err != nil {
		return false, err
	}
	checksums := lists.Map(files, func(f logFile) int64 { return f.checksum })
	files = slices.DeleteFunc(files, func(f logFile) bool {
		_, found := slices.BinarySearch(unchanged, f.checksum)
		return found
	})
	if len(files) == 0 {
		return false, nil
	}
	j.logs.robots = home.Body
	return true, db.ImportLogs(ctx, func(stored store.LogImport) error {
		totals, err := j.logs.store(ctx, stored, files, weburl.Scope{Start: j.request.Source.Start.Origin(), Home: weburl.Origin(home.Origin)})
		if err == nil && len(unchanged) == 0 { // later on, a file that has nothing for this site is no sign of a slip
			err = requireLines(totals)
		}
		if err != nil {
			return err
		}
		return stored.SetFiles(ctx, checksums)
	})
}

func (i Import) store(ctx context.Context, stored store.LogImport, files []logFile, scope weburl.Scope) (logcount.Totals, error) {
	pieces, err := stored.Pieces(ctx)
	earlier, daysErr := stored.Days(ctx)
	if err = cmp.Or(err, daysErr); err != nil {
		return logcount.Totals{}, err
	}
	overlaps := false
	totals, pieces, err := i.count(ctx, files, scope, pieces, func(sums store.LogSums) error {
		for _, day := range sums.Days {
			overlaps = overlaps || slices.ContainsFunc(earlier, func(other store.LogDay) bool { return day.Overlap(other) > 10*time.Minute })
		}
		for at, hit := range sums.Hits { // --probe asks under crawlers' names, with any key that the site's address has
			sums.Hits[at].URL = i.Site.Connection.Secrets.Conceal(hit.URL)
		}
		return stored.Add(ctx, sums)
	})
	if err != nil {
		return totals, err
	}
	if overlaps && i.isByHand {
		i.Say("some new lines are from hours that earlier imports cover. That is right for another server's log. " +
			"If either is a filtered or merged copy of the other, its hits now count twice: import the whole logs with --replace")
	}
	return totals, stored.AddPieces(ctx, pieces)
}

func (i Import) count(ctx context.Context, files []logFile, scope weburl.Scope, earlier [][]byte, take func(store.LogSums) error) (totals logcount.Totals, pieces [][]byte, err error) {
	options, err := i.options(scope)
	if err != nil {
		return totals, nil, err
	}
	counter, err := logcount.New(options, earlier, take)
	if err != nil {
		return totals, nil, err
	}
	for _, file := range files {
		if err := i.read(ctx, counter, file); err != nil {
			return totals, nil, err
		}
	}
	if counter.Foreign > 0 && counter.Own > 0 {
		i.Say(fmt.Sprintf("left out %s for other hosts: %s", words.Count(counter.Foreign, "line"), listHosts(counter.OtherHosts)))
	}
	pieces, err = counter.Finish(ctx)
	return counter.Totals, pieces, err
}

func (i Import) options(scope weburl.Scope) (logcount.Options, error) {
	logs := i.Site.Logs
	verifying := verify.Options{Catalogue: i.Site.Catalogue, Folder: logs.Ranges, Say: i.Say}
	if cache, err := os.UserCacheDir(); err == nil { // a user with no home downloads each time
		verifying.Cache = filepath.Join(cache, "robotaudit", "ranges")
	}
	verifier, err := verify.New(verifying)
	return logcount.Options{
		Catalogue: i.Site.Catalogue, Site: logcount.Site{Scope: scope, Hosts: logs.Hosts}, Robots: i.robots, Fields: logs.Fields,
		Proxies: verify.NewProxies(logs.Proxies), Verifier: verifier,
		Progress: func(lines int) {
			if i.Status != nil {
				i.Status(words.Count(lines, "line") + " read")
			}
		},
	}, audit.BadInput(err)
}

func (i Import) read(ctx context.Context, counter *logcount.Counter, file logFile) error {
	in, name := i.Stdin, cmp.Or(i.StdinName, settings.Name(file.path))
	if file.path != settings.Stdin {
		opened, err := os.Open(file.path)
		if err != nil {
			return audit.BadInput(explainDenial(err))
		}
		defer opened.Close()
		in = opened
	}
	summary, err := counter.Read(ctx, in)
	_, isNoLog := errors.AsType[*accesslog.NotLogError](err)
	_, hasNoAgents := errors.AsType[*accesslog.NoAgentsError](err)
	switch {
	case (isNoLog || hasNoAgents) && !file.isNamed:
		i.Say(fmt.Sprintf("skipped %s: %v", name, err))
		return nil
	case isNoLog, hasNoAgents, errors.Is(err, accesslog.ErrDamaged), errors.Is(err, io.ErrUnexpectedEOF):
		return audit.BadInputf("%s: %w", name, err)
	case err != nil:
		return fmt.Errorf("%s: %w; nothing was imported", name, err)
	case summary.Unreadable > 0:
		i.Say(fmt.Sprintf("%s: could not read %s of %s, %s%s", name, words.Number(summary.Unreadable), words.Count(summary.Lines, "line"),
			words.Agree(summary.Unreadable, "which is ", "such as "), words.Lines(lists.First(summary.FirstUnreadable, 3))))
	}
	if summary.Unfinished {
		i.Say(name + ": its last line is not whole, and is left for a later import")
	}
	return nil
}
