package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/report"
	"robotaudit/store"
)

type diffFlags struct {
	site, agents, baseURL string
	list                  input.List
	connection            input.Connection
	format                report.Format
}

func diffCommand(c *console) *cobra.Command {
	var f diffFlags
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
			edit, err := f.run(command.Context(), c, arguments[0], arguments[1])
			if err != nil {
				return err
			}
			c.sayCaveats(edit.Old, edit.New)
			if err := c.screen().Diff(edit, f.format); err != nil {
				return exit.Failed(err)
			}
			return exit.Silently(map[compare.Outcome]int{compare.Different: exit.No, compare.Undecided: exit.Unknown}[edit.Outcome])
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.site, "site", "", "count the URLs of the audit in this `DIR`")
	listFlags(flags, &f.list)
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` of the site that bare paths in --urls are on")
	agentsFlag(flags, &f.agents, "every crawler, named or not")
	formatFlag(flags, &f.format)
	accessFlags(flags, &f.connection)
	loginForFlag(flags, &f.connection)
	return command
}

func (f *diffFlags) run(ctx context.Context, c *console, before, after string) (*whatif.Edit, error) {
	err := input.OneStdin(before, after, f.list.File)
	if err != nil {
		return nil, err
	}
	var only []agents.Agent
	if f.agents != "" {
		if only, err = job.ChooseAgents(c.catalogue, f.agents, c.say); err != nil {
			return nil, err
		}
	}
	files, err := f.connection.Robots(ctx, c.stdin, before, after)
	if err != nil {
		return nil, err
	}
	edit := whatif.Compare(c.catalogue, files[0], files[1], only)
	if f.site != "" || f.list.File != "" {
		list, err := f.realURLs(ctx, c)
		if err != nil {
			return nil, err
		}
		edit.Count(list)
	}
	return edit, nil
}

func (f *diffFlags) realURLs(ctx context.Context, c *console) (list urllist.List, err error) {
	switch {
	case f.site != "" && f.list.File != "":
		return list, errors.New("give --site or --urls, not both; an audit made with --urls holds its clicks already")
	case f.site != "":
		return storedURLs(ctx, c, f.site)
	}
	base, err := input.Base(f.baseURL, weburl.Nowhere.Root())
	if err != nil {
		return list, err
	}
	list, err = c.readList(f.list, base)
	c.sayIfMixed(list)
	return list, err
}

func storedURLs(ctx context.Context, c *console, dir string) (urllist.List, error) {
	stored, err := job.OpenStored(ctx, dir, store.Filter{})
	if err != nil {
		return urllist.List{}, err
	}
	defer stored.Close()
	if summary, _ := audit.SummaryOf(stored.Run); !summary.Complete {
		c.say("the latest audit in " + dir + " is not complete, so the site may have more URLs than are counted")
	}
	list, err := whatif.Stored(ctx, stored.DB, stored.Run)
	return list, exit.Failed(err)
}
