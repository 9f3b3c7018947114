// Package config reads the file that describes many sites: YAML, or a plain
// list of domains. docs/configuration.md and docs/settings.md are its reference.
//
// Reading has two steps. [Load] checks all that the file alone can show, and
// returns plain data in which each ${NAME} is still as written, so that it
// can be stored or sent elsewhere. [Config.Expand] then reads the environment.
package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"robotaudit/audit"
	"robotaudit/audit/urllist"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 8 << 20

// A Config is a configuration as it was written.
type Config struct {
	Catalogue agents.Catalogue `json:"-" yaml:"-"`
	File      string           `json:"File" yaml:"-"`  // relative paths start at its folder
	Notes     []string         `json:"Notes" yaml:"-"` // what of a plain list was left out

	Catalog  Value     `json:"Catalog,omitzero" yaml:"catalog"`
	Out      Value     `json:"Out" yaml:"out"`
	Parallel Value     `json:"Parallel" yaml:"parallel"`
	Brand    Brand     `json:"Brand" yaml:"brand"`
	Defaults Settings  `json:"Defaults" yaml:"defaults"`
	Notify   []Channel `json:"Notify" yaml:"notify"`
	Sites    []Site    `json:"Sites" yaml:"sites"`

	Deadline    Value `json:"Deadline" yaml:"deadline"`
	Heartbeat   Value `json:"Heartbeat" yaml:"heartbeat"`
	MetricsFile Value `json:"MetricsFile" yaml:"metrics_file"`
	DigestEvery Value `json:"DigestEvery" yaml:"digest_every"`
	ReportURL   Value `json:"ReportURL" yaml:"report_url"`
}

// A Brand is an agency's mark on its reports.
type Brand struct {
	Name   Value `json:"Name" yaml:"name"`
	Logo   Value `json:"Logo" yaml:"logo"`
	Colour Value `json:"Colour" yaml:"color"`
}

// A Channel is somewhere to send alerts.
type Channel struct {
	Type   Value `json:"Type" yaml:"type"`
	URL    Value `json:"URL" yaml:"url"`
	CACert Value `json:"CACert" yaml:"ca_cert"`

	From     Value `json:"From" yaml:"from"`
	To       List  `json:"To" yaml:"to"`
	User     Value `json:"User" yaml:"user"`
	Password Value `json:"Password" yaml:"password"`
}

// A Site is one entry under "sites".
type Site struct {
	URL  Value `json:"URL"`
	Name Value `json:"Name"`
	Settings
}

// Settings are what a site states for itself, or takes from "defaults".
type Settings struct {
	Values map[string]List `json:"Values"` // by the keys of [settings.Site.Table]
	Policy []Statement     `json:"Policy"`
	Accept []Acceptance    `json:"Accept"`
}

// A Statement says what should be true of some paths for some crawlers.
type Statement struct {
	Agents List  `json:"Agents" yaml:"agents"`
	Paths  List  `json:"Paths" yaml:"paths"`
	Expect Value `json:"Expect" yaml:"expect"`
}

// An Acceptance sets a known finding aside.
type Acceptance struct {
	ID    Value `json:"ID" yaml:"id"`
	URLs  List  `json:"URLs,omitempty" yaml:"urls"`
	Note  Value `json:"Note" yaml:"note"`
	Until Value `json:"Until" yaml:"until"`
}

var topKey = regexp.MustCompile(`(?m)^(sites|defaults|out|brand|notify|catalog):`)

// Load reads and checks a file. It does not look at the environment.
// A catalog, if given, is a file that known already holds, and replaces the one that the configuration names.
func Load(file string, known agents.Catalogue, catalog string) (*Config, error) {
	if file == settings.Stdin {
		return nil, audit.BadInputf("the configuration cannot come from standard input: save it in a file")
	}
	data, err := settings.Read(file, nil, MaxBytes+1)
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, audit.BadInputf("%s is over %d MB: split it into several files", file, MaxBytes>>20)
	}
	c := &Config{File: file, Catalogue: known}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file))) || topKey.Match(text) {
		if err != nil {
			return nil, c.ErrorAt(0, err.Error())
		}
		err = c.parseYAML(string(text))
	} else {
		err = c.parseList(data)
	}
	if err != nil {
		return nil, err
	}
	if catalog == "" {
		err = c.ReadCatalog()
	} else {
		catalog, err = filepath.Abs(catalog)
		c.Catalog = Value{Text: catalog}
	}
	if err != nil {
		return nil, err
	}
	return c, c.check()
}

// ReadCatalog adds to the catalogue the file that the configuration names, if any.
func (c *Config) ReadCatalog() error {
	r := c.reader(nil)
	path := r.path(c.Catalog)
	if path == "" && strings.TrimSpace(c.Catalog.Text) != "" {
		r.fail(c.Catalog.Line, `"catalog" is read before the environment: give its path with no ${NAME} in it`)
	}
	if path == "" || r.err != nil {
		return r.err
	}
	known, err := settings.ReadCatalog(c.Catalogue, path)
	if err != nil {
		return c.ErrorAt(c.Catalog.Line, err.Error())
	}
	c.Catalogue = known
	return nil
}

// parseList reads a plain list of domains, or a table with a column of them.
func (c *Config) parseList(data []byte) error {
	list, err := urllist.Read(data, urllist.Options{WeightColumn: urllist.NoWeights})
	if errors.Is(err, urllist.ErrNoURLs) {
		return audit.BadInputf(`%s names no site: put a domain such as example.com on each line, or write YAML with a "sites:" list`, c.File)
	}
	if err != nil {
		return audit.BadInputf("%s: %w", c.File, err)
	}
	file := filepath.Base(c.File)
	for _, skip := range list.Import.Skipped {
		c.Notes = append(c.Notes, fmt.Sprintf("%s: %s.", file, skip))
	}
	for _, unread := range list.Import.Unread {
		c.Notes = append(c.Notes, fmt.Sprintf("%s: %s also holds addresses, and was not read.", file, unread))
	}
	listed := map[string]bool{}
	for _, entry := range list.Entries {
		name := strings.ToLower(folderName(entry.URL))
		if listed[name] {
			c.Notes = append(c.Notes, fmt.Sprintf("%s: skipped %s, as another form of that address comes before it.", file, entry.URL))
			continue
		}
		listed[name] = true
		c.Sites = append(c.Sites, Site{URL: Value{Text: strings.ReplaceAll(entry.URL.String(), "${", "$${")}})
	}
	return nil
}

// check tries every value that does not depend on the environment.
func (c *Config) check() error {
	r := c.reader(nil)
	r.portfolio()
	r.monitor()
	r.apply(new(settings.New(c.Catalogue)), c.Defaults, settings.FileDefault)
	r.policy(c.Defaults)
	for _, site := range c.Sites {
		r.name(site)
		r.apply(new(settings.New(c.Catalogue)), site.Settings, settings.FileDefault) // a mistake in a one-site setting stops only that site
		r.policy(site.Settings)
	}
	return r.err
}
