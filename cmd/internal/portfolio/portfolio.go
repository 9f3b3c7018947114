// Package portfolio audits many sites at once, and writes an index of them.
package portfolio

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/words"
	"robotaudit/report"
)

// A Watcher is told, from any goroutine, that a site's audit begins. It returns
// the audit's console, and a function to call when the audit has ended.
type Watcher func(name string) (console job.Console, done func(audit.Brief))

// Run audits every site and writes the index. Its code is the worst of the
// sites' own, where one that could not be audited has [exit.Unknown].
// When ctx ends, the index shows what was done.
func Run(ctx context.Context, p config.Portfolio, brand report.Brand, watch Watcher) (index report.Index, code int, err error) {
	if err := Unusable(p.Entries); err != nil {
		return index, 0, err
	}
	lock, err := job.Lock(p.Out)
	if err != nil {
		return index, 0, err
	}
	defer func() { err = exit.Failed(errors.Join(err, lock.Close())) }()

	index = report.Index{Catalogue: p.Catalogue, Format: 1, Started: time.Now().Truncate(time.Second), Notes: p.Notes, Sites: make([]audit.Brief, len(p.Entries))}
	codes := make([]int, len(p.Entries))
	var workers errgroup.Group
	workers.SetLimit(p.Parallel)
	for _, queue := range ByServer(p.Entries) {
		workers.Go(func() error {
			for _, i := range queue {
				entry := p.Entries[i]
				entry.Settings.Out, entry.Settings.Report.Brand = p.Dir(entry), brand
				console, done := watch(entry.Name)
				result, err := Audit(ctx, entry, console)
				index.Sites[i], codes[i] = Brief(entry, result, err)
				done(index.Sites[i])
			}
			return nil
		})
	}
	err = workers.Wait()
	slices.SortStableFunc(index.Sites, audit.WorstFirst)
	return index, slices.Max(codes), errors.Join(err, report.WriteIndex(p.Out, index, brand))
}

// Unusable returns what is wrong when no site can be audited as it is set up,
// or a report that was asked for cannot be made on this machine.
func Unusable(entries []config.Entry) error {
	for _, entry := range entries {
		if err := entry.Settings.Report.Check(); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(entries, func(entry config.Entry) bool { return entry.Err == nil }) {
		return nil
	}
	return entries[0].Err
}

// ByServer returns the entries' numbers in a queue for each server. Those of
// one queue run in turn, so that no server gets more than one audit's load.
func ByServer(entries []config.Entry) (queues [][]int) {
	queueOf := map[string]int{}
	for i, entry := range entries {
		at, known := queueOf[entry.Server]
		if !known || entry.Server == "" {
			at, queues = len(queues), append(queues, nil)
			queueOf[entry.Server] = at
		}
		queues[at] = append(queues[at], i)
	}
	return queues
}

// Brief returns all that an index keeps of what [Audit] returned, and the site's exit code.
func Brief(entry config.Entry, result *audit.Result, err error) (audit.Brief, int) {
	if err != nil {
		problem := strings.Join(strings.Fields(err.Error()), " ")
		if _, down := errors.AsType[*crawl.DownError](err); down { // the others may start with a file's name
			problem = words.Sentence(problem)
		}
		return audit.Brief{Name: entry.Name, Site: string(entry.Address.Origin()), Status: audit.NotChecked, Problem: problem}, exit.Unknown
	}
	return result.Brief(entry.Name), job.ExitCode(result, entry.Settings.Report.FailOn)
}

// Audit audits one site of a configuration. Nothing that came from the
// environment is in its messages or its error.
func Audit(ctx context.Context, entry config.Entry, console job.Console) (*audit.Result, error) {
	switch {
	case entry.Err != nil:
		return nil, entry.Err
	case ctx.Err() != nil:
		return nil, exit.Failed(errors.New("interrupted before this site's turn"))
	}
	say := console.Say
	console.Say = func(message string) { say(entry.Conceal(message)) }
	var result *audit.Result
	prepared, err := entry.Settings.Prepare(ctx, console)
	if err == nil {
		result, err = prepared.Run(ctx)
	}
	if err != nil {
		return nil, concealed{err, entry.Conceal(err.Error())}
	}
	return result, nil
}

// A concealed error keeps its cause's exit code under other words.
type concealed struct {
	cause   error
	message string
}

func (c concealed) Error() string { return c.message }
func (c concealed) Unwrap() error { return c.cause }
