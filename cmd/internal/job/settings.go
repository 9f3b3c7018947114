package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/policy"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/input"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/store"
)

// DefaultOut is the folder that holds a folder for each site.
const DefaultOut = "audits"

// Settings are one site's audit as the user describes it, in flags or a configuration.
type Settings struct {
	Catalogue agents.Catalogue

	Address string // a URL, a bare host or a folder
	BaseURL string
	Out     string // the site's folder; by default, its host under DefaultOut
	Agents  string
	Robots  string // a file, a URL or "-"
	List    input.List

	Scope        store.Settings
	Connection   input.Connection
	MaxPages     int
	PatternLimit int
	MaxTime      time.Duration
	Owner        store.Owner
	Resume       bool
	Probe        bool
	Fresh        bool // ask caches for a new copy

	Policy policy.Policy
	Report report.Options
}

// A Console is how a job reaches its user while it runs.
type Console struct {
	Stdin    io.Reader
	Say      func(message string)
	Progress func(crawl.Progress)
}

// A Job is settings that have been checked, with their files read.
type Job struct {
	Dir     string
	request audit.Request
	judging audit.Judging
	report  report.Options
}

// Request returns what the job will collect, for a caller that has more to add before it runs.
func (j *Job) Request() *audit.Request { return &j.request }

// Prepare checks the settings and reads the files that they name. It writes nothing.
func (s Settings) Prepare(ctx context.Context, console Console) (*Job, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	target, err := audit.ParseTarget(s.Address, s.BaseURL)
	if err != nil {
		return nil, err
	}
	job := &Job{
		Dir: cmp.Or(s.Out, filepath.Join(DefaultOut, target.Name())), report: s.Report,
		judging: audit.Judging{Catalogue: s.Catalogue, Policy: s.Policy},
		request: audit.Request{
			Target: target, Owner: s.Owner, Agents: cmp.Or(s.Agents, agents.Default), Resume: s.Resume, MaxTime: s.MaxTime,
			Crawl: crawl.Options{
				Settings: s.Scope, MaxPages: s.MaxPages, PatternLimit: s.PatternLimit, Say: console.Say, Progress: console.Progress,
			},
		},
	}
	if job.judging.Agents, err = ChooseAgents(s.Catalogue, job.request.Agents, console.Say); err != nil {
		return nil, err
	}
	if s.Probe {
		job.request.Crawl.Probe = job.judging.Agents
	}
	if job.request.Fetch, err = s.Connection.Options(); err != nil {
		return nil, err
	}
	job.request.Fetch.Site, job.request.Fetch.NoCache = target.Server, s.Fresh
	if job.request.Crawl.Robots, err = input.StandIn(ctx, s.Robots, console.Stdin, job.request.Fetch); err != nil {
		return nil, err
	}
	if job.request.Crawl.Settings.Sitemaps, err = sitemapAddresses(s.Scope.Sitemaps, target.Start); err != nil {
		return nil, err
	}
	if s.List.File != "" {
		list, err := s.List.Read(console.Stdin, target.Start)
		if err != nil {
			return nil, err
		}
		console.Say(input.Name(s.List.File) + ": " + list.Summary())
		job.request.Crawl.List = list.Entries
	}
	return job, nil
}

// Check finds the faults that do not depend on the site.
func (s Settings) Check() error {
	switch {
	case s.MaxPages < 0 || s.PatternLimit < 0 || s.MaxTime < 0:
		return errors.New("--max-pages, --pattern-limit and --max-time cannot be negative")
	case s.Robots == input.Stdin && s.List.File == input.Stdin:
		return errors.New("--robots and --urls cannot both read standard input: give one of them a file")
	}
	_, agentsErr := ChooseAgents(s.Catalogue, cmp.Or(s.Agents, agents.Default), func(string) {})
	_, connectionErr := s.Connection.Options()
	return cmp.Or(crawl.CheckPatterns(slices.Concat(s.Scope.Include, s.Scope.Exclude)...), agentsErr, connectionErr, s.Report.Check())
}

// sitemapAddresses makes each --sitemap absolute, and drops any password in it.
func sitemapAddresses(typed []string, site weburl.URL) (addresses []string, err error) {
	for _, text := range typed {
		address, err := site.Resolve(text)
		if host, _, hasPath := strings.Cut(text, "/"); weburl.HasScheme(text) || hasPath && strings.Contains(host, ".") {
			address, err = audit.ParseAddress(text)
		}
		if err != nil {
			return nil, fmt.Errorf("--sitemap: %w", err)
		}
		addresses = append(addresses, address.String())
	}
	return addresses, nil
}

// ChooseAgents expands a list of agents, and points out tokens that may be slips.
func ChooseAgents(known agents.Catalogue, list string, say func(string)) ([]agents.Agent, error) {
	chosen, err := known.Choose(list)
	if err != nil {
		return nil, fmt.Errorf("--agents: %w", err)
	}
	var slips []string
	for _, agent := range chosen {
		if meant, near := known.Nearest(agent.Token); near {
			slips = append(slips, fmt.Sprintf("%s (did you mean %s?)", agent.Token, meant.Token))
		}
	}
	if slips != nil {
		say("judging " + words.List(slips) + " as written")
	}
	return chosen, nil
}
