package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// eachCommand visits every command below the root.
func eachCommand(parent *cobra.Command, visit func(*cobra.Command)) {
	for _, command := range parent.Commands() {
		visit(command)
		eachCommand(command, visit)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	eachCommand(newRoot(&console{stdout: os.Stdout}), func(command *cobra.Command) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("the help of %q shows no example of it", command.CommandPath())
		}
	})
}
