package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"robotaudit/audit/crawl"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

// How many sites are audited at once.
const (
	DefaultParallel = 8
	MaxParallel     = 256
)

const unlimited = math.MaxInt

// A Portfolio is a configuration that is ready to run.
type Portfolio struct {
	Catalogue agents.Catalogue
	Out       string // holds the index, and a folder for each site
	Parallel  int
	Notes     []string
	Entries   []Entry
}

// An Entry is one site of a portfolio.
type Entry struct {
	Name     string       // of its folder
	Address  weburl.URL   // where it is or will be live; zero if that is not usable
	Server   string       // the host that its requests go to; empty for a folder
	Settings job.Settings // without Out and the brand, which are the portfolio's
	Watch    Watch
	Err      error // why it cannot be audited, which concerns no other site

	secrets secrets
}

// Conceal takes what came from the environment out of a message about the site.
func (e Entry) Conceal(message string) string { return e.secrets.conceal(message) }

// Expand reads the environment, and applies the defaults to each site.
func (c *Config) Expand(env Env) (Portfolio, error) {
	r := c.reader(env)
	portfolio := r.portfolio()
	if len(c.Sites) == 0 {
		r.fail(0, `there is no site: list them under "sites:", each as "- url: https://example.com"`)
	}
	if r.err != nil {
		return portfolio, r.err
	}
	taken := map[string]Site{}
	for i, site := range c.Sites {
		entry := c.entry(env, site)
		entry.Name = cmp.Or(entry.Name, "site-"+strconv.Itoa(i+1))
		key := strings.ToLower(entry.Name) // as macOS and Windows see it
		if other, clash := taken[key]; clash {
			return portfolio, c.errorAt(site.URL.Line,
				fmt.Sprintf(`this site would share a folder with the one on line %d: give each a "name" of its own`, other.URL.Line))
		}
		taken[key] = site
		portfolio.Entries = append(portfolio.Entries, entry)
	}
	return portfolio, nil
}

// ExpandBrand returns the brand. Any of its parts that is given here replaces the file's.
func (c *Config) ExpandBrand(env Env, name, logoFile, colour string) (report.Brand, error) {
	r := c.reader(env)
	brand, err := report.NewBrand(cmp.Or(name, r.text(c.Brand.Name)), cmp.Or(logoFile, r.path(c.Brand.Logo)), cmp.Or(colour, r.text(c.Brand.Colour)))
	if err != nil {
		err = errors.New(r.secrets.conceal(err.Error()))
	}
	return brand, cmp.Or(r.err, err)
}

func (r *reader) portfolio() Portfolio {
	p := Portfolio{Catalogue: r.Catalogue, Out: r.path(cmp.Or(r.Out, Value{Text: job.DefaultOut})), Parallel: DefaultParallel, Notes: r.Notes}
	set(&p.Parallel, r.count(r.Parallel, 1, MaxParallel))
	return p
}

func (c *Config) entry(env Env, site Site) Entry {
	r := c.reader(env)
	entry := r.identity(site)
	entry.Watch, entry.Settings.Catalogue = defaultWatch(), c.Catalogue
	r.settings(&entry, c.Defaults)
	r.settings(&entry, site.Settings)
	r.access(&entry.Settings.Connection, site)
	entry.Settings.Policy = r.checks(c.Defaults, site.Settings)
	entry.Err, entry.secrets = cmp.Or(r.err, entry.Err), r.secrets
	return entry
}

func (r *reader) access(to *input.Connection, site Site) {
	to.Auth, to.Headers, to.Cookies = r.text(site.Auth), r.texts(site.Headers), r.texts(site.Cookies)
	if to.Auth != "" && !strings.Contains(to.Auth, ":") {
		r.fail(site.Auth.Line, `"auth" has no colon: write it as user:password`)
	}
}

// settings lays those that the file gives over those that an entry has.
func (r *reader) settings(entry *Entry, from Settings) {
	to := &entry.Settings
	if from.Agents != nil {
		to.Agents = strings.Join(r.texts(from.Agents), ",")
		r.agents(from.Agents)
	}
	robots := r.text(from.Robots)
	if !weburl.HasScheme(robots) {
		robots = r.path(from.Robots)
	}
	to.Robots = cmp.Or(robots, to.Robots)
	to.List.File = cmp.Or(r.path(from.URLs), to.List.File)
	to.List.URLColumn = cmp.Or(r.text(from.URLColumn), to.List.URLColumn)
	to.List.WeightColumn = cmp.Or(r.text(from.WeightColumn), to.List.WeightColumn)

	r.setList(&to.Scope.Sitemaps, from.Sitemaps)
	set(&to.Scope.NoCrawl, r.yes(from.NoCrawl))
	set(&to.Scope.FetchBlocked, r.yes(from.FetchBlocked))
	set(&to.Scope.SameOrigin, r.yes(from.SameOrigin))
	r.setPatterns(&to.Scope.Include, from.Include)
	r.setPatterns(&to.Scope.Exclude, from.Exclude)
	set(&to.MaxPages, r.count(from.MaxPages, 0, unlimited))
	set(&to.MaxTime, r.duration(from.MaxTime))
	set(&to.PatternLimit, r.count(from.PatternLimit, 0, unlimited))
	set(&to.Fresh, r.yes(from.Fresh))
	set(&to.Probe, r.yes(from.Probe))

	set(&to.Connection.Concurrency, r.count(from.Concurrency, 1, input.MaxConcurrency))
	to.Connection.Rate = cmp.Or(r.rate(from.Rate), to.Connection.Rate)
	set(&to.Connection.Timeout, r.duration(from.Timeout))
	to.Connection.CACert = cmp.Or(r.path(from.CACert), to.Connection.CACert)
	r.setList(&to.Connection.Resolve, from.Resolve)

	set(&to.Report.FailOn, r.severity(from.FailOn))
	set(&to.Report.XLSX, r.yes(from.XLSX))
	set(&to.Report.JUnit, r.yes(from.JUnit))
	set(&to.Report.PDF, r.yes(from.PDF))
	r.watch(&entry.Watch, from)
}

// set stores a value that was given.
func set[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func (r *reader) setList(setting *[]string, given List) {
	if given != nil {
		*setting = r.texts(given)
	}
}

func (r *reader) setPatterns(setting *[]string, given List) {
	for _, v := range given {
		parse(r, v, "a pattern as in robots.txt, such as /blog/ or /*?sort=", func(text string) (string, bool) {
			return text, crawl.CheckPatterns(text) == nil
		})
	}
	r.setList(setting, given)
}

func (r *reader) rate(v Value) *float64 {
	return parse(r, v, "a number of requests a second, such as 2 or 0.5, or 0 for no limit", func(text string) (float64, bool) {
		rate, err := strconv.ParseFloat(text, 64)
		return rate, err == nil && rate >= 0
	})
}

func (r *reader) severity(v Value) *finding.Severity {
	return parse(r, v, "critical, warning, notice or never", func(text string) (finding.Severity, bool) {
		severity, err := finding.ParseSeverity(text)
		return severity, err == nil || strings.EqualFold(text, "never")
	})
}

// Dir returns the folder of one of the portfolio's sites.
func (p Portfolio) Dir(entry Entry) string { return filepath.Join(p.Out, entry.Name) }
