package monitor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/words"
)

// leastParallel is how many sites are checked at once, however few are crawled at once.
const leastParallel = 32

// ErrRunning means that an earlier run is still at work, and within its deadline.
var ErrRunning = errors.New("an earlier run of the monitor is still at work")

// Run checks sites whose folders are set. It reads every robots.txt and key page, and then the logs, before it crawls
// anything, so that no crawl delays an alert. A crawl that the deadline stops goes on
// in the next run. onOutcome is called from any goroutine with each part of an outcome.
func (m Monitor) Run(ctx context.Context, p config.Portfolio, deadline time.Duration, onOutcome func(Outcome)) (outcomes []Outcome, err error) {
	lock, err := lockRun(p.Out, deadline)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	timed, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()

	outcomes = make([]Outcome, len(p.Entries))
	queues := job.ByServer(p.Entries)
	job.RunQueues(queues, max(p.Parallel, leastParallel), func(i int) {
		outcomes[i] = m.visit(timed, p.Entries[i], (*siteCheck).look)
		if outcomes[i].Failure != "" && ctx.Err() == nil && timed.Err() != nil {
			outcomes[i].Failure = "the deadline came before its check had ended: raise deadline"
		}
		onOutcome(outcomes[i])
	})
	goOn := func(i int, isDue bool, next step) {
		if earlier := outcomes[i]; isDue && earlier.Failure == "" && timed.Err() == nil {
			later := m.visit(timed, p.Entries[i], next)
			onOutcome(later)
			later.Messages, later.Problems = append(earlier.Messages, later.Messages...), append(earlier.Problems, later.Problems...)
			later.IsFirst = earlier.IsFirst
			outcomes[i] = later
		}
	}
	job.RunQueues(queues, p.Parallel, func(i int) { goOn(i, p.Entries[i].Settings.Logs.Paths != nil, (*siteCheck).readLogs) })
	job.RunQueues(longestWaitingFirst(queues, outcomes), p.Parallel, func(i int) { goOn(i, outcomes[i].CrawlDue, (*siteCheck).crawl) })
	if ctx.Err() != nil {
		return outcomes, errors.New("interrupted")
	}
	return outcomes, nil
}

// longestWaitingFirst keeps large sites from using up every run's time.
func longestWaitingFirst(queues [][]int, outcomes []Outcome) (due [][]int) {
	byWait := func(i, j int) int { return outcomes[i].crawlTried.Compare(outcomes[j].crawlTried) }
	for _, queue := range queues {
		queue = slices.DeleteFunc(queue, func(i int) bool { return !outcomes[i].CrawlDue })
		if len(queue) > 0 {
			slices.SortStableFunc(queue, byWait)
			due = append(due, queue)
		}
	}
	slices.SortStableFunc(due, func(a, b []int) int { return byWait(a[0], b[0]) })
	return due
}

// lockRun keeps other runs out. The lock's time says when its holder began.
func lockRun(dir string, deadline time.Duration) (*flock.Flock, error) {
	const windingUp = 10 * time.Minute // for reports and messages
	lock, locked, err := job.TryLock(filepath.Join(dir, ".monitor.lock"))
	if err != nil {
		return nil, fmt.Errorf(`cannot write to %s: %w; set "out" to another folder`, dir, err)
	}
	if locked {
		if err := os.Chtimes(lock.Path(), time.Time{}, time.Now()); err != nil {
			return nil, errors.Join(err, lock.Close())
		}
		return lock, nil
	}
	if info, err := os.Stat(lock.Path()); err == nil && time.Since(info.ModTime()) > deadline+windingUp {
		return nil, fmt.Errorf("nothing was checked: a run that began %s ago has not ended; stop it", words.Duration(time.Since(info.ModTime())))
	}
	return nil, ErrRunning
}

// Answer returns a run's overall result. A new alert outranks what could not be checked.
func Answer(outcomes []Outcome) (worst job.Answer) {
	for _, outcome := range outcomes {
		if outcome.Answer() == job.ActionNeeded {
			return job.ActionNeeded
		}
		worst = max(worst, outcome.Answer())
	}
	return worst
}
