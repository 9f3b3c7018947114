package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"robotaudit/audit/crawl"
	"robotaudit/matcher/words"
)

const (
	maxRunning    = 2
	maxRemembered = 50
	maxMessages   = 20
)

// A run is an audit that was started from the form.
type run struct {
	name string // of the site's folder
	stop context.CancelFunc

	mu    sync.Mutex
	state runState
}

// A runState is how a run stands at one moment.
type runState struct {
	crawl.Progress
	Name     string
	Started  time.Time
	Messages []string
	Stopping bool
	Ended    bool
}

// Elapsed returns how long ago the run began.
func (s runState) Elapsed() time.Duration { return time.Since(s.Started).Round(time.Second) }

// Known returns how many pages there are to fetch, as far as the crawl can tell yet.
func (s runState) Known() int { return s.Fetched + s.Queued }

// Rendering returns how many pages there are to render, as far as the crawl can tell yet.
func (s runState) Rendering() int { return s.Rendered + s.ToRender }

func (r *run) now() runState {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

func (r *run) update(change func(*runState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.state)
}

func (r *run) say(message string) {
	r.update(func(s *runState) {
		if len(s.Messages) < maxMessages {
			s.Messages = append(s.Messages, inFormTerms(message))
		}
	})
}

func (r *run) progress(p crawl.Progress) { r.update(func(s *runState) { s.Progress = p }) }

// interrupt stops the crawl. The run ends once its reports are written.
func (r *run) interrupt() {
	r.update(func(s *runState) { s.Stopping = true })
	r.stop()
}

// runs are the audits under way, and the last few that ended.
type runs struct {
	ctx context.Context // the server's, since an audit outlives its request
	say func(string)

	mu      sync.Mutex
	all     []*run // at most one for each site
	working sync.WaitGroup
}

// admit counts a run as under way until [runs.end], if there is room. It returns the context to run it in.
func (rs *runs) admit(r *run) (context.Context, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	switch running := rs.runningLocked(); {
	case rs.ctx.Err() != nil:
		return nil, errors.New("the server is stopping: start it again first")
	case slices.ContainsFunc(running, func(s runState) bool { return s.Name == r.name }):
		return nil, fmt.Errorf("the site %s is being audited already: wait for that audit, or stop it", r.name)
	case len(running) >= maxRunning:
		return nil, fmt.Errorf("%d audits are running, which is the most at once: wait for one, or stop it", maxRunning)
	}
	excess := len(rs.all) - maxRemembered
	rs.all = slices.DeleteFunc(rs.all, func(old *run) bool {
		excess--
		return old.name == r.name || excess >= 0 && old.now().Ended
	})
	rs.all = append(rs.all, r)

	ctx, stop := context.WithCancel(rs.ctx)
	r.stop = stop
	rs.working.Add(1)
	return ctx, nil
}

func (rs *runs) end(r *run) {
	r.stop()
	r.update(func(s *runState) { s.Ended = true })
	rs.working.Done()
}

// of returns a site's latest run, or nil.
func (rs *runs) of(site string) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if i := slices.IndexFunc(rs.all, func(r *run) bool { return r.name == site }); i >= 0 {
		return rs.all[i]
	}
	return nil
}

func (rs *runs) isRunning(site string) bool {
	r := rs.of(site)
	return r != nil && !r.now().Ended
}

func (rs *runs) running() []runState {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.runningLocked()
}

func (rs *runs) runningLocked() (states []runState) {
	for _, r := range rs.all {
		if state := r.now(); !state.Ended {
			states = append(states, state)
		}
	}
	return states
}

// wait returns when every run has ended. The server's context must have ended first.
func (rs *runs) wait() {
	if n := len(rs.running()); n > 0 {
		rs.say("stopping " + words.Count(n, "audit") + " and reporting what was seen; Ctrl-C again quits at once")
	}
	rs.working.Wait()
}
