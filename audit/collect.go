package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Collect gathers the site into a new run, or into the last one if that is
// being resumed. When ctx ends first, the run holds what was seen.
func (s *Session) Collect(ctx context.Context, db *store.Store) (store.Run, error) {
	storing := context.WithoutCancel(ctx)
	run, err := s.openRun(storing, db)
	if err != nil {
		return run, err
	}
	ctx, cancel := s.withDeadline(ctx)
	defer cancel()
	past, err := pastOf(storing, db, run, agents.Builtin()) // only the search engines matter
	if err != nil {
		return run, err
	}
	if err := s.crawler.Run(ctx, db, run, past.snapshot.Published); err != nil {
		return run, err
	}
	ending := store.Finished
	switch {
	case errors.Is(context.Cause(ctx), errOutOfTime):
		ending = store.OutOfTime
	case ctx.Err() != nil:
		ending = store.Interrupted
	default: // the crawl is finished even if these are cut short; they then read "not checked"
		if err := s.fetchExtras(ctx); err != nil {
			return run, err
		}
	}
	return db.EndRun(storing, run, ending, time.Now())
}

// fetchExtras runs a little past the end of a slice, as no later one would make up for them.
func (s *Session) fetchExtras(ctx context.Context) error {
	const grace = 5 * time.Second
	if end, hasEnd := ctx.Deadline(); hasEnd && s.request.IsSlice && time.Until(end) < grace {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
	}
	return s.crawler.FetchExtras(ctx)
}

func (s *Session) openRun(ctx context.Context, db *store.Store) (store.Run, error) {
	run := store.Run{
		Owner: cmp.Or(s.request.Owner, store.User), StartURL: s.request.Source.Start.String(), Home: string(s.crawler.Home()),
		Settings: s.request.Crawl.Settings, Agents: s.request.Agents, Started: store.Time{Time: s.started},
	}
	run.Kind, run.Source = s.request.Source.kind()
	if !s.request.Resume {
		return db.StartRun(ctx, run)
	}
	last, err := db.LatestRun(ctx, store.Filter{Owner: run.Owner})
	switch {
	case errors.Is(err, store.ErrNoRun), err == nil && !Resumable(last, s.started):
		s.request.Crawl.Say("there is no unfinished run to resume, so this is a new one")
		return db.StartRun(ctx, run)
	case err != nil:
		return run, err
	case last.StartURL != run.StartURL || last.Source != run.Source || !reflect.DeepEqual(last.Settings, run.Settings):
		return run, BadInputf("the unfinished run started at %s with %s: repeat them to resume it, or leave out --resume",
			last.StartURL, flagsOf(last.Settings))
	}
	s.request.Crawl.Say(fmt.Sprintf("resuming the audit of %s", last.Started.Local().Format("2 Jan 2006 15:04")))
	return db.ReopenRun(ctx, last, !s.request.IsSlice)
}

// flagsOf says what was typed to get the settings.
func flagsOf(settings store.Settings) string {
	var flags []string
	for flag, given := range map[string]bool{
		"--no-crawl": settings.NoCrawl, "--fetch-blocked": settings.FetchBlocked, "--same-origin": settings.SameOrigin,
		"--robots (its file unchanged)": settings.RobotsSHA256 != "",
	} {
		if given {
			flags = append(flags, flag)
		}
	}
	for flag, values := range map[string][]string{"--sitemap": settings.Sitemaps, "--include": settings.Include, "--exclude": settings.Exclude} {
		for _, value := range values {
			flags = append(flags, flag+" "+value)
		}
	}
	slices.Sort(flags)
	return cmp.Or(strings.Join(flags, " "), "the default settings")
}

// Resumable reports whether going on with a run would not pass off old facts as
// today's. One that ran to its end with gaps may be filled in the same day; a
// daily job that always passes --resume starts afresh.
func Resumable(run store.Run, now time.Time) bool {
	const sameDay = 12 * time.Hour
	summary, reported := SummaryOf(run)
	return !summary.Complete && (!reported || run.Ending != store.Finished || now.Sub(run.Started.Time) < sameDay || now.Sub(run.Ended.Time) < time.Hour)
}
