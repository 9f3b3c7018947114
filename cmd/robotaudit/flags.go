package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit/fetch"
	"robotaudit/cmd/internal/input"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

// Flags that several commands share.

func flagError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
}

// refuseBlanks catches an unset variable: --robots "$DRAFT" would otherwise judge
// the live file, and --disallow "$PRIVATE" close nothing, without a word.
func refuseBlanks(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" && flag.Value.Type() == "string" && flag.Value.String() == "" {
			err = fmt.Errorf("--%s is blank: name a file, or leave the flag out", flag.Name)
		}
		if repeated, ok := flag.Value.(pflag.SliceValue); ok && slices.Contains(repeated.GetSlice(), "") {
			err = fmt.Errorf("--%s is blank: give it a value, or leave the flag out", flag.Name)
		}
	})
	return err
}

// takes requires between least and most arguments, and otherwise says what they are.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, arguments []string) error {
		if len(arguments) < least || len(arguments) > most {
			return flagError(command, fmt.Errorf("%s takes %s", command.Name(), what))
		}
		return nil
	}
}

func formatFlag(flags *pflag.FlagSet, format *report.Format) {
	*format = report.Table
	flags.Var(format, "format", "what goes to standard output: table, json or csv")
}

// agentsFlag may be repeated, and adds up.
func agentsFlag(flags *pflag.FlagSet, list *string, byDefault string) {
	flags.Func("agents", "crawlers to judge: a `LIST` of tokens, purposes (search, ai-training, ...), ai, core or all (default "+byDefault+")",
		func(value string) error {
			*list += "," + value
			return nil
		})
}

func failOnFlag(flags *pflag.FlagSet, severity *finding.Severity, byDefault string) {
	flags.Func("fail-on", "exit with 1 on a finding of this `SEVERITY` or worse: critical, warning, notice or never (default "+byDefault+")",
		func(name string) (err error) {
			if *severity = 0; !strings.EqualFold(name, "never") {
				*severity, err = finding.ParseSeverity(name)
			}
			return err
		})
}

func listFlags(flags *pflag.FlagSet, list *input.List) {
	flags.StringVar(&list.File, "urls", "", "a `FILE` of URLs: text, CSV, xlsx, a Search Console zip or a sitemap")
	flags.StringVar(&list.URLColumn, "url-column", "", "the `COLUMN` of --urls that holds URLs, by heading or number")
	flags.StringVar(&list.WeightColumn, "weight-column", "", "the `COLUMN` of --urls that holds clicks, or none")
}

// accessFlags are those that reach a private site.
func accessFlags(flags *pflag.FlagSet, connection *input.Connection) {
	connection.Auth = os.Getenv(input.AuthVariable)
	flags.StringArrayVar(&connection.Headers, "header", nil, "a `HEADER` for the site alone, as \"Name: value\"")
	flags.StringArrayVar(&connection.Cookies, "cookie", nil, "a `COOKIE` for the site alone, as name=value")
	flags.StringVar(&connection.CACert, "ca-cert", "", "a PEM `FILE` with a private certificate authority")
	flags.StringArrayVar(&connection.Resolve, "resolve", nil, "connect to this address for a host, as `HOST:IP`")
	flags.DurationVar(&connection.Timeout, "timeout", fetch.DefaultTimeout, "how long to wait for one response")
}

func loginForFlag(flags *pflag.FlagSet, connection *input.Connection) {
	flags.StringVar(&connection.LoginFor, "login-for", "", "the `URL` of the one site that gets the login, headers and cookies")
}

func paceFlags(flags *pflag.FlagSet, connection *input.Connection) {
	flags.IntVar(&connection.Concurrency, "concurrency", fetch.DefaultConcurrency, "requests at once to one host")
	flags.Func("rate", "at most `N` requests a second to one host, in place of its Crawl-delay; 0 is unlimited", func(value string) error {
		rate, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return errors.New("give a number, such as 2 or 0.5")
		}
		connection.Rate = &rate
		return nil
	})
}
