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

// A Session is a connection to a site, with nothing stored yet.
type Session struct {
	request Request
	client  *fetch.Client
	crawler *crawl.Crawler
	started time.Time
}

var errOutOfTime = errors.New("--max-time ran out before the site answered")

// Connect reaches the site. It fails with a [crawl.DownError] if nothing answers.
// The caller closes the session.
func Connect(ctx context.Context, request Request) (*Session, error) {
	s := &Session{request: request, started: time.Now()}
	if err := s.request.prepare(); err != nil {
		return nil, InputError{err}
	}
	ctx, cancel := s.withDeadline(ctx)
	defer cancel()

	err := s.findHome(ctx)
	if s.mayTryHTTP(err) {
		s.request.Source = s.request.Source.overHTTP()
		if s.findHome(ctx) == nil {
			request.Crawl.Say(fmt.Sprintf("%v; auditing %s instead", err, s.request.Source.Server))
			err = nil
		}
	}
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close releases the session's connections, or its folder.
func (s *Session) Close() error { return s.client.Close() }

// Home returns the origin that the start URL leads to.
func (s *Session) Home() weburl.Origin { return s.crawler.Home() }

// Client returns the client that reaches the site, for requests beside the audit's.
func (s *Session) Client() *fetch.Client { return s.client }

func (s *Session) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.request.MaxTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, s.started.Add(s.request.MaxTime), errOutOfTime)
}

func (s *Session) findHome(ctx context.Context) (err error) {
	s.request.Fetch.Site, s.request.Crawl.Start = s.request.Source.Server, s.request.Source.Start
	s.client = fetch.New(ctx, s.request.Fetch)
	s.crawler, err = crawl.FindHome(ctx, s.client, s.request.Crawl)
	if down, isDown := errors.AsType[*crawl.DownError](err); isDown {
		down.Origin = s.request.Source.Server // not the live site whose staging host this may be
	}
	return err
}

// mayTryHTTP reports whether a bare host that has no https may be asked over
// http. Credentials are never sent unencrypted on a guess, and a bad
// certificate is a fault to report.
func (s *Session) mayTryHTTP(err error) bool {
	_, down := errors.AsType[*crawl.DownError](err)
	return down && s.request.Source.guessedScheme && !fetch.Untrusted(err) && len(s.request.Fetch.Header) == 0
}
