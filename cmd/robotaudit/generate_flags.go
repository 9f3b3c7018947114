package main

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/generate"
)

// The flags that fill in a [generate.Plan].

func ruleFlags(flags *pflag.FlagSet, plan *generate.Plan) {
	flags.BoolVar(&plan.Closed, "closed", false, "block the whole site, as for staging")
	flags.StringArrayVar(&plan.Disallow, "disallow", nil, "block a `PATH` for every crawler but those that ignore *, such as AdsBot")
	flags.StringArrayVar(&plan.Allow, "allow", nil, "allow a `PATH` inside a blocked one")
	flags.StringArrayVar(&plan.Block, "block", nil, "block the whole site for these `AGENTS`")
	flags.StringArrayVar(&plan.Sitemaps, "sitemap", nil, "a sitemap's full `URL`")
	flags.Func("crawl-delay", "ask crawlers to wait this many `SECONDS` between requests", func(value string) (err error) {
		plan.CrawlDelay, err = settings.Delay(value)
		return err
	})
}

func groupFlags(flags *pflag.FlagSet, plan *generate.Plan) {
	add := func(name, usage string, set func(*generate.Group, string) error) {
		flags.Func(name, usage, func(text string) error {
			names, value := cutName(text)
			if names == "" || value == "" {
				return errors.New("give the crawler, then = and the value, as in bingbot=/search/")
			}
			plan.Groups = append(plan.Groups, generate.Group{Agent: names})
			return set(&plan.Groups[len(plan.Groups)-1], value)
		})
	}
	add("disallow-for", "block a path for some crawlers, as `AGENTS=PATH`", func(group *generate.Group, path string) error {
		group.Disallow = []string{path}
		return nil
	})
	add("allow-for", "allow a path for some crawlers, as `AGENTS=PATH`", func(group *generate.Group, path string) error {
		group.Allow = []string{path}
		return nil
	})
	add("crawl-delay-for", "a delay for some crawlers, as `AGENTS=SECONDS`", func(group *generate.Group, seconds string) (err error) {
		group.CrawlDelay, err = settings.Delay(seconds)
		return err
	})
}

// cutName splits "NAME=VALUE". The "=" of a path's own query does not count.
func cutName(text string) (names, value string) {
	if names, value, found := strings.Cut(text, "="); found && !strings.ContainsAny(names, "/?") {
		return strings.TrimSpace(names), strings.TrimSpace(value)
	}
	return "", strings.TrimSpace(text)
}

// policyFlags add statements to the plan. What holds for all of them goes to options, as it may be given after them.
func policyFlags(flags *pflag.FlagSet, plan *generate.Plan, options *generate.Statement) {
	state := func(allowed bool) func(string) error {
		return func(text string) error {
			names, path := cutName(text)
			if path == "" {
				return errors.New(`give a path, or "/" for the whole site`)
			}
			statement := generate.Statement{Paths: []string{path}, Allowed: allowed}
			if names != "" {
				statement.Agents = []string{names}
			}
			plan.Policy = append(plan.Policy, statement)
			return nil
		}
	}
	flags.Func("ensure-allowed", "allow all of `[AGENTS=]PATH`, even where longer rules block parts", state(true))
	flags.Func("ensure-blocked", "block all of `[AGENTS=]PATH`, even where longer rules allow parts", state(false))
	flags.BoolVar(&options.KeepExceptions, "keep-exceptions", false, "with --ensure-*, spare those longer rules")
	flags.BoolVar(&options.WholeGroup, "whole-group", false, "with --ensure-*, edit the group that the crawlers read, for all its readers")
	flags.BoolVar(&options.Overrules, "overrule", false, "with --ensure-*, win over every flag that disagrees; the last one wins")
}

func signalFlags(flags *pflag.FlagSet, signals *generate.Signals) {
	flags.Func("signal", "state preferences about AI use, as a `LIST` such as search=yes,ai-input=yes,ai-train=no", func(list string) error {
		uses := map[string]*generate.Preference{"search": &signals.Search, "ai-input": &signals.AIInput, "ai-train": &signals.Training}
		for pair := range strings.SplitSeq(strings.ToLower(list), ",") {
			use, preference := cutName(pair)
			if uses[use] == nil || preference == "" {
				return errors.New("give search, ai-input or ai-train, then =yes or =no")
			}
			*uses[use] = generate.Preference(preference)
		}
		return nil
	})
	flags.BoolVar(&signals.ContentUsage, "content-usage", false, "write --signal as a draft Content-Usage line too")
	flags.StringVar(&signals.Licence, "license", "", "the `URL` of an RSL licence")
}
