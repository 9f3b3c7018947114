// Robotaudit tells which of a website's URLs each search engine and AI crawler
// may fetch, which robots.txt line decides it, and what a change would do.
//
// Each command is a file here that turns flags into a call and its result into
// an exit code. Run "robotaudit help" for the list.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // the first signal stops the work tidily; a second kills
	console := &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, catalogue: agents.Builtin()}
	if os.Getenv("GOGC") == "" {
		go paceCollector()
	}
	err := newRoot(console).ExecuteContext(ctx)
	if !console.running { // cobra refused the command line
		err = audit.BadInput(err)
	}
	console.complain(err)
	os.Exit(exitCode(err))
}

func newRoot(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "robotaudit",
		Short: "Audit what search engines and AI crawlers may fetch from a site",
		Long: `robotaudit crawls a site and its sitemaps, judges every URL against robots.txt
for search engines and AI crawlers, and reports what is blocked and what is exposed.

Exit codes: 0 nothing to act on, 1 the answer is no, 2 wrong usage or input,
3 could not find out.`,
		Example:       "  robotaudit audit https://example.com",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,

		PersistentPreRunE: func(command *cobra.Command, _ []string) (err error) {
			if err = refuseBlanks(command); err == nil && c.catalogFile != "" {
				c.catalogue, err = settings.ReadCatalog(c.catalogue, c.catalogFile)
			}
			return err
		},
	}
	root.PersistentFlags().StringVar(&c.catalogFile, "catalog", "", "a `FILE` that adds or corrects crawlers: CSV, xlsx or ai.robots.txt's robots.json")
	root.SetFlagErrorFunc(flagError)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", fmt.Sprintf(".FlagUsagesWrapped %d ", width(c.stdout))))
	root.AddCommand(
		auditCommand(c),
		reportCommand(c),
		testCommand(c),
		lintCommand(c),
		diffCommand(c),
		generateCommand(c),
		migrateCommand(c),
		logsCommand(c),
		monitorCommand(c),
		serveCommand(c),
		agentsCommand(c),
		fleetCommand(c),
		manualCommand(),
	)
	finish(root, c)
	return root
}

// finish gives a command and those below it what all have in common.
func finish(command *cobra.Command, c *console) {
	command.Flags().SortFlags = false
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, arguments []string) error {
			c.running = true
			return run(command, arguments)
		}
	}
	for _, child := range command.Commands() {
		finish(child, c)
	}
}
