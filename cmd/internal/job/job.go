// Package job runs things in folders: one site's audit, many sites', or a migration.
// It joins collecting, judging and reporting.
package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/report"
	"robotaudit/store"
)

// A Console is how a job reaches its user while it runs.
type Console struct {
	Stdin    io.Reader
	Say      func(message string)
	Progress func(crawl.Progress)
	Status   func(line string) // of work other than a crawl; may be nil
}

// Silent returns a console that nobody reads.
func Silent() Console { return Console{Say: func(string) {}, Progress: func(crawl.Progress) {}} }

// A Job is one site's audit, ready to run.
type Job struct {
	Dir          string
	request      audit.Request
	judgeOptions audit.JudgeOptions
	report       report.Options
	logs         Import
}

// Prepare reads the files that the settings name. It writes nothing.
func Prepare(ctx context.Context, site settings.Site, console Console) (*Job, error) {
	site.TakeKeys()
	source, err := audit.ParseSource(site.Address, site.BaseURL)
	if err := cmp.Or(err, site.CheckKeys(), site.Report.Check()); err != nil {
		return nil, audit.BadInput(err)
	}
	inputs, err := site.ReadInputs(ctx, console.Stdin, console.Say, source.Server, source.Start)
	if err != nil {
		return nil, err
	}
	return newJob(site, source, inputs, console)
}

func newJob(site settings.Site, source audit.Source, inputs settings.Inputs, console Console) (_ *Job, err error) {
	request := audit.Request{
		Source: source, Owner: site.Owner, Agents: site.StoredList(inputs.Agents), Resume: site.Resume, IsSlice: site.IsSlice, MaxTime: site.MaxTime,
		Crawl: crawl.Options{
			Settings: site.Scope, Robots: inputs.Robots, List: inputs.URLs.Entries,
			Render: site.Render, MaxPages: site.MaxPages, PatternLimit: site.PatternLimit, Say: console.Say, Progress: console.Progress,
		},
	}
	if site.Probe {
		request.Crawl.Probe = inputs.Agents
	}
	if request.Crawl.Settings.Sitemaps, err = sitemapAddresses(site.Scope.Sitemaps, source.Start); err != nil {
		return nil, err
	}
	request.Fetch, err = site.Connection.To(source.Server)
	return &Job{
		Dir: cmp.Or(site.Out, filepath.Join(settings.DefaultOut, source.Name())), request: request, report: site.Report,
		judgeOptions: judgeOptionsOf(site, inputs), logs: Import{Site: site, Console: console},
	}, err
}

func judgeOptionsOf(site settings.Site, inputs settings.Inputs) audit.JudgeOptions {
	return audit.JudgeOptions{Catalogue: site.Catalogue, Agents: inputs.Agents, Robots: inputs.Robots, Policy: site.Policy.Accepting(site.Accept)}
}

// sitemapAddresses makes each address absolute, and drops any password in it.
func sitemapAddresses(typed []string, site weburl.URL) (addresses []string, err error) {
	for _, text := range typed {
		address, err := settings.SitemapAddress(text, site)
		if err != nil {
			return nil, audit.BadInputf("a sitemap's address is not usable: %w", err)
		}
		addresses = append(addresses, address.String())
	}
	return addresses, nil
}

// Run audits the site and writes its reports. When ctx ends, they show what was seen.
func (j *Job) Run(ctx context.Context) (result *audit.Result, err error) {
	folder, err := Claim(ctx, j.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	run, err := j.Collect(ctx, folder.DB)
	if err != nil {
		return nil, err
	}
	home, err := folder.DB.HomeRobots(context.WithoutCancel(ctx), run)
	if err != nil {
		return nil, err
	}
	_, importErr := j.ImportNewLogs(ctx, folder.DB, home) // which costs no report
	ctx = context.WithoutCancel(ctx)
	if result, err = j.Judge(ctx, folder.DB, run); err != nil {
		return nil, err
	}
	return result, errors.Join(j.Report(ctx, folder.DB, result), importErr)
}

// Collect is the first step of [Job.Run], for a caller that holds the folder: it crawls.
func (j *Job) Collect(ctx context.Context, db *store.Store) (store.Run, error) {
	if err := j.CheckFolder(ctx, db); err != nil {
		return store.Run{}, err
	}
	session, err := audit.Connect(ctx, j.request)
	if err != nil {
		return store.Run{}, err
	}
	var list []urllist.Entry
	if j.request.Crawl.Settings.Filtered() {
		list = j.request.Crawl.List
	}
	j.request.Crawl.List = nil // the session has it
	run, err := session.Collect(ctx, db)
	if err == nil && run.Kind == store.Live {
		err = keepList(j.Dir, run, list)
	}
	return run, errors.Join(err, session.Close())
}

// Judge is the second step. Files that were read since the run are used in place of its own.
func (j *Job) Judge(ctx context.Context, db *store.Store, run store.Run, newer ...store.Robots) (*audit.Result, error) {
	options := j.judgeOptions
	options.Newer = newer
	return audit.Judge(ctx, db, run, options)
}

// Report is the last step: it writes the reports, and stores the run's summary if it has none.
func (j *Job) Report(ctx context.Context, db *store.Store, result *audit.Result) error {
	if err := report.Write(ctx, j.Dir, result, j.report); err != nil || result.Site.Run.Summary != "" {
		return err
	}
	summary, err := json.Marshal(result.Summary())
	if err != nil {
		return err
	}
	return db.SetSummary(ctx, result.Site.Run.ID, summary)
}

// Agents returns the crawlers that the job judges for.
func (j *Job) Agents() []agents.Agent { return j.judgeOptions.Agents }

// CheckFolder refuses a database that holds another site.
func (j *Job) CheckFolder(ctx context.Context, db *store.Store) error {
	return audit.CheckFolder(ctx, db, j.request.Source)
}

// FetchRobots is [audit.FetchRobots] for the job's site.
func (j *Job) FetchRobots(ctx context.Context, origins []weburl.Origin) ([]store.Robots, error) {
	return audit.FetchRobots(ctx, j.request, origins)
}

// Revisit is [audit.Revisit] for the job's site.
func (j *Job) Revisit(ctx context.Context, files []store.Robots, look func(*crawl.Crawler)) error {
	return audit.Revisit(ctx, j.request, files, look)
}

// AddToList makes the crawl ask for some more pages, as if the site's list had them.
func (j *Job) AddToList(pages []weburl.URL) {
	for _, page := range pages {
		j.request.Crawl.List = append(j.request.Crawl.List, urllist.Entry{URL: page})
	}
}

// ListsPageOf reports whether the job's list has any URL of a site.
func (j *Job) ListsPageOf(site weburl.Scope) bool {
	return slices.ContainsFunc(j.request.Crawl.List, func(entry urllist.Entry) bool { return site.Contains(entry.URL.Origin()) })
}
