// Package settings is one site's settings, and the one table that declares them.
// Flags, a configuration and the web form each give text to that table.
package settings

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/policy"
	"robotaudit/audit/render"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/store"
)

// DefaultOut is the folder that holds a folder for each site.
const DefaultOut = "audits"

// A Site is all that the user has chosen about one site.
type Site struct {
	Catalogue agents.Catalogue
	Address   string // a URL, a bare host or a folder
	BaseURL   weburl.URL
	Out       string // the site's folder; by default, its host under DefaultOut
	Owner     store.Owner

	Agents       []string // each a list, as typed
	Robots       string   // a file, a URL or "-"
	List         List
	Scope        store.Settings
	Connection   Connection
	MaxPages     int
	PatternLimit int
	MaxTime      time.Duration
	Resume       bool
	IsSlice      bool // as in [audit.Request]
	Probe        bool
	Render       render.Options

	Policy  policy.Policy
	Accept  []policy.Acceptance // from flags, beside the policy's
	Report  report.Options
	Monitor Monitor
	Logs    Logs
}

// Monitor holds the monitor's settings for one site.
type Monitor struct {
	CrawlEvery  time.Duration // 0 for every check
	RemindEvery time.Duration // 0 for never
	KeepCrawls  int
	Mute        []string // kinds of alert
	KeyPages    KeyPages
}

// New returns the default settings.
func New(known agents.Catalogue) Site {
	return Site{
		Catalogue: known, Render: render.Options{Mode: render.Auto},
		Monitor: Monitor{CrawlEvery: 24 * time.Hour, RemindEvery: 7 * 24 * time.Hour, KeepCrawls: 7, KeyPages: KeyPages{Count: 10}},
	}
}

// AgentList returns the chosen crawlers as one list, which is the default one if none was chosen.
func (s Site) AgentList() string { return cmp.Or(strings.Join(s.Agents, ","), agents.Default) }

// StoredList returns the list that a run keeps. After [Site.AgentList] it names
// each chosen crawler from a user's catalogue, so that the run opens without that file.
func (s Site) StoredList(chosen []agents.Agent) string {
	list, builtin := strings.Split(s.AgentList(), ","), agents.Builtin()
	for _, agent := range chosen {
		if usual, _ := builtin.Lookup(agent.Token); usual != agent {
			list = lists.AppendNew(list, agent.Token)
		}
	}
	return strings.Join(list, ",")
}

// ChooseAgents expands the list, and points out tokens that may be typos.
func (s Site) ChooseAgents(say func(string)) ([]agents.Agent, error) {
	chosen, err := s.Catalogue.Choose(s.AgentList())
	if err != nil {
		return nil, audit.BadInput(err)
	}
	var typos []string
	for _, agent := range chosen {
		if meant, near := s.Catalogue.Nearest(agent.Token); near {
			typos = append(typos, fmt.Sprintf("%s (did you mean %s?)", agent.Token, meant.Token))
		}
	}
	if typos != nil {
		say("judging " + words.List(typos) + " as written")
	}
	return chosen, nil
}

// Inputs are the crawlers and the files that a site's settings name.
type Inputs struct {
	Agents []agents.Agent
	Robots []byte // nil unless a file is to replace the site's own
	URLs   urllist.List
}

// ReadInputs reads them. Credentials go only to server, and bare paths in the list are on base.
func (s Site) ReadInputs(ctx context.Context, stdin io.Reader, say func(string), server weburl.Origin, base weburl.URL) (in Inputs, err error) {
	if err := OneStdin(s.Robots, s.List.File); err != nil {
		return in, err
	}
	if in.Agents, err = s.ChooseAgents(say); err != nil {
		return in, err
	}
	options, err := s.Connection.To(server)
	if err != nil {
		return in, err
	}
	in.Robots, err = ReadOverride(ctx, s.Robots, stdin, options)
	if err != nil || s.List.File == "" {
		return in, err
	}
	in.URLs, err = s.List.Read(stdin, base, say)
	return in, err
}

// KeepLastReports gives the site the policy of the reports in a folder, and each part of their brand that it lacks.
func (s *Site) KeepLastReports(dir string) error {
	last, stated, err := report.LastSettings(dir, s.Catalogue)
	if err != nil {
		return err
	}
	own := s.Report.Brand
	s.Report.Brand = report.Brand{Name: cmp.Or(own.Name, last.Name), Logo: cmp.Or(own.Logo, last.Logo), Colour: cmp.Or(own.Colour, last.Colour)}
	s.Policy = stated
	return nil
}

// SitemapAddress reads a sitemap's address, which may be relative to the start page.
func SitemapAddress(typed string, start weburl.URL) (weburl.URL, error) {
	if host, _, hasPath := strings.Cut(typed, "/"); weburl.HasScheme(typed) || hasPath && strings.Contains(host, ".") {
		return weburl.ParseTyped(typed)
	}
	return start.Resolve(typed)
}
