package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/generate"
	"robotaudit/report"
)

// configFlags holds --config, --site and the brand flags, for commands that take a configuration.
type configFlags struct {
	file, site     string
	brandFlags     config.BrandFlags
	*config.Config // nil without a file
}

func (c *configFlags) addFlags(flags *pflag.FlagSet, usage string) {
	flags.StringVar(&c.file, "config", "", usage)
	flags.StringVar(&c.site, "site", "", "the `NAME` of the site in --config that is meant")
}

// load reads the file, if there is one, and gives the console its catalogue.
func (c *configFlags) load(console *console) (err error) {
	if c.file != "" {
		if c.Config, err = config.Load(c.file, console.catalogue, console.catalogFile); err == nil {
			console.catalogue = c.Catalogue
		}
	} else if c.site != "" {
		err = audit.BadInputf("--site picks a site of a configuration: give that with --config")
	}
	return err
}

// require loads a file that the command cannot do without.
func (c *configFlags) require(console *console) error {
	if c.file == "" {
		return audit.BadInputf("say which sites: give a configuration with --config FILE")
	}
	return c.load(console)
}

// brand returns the brand that the flags give, with the rest from the file.
func (c *configFlags) brand() (report.Brand, error) {
	return cmp.Or(c.Config, &config.Config{}).ExpandBrand(os.Getenv, c.brandFlags)
}

// portfolio returns the file's sites, with the brand and with their folders under out, or else where the file says.
func (c *configFlags) portfolio(out string) (config.Portfolio, error) {
	sites, err := c.Expand(os.Getenv)
	brand, brandErr := c.brand()
	sites.Place(cmp.Or(out, sites.Out), brand)
	return sites, cmp.Or(err, brandErr)
}

// applyTo gives a site its brand, policy and accepted findings: those of the site
// that --site names, or else of the one at an address and in a folder, if known.
func (c *configFlags) applyTo(site *settings.Site, address weburl.URL, folder string) (err error) {
	if site.Report.Brand, err = c.brand(); err != nil || c.Config == nil {
		return err
	}
	site.Policy, site.Connection.Secrets, err = c.Expectations(os.Getenv, config.Choice{Name: c.site, Address: address, Folder: folder})
	site.Policy.Conceal(site.Connection.Secrets.Conceal)
	return err
}

const storedConfigHelp = "a configuration `FILE`, for the site's policy, its accepted findings and the brand (default those of its last reports)"

// applyToStored is [configFlags.applyTo] for the site of a stored run. Without a file, the folder's last reports stand in for one.
func (c *configFlags) applyToStored(site *settings.Site, stored *job.Stored) error {
	if err := c.applyTo(site, weburl.Restore(stored.Run.StartURL), filepath.Base(stored.Dir)); err != nil || c.Config != nil {
		return err
	}
	return site.KeepLastReports(stored.Dir)
}

// policy loads the file and returns the site's policy for the generator, or nil without a file.
func (c *configFlags) policy(console *console) ([]generate.Statement, error) {
	if err := c.load(console); err != nil || c.Config == nil {
		return nil, err
	}
	stated, _, err := c.Expectations(os.Getenv, config.Choice{Name: c.site})
	if err == nil && stated.Statements == nil {
		err = audit.BadInputf(`%s states no policy for the site: add "policy:" under it or under "defaults"`, c.file)
	}
	return stated.ForGenerator(), err
}
