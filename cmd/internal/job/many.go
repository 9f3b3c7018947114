package job

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/config"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report"
)

// A Watcher is called, from any goroutine, when a site's audit begins. It returns
// the audit's console, and a function to call when the audit has ended.
type Watcher func(name string) (console Console, done func(audit.SiteRow))

// AuditAll audits every site and writes the index. Its answer is the worst of the
// sites' own. When ctx ends, the index shows what was done.
func AuditAll(ctx context.Context, p config.Portfolio, watch Watcher) (report.Index, Answer, error) {
	if err := Unusable(p.Entries); err != nil {
		return report.Index{}, Unknown, err
	}
	answers := make([]Answer, len(p.Entries))
	index, err := WriteIndex(p, func(index *report.Index) error {
		RunQueues(ByServer(p.Entries), p.Parallel, func(i int) {
			console, done := watch(p.Entries[i].Name)
			result, err := Audit(ctx, p.Entries[i], console)
			index.Sites[i], answers[i] = RowOf(p.Entries[i], result, err)
			done(index.Sites[i])
		})
		return nil
	})
	return index, slices.Max(answers), err
}

// WriteIndex holds a portfolio's folder while fill gives each site its row, and then writes the index there.
func WriteIndex(p config.Portfolio, fill func(*report.Index) error) (index report.Index, err error) {
	lock, err := Lock(p.Out)
	if err != nil {
		return index, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	index = report.Index{Catalogue: p.Catalogue, Format: 1, Started: time.Now().Truncate(time.Second), Notes: p.Notes, Sites: make([]audit.SiteRow, len(p.Entries))}
	if err := fill(&index); err != nil {
		return index, err
	}
	slices.SortStableFunc(index.Sites, audit.WorstFirst)
	return index, report.WriteIndex(p.Out, index, p.Brand)
}

// RunQueues works through several queues at once, and through each in order.
func RunQueues(queues [][]int, parallel int, work func(i int)) {
	var workers errgroup.Group
	workers.SetLimit(parallel)
	for _, queue := range queues {
		workers.Go(func() error {
			for _, i := range queue {
				work(i)
			}
			return nil
		})
	}
	_ = workers.Wait() // no worker fails
}

// Unusable returns what is wrong when no site can be audited as it is set up,
// or a report that was asked for cannot be made on this machine.
func Unusable(entries []config.Entry) error {
	for _, entry := range entries {
		if err := entry.Settings.Report.Check(); err != nil {
			return audit.BadInput(err)
		}
	}
	if slices.ContainsFunc(entries, func(entry config.Entry) bool { return entry.Err == nil }) {
		return nil
	}
	return entries[0].Err
}

// ByServer returns the entries' numbers in a queue for each server. Those of
// one queue run one at a time, so that no server gets more than one audit's load.
func ByServer(entries []config.Entry) [][]int {
	var queues lists.Groups[string, []int]
	for i, entry := range entries {
		queue := queues.At(cmp.Or(entry.Server, "/"+entry.Name), nil) // a folder has a queue to itself
		*queue = append(*queue, i)
	}
	return queues.Values
}

// RowOf returns all that an index keeps of what [Audit] returned, and the site's answer.
func RowOf(entry config.Entry, result *audit.Result, err error) (audit.SiteRow, Answer) {
	if err != nil {
		problem := Explain(err)
		if _, down := errors.AsType[*crawl.DownError](err); down { // the others may start with a file's name
			problem = words.Sentence(problem)
		}
		return NotChecked(entry, problem), Unknown
	}
	return result.SiteRow(entry.Name), AnswerOf(result, entry.Settings.Report.FailOn)
}

// NotChecked returns the row of a site that has no result.
func NotChecked(entry config.Entry, problem string) audit.SiteRow {
	return audit.SiteRow{Name: entry.Name, Site: string(entry.Address.Origin()), Status: audit.NotChecked, Problem: problem}
}

// Audit audits one site of a configuration. Nothing that came from the
// environment is in its messages or its error.
func Audit(ctx context.Context, entry config.Entry, console Console) (*audit.Result, error) {
	switch {
	case entry.Err != nil:
		return nil, entry.Err
	case ctx.Err() != nil:
		return nil, errors.New("interrupted before this site was started")
	}
	say := console.Say
	console.Say = func(message string) { say(entry.Conceal(message)) }
	var result *audit.Result
	prepared, err := Prepare(ctx, entry.Settings, console)
	if err == nil {
		result, err = prepared.Run(ctx)
	}
	if err != nil {
		return nil, concealedError{err, entry.Conceal(err.Error())}
	}
	return result, nil
}

// A concealedError has the secrets taken out of its message, and keeps its cause.
type concealedError struct {
	cause   error
	message string
}

func (c concealedError) Error() string { return c.message }
func (c concealedError) Unwrap() error { return c.cause }
