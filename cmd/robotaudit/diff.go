package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/store"
)

type diffFlags struct {
	siteFlags
	site    settings.Site
	audited string // the folder of an audit
}

func diffCommand(c *console) *cobra.Command {
	f := diffFlags{site: settings.New(nil)}
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what an edit to robots.txt does, for every URL and crawler",
		Long: `Compare two robots.txt files by their effect. Either they give every possible
URL the same verdict, or each change is shown with its crawlers, lines and an
example. OLD and NEW are files, sites' addresses, or - for standard input.

Exits with 1 if any verdict differs, and with 3 if that could not be decided.`,
		Example: `  robotaudit diff robots.txt draft.txt
  robotaudit diff example.com draft.txt --site audits/example.com
  git show HEAD:robots.txt | robotaudit diff - robots.txt --urls clicks.csv`,
		Args: takes(2, 2, "two robots.txt files or URLs: the old one, then the new"),
		RunE: func(command *cobra.Command, arguments []string) error {
			f.site.Catalogue = c.catalogue
			edit, err := f.run(command.Context(), c, arguments[0], arguments[1])
			if err != nil {
				return err
			}
			c.sayCaveats(edit.Old, edit.New)
			if err := c.screen().Diff(edit, c.format); err != nil {
				return err
			}
			return answer(map[compare.Outcome]job.Answer{compare.Different: job.ActionNeeded, compare.Undecided: job.Unknown}[edit.Outcome])
		},
	}
	f.siteFlags = siteFlagsOf(command)
	f.StringVar(&f.audited, "site", "", "count the URLs of the audit in this `DIR`")
	f.addList()
	f.addAs("base-url", "the `URL` of the site that bare paths in --urls are on")
	f.addWithDefault("agents", "every crawler, named or not")
	c.addFormatFlag(f.FlagSet)
	f.addAccess()
	f.addLoginFor(&f.site)
	return command
}

func (f *diffFlags) run(ctx context.Context, c *console, before, after string) (*whatif.Edit, error) {
	err := f.read(&f.site)
	if err = cmp.Or(err, settings.OneStdin(before, after, f.site.List.File)); err != nil {
		return nil, err
	}
	var only []agents.Agent
	if f.site.Agents != nil {
		if only, err = f.site.ChooseAgents(c.say); err != nil {
			return nil, err
		}
	}
	files, err := f.site.Connection.Robots(ctx, c.stdin, before, after)
	if err != nil {
		return nil, err
	}
	edit := whatif.Compare(c.catalogue, files[0], files[1], only)
	var list urllist.List
	switch {
	case f.audited != "" && f.site.List.File != "":
		err = audit.BadInputf("give --site or --urls, not both; an audit made with --urls holds its clicks already")
	case f.audited != "":
		list, err = storedURLs(ctx, c, f.audited)
	case f.site.List.File != "":
		list, err = f.site.List.Read(c.stdin, cmp.Or(f.site.BaseURL, weburl.NoOrigin.Root()), c.say)
		c.sayIfMixed(list)
	default:
		return edit, nil
	}
	if err != nil {
		return nil, err
	}
	edit.Count(list)
	return edit, nil
}

func storedURLs(ctx context.Context, c *console, dir string) (urllist.List, error) {
	stored, err := job.OpenStored(ctx, dir, store.Filter{Current: true, PreferLive: true})
	if err != nil {
		return urllist.List{}, err
	}
	defer stored.Close()
	if summary, _ := audit.SummaryOf(stored.Run); !summary.Complete {
		c.say("the latest audit in " + dir + " is not complete, so the site may have more URLs than are counted")
	}
	return whatif.Stored(ctx, stored.DB, stored.Run)
}
