package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit"
	"robotaudit/cmd/internal/settings"
)

// siteFlags are the flags that come from the table of settings. They keep their
// text, so that it can be laid over the defaults or over each site of a configuration.
type siteFlags struct {
	*pflag.FlagSet
	given map[string][]string // by flag
}

func siteFlagsOf(command *cobra.Command) siteFlags {
	return siteFlags{command.Flags(), map[string][]string{}}
}

// add gives the command the named flags, or all of them if none is named.
func (f siteFlags) add(names ...string) {
	for _, setting := range new(settings.Site).Table() {
		if setting.Flag == "" || names != nil && !slices.Contains(names, setting.Flag) {
			continue
		}
		define := f.Func
		if setting.IsSwitch {
			define = f.BoolFunc
		}
		define(setting.Flag, setting.Help, func(text string) error {
			f.given[setting.Flag] = append(f.given[setting.Flag], text)
			return nil
		})
	}
}

// addAs adds a flag with help of the command's own.
func (f siteFlags) addAs(name, help string) {
	f.add(name)
	f.Lookup(name).Usage = help
}

func (f siteFlags) addList() { f.add("urls", "url-column", "weight-column") }

// addAccess adds the flags that reach a private site.
func (f siteFlags) addAccess() { f.add("header", "cookie", "ca-cert", "resolve", "timeout") }

// addWithDefault adds a flag for which the command has a default of its own.
func (f siteFlags) addWithDefault(name, byDefault string) {
	f.add(name)
	help, _, _ := strings.Cut(f.Lookup(name).Usage, "(default")
	f.Lookup(name).Usage = help + "(default " + byDefault + ")"
}

func (f siteFlags) addLoginFor(site *settings.Site) {
	f.StringVar(&site.Connection.LoginFor, "login-for", "", "the `URL` of the one site that gets the login, headers and cookies")
}

// read sets what the flags give for the one site of a command, with the login from the environment.
func (f siteFlags) read(site *settings.Site) (err error) {
	if site.Connection.Auth, err = settings.Login(os.Getenv(settings.AuthVariable)); err != nil {
		return audit.BadInputf("%s: %w", settings.AuthVariable, err)
	}
	return f.apply(site)
}

// apply sets what the flags give.
func (f siteFlags) apply(site *settings.Site) error {
	for _, setting := range site.Table() {
		texts, given := f.given[setting.Flag]
		if !given {
			continue
		}
		switch at, err := setting.Replace(texts); {
		case slices.Contains(texts, ""):
			return blankError(setting.Flag)
		case err != nil && setting.Unquoted:
			return audit.BadInputf("--%s: %w", setting.Flag, err)
		case err != nil:
			return audit.BadInputf("--%s %.80q is not usable: %w", setting.Flag, texts[at], err)
		}
	}
	return nil
}
