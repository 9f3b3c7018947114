package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

// A Visit is contact made with a site, with nothing stored yet.
type Visit struct {
	request Request
	client  *fetch.Client
	crawler *crawl.Crawler
	started time.Time
}

var errOutOfTime = errors.New("--max-time ran out before the site answered")

// Contact reaches the site. It fails with a [crawl.DownError] if nothing answers.
// The caller closes the visit.
func Contact(ctx context.Context, request Request) (*Visit, error) {
	v := &Visit{request: request, started: time.Now()}
	if err := v.request.prepare(); err != nil {
		return nil, InputError{err}
	}
	ctx, cancel := v.withDeadline(ctx)
	defer cancel()

	err := v.land(ctx)
	if v.mayTryHTTP(err) {
		v.request.Target = v.request.Target.overHTTP()
		if v.land(ctx) == nil {
			request.Crawl.Say(fmt.Sprintf("%v; auditing %s instead", err, v.request.Target.Server))
			err = nil
		}
	}
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// Close releases the visit's connections, or its folder.
func (v *Visit) Close() error { return v.client.Close() }

// Home returns the origin that the start URL leads to.
func (v *Visit) Home() weburl.Origin { return v.crawler.Home() }

// Client returns the client that reaches the site, for requests beside the audit's.
func (v *Visit) Client() *fetch.Client { return v.client }

func (v *Visit) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if v.request.MaxTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, v.started.Add(v.request.MaxTime), errOutOfTime)
}

func (v *Visit) land(ctx context.Context) (err error) {
	v.request.Fetch.Site, v.request.Crawl.Start = v.request.Target.Server, v.request.Target.Start
	v.client = fetch.New(ctx, v.request.Fetch)
	v.crawler, err = crawl.Land(ctx, v.client, v.request.Crawl)
	if down, isDown := errors.AsType[*crawl.DownError](err); isDown {
		down.Origin = v.request.Target.Server // not the live site that it may stand for
	}
	return err
}

// mayTryHTTP reports whether a bare host that has no https may be asked over
// http. Credentials are never sent unencrypted on a guess, and a bad
// certificate is a fault to report.
func (v *Visit) mayTryHTTP(err error) bool {
	_, down := errors.AsType[*crawl.DownError](err)
	return down && v.request.Target.guessedScheme && !fetch.Untrusted(err) && len(v.request.Fetch.Header) == 0
}
