// Package audit collects a site into a store, and judges a stored run.
//
// [Contact] and [Visit.Collect] gather facts; [Judge] turns a run's facts into
// the one [Result] that every report is drawn from.
package audit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"reflect"
	"strings"
	"time"

	"robotaudit/audit/crawl"
	"robotaudit/audit/exposure"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// A Request says what to collect, and how.
type Request struct {
	Target  Target
	Agents  string        // kept with the run, for later reports
	Fetch   fetch.Options // the site is taken from Target
	Crawl   crawl.Options // so is the start; a non-nil Robots stands in for the site's file
	Probe   []agents.Agent
	Resume  bool
	MaxTime time.Duration
}

// An InputError is a request that cannot be carried out as it was made.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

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
	if err := v.prepare(); err != nil {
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

func (v *Visit) prepare() (err error) {
	target, options, crawling := v.request.Target, &v.request.Fetch, &v.request.Crawl
	if crawling.Robots != nil {
		crawling.Settings.RobotsSHA256 = fmt.Sprintf("%x", sha256.Sum256(crawling.Robots))
	}
	if target.StandIn {
		options.StandsFor, crawling.Earlier = target.Start, nil
	}
	if target.login != nil {
		password, _ := target.login.Password()
		options.Header = WithLogin(options.Header, target.login.Username(), password)
	}
	if target.Folder != "" {
		if mount := target.Start.Path(); mount != "/" && crawling.Robots == nil {
			return fmt.Errorf("the folder will be served under %s, so the robots.txt that governs it is not in it: give that file with --robots", mount)
		}
		crawling.Settings.SameOrigin = true
		options.Folder, err = os.OpenRoot(target.Folder)
	}
	options.SameOrigin = crawling.Settings.SameOrigin
	if !target.StandIn && !options.SameOrigin && crawling.Robots == nil {
		crawling.AlsoRobots = otherForms
	}
	return err
}

// WithLogin returns header with basic authentication added.
func WithLogin(header http.Header, user, password string) http.Header {
	request := http.Request{Header: http.Header{}}
	if header != nil {
		request.Header = header.Clone()
	}
	request.SetBasicAuth(user, password)
	return request.Header
}

// otherForms returns the http, https, www and bare forms of a public site's
// address, each of which has a robots.txt of its own.
func otherForms(home weburl.Origin) (forms []weburl.Origin) {
	if home.Host() != home.Hostname() || net.ParseIP(home.Hostname()) != nil || !strings.Contains(home.Site(), ".") {
		return nil
	}
	for _, scheme := range []string{"https://", "http://"} {
		forms = append(forms, weburl.Origin(scheme+home.Host()))
		if home.Site() == home.Domain() {
			forms = append(forms, weburl.Origin(scheme+home.Site()), weburl.Origin(scheme+"www."+home.Site()))
		}
	}
	return forms
}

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

// Collect gathers the site into a new run, or into the last one if that is
// being resumed. When ctx ends first, the run holds what was seen.
func (v *Visit) Collect(ctx context.Context, db *store.Store) (store.Run, error) {
	storing := context.WithoutCancel(ctx)
	run, err := v.openRun(storing, db)
	if err != nil {
		return run, err
	}
	ctx, cancel := v.withDeadline(ctx)
	defer cancel()
	if err := v.crawler.Run(ctx, db, &run); err != nil {
		return run, err
	}
	ending := store.Finished
	if errors.Is(context.Cause(ctx), errOutOfTime) {
		ending = store.OutOfTime
	} else if ctx.Err() != nil {
		ending = store.Interrupted
	}
	// The crawl has ended as it has: what is cut short from here on reads "not checked".
	collector := exposure.Collector{Client: v.client, MayFetch: v.crawler.MayFetch}
	if v.request.Target.Folder == "" { // a folder has no CDN in front of it
		collector.Probe = v.request.Probe
	}
	if err := collector.Collect(ctx, db, run); err != nil {
		return run, err
	}
	return run, db.EndRun(storing, &run, ending, time.Now())
}

func (v *Visit) openRun(ctx context.Context, db *store.Store) (store.Run, error) {
	run := store.Run{
		StartURL: v.request.Target.Start.String(), Home: string(v.crawler.Home()), Source: v.request.Target.source(),
		Settings: v.request.Crawl.Settings, Agents: v.request.Agents, Started: store.Time{Time: v.started},
	}
	earlier, err := db.Runs(ctx)
	if err != nil {
		return run, err
	}
	if !v.request.Resume {
		return run, db.StartRun(ctx, &run)
	}
	if len(earlier) == 0 || !resumable(earlier[len(earlier)-1], v.started) {
		v.request.Crawl.Say("there is no unfinished run to resume, so this is a new one")
		return run, db.StartRun(ctx, &run)
	}
	last := earlier[len(earlier)-1]
	if last.StartURL != run.StartURL || last.Source != run.Source || !reflect.DeepEqual(last.Settings, run.Settings) {
		settings, _ := last.Settings.Value() // plain data cannot fail to encode
		return run, InputError{fmt.Errorf("the unfinished run started at %s with the settings %s: repeat them to resume it, or leave out --resume",
			last.StartURL, settings)}
	}
	v.request.Crawl.Say(fmt.Sprintf("resuming the run of %s", last.Started.Local().Format("2 Jan 2006 15:04")))
	return last, db.ReopenRun(ctx, &last)
}

// CheckFolder refuses to put a site into a database that holds another.
func CheckFolder(ctx context.Context, db *store.Store, target Target) error {
	runs, err := db.Runs(ctx)
	if err != nil || len(runs) == 0 {
		return err
	}
	name := func(origin weburl.Origin) string { return strings.TrimPrefix(origin.Hostname(), "www.") }
	last, wanted := runs[len(runs)-1], name(target.Start.Origin())
	if held := name(weburl.Restore(last.StartURL).Origin()); held != wanted && name(weburl.Origin(last.Home)) != wanted {
		return InputError{fmt.Errorf("the folder holds the audits of %s: choose another for %s with --out", held, wanted)}
	}
	return nil
}
