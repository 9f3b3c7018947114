package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotaudit/audit"
)

func flagError(command *cobra.Command, err error) error {
	return audit.BadInputf("%w; see %s --help", err, command.CommandPath())
}

// blankError is for an unset variable: --robots "$DRAFT" would otherwise judge
// the live file, and --disallow "$PRIVATE" block nothing, with no warning.
func blankError(flag string) error {
	return audit.BadInputf("--%s is blank: give it a value, or leave the flag out", flag)
}

func refuseBlanks(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		kind, _ := pflag.UnquoteUsage(flag)
		repeated, isList := flag.Value.(pflag.SliceValue)
		if kind == "FILE" && flag.Value.Type() == "string" && flag.Value.String() == "" || isList && slices.Contains(repeated.GetSlice(), "") {
			err = blankError(flag.Name)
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
