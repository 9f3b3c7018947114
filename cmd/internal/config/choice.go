package config

import (
	"cmp"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/policy"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/words"
)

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
