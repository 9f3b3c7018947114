package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/robotsfile"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/generate"
)

type generateFlags struct {
	plan      generate.Plan
	from, out string
	config    configFlags
	access    siteFlags
}

func generateCommand(c *console) *cobra.Command {
	var f generateFlags
	var options generate.Statement
	command := &cobra.Command{
		Use:   "generate",
		Short: "Write a robots.txt, or edit one safely",
		Long: `Write a robots.txt to standard output, and warnings to standard error. With
--from, edit an existing file: its comments and order stay, and the result is
proved to change nothing but what was asked.

A PATH is a robots.txt pattern or a pasted URL; repeat a flag for each one.
AGENTS are tokens or purposes (ai-training, ai-search, ai-user, ai), with commas
between. A new named group repeats the general rules, since its crawler will
ignore the * group. --signal writes a Content-Signal line, and ai-train also a
__usage_ai-training group; it blocks no fetch.

Exits with 3 if --from cannot be fetched or --out cannot be written.`,
		Example: `  robotaudit generate --disallow /cart/ --allow /cart/help/ --block ai-training
  robotaudit generate --closed --out staging/robots.txt
  robotaudit generate --from robots.txt --out robots.txt --block GPTBot
  robotaudit generate --config clients.yaml --site example --from https://example.com`,
		Args: takes(0, 0, "only flags: repeat one for each value, as in --disallow /a/ --disallow /b/"),
		RunE: func(command *cobra.Command, _ []string) error {
			for i := range f.plan.Policy {
				s := &f.plan.Policy[i]
				s.KeepExceptions, s.WholeGroup, s.Overrules = options.KeepExceptions, options.WholeGroup, options.Overrules
			}
			return f.run(command.Context(), c)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.from, "from", "", "edit this `FILE`, URL or - in place of starting afresh")
	flags.StringVar(&f.out, "out", "", "write to this `FILE`, which may be the one in --from")
	f.config.addFlags(flags, "satisfy the policy in this configuration `FILE`")
	ruleFlags(flags, &f.plan)
	groupFlags(flags, &f.plan)
	policyFlags(flags, &f.plan, &options)
	signalFlags(flags, &f.plan.Signals)
	f.access = siteFlagsOf(command)
	f.access.addAccess()
	return command
}

func (f *generateFlags) run(ctx context.Context, c *console) error {
	statements, err := f.config.policy(c)
	if err != nil {
		return err
	}
	existing, err := f.existing(ctx, c)
	if err != nil {
		return err
	}
	result, err := f.edit(c, existing, statements)
	if err != nil {
		return audit.BadInput(err)
	}
	if f.out == "" || f.out == settings.Stdin {
		if _, err := io.WriteString(c.stdout, result.Text); err != nil {
			return err
		}
	} else {
		if err := replaceFile(f.out, result.Text); err != nil {
			return err
		}
		c.say("wrote " + f.out)
	}
	return screenOn(c.stderr).Warnings(cmp.Or(f.out, "robots.txt"), result.Warnings)
}

// edit carries out the flags and a configuration's policy, which wins where they disagree.
func (f *generateFlags) edit(c *console, existing []byte, statements []generate.Statement) (generate.Result, error) {
	plan := f.plan
	plan.Policy = slices.Concat(plan.Policy, statements)
	result, err := plan.Edit(c.catalogue, existing)
	if err != nil || statements == nil {
		return result, err
	}
	if again, err := f.plan.Edit(c.catalogue, []byte(result.Text)); err != nil || again.Text != result.Text {
		c.say("the policy disagrees with the other flags for some crawlers, and the file follows the policy")
	}
	return result, nil
}

// existing returns the file to edit, or nil.
func (f *generateFlags) existing(ctx context.Context, c *console) ([]byte, error) {
	if f.from == "" {
		return nil, nil
	}
	var site settings.Site
	if err := f.access.read(&site); err != nil {
		return nil, err
	}
	files, err := site.Connection.Robots(ctx, c.stdin, f.from)
	if err != nil {
		return nil, err
	}
	switch file := files[0]; {
	case robotsfile.Forbidden(file.Robots): // a new file would drop the rules of the real one
		return nil, fmt.Errorf("cannot read %s: %s; give a login, or a copy of the file", file.Name, file.Robots.Detail)
	case len(file.Robots.Body) == 0:
		c.say(file.Name + " is empty or missing, so this is a new file")
	}
	return files[0].Robots.Body, nil
}

// replaceFile writes a file whole or not at all, keeping its permissions and any link to it.
func replaceFile(name, text string) error {
	path := name
	if target, err := filepath.EvalSymlinks(name); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s, which is not a plain file: give --out a name such as robots.txt", name)
	}
	err := maybe.WriteFile(path, []byte(text), 0o666)
	if failure, ok := errors.AsType[*fs.PathError](err); ok { // it names a temporary file
		return fmt.Errorf("cannot write %s: %w", name, failure.Err)
	}
	return err
}
