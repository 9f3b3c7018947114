// Package monitor checks sites again and again, and is silent only while all is well.
//
// [Monitor.Check] is one check of one site. It reads robots.txt and the key pages, crawls if
// that is due, and works out from the site's normal and that sight alone what is wrong now.
// Package incident decides what of that is news. All that is remembered is in the site's
// audit.db. [Monitor.Run] checks every site of a configuration.
package monitor

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/notify"
)

// A Monitor checks sites. It is safe for concurrent use.
type Monitor struct {
	Now       func() time.Time
	Channels  []*notify.Channel
	ReportURL *url.URL                   // where the sites' folders are published; nil to give reports' paths
	Config    string                     // the configuration's path, for the command that a message suggests
	Print     func(notify.Message) error // may be nil
	Names     []string                   // of all the configuration's sites; nil if no folder is to be taken for a renamed site's
	NoCrawl   bool                       // a crawl that is due waits

	// Remembered is for a caller that checks one site, and keeps its state outside its folder. Unless
	// nil, it is used in place of the folder's own, even if the folder is an older one or is lost.
	Remembered []byte
}

// An Outcome is what a check did, and the site's status after it.
type Outcome struct {
	Status
	Messages []notify.Message // those that this check wrote
	Row      *audit.SiteRow   // what the reports say, if this check wrote them
	Accepted []notify.Item    // the incidents that [Monitor.Accept] ended
	IsFirst  bool             // nothing was remembered, so what it saw is now the normal

	State         []byte // for [Monitor.Remembered]; nil if the folder could not be read
	FolderChanged bool   // in more than that state

	crawlTried time.Time
}

// Answer returns the outcome's overall result.
func (o Outcome) Answer() job.Answer {
	switch {
	case slices.ContainsFunc(o.Messages, func(m notify.Message) bool { return m.Event == notify.Alert }):
		return job.ActionNeeded
	case o.isIncomplete():
		return job.Unknown
	}
	return job.AllClear
}

// Check checks the site whose folder is site.Settings.Out. If ctx ends during a
// crawl, the outcome has CrawlDue set, and the next call goes on from there.
func (m Monitor) Check(ctx context.Context, site config.Entry) Outcome {
	if site.Settings.Logs.Paths != nil {
		return m.visit(ctx, site, (*siteCheck).look, (*siteCheck).readLogs, (*siteCheck).crawl)
	}
	return m.visit(ctx, site, (*siteCheck).look, (*siteCheck).crawl)
}

// A step is part of a check. Its news is sent before the next begins.
type step func(*siteCheck, context.Context) error

func (m Monitor) visit(ctx context.Context, site config.Entry, steps ...step) Outcome {
	outcome := Outcome{Status: Status{Name: site.Name}}
	err := m.with(ctx, site, func(sc *siteCheck) error {
		defer func() { outcome = sc.outcome() }()
		for _, step := range steps {
			if err := step(sc, ctx); err != nil {
				return err
			}
			if err := sc.conclude(context.WithoutCancel(ctx)); err != nil {
				return err
			}
		}
		return nil
	})
	why := ""
	switch {
	case errors.Is(err, job.ErrBusy):
		outcome.IsBusy, why = true, "another robotaudit run is using its folder: if that is an audit that hangs, stop it"
	case errors.Is(err, audit.ErrOtherSite):
		why = "its folder holds the audits of another host: give the site a new name, or delete " + site.Settings.Out
		outcome.Failure = why
	case err != nil:
		why = site.Conceal(job.Explain(err))
		outcome.Failure = why
	}
	if site.Err != nil || err != nil && ctx.Err() != nil {
		return outcome
	}
	if err := m.reviewUnchecked(context.WithoutCancel(ctx), site, why, &outcome); err != nil {
		outcome.Failure = cmp.Or(outcome.Failure, err.Error())
	}
	return outcome
}
