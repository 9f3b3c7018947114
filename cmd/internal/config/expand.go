package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/render"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/report"
)

// How many sites are audited at once.
const (
	DefaultParallel = 8
	MaxParallel     = 256
)

// A Portfolio is a configuration that is ready to run.
type Portfolio struct {
	Catalogue agents.Catalogue
	Out       string // holds the index, and a folder for each site
	Brand     report.Brand
	Parallel  int
	Notes     []string
	Entries   []Entry
}

// An Entry is one site of a portfolio.
type Entry struct {
	Name     string        // of its folder
	Address  weburl.URL    // where it is or will be live; zero if that is not usable
	Server   string        // the host that its requests go to; empty for a folder
	Settings settings.Site // Out and the brand are set by [Portfolio.Place]
	Err      error         // why it cannot be audited, which concerns no other site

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
			return portfolio, c.ErrorAt(site.URL.Line,
				fmt.Sprintf(`this site would share a folder with the one on line %d: give each a "name" of its own`, other.URL.Line))
		}
		taken[key] = site
		portfolio.Entries = append(portfolio.Entries, entry)
	}
	return portfolio, nil
}

// BrandFlags are the parts of a brand that the command line gives.
type BrandFlags struct{ Name, Logo, Colour string }

// ExpandBrand returns the brand. A part that the flags give replaces the file's.
func (c *Config) ExpandBrand(env Env, flags BrandFlags) (report.Brand, error) {
	r := c.reader(env)
	brand, err := report.NewBrand(cmp.Or(flags.Name, r.text(c.Brand.Name)), cmp.Or(flags.Logo, r.path(c.Brand.Logo)), cmp.Or(flags.Colour, r.text(c.Brand.Colour)))
	if err != nil {
		err = audit.BadInputf("%s", r.secrets.conceal(err.Error()))
	}
	return brand, cmp.Or(r.err, err)
}

func (r *reader) portfolio() Portfolio {
	p := Portfolio{Catalogue: r.Catalogue, Out: r.path(cmp.Or(r.Out, Value{Text: settings.DefaultOut})), Parallel: DefaultParallel, Notes: r.Notes}
	read(r, &p.Parallel, r.Parallel, settings.Count(1, MaxParallel))
	return p
}

// Place gives the portfolio and each of its sites their folders and their brand, and has the sites take turns at rendering.
func (p *Portfolio) Place(out string, brand report.Brand) {
	p.Out, p.Brand = out, brand
	turns := render.NewTurns()
	for i, entry := range p.Entries {
		p.Entries[i].Settings.Render.Turns = turns
		p.Entries[i].Settings.Out, p.Entries[i].Settings.Report.Brand = filepath.Join(out, entry.Name), brand
	}
}

func (c *Config) entry(env Env, site Site) Entry {
	r := c.reader(env)
	entry := Entry{Name: r.name(site), Settings: settings.New(c.Catalogue)}
	entry.Settings.Address = r.location(site)
	r.apply(&entry.Settings, c.Defaults, settings.FileDefault)
	r.apply(&entry.Settings, site.Settings, settings.OneSite)
	entry.Settings.Policy = r.policy(c.Defaults, site.Settings)
	r.secrets.concealKeys(&entry.Settings)
	r.locate(&entry, site)
	entry.Err, entry.secrets = r.err, r.secrets
	return entry
}

// apply overrides a site's settings with those that the file gives. It skips any that is for fewer sites than reach.
func (r *reader) apply(to *settings.Site, from Settings, reach settings.Reach) {
	for _, setting := range to.Table() {
		values, given := from.Values[setting.Key]
		if !given || setting.Reach > reach {
			continue
		}
		if setting.Clear != nil {
			setting.Clear()
		}
		for _, v := range values {
			text := r.text(v)
			if setting.IsFile && !weburl.HasScheme(text) {
				text = r.path(v)
			}
			if text != "" {
				r.refuse(v, setting.Set(text), setting.Unquoted)
			}
		}
	}
	r.agents(from.Values["agents"])
}
