package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/policy"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/words"
	"robotaudit/report"
)

// name returns the name that the file gives a site, if any.
func (r *reader) name(site Site) (name string) {
	if site.URL.Text == "" {
		r.fail(site.URL.Line, `a site has no "url": give each one its address`)
	}
	read(r, &name, site.Name, func(text string) (string, error) {
		return text, settings.Unless(isSafeName(text), "a name that can be a folder's, of letters, digits, dots, dashes and spaces")
	})
	return name
}

// locate works out where a site is, and what it is called if the file does not say.
func (r *reader) locate(entry *Entry, site Site) {
	source, err := audit.ParseSource(entry.Settings.Address, entry.Settings.BaseURL)
	if errors.Is(err, audit.ErrNeedsBaseURL) {
		err = fmt.Errorf("%w, with base_url: https://example.com", err)
	}
	if err != nil {
		r.fail(site.URL.Line, "%s", r.secrets.conceal(err.Error()))
		return
	}
	entry.Address, entry.Name = source.Start, cmp.Or(entry.Name, folderName(source.Start))
	if source.Folder == "" {
		entry.Server = source.Server.Site()
	}
}

// location returns a site's address, or the path of its folder of built files.
func (r *reader) location(site Site) string {
	typed := r.text(site.URL)
	if typed == "" || weburl.HasScheme(typed) {
		return typed
	}
	path, err := filepath.Abs(r.path(site.URL))
	if _, statErr := os.Stat(path); err == nil && (strings.HasPrefix(typed, ".") || statErr == nil && site.Values["base_url"] != nil) {
		return path
	}
	return typed
}

var (
	safeName     = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN ._-]*[\pL\pM\pN_])?$`)
	windowsName  = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
)

const maxNameBytes = 100

// isSafeName reports whether every system can have a folder of this name beside the index.
func isSafeName(name string) bool {
	lower := strings.ToLower(name)
	return len(name) <= maxNameBytes && safeName.MatchString(name) && !windowsName.MatchString(lower) &&
		!slices.Contains([]string{report.IndexFile, report.IndexSheet}, lower)
}

// folderName names a site by its host, and by its path if it has one.
func folderName(start weburl.URL) string {
	name := unsafeInName.ReplaceAllString(audit.Source{Start: start}.Name()+start.Target(), "_")
	name = strings.TrimRight(name[:min(len(name), maxNameBytes-1)], "_.-")
	if !isSafeName(name) {
		return "_" + name
	}
	return name
}

// A Choice picks one site of a configuration. The zero Choice picks the only one.
type Choice struct {
	Name    string     // a site's name, or else its address
	Address weburl.URL // used if there is no Name
	Folder  string     // the name that decides between sites at one Address
}

// Choose returns the number of the site that is meant, from 0.
func (c *Config) Choose(env Env, choice Choice) (int, error) {
	var names []string
	var found []int
	if choice.Name != "" {
		choice.Folder = choice.Name
		choice.Address, _ = weburl.ParseTyped(choice.Name) // zero if it can only be a name
	}
	for i, site := range c.Sites {
		entry := c.entry(env, site)
		names = append(names, cmp.Or(entry.Name, site.URL.Text))
		here := choice == Choice{} || !entry.Address.IsZero() && !choice.Address.IsZero() &&
			entry.Address.Origin().Site() == choice.Address.Origin().Site()
		if choice.Folder != "" && strings.EqualFold(entry.Name, choice.Folder) && (here || choice.Name != "") {
			return i, nil
		}
		if here {
			found = append(found, i)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case names == nil:
		return 0, audit.BadInputf("%s lists no site", c.File)
	case found == nil:
		return 0, audit.BadInputf("%s has no site %s: name one with --site; it has %s", c.File, cmp.Or(choice.Name, string(choice.Address.Origin())), words.List(names))
	}
	return 0, audit.BadInputf("more than one site of %s could be meant: name one with --site; it has %s", c.File, words.List(names))
}

// Expectations returns one site's policy and accepted findings, and the keys that a report of them must hide.
// They need none of its secrets. In a file that lists no site, they are those of the defaults.
func (c *Config) Expectations(env Env, choice Choice) (policy.Policy, fetch.Secrets, error) {
	var site Site
	if len(c.Sites) > 0 || choice.Name != "" {
		i, err := c.Choose(env, choice)
		if err != nil {
			return policy.Policy{}, nil, err
		}
		site = c.Sites[i]
	}
	r := c.reader(env)
	stated := r.policy(c.Defaults, site.Settings)
	return stated, c.entry(env, site).Settings.Connection.Secrets, r.err
}
