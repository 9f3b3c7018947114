package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/tester"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/report/term"
)

type testFlags struct {
	siteFlags
	site settings.Site
}

func testCommand(c *console) *cobra.Command {
	f := testFlags{site: settings.New(nil)}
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
			if f.Changed("urls") {
				return takes(0, 0, "URLs or --urls, not both")(command, arguments)
			}
			return takes(1, math.MaxInt, "one or more URLs, or --urls FILE")(command, arguments)
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			f.site.Catalogue = c.catalogue
			test, err := f.run(command.Context(), c, arguments)
			if err != nil {
				return err
			}
			if c.format != term.Table {
				c.sayCaveats(test.Files...)
			}
			if err := c.screen().Test(test, c.format); err != nil {
				return err
			}
			switch tally := test.Tally(); {
			case tally.Unknown > 0:
				return answer(job.Unknown)
			case tally.Blocked > 0:
				return answer(job.ActionNeeded)
			}
			return nil
		},
	}
	f.siteFlags = siteFlagsOf(command)
	f.addAs("robots", "judge by this `FILE`, URL or - (default each URL's live robots.txt)")
	f.add("agents")
	f.addList()
	f.addAs("base-url", "the `URL` of the site that bare paths are on")
	c.addFormatFlag(f.FlagSet)
	f.addAccess()
	f.addLoginFor(&f.site)
	return command
}

func (f *testFlags) run(ctx context.Context, c *console, arguments []string) (*tester.Test, error) {
	if err := f.read(&f.site); err != nil {
		return nil, err
	}
	crawlers, err := f.site.ChooseAgents(c.say)
	if err != nil {
		return nil, err
	}
	if f.site.Robots != "" {
		return f.against(ctx, c, crawlers, arguments)
	}
	list, err := f.urls(c, arguments, weburl.URL{})
	if err != nil {
		return nil, err
	}
	options, err := f.site.Connection.Among(list.Origins())
	if err != nil {
		return nil, err
	}
	return tester.Live(ctx, options, crawlers, list)
}

func (f *testFlags) against(ctx context.Context, c *console, crawlers []agents.Agent, arguments []string) (*tester.Test, error) {
	if err := settings.OneStdin(f.site.Robots, f.site.List.File); err != nil {
		return nil, err
	}
	source, err := settings.ParseSource(f.site.Robots)
	if err != nil {
		return nil, err
	}
	list, err := f.urls(c, arguments, weburl.NoOrigin.Root())
	if err != nil {
		return nil, err
	}
	options, err := f.site.Connection.Among(source.Origins())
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
func (f *testFlags) urls(c *console, arguments []string, fallback weburl.URL) (_ urllist.List, err error) {
	base := cmp.Or(f.site.BaseURL, fallback)
	if f.site.List.File != "" {
		return f.site.List.Read(c.stdin, base, c.say)
	}
	urls := make([]weburl.URL, len(arguments))
	for i, typed := range arguments {
		urls[i], err = weburl.ParseTypedOn(base, typed)
		if errors.Is(err, weburl.ErrNeedsBase) {
			err = fmt.Errorf("%w: give the full URL, or a robots.txt with --robots FILE", err)
		}
		if err != nil {
			return urllist.List{}, audit.BadInput(err)
		}
	}
	return urllist.Of(urls...), nil
}
