package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"robotaudit/audit/tester"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/exit"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/report"
)

type testFlags struct {
	robots, agents, baseURL string
	list                    input.List
	connection              input.Connection
	format                  report.Format
}

func testCommand(c *console) *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use:   "test URL...",
		Short: "Say whether crawlers may fetch a URL, and which line decides",
		Long: `Judge URLs by their site's live robots.txt, or by the file given with --robots,
which also takes bare paths. One URL is explained in full; more give a table.

Exits with 1 if any verdict is blocked, and with 3 if any is unknown.`,
		Example: `  robotaudit test https://example.com/cart/ --agents Googlebot
  robotaudit test --robots draft.txt /cart/ /blog/ --agents search,ai
  robotaudit test --urls search-console.zip --format csv`,
		Args: func(command *cobra.Command, arguments []string) error {
			if f.list.File != "" {
				return takes(0, 0, "URLs or --urls, not both")(command, arguments)
			}
			return takes(1, math.MaxInt, "one or more URLs, or --urls FILE")(command, arguments)
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			test, err := f.run(command.Context(), c, arguments)
			if err != nil {
				return err
			}
			if f.format != report.Table {
				c.sayCaveats(test.Files...)
			}
			if err := c.screen().Test(test, f.format); err != nil {
				return exit.Failed(err)
			}
			switch tally := test.Tally(); {
			case tally.Unknown > 0:
				return exit.Silently(exit.Unknown)
			case tally.Blocked > 0:
				return exit.Silently(exit.No)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.robots, "robots", "", "judge by this `FILE`, URL or - (default each URL's live robots.txt)")
	agentsFlag(flags, &f.agents, agents.Default)
	listFlags(flags, &f.list)
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` of the site that bare paths are on")
	formatFlag(flags, &f.format)
	accessFlags(flags, &f.connection)
	loginForFlag(flags, &f.connection)
	return command
}

func (f *testFlags) run(ctx context.Context, c *console, arguments []string) (*tester.Test, error) {
	crawlers, err := job.ChooseAgents(c.catalogue, cmp.Or(f.agents, agents.Default), c.say)
	if err != nil {
		return nil, err
	}
	if f.robots != "" {
		return f.against(ctx, c, crawlers, arguments)
	}
	list, err := f.urls(c, arguments, weburl.URL{})
	if err != nil {
		return nil, err
	}
	options, err := f.connection.Among(list.Origins())
	if err != nil {
		return nil, err
	}
	test, err := tester.Live(ctx, options, crawlers, list)
	if err != nil {
		return nil, input.ErrInterrupted
	}
	return test, nil
}

func (f *testFlags) against(ctx context.Context, c *console, crawlers []agents.Agent, arguments []string) (*tester.Test, error) {
	if err := input.OneStdin(f.robots, f.list.File); err != nil {
		return nil, err
	}
	source, err := input.ParseSource(f.robots)
	if err != nil {
		return nil, err
	}
	list, err := f.urls(c, arguments, weburl.Nowhere.Root())
	if err != nil {
		return nil, err
	}
	options, err := f.connection.Among(source.Origins())
	if err != nil {
		return nil, err
	}
	file, err := source.Read(ctx, c.stdin, options)
	if err != nil {
		return nil, err
	}
	c.sayIfMixed(list)
	return tester.Against(file, crawlers, list), nil
}

// urls reads the arguments or the list. Bare paths are on --base-url, or else on fallback.
func (f *testFlags) urls(c *console, arguments []string, fallback weburl.URL) (urllist.List, error) {
	base, err := input.Base(f.baseURL, fallback)
	if err != nil {
		return urllist.List{}, err
	}
	if f.list.File != "" {
		return c.readList(f.list, base)
	}
	urls := make([]weburl.URL, len(arguments))
	for i, typed := range arguments {
		if urls[i], err = tester.ParseURL(typed, base); errors.Is(err, urllist.ErrNeedsBase) {
			err = fmt.Errorf("%w: give the full URL, or a robots.txt with --robots FILE", err)
		}
		if err != nil {
			return urllist.List{}, err
		}
	}
	return urllist.Of(urls...), nil
}
